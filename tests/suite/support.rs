//! Running the built binary, and snapshots of what it says.

use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use base64::prelude::{BASE64_STANDARD, Engine};

/// A path inside the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The binary, started in the project's root.
pub fn command(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cfglens"));
    command.args(args).current_dir(project("")).env("NO_COLOR", "1").env_remove("RUST_BACKTRACE");
    command
}

pub fn cfglens(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
    Run::of(&mut command(args))
}

/// A finished process.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().expect("the program starts");
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        Self { status: status.code(), stdout: text(stdout), stderr: text(stderr) }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn fails_with(self, message: &str) -> Self {
        assert_eq!(self.status, Some(1), "{self:?}");
        assert!(self.stderr.contains(message), "no {message:?} in {:?}", self.stderr);
        self
    }
}

/// The JSON that a page holds under `id`.
pub fn page_data(page: &str, id: &str) -> serde_json::Value {
    let (_, rest) = page.split_once(&format!("id=\"{id}\">")).unwrap();
    let packed = BASE64_STANDARD.decode(rest.split_once('<').unwrap().0).unwrap();
    let mut json = String::new();
    flate2::read::ZlibDecoder::new(packed.as_slice()).read_to_string(&mut json).unwrap();
    serde_json::from_str(&json).unwrap()
}

/// Compares `text` with `snapshots/FOLDER/NAME.snap`.
#[track_caller]
pub fn snapshot(folder: &str, name: &str, text: &str) {
    insta::with_settings!({
        snapshot_path => project("snapshots").join(folder),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, { insta::assert_snapshot!(name, text) });
}

/// The options of the most thorough run of SimplifyCFG in `-O2`.
pub const LATE_OPTIONS: &str = "forward-switch-cond;switch-range-to-icmp;switch-to-arithmetic;\
    switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts";

/// One of LLVM 22's tools, under Debian's name or else its plain one.
pub fn llvm(tool: &str) -> Command {
    Command::new(which::which(format!("{tool}-22")).unwrap_or_else(|_| tool.into()))
}

/// A temporary folder to run the binary in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder can be made"))
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).with_file_name(""))
            .expect("the folder can be made");
        std::fs::write(self.path(name), contents).expect("the folder can be written to");
        self
    }

    /// Adds a shell script that can be run.
    pub fn with_script(self, name: &str, body: &str) -> Self {
        // Written by a child, since a file that any thread's fork holds open for writing cannot be run.
        let mut write = Command::new("sh");
        write.args(["-c", "printf '#!/bin/sh\\n%s\\n' \"$1\" > \"$0\" && chmod +x \"$0\""]);
        Run::of(write.arg(self.path(name)).arg(body)).succeeds();
        self
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.path(name)).expect(name)).into_owned()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = command(args);
        command.current_dir(self.0.path());
        command
    }

    pub fn cfglens(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
        Run::of(&mut self.command(args))
    }
}
