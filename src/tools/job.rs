//! One run of a tool: input on standard input, output captured or streamed, and a time limit.
//!
//! `shared_child` lets one thread wait for the child while another ends it. The pipes are read here,
//! because a caller must see each line as it comes, on its own thread, and may stop the tool then.

use std::ffi::OsStr;
use std::io::{ErrorKind, Read, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::interrupt::Process;
use crate::{Error, Result};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(600);
/// After a read of so little, the pipe gets time to fill.
const FEW_BYTES: usize = 2048;
const PAUSE: Duration = Duration::from_millis(1);
/// How much of a failed tool's standard error is shown.
const MAX_COMPLAINT_LINES: usize = 30;
const MAX_COMPLAINT_WIDTH: usize = 400;

/// A user's path in a form that no tool takes for an option or a response file.
pub fn path_argument(path: &Path) -> PathBuf {
    match path.as_os_str().as_encoded_bytes().first() {
        Some(b'-' | b'@' | b'+') => Path::new(".").join(path),
        _ => path.to_owned(),
    }
}

/// A command line in the making. It is never seen by a shell.
#[must_use]
pub struct Job {
    command: Command,
    input: Vec<u8>,
    time_limit: Duration,
    slow_remedy: Option<String>,
}

impl Job {
    pub(super) fn new(program: &Path) -> Self {
        let mut command = Command::new(program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self { command, input: Vec::new(), time_limit: DEFAULT_TIME_LIMIT, slow_remedy: None }
    }

    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.command.arg(argument);
        self
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(arguments);
        self
    }

    pub fn current_dir(mut self, folder: &Path) -> Self {
        self.command.current_dir(folder);
        self
    }

    /// What the tool reads on standard input.
    pub fn input(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.input = bytes.into();
        self
    }

    /// Replaces the limit of ten minutes. `remedy` is what to tell a user who runs into it.
    pub fn time_limit(mut self, limit: Duration, remedy: impl Into<String>) -> Self {
        self.time_limit = limit;
        self.slow_remedy = Some(remedy.into());
        self
    }

    /// The standard output of a tool that must succeed.
    pub fn stdout(self) -> Result<Vec<u8>> {
        self.succeed().map(|output| output.stdout)
    }

    /// Runs the tool to its end. Its failure is an error that quotes its standard error.
    pub fn succeed(self) -> Result<Output> {
        let (name, output) = (self.name(), self.output()?);
        match output.status.success() {
            true => Ok(output),
            false => Err(failure(&name, output.status, &output.stderr)),
        }
    }

    /// Runs the tool to its end. Its failure is not an error.
    pub fn output(self) -> Result<Output> {
        let mut stderr = Vec::new();
        let output = self.run(|bytes| {
            stderr.extend_from_slice(bytes);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(Output { stderr, ..output.expect("nothing stopped the tool") })
    }

    /// Hands over each line of standard error as it comes, without its line end, and keeps none.
    /// `Break` ends the tool early and gives `None`. The tool's failure is not an error.
    pub fn stream_stderr(
        self,
        mut on_line: impl FnMut(&[u8]) -> Result<ControlFlow<()>>,
    ) -> Result<Option<Output>> {
        let mut pending = Vec::new();
        let output = self.run(|bytes| {
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', bytes) {
                pending.extend_from_slice(&bytes[start..end]);
                if on_line(&pending)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                pending.clear();
                start = end + 1;
            }
            pending.extend_from_slice(&bytes[start..]);
            Ok(ControlFlow::Continue(()))
        })?;
        let is_stopped = output.is_none() || !pending.is_empty() && on_line(&pending)?.is_break();
        Ok(output.filter(|_| !is_stopped))
    }

    fn name(&self) -> String {
        let program = Path::new(self.command.get_program());
        program.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// One thread per pipe, so that a full pipe never stalls the others or the time limit.
    fn run(
        mut self,
        mut on_stderr: impl FnMut(&[u8]) -> Result<ControlFlow<()>>,
    ) -> Result<Option<Output>> {
        let program = PathBuf::from(self.command.get_program());
        let cannot_run = |cause| Error::io("run", &program, &cause);
        let started = Instant::now();
        let process = Process::spawn(&mut self.command).map_err(cannot_run)?;
        let (child, input) = (process.0.clone(), std::mem::take(&mut self.input));
        let mut stdin = child.take_stdin().expect("stdin is piped");
        // A tool that stops reading has failed, and says why itself.
        thread::spawn(move || stdin.write_all(&input));
        let (sender, chunks) = mpsc::sync_channel(16);
        forward(child.take_stderr().expect("stderr is piped"), sender.clone());
        let ending = thread::spawn(move || {
            // The channel closes only when both pipes have, and the tool has ended.
            let (_keeps_channel_open, mut stdout) = (sender, Vec::new());
            child.take_stdout().expect("stdout is piped").read_to_end(&mut stdout)?;
            Ok(Output { status: child.wait()?, stdout, stderr: Vec::new() })
        });

        while let Some(time_left) = self.time_limit.checked_sub(started.elapsed()) {
            match chunks.recv_timeout(time_left) {
                Ok(bytes) if on_stderr(&bytes)?.is_break() => return Ok(None),
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return ending.join().expect("it does not panic").map(Some).map_err(cannot_run);
                }
            }
        }
        let seconds = self.time_limit.as_secs_f64();
        let error = Error::new(format!("`{}` did not finish in {seconds} s", self.name()));
        Err(self.slow_remedy.into_iter().fold(error, Error::with_remedy))
    }
}

fn forward(mut pipe: impl Read + Send + 'static, sender: SyncSender<Vec<u8>>) {
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        loop {
            match pipe.read(&mut buffer) {
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Ok(size @ 1..) if sender.send(buffer[..size].to_vec()).is_ok() => {
                    // LLVM writes token by token. To wake for each would cost more than the writing.
                    if size < FEW_BYTES {
                        thread::sleep(PAUSE);
                    }
                }
                _ => return,
            }
        }
    });
}

/// The error for a tool that ended badly, with the start of what it said.
pub fn failure(name: &str, status: ExitStatus, stderr: &[u8]) -> Error {
    let complaint = String::from_utf8_lossy(stderr);
    // What follows LLVM's request for a bug report is a stack dump.
    let lines = complaint.lines().take_while(|line| !line.starts_with("PLEASE submit"));
    let mut message = format!("`{name}` failed ({status})");
    for line in lines.take(MAX_COMPLAINT_LINES) {
        message.push_str("\n  ");
        message.extend(line.chars().take(MAX_COMPLAINT_WIDTH));
    }
    Error::new(message.trim_end())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str) -> Job {
        Job::new(Path::new("/bin/sh")).args(["-c", script])
    }

    #[test]
    fn input_larger_than_a_pipe_comes_back_whole() {
        let input = vec![b'x'; 3 << 20];
        assert!(shell("cat").input(input.clone()).stdout().unwrap() == input);
    }

    #[test]
    fn a_failure_quotes_standard_error() {
        let error = shell("echo no good >&2; exit 4").stdout().unwrap_err();
        assert_eq!(error.to_string(), "`sh` failed (exit status: 4)\n  no good");
    }

    #[test]
    fn the_time_limit_holds_with_open_and_with_closed_pipes() {
        for script in ["exec sleep 600", "exec sleep 600 >&- 2>&-", "exec yes"] {
            let job = shell(script).time_limit(Duration::from_millis(50), "wait less");
            let error = job.stdout().unwrap_err();
            assert_eq!(error.to_string(), "`sh` did not finish in 0.05 s");
            assert_eq!(error.remedy(), Some("wait less"));
        }
    }

    #[test]
    fn streamed_lines_are_whole_and_can_stop_the_tool() {
        let mut lines = Vec::new();
        let ended = shell("printf 'a\\nb' >&2; printf 'c\\nd\\n' >&2; exec sleep 600")
            .stream_stderr(|line| {
                lines.push(String::from_utf8_lossy(line).into_owned());
                Ok(if line == b"d" { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            });
        assert!(ended.unwrap().is_none());
        assert_eq!(lines, ["a", "bc", "d"]);
    }

    #[test]
    fn a_path_never_looks_like_an_option() {
        for (path, argument) in [("-o.c", "./-o.c"), ("@a.c", "./@a.c"), ("a/-b.c", "a/-b.c")] {
            assert_eq!(path_argument(Path::new(path)).as_os_str(), argument);
        }
    }
}
