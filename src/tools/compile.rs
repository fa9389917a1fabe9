//! C, C++ and Rust source to bitcode, with value names kept and no LLVM pass run.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::{Job, Program, Scratch, Tool, path_argument};
use crate::llvm::linked_llvm;
use crate::{Error, Result, files};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Rust,
}

impl Language {
    /// The language that a file's extension stands for, if it is source code.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "c" | "i" => Some(Self::C),
            "cpp" | "cc" | "cxx" | "c++" | "cp" | "C" | "CPP" | "ii" => Some(Self::Cpp),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }

    pub fn line_tables_flag(self) -> &'static str {
        if self == Self::Rust { "-Cdebuginfo=line-tables-only" } else { "-gline-tables-only" }
    }

    fn compiler(self) -> Result<Tool> {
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

/// The front end's own output for `source`, as bitcode.
///
/// `level` is what follows `-O`. At `'0'` no function is marked `optnone`; at the others the output
/// is what the optimiser would be handed. `extra` goes to the compiler, after our own arguments.
pub fn compile(
    source: &Path,
    language: Language,
    level: char,
    extra: &[&OsStr],
) -> Result<Vec<u8>> {
    let text = files::read(source)?;
    let run = || {
        let compiler = language.compiler()?;
        let scratch = Scratch::new()?;
        let stand_in = utf8_copy(source, &text, &scratch)?;
        let output = scratch.path().join("output.bc");
        let unit = Unit { source, stand_in, level, extra, output: &output };
        let job = match language {
            Language::Rust => unit.for_rustc(compiler.job(), &scratch),
            Language::C | Language::Cpp => unit.for_clang(compiler.job(), &scratch)?,
        };
        job.stdout()?;
        std::fs::read(&output).map_err(|_| {
            Error::new(format!("`{compiler}` wrote no LLVM IR"))
                .with_remedy("check the arguments after `--`")
        })
    };
    run().map_err(|error| error.about(source.display()))
}

/// Neither compiler reads UTF-16, so a file with a byte-order mark is compiled from a copy.
fn utf8_copy(source: &Path, text: &[u8], scratch: &Scratch) -> Result<Option<PathBuf>> {
    let utf8 = files::without_byte_order_mark(text);
    if matches!(utf8, Cow::Borrowed(_)) && !is_named_like_a_response_file(source) {
        return Ok(None);
    }
    let copy = scratch.path().join("source").with_extension(source.extension().unwrap_or_default());
    files::write(&copy, &utf8)?;
    Ok(Some(copy))
}

/// clang hands its own front end the bare file name, and there `@a.c` means "the options in a.c".
fn is_named_like_a_response_file(source: &Path) -> bool {
    source.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"@"))
}

struct Unit<'a> {
    source: &'a Path,
    stand_in: Option<PathBuf>,
    level: char,
    extra: &'a [&'a OsStr],
    output: &'a Path,
}

impl Unit<'_> {
    fn for_clang(&self, mut job: Job, scratch: &Scratch) -> Result<Job> {
        let (mut input, original) =
            (self.source, std::path::absolute(self.source).unwrap_or_default());
        if let Some(copy) = self.stand_in.as_ref().filter(|_| is_named_like_a_response_file(input))
        {
            input = copy;
            job = job.arg("-iquote").arg(original.with_file_name(""));
        } else if let Some(copy) = &self.stand_in {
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
        Ok(job
            .args(["-c", "-emit-llvm", "-fno-discard-value-names", "-fno-crash-diagnostics"])
            .args(["-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-O0-optnone"])
            .arg(format!("-O{}", self.level))
            .args(self.extra)
            .arg(path_argument(input))
            .arg("-o")
            .arg(self.output))
    }

    fn for_rustc(&self, mut job: Job, scratch: &Scratch) -> Job {
        let stem = self.source.file_stem().unwrap_or_default().to_string_lossy();
        let crate_name = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        // rustc refuses these twice, so the user's own take their place.
        for (option, value) in
            [("--crate-name", &*crate_name), ("--crate-type", "lib"), ("--edition", "2021")]
        {
            if !self.extra.iter().any(|arg| arg.as_encoded_bytes().starts_with(option.as_bytes())) {
                job = job.args([option, value]);
            }
        }
        if let Some(copy) = &self.stand_in {
            let copy_as_original = [copy.as_os_str(), self.source.as_os_str()].join("=".as_ref());
            job = job.arg("--remap-path-prefix").arg(copy_as_original);
        }
        let mut emit = OsString::from("--emit=llvm-bc=");
        emit.push(self.output);
        // Without `link-dead-code` rustc leaves out private and small functions that nobody calls.
        job.args(["-Cno-prepopulate-passes", "-Ccodegen-units=1", "-Clink-dead-code", "-Awarnings"])
            .arg(format!("-Copt-level={}", self.level))
            .arg(emit)
            .arg("--out-dir")
            .arg(scratch.path())
            .args(self.extra)
            .arg(path_argument(self.stand_in.as_deref().unwrap_or(self.source)))
    }
}
