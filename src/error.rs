//! The one error type: what went wrong, with which file, and what to do about it.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

/// The result of anything in cfglens that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, worded for the person who has to mend it.
#[derive(Debug, Clone, thiserror::Error)]
pub struct Error {
    message: String,
    remedy: Option<String>,
    closed_pipe: bool,
}

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), remedy: None, closed_pipe: false }
    }

    /// A fault of cfglens's own.
    pub(crate) fn internal(message: impl Display) -> Self {
        Self::new(format!("internal error: {message}"))
            .with_remedy("this is a bug in cfglens: please report it, with the input")
    }

    /// "cannot `action` `path`: cause"
    pub(crate) fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        Self::new(format!("cannot {action} {}: {cause}", path.display()))
    }

    /// A name that matches nothing, with the nearest of the names that exist.
    pub(crate) fn unknown<'a>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let mut ranked: Vec<_> =
            known.into_iter().map(|other| (likeness(name, other), other)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        ranked.dedup_by_key(|(_, other)| *other);
        let nearest: Vec<_> =
            ranked.iter().take(3).map(|(_, other)| format!("`{other}`")).collect();
        let error = Self::new(format!("no {what} matches `{name}`"));
        if nearest.is_empty() {
            error
        } else {
            error.with_remedy(format!("the nearest: {}", nearest.join(", ")))
        }
    }

    pub(crate) fn with_remedy(mut self, remedy: impl Display) -> Self {
        self.remedy = Some(remedy.to_string());
        self
    }

    /// Puts the file or function that the failure is about in front of the message.
    pub(crate) fn about(mut self, subject: impl Display) -> Self {
        self.message = format!("{subject}: {}", self.message);
        self
    }

    /// What the user can do about it, where that is known.
    pub fn remedy(&self) -> Option<&str> {
        self.remedy.as_deref()
    }

    pub(crate) fn is_closed_pipe(&self) -> bool {
        self.closed_pipe
    }

    /// A failed write to standard output.
    pub(crate) fn stdout(cause: io::Error) -> Self {
        let closed_pipe = cause.kind() == io::ErrorKind::BrokenPipe;
        Self { closed_pipe, ..Self::new(format!("cannot write to standard output: {cause}")) }
    }
}

/// Runs `work`, and turns a panic into an internal error that names the `culprit`.
pub fn catching_panics<T>(
    work: impl FnOnce() -> Result<T>,
    culprit: impl FnOnce() -> &'static str,
) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let message = owned.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(Error::internal(format!("{} failed: {message}", culprit())))
    })
}

fn likeness(wanted: &str, candidate: &str) -> f64 {
    f64::from(u8::from(candidate.contains(wanted))) + strsim::jaro_winkler(wanted, candidate)
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}
