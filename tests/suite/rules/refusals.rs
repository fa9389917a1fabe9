//! Every message of a guard or refusal in the source is given in some fixture.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::Fixture;
use crate::support::project;

/// The tests are linked with LLVM 22, so no input leads to this one.
const OUT_OF_REACH: &str = "the linked LLVM is older than 22's masked intrinsics";

/// These are about what an input lacks, and `pastes.rs` has them. Fixtures are whole modules.
const OF_PASTES: [&str; 3] =
    ["the input lacks ", "the module has {}", "the module names no target"];

/// Each message, with its `{}`s, and where it stands.
type Messages = BTreeMap<String, String>;

#[test]
fn every_refusal_has_a_fixture() {
    let mut messages = Messages::new();
    collect_messages(&project("src"), &mut messages);
    let mut missing = messages.clone();
    missing.remove(OUT_OF_REACH).expect("the exception is still needed");
    missing.retain(|message, _| !OF_PASTES.iter().any(|words| message.contains(words)));
    for (_, reason) in Fixture::all().flat_map(|fixture| fixture.refusals()) {
        // A `{}` fits anything, so of several messages that fit, the one with the most words is meant.
        let reason = reason.split(" (try --").next().unwrap();
        let fitting = messages.keys().filter(|message| fits(message, reason));
        let meant = fitting.max_by_key(|message| message.replace("{}", "").len());
        missing
            .remove(meant.unwrap_or_else(|| panic!("no message in the source reads `{reason}`")));
    }
    let mut list: Vec<_> =
        missing.iter().map(|(message, place)| format!("{place}: {message}")).collect();
    list.sort();
    assert!(
        list.is_empty(),
        "no function `@refused_*` in examples/rules/ gets these {} of {} messages:\n{}\n",
        list.len(),
        messages.len(),
        list.join("\n")
    );
}

#[test]
fn every_refusal_of_a_rule_names_its_part() {
    let mut unnamed = Vec::new();
    for_each_source(&project("src/rules"), &mut |file, source| {
        for (at, opening) in source.match_indices("refusal!(") {
            let (first, line) = (source[at + opening.len()..].trim_start(), line_at(source, at));
            let is_named = ["Shape,", "Safety,", "Profit,"].iter().any(|it| first.starts_with(it));
            // A macro that takes the part passes it on.
            if !is_named && !first.starts_with('$') {
                unnamed.push(format!("{}:{line}", file.display()));
            }
        }
    });
    assert!(unnamed.is_empty(), "these refusals name no `Part`:\n{}", unnamed.join("\n"));
}

fn fits(message: &str, reason: &str) -> bool {
    match message.split_once("{}") {
        None => message == reason,
        Some((words, later)) => reason.strip_prefix(words).is_some_and(|rest| {
            (1..=rest.len()).any(|end| rest.get(end..).is_some_and(|rest| fits(later, rest)))
        }),
    }
}

fn for_each_source(path: &Path, visit: &mut dyn FnMut(&Path, &str)) {
    match fs::read_dir(path) {
        Ok(entries) => entries.for_each(|entry| for_each_source(&entry.unwrap().path(), visit)),
        Err(_) => {
            visit(path.strip_prefix(project("")).unwrap(), &fs::read_to_string(path).unwrap())
        }
    }
}

fn line_at(source: &str, at: usize) -> usize {
    source[..=at].lines().count()
}

fn collect_messages(path: &Path, messages: &mut Messages) {
    for_each_source(path, &mut |file, source| {
        let macros = ["shape!(", "safety!(", "profit!(", "refusal!(", "refuse!("];
        for (at, opening) in macros.iter().flat_map(|name| source.match_indices(name)) {
            if let Some(message) = literal_argument(&source[at + opening.len()..]) {
                messages.insert(message, format!("{}:{}", file.display(), line_at(source, at)));
            }
        }
    });
}

/// The first argument that is a string. `rest` starts just inside the macro's bracket.
fn literal_argument(mut rest: &str) -> Option<String> {
    let (mut depth, mut previous) = (0, ',');
    loop {
        rest = rest.trim_start();
        let next = rest.chars().next()?;
        rest = &rest[next.len_utf8()..];
        match next {
            '(' | '[' | '{' => depth += 1,
            ')' if depth == 0 => return None,
            ')' | ']' | '}' => depth -= 1,
            '"' => {
                let text = take_string(&mut rest)?;
                if (depth, previous) == (0, ',') {
                    return Some(text);
                }
            }
            _ => {}
        }
        previous = next;
    }
}

/// `rest` starts after the opening quote, and is left after the closing one.
fn take_string(rest: &mut &str) -> Option<String> {
    let mut text = String::new();
    loop {
        let (plain, special) = rest.split_at(rest.find(['"', '\\'])?);
        text += plain;
        match special.as_bytes() {
            [b'"', ..] => {
                *rest = &special[1..];
                return Some(text);
            }
            [_, b'\n', ..] => *rest = special[1..].trim_start(),
            _ => {
                text += &special[1..2];
                *rest = &special[2..];
            }
        }
    }
}
