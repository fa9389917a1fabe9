//! A function's text, free of the numbers that the rest of its module decides.
//!
//! Metadata and attribute groups are numbered across the module, so one change shifts them in every
//! later function. Here they are numbered afresh, and what they stand for follows the body.

use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::difference::{Line, Side};
use super::printed::{Printed, is_number, leading_name};

/// Enough for a location and its scope. Further on lies all the debug info of the module.
const DEPTH: usize = 2;

/// Each `!12` and `#3`, in the order in which they were met.
type References<'a> = IndexSet<&'a str, FxBuildHasher>;

/// The lines that only one side has. None if `function` has the same text in both.
pub fn differences(by_opt: &Printed, ours: &Printed, function: &str) -> Vec<Line> {
    let (by_opt, ours) = (lines(by_opt, function), lines(ours, function));
    let mut found = Vec::new();
    for change in capture_diff_slices(Algorithm::Myers, &by_opt, &ours) {
        if change.tag() != DiffTag::Equal {
            let line = |side| move |text: &String| Line { side, text: text.clone() };
            found.extend(by_opt[change.old_range()].iter().map(line(Side::Opt)));
            found.extend(ours[change.new_range()].iter().map(line(Side::Ours)));
        }
    }
    found
}

fn lines(module: &Printed, function: &str) -> Vec<String> {
    let mut met = References::default();
    let mut lines: Vec<_> =
        module.body(function).iter().map(|line| renumbered(line, &mut met)).collect();
    let mut defined = 0;
    for _ in 0..DEPTH {
        for number in std::mem::replace(&mut defined, met.len())..met.len() {
            let reference = met[number];
            // The groups that a debugger steps by are numbered across the module too.
            let definition = module.definition(reference);
            let contents = match definition.split_once(", atomGroup: ") {
                Some((location, _)) => renumbered(location, &mut met) + ")",
                None => renumbered(definition, &mut met),
            };
            lines.push(format!("{}{number} = {contents}", &reference[..1]));
        }
    }
    lines
}

/// Also drops the comment: `; preds =` shows the order of uses, which is lost in reading text back.
fn renumbered<'a>(mut text: &'a str, met: &mut References<'a>) -> String {
    let mut out = String::with_capacity(text.len());
    while let Some(at) = text.find(['!', '#', '"', ';']) {
        let (before, rest) = text.split_at(at);
        out.push_str(before);
        let length = match rest.as_bytes()[0] {
            b';' => return out.trim_end().to_owned(),
            b'"' => leading_name(rest).len().max(1),
            _ => 1 + leading_name(&rest[1..]).len(),
        };
        let token;
        (token, text) = rest.split_at(length);
        match token.strip_prefix(['!', '#']).is_some_and(is_number) {
            true => _ = write!(out, "{}{}", &token[..1], met.insert_full(token).0),
            false => out.push_str(token),
        }
    }
    out + text
}
