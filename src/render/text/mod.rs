//! Text for the terminal. It always has colours, which are stripped where they are not wanted.

mod info;
mod statistics;
mod steps;
mod why_not;

pub use info::{FunctionInfo, walk};
pub use statistics::{Size, statistics};
pub use steps::steps;
pub use why_not::{one_block, survivors};

use crate::demangle::demangle;
pub use crate::terminal::{BOLD, DIM};
use crate::terminal::{CYAN, PLAIN, Style, YELLOW};

const RULE: Style = CYAN.bold();
const WARNING: Style = YELLOW.bold();

/// "1 block", "2 blocks"
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The name under which a function is shown.
fn title(symbol: &str) -> String {
    let name = demangle(symbol);
    format!("{BOLD}{}{name}{BOLD:#}", if name == symbol { "@" } else { "" })
}

/// Columns of text, aligned on the left.
pub fn table(heads: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: Vec<Vec<String>> =
        std::iter::once(heads.iter().map(|&head| head.to_owned()).collect()).chain(rows).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..heads.len()).map(width).collect();
    let lines = rows.iter().enumerate().map(|(position, row)| {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:<width$}")).collect();
        let style = if position == 0 { BOLD } else { PLAIN };
        format!("{style}{}{style:#}\n", cells.join("  ").trim_end())
    });
    lines.collect()
}
