//! The three answers of a matcher.

use super::{Sentence, Switch, Threshold};

/// A match, or one of the two ways to miss. Being a `Result`, it lets a matcher leave with `?`.
pub type Verdict<T> = Result<T, Miss>;

/// Why a rule did not fire.
#[derive(Debug, Clone)]
pub enum Miss {
    /// The rule is about something else. Nobody would ask why it did not fire.
    OtherShape,
    /// The shape is right, but a guard or a limit stands in the way.
    Refused(Refusal),
}

/// What stopped a rule that nearly fired.
#[derive(Debug, Clone)]
pub struct Refusal {
    pub(crate) reason: Sentence,
    pub(crate) remedy: Option<Remedy>,
}

/// The setting that would lift a refusal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    Enable(Switch),
    Disable(Switch),
    /// With the least value that would do.
    Raise(Threshold, u64),
}

impl Refusal {
    /// A refusal that no setting would lift.
    pub fn new(reason: Sentence) -> Self {
        Self { reason, remedy: None }
    }

    pub(crate) fn unless(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }
}

impl From<Refusal> for Miss {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl<T> From<Refusal> for Verdict<T> {
    fn from(refusal: Refusal) -> Self {
        Err(refusal.into())
    }
}

/// Lets a matcher say `f.jump_target(block).shape()?`.
pub trait Shape<T> {
    /// `None` means that the rule is about something else.
    fn shape(self) -> Verdict<T>;
}

impl<T> Shape<T> for Option<T> {
    fn shape(self) -> Verdict<T> {
        self.ok_or(Miss::OtherShape)
    }
}

/// A [`Refusal`] whose reason is written like a [`sentence!`](crate::sentence).
#[macro_export]
macro_rules! refusal {
    ($($reason:tt)*) => { $crate::Refusal::new($crate::sentence!($($reason)*)) };
}

/// Leaves the matcher with "not this shape" unless the condition holds.
macro_rules! shape {
    ($holds:expr) => {
        let true = ($holds) else { return Err($crate::rules::Miss::OtherShape) };
    };
}

/// Leaves the matcher with a refusal unless the condition holds.
macro_rules! guard {
    ($holds:expr, $($reason:tt)*) => {
        let true = ($holds) else { return Err($crate::refusal!($($reason)*).into()) };
    };
}

pub(crate) use {guard, shape};
