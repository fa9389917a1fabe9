//! What a paste defines more than once, as a REPL, several dumps or a demangler leave it.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Paste, code, is_header};
use crate::ir::Name;
use crate::text::{Kind, assignment, first, rewrite, tokens};

/// With `has_parts`, the text may be of several modules. Otherwise only functions may repeat.
pub fn resolve(paste: &mut Paste, has_parts: bool) {
    let has_namesakes = number_functions(paste);
    if has_parts || has_namesakes {
        keep_what_agrees(paste);
    }
    hoist_target(paste);
}

/// LLVM wants these before all else. A second target that differs stays, for LLVM to reject.
fn hoist_target(paste: &mut Paste) {
    for key in ["source_filename", "target datalayout", "target triple"] {
        let mut kept = None;
        for line in paste.lines.iter_mut().filter(|line| line.trim_start().starts_with(key)) {
            let is_whole = line.matches('"').count() == 2;
            if is_whole
                && (*kept.get_or_insert_with(|| code(line).to_owned()) == code(line)
                    || key == "source_filename")
            {
                line.clear();
            }
        }
        paste.preamble.extend(kept);
    }
}

/// Of two definitions that differ, there is no telling which a use means, so both go.
fn keep_what_agrees(paste: &mut Paste) {
    let mut places: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (at, code) in paste.code().enumerate() {
        let other = || code.split_once(" = type ").or_else(|| code.split_once(" = comdat "));
        if let Some((name, _)) = assignment(code).or_else(other) {
            places.entry(name.to_owned()).or_default().push(at);
        }
    }
    for places in places.values() {
        let agree =
            places.iter().all(|&at| code(&paste.lines[at]) == code(&paste.lines[places[0]]));
        places[usize::from(agree)..].iter().for_each(|&at| paste.lines[at].clear());
    }
}

/// The second `@f` becomes `@f.2`. Returns whether there was any.
fn number_functions(paste: &mut Paste) -> bool {
    let mut headers: IndexMap<Name, Vec<usize>> = IndexMap::new();
    for (at, code) in paste.code().enumerate().filter(|(_, code)| is_header(code)) {
        if let Some(global) = first(Kind::Global, code) {
            headers.entry(Name::parse(global.name())).or_default().push(at);
        }
    }
    let mut taken: FxHashSet<_> = paste.code().flat_map(super::globals::named_in).collect();
    let (mut renamed, mut ambiguous) = (0, FxHashMap::default());
    for (name, places) in headers.iter().filter(|(_, places)| places.len() > 1) {
        let mut numbered = (2..).map(|number| format!("{}.{number}", name.text()));
        let lines = &mut paste.lines;
        let agree = places.iter().all(|&at| promises(&lines[at]).eq(promises(&lines[places[0]])));
        let (bodies, declarations): (Vec<usize>, Vec<usize>) =
            places.iter().partition(|&&at| code(&lines[at]).starts_with("define "));
        let kept = usize::from(agree && bodies.is_empty());
        declarations[kept..].iter().for_each(|&at| lines[at].clear());
        for &at in bodies.iter().skip(1) {
            let span = extent(lines, at);
            rename_definition(&mut lines[span], name, &fresh(&mut numbered, &mut taken));
            renamed += 1;
        }
        if !agree && !bodies.is_empty() {
            let mut names = (1..).map(|times| name.text().to_owned() + &".any".repeat(times));
            ambiguous.insert(name.clone(), fresh(&mut names, &mut taken));
        }
    }
    // What one of the definitions promises must not count for a call that may mean another.
    for line in paste.lines.iter_mut().filter(|_| !ambiguous.is_empty()) {
        *line = renaming(line, |name, is_own| ambiguous.get(name).filter(|_| !is_own));
    }
    paste.say(renamed, "repeated definition", "told apart by a number, as in `f.2`");
    renamed > 0
}

fn fresh(names: &mut impl Iterator<Item = String>, taken: &mut FxHashSet<Name>) -> Name {
    let mut names = names.map(|text| Name::from(text.as_str()));
    names.find(|name| taken.insert(name.clone())).expect("the names never run out")
}

/// What a header says of its function, whatever it calls the parameters.
fn promises(header: &str) -> impl Iterator<Item = &str> {
    let words = tokens(code(header)).skip(1);
    words
        .filter(|it| !matches!(it.kind, Kind::Local | Kind::Metadata) && it.text != "{")
        .map(|it| it.text)
}

/// The lines from a header up to the next.
fn extent(lines: &[String], header: usize) -> Range<usize> {
    header
        ..header
            + 1
            + lines[header + 1..].iter().take_while(|it| !is_header(it.trim_start())).count()
}

fn rename_definition(lines: &mut [String], old: &Name, new: &Name) {
    for line in lines {
        *line = renaming(line, |name, is_own| (is_own && name == old).then_some(new));
    }
}

/// `new_name` also learns whether a mention is a function's own: in its header or a `blockaddress`.
fn renaming<'n>(line: &str, new_name: impl Fn(&Name, bool) -> Option<&'n Name>) -> String {
    let mut is_in_header = is_header(line.trim_start());
    rewrite(line, &[Kind::Global], |out, global| {
        let is_own = std::mem::take(&mut is_in_header) || out.ends_with("blockaddress(");
        match new_name(&Name::parse(global.name()), is_own) {
            Some(new) => *out += &format!("@{new}"),
            None => *out += global.text,
        }
    })
}
