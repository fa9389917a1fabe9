//! A function's text, free of the numbers that the rest of its module decides.
//!
//! Metadata and attribute groups are numbered across the module, so one change shifts them in every
//! later function. Here they are numbered afresh, and what they stand for follows the body.

use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::difference::{Line, Side, line_diff};
use super::printed::Printed;
use crate::text::{Kind, rewrite};

/// Enough for a location and its scope. Further on lies all the debug info of the module.
const DEPTH: usize = 2;

/// Each `!12` and `#3`, in the order in which they were met.
type References<'a> = IndexSet<&'a str, FxBuildHasher>;

/// The lines that only one side has. None if `function` has the same text in both.
pub fn differences(by_opt: &Printed, ours: &Printed, function: &str) -> Vec<Line> {
    let (by_opt, ours) = (lines(by_opt, function), lines(ours, function));
    if by_opt == ours {
        return Vec::new();
    }
    let all = line_diff([&by_opt, &ours], [&by_opt, &ours]);
    all.into_iter().filter(|line| line.side != Side::Both).collect()
}

fn lines(module: &Printed, function: &str) -> Vec<String> {
    let mut met = References::default();
    let mut lines: Vec<_> =
        module.body(function).lines().map(|line| renumbered(line, &mut met)).collect();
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
fn renumbered<'a>(text: &'a str, met: &mut References<'a>) -> String {
    rewrite(text, &[Kind::Metadata, Kind::AttributeGroup, Kind::Comment], |out, token| {
        if token.is_reference() {
            _ = write!(out, "{}{}", &token.text[..1], met.insert_full(token.text).0);
        } else if token.kind == Kind::Comment {
            out.truncate(out.trim_end().len());
        } else {
            out.push_str(token.text);
        }
    })
}
