//! The ways in for `cargo fuzz`: each gives any text to code of ours that reads text, which must not panic.

use std::sync::Arc;

use crate::demangle::Pattern;
use crate::input::paste::{Paste, ir_in};
use crate::input::run_line;
use crate::ir::{ModuleFacts, Reader};
use crate::pipeline::{Plan, log, plan};
use crate::text::{assignment, functions, machine_function, tokens};
use crate::{Profile, Simplifier};

/// The reader of printed IR, without LLVM in front of it.
pub fn reader(text: &str) {
    let Ok(facts) = ModuleFacts::index(text.to_owned()).map(Arc::new) else { return };
    let mut reader = Reader::new(&facts);
    for definition in facts.definitions() {
        let _ = reader.function(&facts, facts.slice(&definition.span), None);
    }
    for node in (0..8).map(crate::ir::Metadata::Node) {
        let file = facts.location(&node).map(|location| facts.file_of_scope(location.scope));
        let _ = (facts.weights(&node), facts.ranges(&node), file);
    }
}

/// The text layer, and what `opt` and `llc` print. The first line is taken as the pipeline.
pub fn dumps(text: &str) {
    let _ = (tokens(text).count(), text.lines().filter_map(assignment).count());
    for function in functions(text) {
        let _ = (function.essence(), function.listing());
    }
    machine_function("f", text);
    let plan = Plan::new(plan::read_places(text.lines().next().unwrap_or("")), Vec::new());
    let mut log = log::Log::new(&plan);
    text.lines().for_each(|line| _ = log.read(line));
}

/// A saved log of dumps.
pub fn logs(text: &str) {
    let mut reader = crate::pipeline::saved::Reader::new(&[]);
    text.lines().for_each(|line| reader.read(line));
    let _ = reader.finish(&[], text.ends_with('\n'));
}

/// The `RUN:` lines of a test.
pub fn run_lines(text: &str) {
    let number = run_line::first_that_matters(text.as_bytes()).unwrap_or(1);
    if let Ok(line) = run_line::RunLine::find(text.as_bytes(), number) {
        line.configure(Simplifier::new(Profile::ALL[text.len() % Profile::ALL.len()]));
    }
}

/// The reader of broken and ancient IR, and the search for what LLVM complains of.
pub fn as_is(text: &str) {
    let source = crate::faults::Source::new(text);
    for listing in crate::faults::listings(&source) {
        crate::render::picture::Picture::of(&listing, "", Default::default());
    }
    let first = text.lines().next().unwrap_or("");
    let _ = (crate::faults::old_syntax(text), source.place_of_line(3), source.quote(3));
    let _ = (source.place_of_instruction("f", first), source.line_of_global("f"));
    source.first_use_of_global("f");
}

/// Completing a paste, without LLVM behind it. No line may move.
pub fn pastes(text: &str) {
    assert_eq!(ir_in(text).lines().count(), text.lines().count());
    let _ = Paste::complete(text).map(|paste| paste.text());
}

/// Optimisation remarks as YAML.
pub fn remarks(text: &str) {
    for remark in crate::pipeline::remarks::read(text.as_bytes()).unwrap_or_default() {
        let _ = (remark.message(), remark.is_on_a_loop());
    }
}

/// What users type: options, thresholds, names of rules, functions and passes.
pub fn options(text: &str) {
    let (first, second) = text.split_once('\n').unwrap_or((text, text));
    let simplifier = || Simplifier::new(Profile::ALL[text.len() % Profile::ALL.len()]);
    let _ =
        (simplifier().options(first), simplifier().threshold(first), simplifier().only(&[first]));
    Pattern::new(first).matches(second);
    let plan = Plan::new(plan::read_places(second), Vec::new());
    let _ = plan.find(first).map(|last| plan.text_until(last));
}
