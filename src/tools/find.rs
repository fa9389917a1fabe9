//! Where the tools are. Of several LLVMs on one machine, the one that cfglens links comes first.

use std::env;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::Job;
use crate::llvm::linked_llvm;
use crate::{Error, Result, files};

/// The oldest LLVM whose tools are looked for under a numbered name.
const OLDEST_LLVM: u32 = 9;
const HOMEBREW_PREFIXES: [&str; 3] = ["/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew"];

/// A program that cfglens can use. `clang` compiles both C and C++.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Program {
    Opt,
    Llc,
    Clang,
    Rustc,
    Cargo,
    Dot,
    Z3,
}

impl Program {
    pub const ALL: [Self; 7] =
        [Self::Opt, Self::Llc, Self::Clang, Self::Rustc, Self::Cargo, Self::Dot, Self::Z3];

    pub fn name(self) -> &'static str {
        match self {
            Self::Opt => "opt",
            Self::Llc => "llc",
            Self::Clang => "clang",
            Self::Rustc => "rustc",
            Self::Cargo => "cargo",
            Self::Dot => "dot",
            Self::Z3 => "z3",
        }
    }

    /// The environment variable that overrides the search, such as `CFGLENS_OPT`.
    fn variable(self) -> String {
        format!("CFGLENS_{}", self.name().to_uppercase())
    }

    fn is_part_of_llvm(self) -> bool {
        matches!(self, Self::Opt | Self::Llc | Self::Clang)
    }

    pub fn how_to_install(self) -> String {
        let n = linked_llvm();
        let (apt, brew, conda) = match self {
            Self::Rustc | Self::Cargo => return "install Rust from https://rustup.rs".to_owned(),
            Self::Dot => ("graphviz".to_owned(), "graphviz".to_owned(), "graphviz".to_owned()),
            Self::Z3 => ("z3".to_owned(), "z3".to_owned(), "z3".to_owned()),
            Self::Clang => (format!("clang-{n}"), format!("llvm@{n}"), format!("clangxx={n}")),
            Self::Opt | Self::Llc => {
                (format!("llvm-{n}"), format!("llvm@{n}"), format!("llvm-tools={n}"))
            }
        };
        format!("`apt install {apt}`, `brew install {brew}` or `conda install {conda}`")
    }

    /// Searches the machine. Not finding the program is an error that says how to install it.
    pub fn find(self) -> Result<Tool> {
        if let Some(path) = env::var_os(self.variable()).filter(|path| !path.is_empty()) {
            return self.at(Path::new(&path)).map_err(|error| error.about(self.variable()));
        }
        let found = if self.is_part_of_llvm() { self.best_match() } else { self.tool(self.name()) };
        found.ok_or_else(|| {
            Error::new(format!("cannot find `{}`", self.name())).with_remedy(format!(
                "{}; or put its path in {}",
                self.how_to_install(),
                self.variable()
            ))
        })
    }

    /// The program at a path, or under a name on `PATH`, that the user gave.
    pub fn at(self, path: &Path) -> Result<Tool> {
        self.tool(path).ok_or_else(|| {
            let name = self.name();
            Error::new(format!("cannot find `{name}`: {} is not a program", path.display()))
                .with_remedy(format!("check the path, or get it with {}", self.how_to_install()))
        })
    }

    fn tool(self, path: impl AsRef<Path>) -> Option<Tool> {
        let path = std::path::absolute(which::which(path.as_ref()).ok()?).ok()?;
        Some(Tool { program: self, path, banner: OnceLock::new() })
    }

    fn best_match(self) -> Option<Tool> {
        let (name, linked) = (self.name(), linked_llvm());
        let numbered = |major| self.tool(format!("{name}-{major}"));
        numbered(linked).or_else(|| {
            let on_path = which::which_all(name).into_iter().flatten();
            let off_path = llvm_prefixes(linked).map(|prefix| prefix.join("bin").join(name));
            let mut tools: Vec<_> =
                on_path.chain(off_path).filter_map(|at| self.tool(at)).collect();
            tools.extend((OLDEST_LLVM..linked).rev().find_map(numbered));
            // The linked LLVM reads what older ones write, but not what newer ones do.
            tools.into_iter().min_by_key(|tool| match tool.llvm_version() {
                Some(major) => (major > linked, major.abs_diff(linked)),
                None => (true, u32::MAX),
            })
        })
    }
}

/// Installations that need not be on `PATH`: the one named for the build, conda's and Homebrew's.
fn llvm_prefixes(major: u32) -> impl Iterator<Item = PathBuf> {
    let named = [format!("LLVM_SYS_{major}1_PREFIX"), "CONDA_PREFIX".to_owned()];
    let kegs = HOMEBREW_PREFIXES.into_iter().flat_map(move |prefix| {
        [format!("{prefix}/opt/llvm@{major}"), format!("{prefix}/opt/llvm")]
    });
    named.into_iter().filter_map(env::var_os).map(PathBuf::from).chain(kegs.map(PathBuf::from))
}

/// A program that was found.
#[derive(Debug, Clone)]
pub struct Tool {
    program: Program,
    path: PathBuf,
    banner: OnceLock<String>,
}

impl Tool {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn job(&self) -> Job {
        Job::new(&self.path)
    }

    /// What a run that succeeded has made. A broken wrapper script can succeed and make nothing.
    pub fn product(&self, bytes: Vec<u8>) -> Result<Vec<u8>> {
        if !bytes.is_empty() {
            return Ok(bytes);
        }
        let (path, name) = (self.path.display(), self.program.name());
        let error = Error::new(format!("`{self}` wrote nothing, though it reported success"));
        Err(error.with_remedy(format!(
            "check that {path} runs the real `{name}`, with all its arguments"
        )))
    }

    /// The same for what it was to write into `file`.
    pub fn product_in(&self, file: &Path) -> Result<Vec<u8>> {
        self.product(if file.exists() { files::read(file)? } else { Vec::new() })
    }

    /// The tool's own version, such as `22.1.8`.
    pub fn version(&self) -> Option<&str> {
        let marker = if matches!(self.program, Program::Rustc | Program::Cargo) {
            "release: "
        } else {
            "version "
        };
        number_after(self.banner(), marker)
    }

    /// The major version of the LLVM inside the tool.
    pub fn llvm_version(&self) -> Option<u32> {
        let marker = match self.program {
            Program::Opt | Program::Llc => "LLVM version ",
            Program::Clang => "clang version ",
            Program::Rustc => "LLVM version: ",
            Program::Cargo | Program::Dot | Program::Z3 => return None,
        };
        number_after(self.banner(), marker)?.split('.').next()?.parse().ok()
    }

    fn banner(&self) -> &str {
        self.banner.get_or_init(|| {
            let flag = match self.program {
                Program::Dot => "-V",
                Program::Rustc | Program::Cargo => "-vV",
                _ => "--version",
            };
            let said =
                self.job().arg(flag).output().map(|said| [said.stdout, said.stderr].concat());
            String::from_utf8_lossy(&said.unwrap_or_default()).into_owned()
        })
    }
}

/// The tool's file name, such as `opt-22`.
impl Display for Tool {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.file_name().unwrap_or_default().display().fmt(out)
    }
}

fn number_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    let rest = text.split_once(marker)?.1;
    rest.split(|c: char| !c.is_ascii_digit() && c != '.').next().filter(|n| !n.is_empty())
}
