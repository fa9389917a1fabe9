//! Agreement with the real `opt`, function by function, over modules as LLVM prints them.
//!
//! - *Same graph*: the same blocks and terminator kinds, with the same successors in the same order.
//! - *Same IR*: the same instructions too, with their lookup tables' contents, their weights and
//!   ranges, and the same marks for loops and for undefined behaviour.
//! - *Same text*: the same lines too, names and order included.
//!
//! The first two ignore local names, block order, the order of phi entries and of switch cases, other
//! metadata, attribute groups and debug records.

mod difference;
mod form;
mod printed;
mod text;

use std::fmt::{self, Display};

use rayon::prelude::*;
use serde::Serialize;

pub use difference::{Difference, Line, Side};
use form::Form;
use printed::Printed;

/// How close our result for one function is to `opt`'s.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Agreement {
    /// Neither side changed the function.
    Unchanged,
    /// The same instructions, apart from names and the order of blocks.
    SameIr,
    /// The same graph, with other instructions.
    SameGraph,
    /// Other blocks, or other edges.
    DifferentGraph,
}

impl Agreement {
    /// Whether the graphs are the same, whatever the instructions.
    pub fn has_same_graph(self) -> bool {
        self != Self::DifferentGraph
    }

    /// Whether the instructions are the same too.
    pub fn has_same_ir(self) -> bool {
        matches!(self, Self::Unchanged | Self::SameIr)
    }
}

impl Display for Agreement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Unchanged => "unchanged by both",
            Self::SameIr => "same graph, same IR",
            Self::SameGraph => "same graph, different IR",
            Self::DifferentGraph => "different graph",
        })
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct FunctionParity {
    /// The name as LLVM prints it after the `@`, with quotes where it needs them.
    pub function: String,
    pub agreement: Agreement,
    /// Where the two results part. Empty when they have the same IR.
    pub differences: Vec<Difference>,
    pub same_text: bool,
    /// The lines that only one side prints. Empty unless the two have the same IR.
    pub text_differences: Vec<Line>,
}

impl FunctionParity {
    /// For a function on which our side failed.
    pub fn fail(&mut self) {
        (self.agreement, self.same_text) = (Agreement::DifferentGraph, false);
        (self.differences, self.text_differences) = (Vec::new(), Vec::new());
    }
}

/// A verdict for each function that `input` defines, in its order.
///
/// All three texts must have been printed by the same LLVM.
pub fn compare(input: &[u8], by_opt: &[u8], ours: &[u8]) -> Vec<FunctionParity> {
    let texts = [input, by_opt, ours].map(String::from_utf8_lossy);
    let [input, by_opt, ours] = texts.each_ref().map(|text| Printed::new(text));
    let names: Vec<&str> = input.function_names().collect();
    let judge = |&name: &&str| {
        let (wanted, got) = (Form::new(&by_opt, name), Form::new(&ours, name));
        let agreement = if !wanted.has_same_graph(&got) {
            Agreement::DifferentGraph
        } else if !wanted.has_same_code(&got) {
            Agreement::SameGraph
        } else if wanted.has_same_code(&Form::new(&input, name)) {
            Agreement::Unchanged
        } else {
            Agreement::SameIr
        };
        let (differences, text_differences) = match agreement.has_same_ir() {
            true => (Vec::new(), text::differences(&by_opt, &ours, name)),
            false => (difference::between(&wanted, &got), Vec::new()),
        };
        let same_text = agreement.has_same_ir() && text_differences.is_empty();
        FunctionParity {
            function: name.to_owned(),
            agreement,
            differences,
            same_text,
            text_differences,
        }
    };
    names.par_iter().map(judge).collect()
}

/// Counts over the functions that either side changed, so that trivial ones cannot lift the score.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Totals {
    pub changed: usize,
    pub same_graph: usize,
    pub same_ir: usize,
    pub same_text: usize,
}

impl<'a> FromIterator<&'a FunctionParity> for Totals {
    fn from_iter<I: IntoIterator<Item = &'a FunctionParity>>(verdicts: I) -> Self {
        let mut totals = Self::default();
        for verdict in verdicts.into_iter().filter(|it| it.agreement != Agreement::Unchanged) {
            totals.changed += 1;
            totals.same_graph += usize::from(verdict.agreement.has_same_graph());
            totals.same_ir += usize::from(verdict.agreement.has_same_ir());
            totals.same_text += usize::from(verdict.same_text);
        }
        totals
    }
}

impl Display for Totals {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { changed, same_graph, same_ir, same_text } = *self;
        if changed == 0 {
            return out.write_str("no function was changed by either side");
        }
        // Rounded down, so that 100.0% means every function.
        let share = |count: usize| format!("{:.1}%", (1000 * count / changed) as f64 / 10.0);
        write!(
            out,
            "{changed} changed function{}: same graph {} ({same_graph}), same IR {} ({same_ir}), \
             same text {} ({same_text})",
            if changed == 1 { "" } else { "s" },
            share(same_graph),
            share(same_ir),
            share(same_text),
        )
    }
}

/// Why results may differ, where `profile` is not the pass of the `opt` that was run.
pub fn expected_difference(profile: &str, opt_version: u32) -> Option<String> {
    let ours = match profile.strip_prefix("llvm") {
        Some(version) if version.parse() == Ok(opt_version) => return None,
        Some(version) => format!("follows LLVM {version}"),
        None => "has only some of the rules".to_owned(),
    };
    Some(format!("a difference is expected: `{profile}` {ours}, and this is opt {opt_version}"))
}

#[cfg(test)]
mod tests;
