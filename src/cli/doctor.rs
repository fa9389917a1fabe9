//! `cfglens doctor`: the linked LLVM, the tools that were found, and what to install.

use super::console;
use crate::Result;
use crate::llvm::{get_llvm_version, linked_llvm};
use crate::terminal::{GREEN, RED, YELLOW};
use crate::tools::{Program, Tool};

/// Show the linked LLVM, the tools that were found, and what is missing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cfglens doctor")]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<()> {
        let (major, minor, patch) = get_llvm_version();
        let version = env!("CARGO_PKG_VERSION");
        let mut text = format!("cfglens {version}, linked with LLVM {major}.{minor}.{patch}\n\n");
        text.extend(Program::ALL.map(report));
        console::print(text)
    }
}

fn report(program: Program) -> String {
    let (style, status, lines) = match program.find() {
        Err(error) => {
            let needed = format!("{error}, which is needed for {}", purpose(program));
            (RED, "missing", vec![needed, error.remedy().unwrap_or_default().to_owned()])
        }
        Ok(tool) => match doubt(program, &tool) {
            Some(doubt) => (YELLOW, "warning", vec![describe(program, &tool), doubt]),
            None => (GREEN, "ok", vec![describe(program, &tool)]),
        },
    };
    let indent = format!("\n{:16}", "");
    format!("{style}{status:9}{style:#}{:7}{}\n", program.name(), lines.join(&indent))
}

fn purpose(program: Program) -> &'static str {
    match program {
        Program::Opt => "compare, pipeline, --with-opt and --prepare",
        Program::Llc => "pipeline --codegen",
        Program::Clang => "C and C++ input",
        Program::Rustc => "Rust input",
        Program::Cargo => "Rust files in a package",
        Program::Dot => "Graphviz's pictures",
        Program::Z3 => "the proofs that take a solver",
    }
}

fn describe(program: Program, tool: &Tool) -> String {
    let llvm = tool.llvm_version().filter(|_| program == Program::Rustc);
    let llvm = llvm.map(|major| format!(" with LLVM {major}")).unwrap_or_default();
    format!("{}{llvm}, {}", tool.version().unwrap_or("unknown version"), tool.path().display())
}

fn doubt(program: Program, tool: &Tool) -> Option<String> {
    if tool.version().is_none() {
        return Some(format!("it does not answer as `{}` would", program.name()));
    }
    let (major, linked) = (tool.llvm_version()?, linked_llvm());
    let remedy = match program {
        Program::Rustc => "choose an older one with RUSTUP_TOOLCHAIN".to_owned(),
        _ => format!("get version {linked} with {}", program.how_to_install()),
    };
    if major > linked {
        Some(format!("it is newer than the linked LLVM, so its output may not load; {remedy}"))
    } else if major < linked && matches!(program, Program::Opt | Program::Llc) {
        Some(format!("it is older than the linked LLVM, so it may refuse our IR; {remedy}"))
    } else {
        None
    }
}
