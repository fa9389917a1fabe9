//! How our results compare with `opt`'s, file by file.

use std::fmt::Write;

use crate::check::compare::Report;
use crate::check::parity::{Agreement, Difference, FunctionParity, Line, Side};
use crate::demangle::short_name;
use crate::terminal::{BOLD, DIM, GREEN, PLAIN, RED, YELLOW};

/// How much is said besides the totals.
pub struct Verbosity {
    pub totals_only: bool,
    pub differing_only: bool,
    pub with_diffs: bool,
    /// Whether a function differs if only its text does.
    pub minds_text: bool,
}

impl Verbosity {
    pub fn report(&self, report: &Report) -> String {
        let mut text = String::new();
        let is_listed = |verdict: &&FunctionParity| {
            !(self.totals_only || self.differing_only && self.agrees(verdict))
        };
        for file in &report.files {
            let mut verdicts = file.functions.iter().filter(is_listed).peekable();
            if verdicts.peek().is_some() {
                _ = writeln!(text, "{BOLD}{}{BOLD:#}", file.file);
                text.extend(verdicts.map(|verdict| self.verdict(verdict)));
                text.push('\n');
            }
        }
        let is_void = report.files.iter().all(|it| it.functions.is_empty() && it.error.is_some());
        if is_void { text } else { format!("{text}{}\n", report.totals) }
    }

    fn agrees(&self, verdict: &FunctionParity) -> bool {
        if self.minds_text { verdict.same_text } else { verdict.agreement.has_same_ir() }
    }

    fn verdict(&self, verdict: &FunctionParity) -> String {
        let style = match verdict.agreement {
            Agreement::Unchanged => DIM,
            Agreement::SameIr => GREEN,
            Agreement::SameGraph => YELLOW,
            Agreement::DifferentGraph => RED,
        };
        let symbol = verdict.function.trim_matches('"');
        let words = match (verdict.agreement, verdict.same_text) {
            (Agreement::SameIr, true) => format!("{}, same text", verdict.agreement),
            (Agreement::SameIr | Agreement::Unchanged, false) => {
                format!("{}, different text", verdict.agreement)
            }
            (agreement, _) => agreement.to_string(),
        };
        let mut text = format!("  {style}{words:37}{style:#}{}", short_name(symbol));
        if !self.agrees(verdict) && short_name(symbol) != symbol {
            // Overloads share a name, and this is what `-f` needs to pick one.
            _ = write!(text, "  ({symbol})");
        }
        text.push('\n');
        for Difference { opt_blocks, our_blocks, lines } in &verdict.differences {
            let list = |blocks: &[String]| {
                if blocks.is_empty() { "nothing".into() } else { blocks.join(" ") }
            };
            _ = writeln!(text, "      opt has {}; we have {}", list(opt_blocks), list(our_blocks));
            text.extend(lines.iter().filter(|_| self.with_diffs).map(diff_line));
        }
        text.extend(verdict.text_differences.iter().filter(|_| self.with_diffs).map(diff_line));
        text
    }
}

fn diff_line(line: &Line) -> String {
    let (sign, style) = match line.side {
        Side::Both => (' ', PLAIN),
        Side::Opt => ('-', RED),
        Side::Ours => ('+', GREEN),
    };
    format!("      {style}{sign} {}{style:#}\n", line.text)
}
