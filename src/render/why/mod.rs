//! The answer of `why`: for a terminal, as JSON, and as a page.

pub mod json;
pub mod page;
pub mod terminal;

use crate::demangle::short_name;
use crate::pipeline::why::answer::{Answer, Branch, Copy, Remedy};
use crate::terminal::count;

/// An answer, with the text of its file.
pub struct Report<'a> {
    pub answer: &'a Answer,
    /// What the user calls the file.
    pub name: &'a str,
    /// Empty if the file may not be quoted.
    pub lines: Vec<&'a str>,
}

impl Report<'_> {
    fn line(&self, number: u32) -> Option<&str> {
        self.lines.get(number.checked_sub(1)? as usize).copied()
    }

    /// `42:7`, or in IR without debug info `%label`.
    fn place(&self, branch: &Branch) -> String {
        match self.answer.ir {
            Some(_) if !branch.block.is_empty() => format!("%{}", branch.block),
            _ => format!("{}:{}", branch.position.line, branch.position.column),
        }
    }

    /// Hottest first. Of equals, one that jumps is of more interest.
    fn by_heat(&self) -> Vec<&Branch> {
        let mut branches: Vec<_> = self.answer.branches.iter().collect();
        branches.sort_by(|a, b| {
            b.heat().total_cmp(&a.heat()).then(b.jumps().min(1).cmp(&a.jumps().min(1)))
        });
        branches
    }

    /// None for the only copy, in the branch's own function.
    fn whereabouts(&self, branch: &Branch, copy: &Copy) -> Option<String> {
        let holder = short_name(&copy.holder);
        match copy.call_line {
            Some(line) if self.answer.ir.is_none() => {
                Some(format!("in `{holder}`, inlined at line {line}"))
            }
            None if branch.copies.len() == 1 && copy.holder == branch.function => None,
            _ => Some(format!("in `{holder}`")),
        }
    }
}

fn outcome(remedy: &Remedy) -> String {
    let jumps = if remedy.jumps == 0 { "no jump".to_owned() } else { count(remedy.jumps, "jump") };
    match remedy.moves {
        0 => jumps,
        moves => format!("{jumps} and {}", count(moves, "conditional move")),
    }
}

fn heat(branch: &Branch) -> String {
    match branch.heat() {
        heat if heat >= 10.0 || heat == 0.0 => format!("{heat:.0}"),
        heat => format!("{heat:.2}"),
    }
}
