//! "What if this call were inlined, or this loop unrolled?"
//!
//! The questions become the marks that a programmer's `always_inline` or `#pragma unroll` would
//! leave in the IR. The real passes obey them, and their remarks are the answer.

pub mod held_back;
mod inline;
mod unroll;

use std::ops::Range;

use indexmap::IndexSet;
pub use inline::Calls;
use serde::Serialize;
pub use unroll::Unroll;

use super::{Input, Optimizer, Plan};
use crate::Result;
use crate::demangle::matching;
use crate::module::Module;
use crate::text::{span_in, spliced};

pub struct Requests<'a> {
    pub inline: &'a [Calls],
    /// Whether those are the only calls to be inlined.
    pub inlines_no_others: bool,
    pub no_inline: &'a [Calls],
    pub unroll: &'a [Unroll],
    /// No other pass will run, and the marks of the module's authors are to be overruled.
    pub are_alone: bool,
}

pub struct Experiments {
    calls: Vec<inline::Marked>,
    loops: Vec<unroll::Marked>,
}

/// What came of one request.
#[derive(Serialize)]
pub struct Finding {
    pub function: String,
    /// Such as "inline g into f".
    pub request: String,
    pub granted: bool,
    /// The number of copies that unrolling made.
    pub factor: Option<u32>,
    /// In LLVM's words, where it has any.
    pub report: Vec<String>,
}

impl Experiments {
    /// Also returns the module's text with the marks in it.
    pub fn mark(module: &Module, requests: &Requests) -> Result<(Self, String)> {
        let mut edits = Edits::of(module.text());
        let calls = inline::mark(&mut edits, requests)?;
        let loops = unroll::mark(&mut edits, module, requests)?;
        Ok((Self { calls, loops }, edits.apply()))
    }

    /// The least that carries out the requests.
    pub fn passes(&self) -> String {
        let inliner = self.calls.iter().any(|it| it.is_wanted).then(|| "always-inline".to_owned());
        let unroller = (!self.loops.is_empty()).then(|| unroll::passes(&self.loops));
        inliner.into_iter().chain(unroller).collect::<Vec<_>>().join(",")
    }

    /// The functions that the requests are to change.
    pub fn functions(&self) -> Vec<String> {
        let callers = self.calls.iter().map(|it| &it.caller);
        let names: IndexSet<_> = callers.chain(self.loops.iter().map(|it| &it.function)).collect();
        names.into_iter().cloned().collect()
    }

    pub fn findings(
        &self,
        optimizer: &Optimizer,
        input: &Input,
        plan: &Plan,
    ) -> Result<Vec<Finding>> {
        let remarks = optimizer.remarks(input, &[])?;
        let mut findings = inline::findings(&self.calls, &remarks, optimizer, input)?;
        findings.extend(unroll::findings(&self.loops, &remarks, plan));
        Ok(findings)
    }
}

/// Changes to a module's text, made all at once.
struct Edits<'a> {
    text: &'a str,
    replacements: Vec<(Range<usize>, String)>,
    appendix: String,
}

impl<'a> Edits<'a> {
    fn of(text: &'a str) -> Self {
        Self { text, replacements: Vec::new(), appendix: String::new() }
    }

    /// `part` is a slice of the text. Of two changes to one part, the first counts.
    fn replace(&mut self, part: &str, with: String) {
        self.replacements.push((span_in(self.text, part), with));
    }

    fn apply(mut self) -> String {
        self.replacements.sort_by_key(|(range, _)| range.start);
        self.replacements.dedup_by_key(|(range, _)| range.start);
        let changes = self.replacements.iter().map(|(span, with)| (span.clone(), with));
        spliced(self.text, changes) + &self.appendix
    }
}

/// Splits at the last `:` that is not part of a `::` or of a tag such as `[abi:cxx11]`.
fn split_at_colon(text: &str) -> Option<(&str, &str)> {
    let mut halves = text.rmatch_indices(':').map(|(at, _)| (&text[..at], &text[at + 1..]));
    halves.find(|(a, b)| !(a.ends_with(':') || b.starts_with(':') || a.ends_with("[abi")))
}

/// The symbols that `pattern` names. If there are none, the error suggests some.
fn select<'a>(
    pattern: &str,
    what: &str,
    symbols: impl Iterator<Item = &'a String>,
) -> Result<IndexSet<&'a String>> {
    let all = Vec::from_iter(symbols.collect::<IndexSet<_>>());
    Ok(matching(pattern, what, &all)?.into_iter().map(|at| all[at]).collect())
}
