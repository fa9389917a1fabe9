//! C, C++ and Rust source to bitcode, with value names kept and no LLVM pass run.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Job, Program, Scratch, Tool, dependencies, path_argument, watched};
use crate::llvm::linked_llvm;
use crate::{Error, Result, files};

/// Without `link-dead-code` rustc leaves out private and small functions that nobody calls.
pub const RUSTC_FLAGS: [&str; 4] =
    ["-Cno-prepopulate-passes", "-Ccodegen-units=1", "-Clink-dead-code", "-Awarnings"];
const DEPENDENCIES: &str = "output.d";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,

    Cpp,
    Rust,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::C, Self::Cpp, Self::Rust];

    /// The language that a file's extension stands for, if it is source code.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "c" | "i" => Some(Self::C),
            "cpp" | "cc" | "cxx" | "c++" | "cp" | "C" | "CPP" | "ii" => Some(Self::Cpp),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }

    /// For a header: its language, if the extension tells.
    pub fn of_header(path: &Path) -> Option<Option<Self>> {
        match path.extension()?.to_str()? {
            "h" | "inc" => Some(None),
            "hpp" | "hh" | "hxx" | "h++" | "H" | "inl" | "ipp" | "tcc" => Some(Some(Self::Cpp)),
            _ => None,
        }
    }

    /// As `-x` takes it.
    pub fn name(self) -> &'static str {
        ["c", "c++", "rust"][self as usize]
    }

    pub fn level_flag(self, level: char) -> String {
        if self == Self::Rust { format!("-Copt-level={level}") } else { format!("-O{level}") }
    }

    pub fn line_tables_flag(self) -> &'static str {
        if self == Self::Rust { "-Cdebuginfo=line-tables-only" } else { "-gline-tables-only" }
    }

    pub fn compiler(self) -> Result<Tool> {
        if self == Self::Rust { Program::Rustc } else { Program::Clang }.find()
    }

    /// Names the compiler as the cause where its output failed to load because it is too new.
    pub fn explain_load_error(self, error: Error) -> Error {
        let (linked, Ok(compiler)) = (linked_llvm(), self.compiler()) else { return error };
        match compiler.llvm_version() {
            Some(major) if major > linked => error.with_remedy(format!(
                "`{compiler}` writes IR of LLVM {major}, and this cfglens reads up to LLVM {linked}: \
                 use an older compiler, or build cfglens with a newer LLVM"
            )),
            _ => error,
        }
    }
}

/// One run of a front end.
pub struct Compilation<'a> {
    /// As the compiler is to see it. `-` is standard input.
    pub path: &'a Path,
    pub text: &'a [u8],
    pub language: Language,
    /// Where the compiler runs.
    pub directory: &'a Path,
    /// They come after our own.
    pub flags: &'a [OsString],
}

impl Compilation<'_> {
    /// The bitcode that the optimiser would be handed, though with no function marked `optnone`.
    pub fn run(&self) -> Result<Vec<u8>> {
        let (compiler, scratch) = (self.language.compiler()?, Scratch::new()?);
        let utf8 = files::without_byte_order_mark(self.text);
        let mut job = compiler.job().current_dir(self.directory);
        let mut copy = None;
        if self.path.as_os_str() == "-" {
            job = job.input(utf8);
        } else if matches!(utf8, Cow::Owned(_)) || self.is_named_like_a_response_file() {
            // Neither compiler reads UTF-16, so a file with a byte-order mark is compiled from a copy.
            let path = scratch
                .path()
                .join("source")
                .with_extension(self.path.extension().unwrap_or_default());
            files::write(copy.insert(path), &utf8)?;
        }
        let job = match self.language {
            Language::Rust => self.for_rustc(job, copy.as_deref(), &scratch),
            Language::C | Language::Cpp => self.for_clang(job, copy.as_deref(), &scratch)?,
        };
        let output = std::path::absolute(scratch.path().join("output.bc")).unwrap_or_default();
        let ended = job.arg("-o").arg(&output).stdout();
        if watched::is_watched() {
            let complaint = ended.as_ref().err().map(Error::to_string).unwrap_or_default();
            watched::depends_on(self.dependencies(copy.as_deref(), &scratch, &complaint)?);
        }
        ended?;
        std::fs::read(&output).map_err(|_| {
            Error::new(format!("`{compiler}` wrote no LLVM IR"))
                .with_remedy("check the arguments after `--`")
        })
    }

    /// The files that a run read or missed. That clang was missing a header, only `-M` can tell.
    fn dependencies(
        &self,
        copy: Option<&Path>,
        scratch: &Scratch,
        complaint: &str,
    ) -> Result<Vec<PathBuf>> {
        let (directory, list) = (self.directory, scratch.path().join(DEPENDENCIES));
        if self.language == Language::Rust {
            let named = dependencies::in_rust_complaint(complaint, directory);
            return Ok([dependencies::in_makefile(&list, directory), named].concat());
        }
        let job = self.language.compiler()?.job().current_dir(directory);
        self.for_clang(job, copy, scratch)?.args(["-w", "-M", "-MG", "-MF"]).arg(&list).output()?;
        Ok(dependencies::of_clang(&list, directory, self.flags))
    }

    /// clang hands its own front end the bare file name, and there `@a.c` means "the options in a.c".
    fn is_named_like_a_response_file(&self) -> bool {
        self.path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"@"))
    }

    fn argument(&self, copy: Option<&Path>) -> PathBuf {
        if self.path.as_os_str() == "-" {
            "-".into()
        } else {
            path_argument(copy.unwrap_or(self.path))
        }
    }

    fn for_clang(&self, mut job: Job, mut copy: Option<&Path>, scratch: &Scratch) -> Result<Job> {
        let original = std::path::absolute(self.directory.join(self.path)).unwrap_or_default();
        if self.is_named_like_a_response_file() {
            job = job.arg("-iquote").arg(original.with_file_name(""));
        } else if let Some(copy) = copy.take() {
            // An overlay keeps the file's own name, and its folder for `#include`.
            let file = serde_json::json!({
                "type": "file",
                "name": original.to_string_lossy(),
                "external-contents": copy.to_string_lossy(),
            });
            let map =
                serde_json::json!({ "version": 0, "use-external-names": false, "roots": [file] });
            let overlay = scratch.path().join("overlay.yaml");
            files::write(&overlay, map.to_string().as_bytes())?;
            job = job.arg("-ivfsoverlay").arg(overlay);
        }
        if Language::of(self.path) != Some(self.language) {
            job = job.args(["-x", self.language.name()]);
        }
        job = job.args(["-c", "-emit-llvm", "-fno-discard-value-names", "-fno-crash-diagnostics"]);
        job = job.args(["-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-O0-optnone"]);
        job = job.args(self.flags);
        if Language::of_header(self.path).is_some() {
            // Into an empty file, or `#pragma once` would not stop a cycle of includes.
            let header = std::path::absolute(self.directory.join(copy.unwrap_or(self.path)));
            job = job.arg("-include").arg(header.unwrap_or_default()).arg("-");
        } else {
            job = job.arg(self.argument(copy));
        }
        Ok(job)
    }

    fn for_rustc(&self, mut job: Job, copy: Option<&Path>, scratch: &Scratch) -> Job {
        let name =
            if self.path.as_os_str() == "-" { "stdin".into() } else { crate_name(self.path) };
        // rustc refuses these twice, so the user's own take their place.
        for (option, value) in
            [("--crate-name", &*name), ("--crate-type", "lib"), ("--edition", "2021")]
        {
            if !self.flags.iter().any(|arg| arg.as_encoded_bytes().starts_with(option.as_bytes())) {
                job = job.args([option, value]);
            }
        }
        if let Some(copy) = copy {
            let copy_as_original = [copy.as_os_str(), self.path.as_os_str()].join("=".as_ref());
            job = job.arg("--remap-path-prefix").arg(copy_as_original);
        }
        if watched::is_watched() {
            let list = scratch.path().join(DEPENDENCIES);
            job = job.arg(["--emit=dep-info".as_ref(), list.as_os_str()].join("=".as_ref()));
        }
        job.arg("--emit=llvm-bc").args(RUSTC_FLAGS).args(self.flags).arg(self.argument(copy))
    }
}

/// The name of the crate that a Rust file is when it is compiled alone.
pub fn crate_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}
