//! Text for the terminal. It always has colours, which are stripped where they are not wanted.

pub mod comparison;
mod info;
pub mod proofs;
mod runs;
mod statistics;
mod steps;
mod why_not;

pub use info::{AsIsInfo, FunctionInfo, Structure, walk};
pub use proofs::proofs;
pub use runs::runs;
pub use statistics::{Size, statistics};
pub use steps::{in_short, steps};
pub use why_not::{one_block, survivors};

use crate::demangle::demangle;
use crate::terminal::{BOLD, CYAN, DIM, PLAIN, Style, YELLOW, count, table};

const RULE: Style = CYAN.bold();
const WARNING: Style = YELLOW.bold();

/// The name under which a function is shown.
fn title(symbol: &str) -> String {
    let name = demangle(symbol);
    format!("{BOLD}{}{name}{BOLD:#}", if name == symbol { "@" } else { "" })
}
