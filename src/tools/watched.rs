//! One build of `--watch`: the same command again, as a child process.
//!
//! A process of its own can be stopped half-way, gives back all its memory, and may crash in LLVM.
//! It shares the terminal, and reports through a folder: the files it reads, its page, its error.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::{env, fs, thread};

use super::Scratch;
use super::interrupt::Process;
use crate::{Error, Result, files};

const FOLDER_VARIABLE: &str = "CFGLENS_REPORT_TO";
const DEPENDENCIES: &str = "dependencies";
const PAGE: &str = "page";
const ERROR: &str = "error";

/// A build, as the watcher sees it. It ends when this is dropped.
pub struct Build {
    process: Process,
    folder: Scratch,
}

/// What came of a build. One that failed half-way may still have a page.
pub struct Report {
    pub dependencies: Vec<PathBuf>,
    pub page: Option<String>,
    pub error: Option<String>,
}

impl Build {
    pub fn start(program: &Path, on_end: impl FnOnce() + Send + 'static) -> Result<Self> {
        let folder = Scratch::new()?;
        let mut command = Command::new(program);
        command.args(env::args_os().skip(1)).env(FOLDER_VARIABLE, folder.path());
        let process = Process::spawn_tidy(command.stdin(Stdio::null()))
            .map_err(|cause| Error::io("run", program, &cause))?;
        let child = process.0.clone();
        thread::spawn(move || {
            let _ = child.wait();
            on_end();
        });
        Ok(Self { process, folder })
    }

    /// None while it runs.
    pub fn report(&self) -> Option<Report> {
        let status = self.process.0.try_wait().ok()??;
        let read = |name| fs::read_to_string(self.folder.path().join(name)).ok();
        let crash = || format!("error: the build crashed ({status}); the terminal may say more");
        let dependencies = read(DEPENDENCIES).unwrap_or_default();
        let path = |line| serde_json::from_str::<OsString>(line).ok().map(PathBuf::from);
        Some(Report {
            dependencies: dependencies.lines().filter_map(path).collect(),
            page: read(PAGE),
            error: (!status.success()).then(|| read(ERROR).unwrap_or_else(crash)),
        })
    }
}

// The rest is the build's own side. In any other process it does nothing.

static FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Starts to report, if a watcher started this process, and says whether one did.
pub fn report_to_watcher() -> bool {
    env::var_os(FOLDER_VARIABLE).is_some_and(|folder| FOLDER.set(folder.into()).is_ok())
}

pub fn is_watched() -> bool {
    FOLDER.get().is_some()
}

/// Saving one of these files, or making it, calls for a new build. Said at once, in case of a crash.
pub fn depends_on(paths: impl IntoIterator<Item = impl AsRef<Path>>) {
    let Some(folder) = FOLDER.get() else { return };
    let line = |path: &Path| Some(serde_json::to_string(path.as_os_str()).ok()? + "\n");
    let lines: String = paths.into_iter().filter_map(|path| line(path.as_ref())).collect();
    let list = fs::File::options().create(true).append(true).open(folder.join(DEPENDENCIES));
    // Where this folder cannot be written, the build fails on its own account.
    let _ = list.and_then(|mut list| list.write_all(lines.as_bytes()));
}

pub fn report_page(html: &str) -> Result<()> {
    FOLDER.get().map_or(Ok(()), |folder| files::write(&folder.join(PAGE), html.as_bytes()))
}

pub fn report_error(error: &Error) {
    let Some(folder) = FOLDER.get() else { return };
    let help = error.remedy().map(|remedy| format!("\nhelp: {remedy}")).unwrap_or_default();
    let _ = fs::write(folder.join(ERROR), format!("error: {error}{help}"));
}
