//! The edits that a module's text needs between stages.
//!
//! A function rests while it is `optnone`: passes skip it, and nothing is inlined into it. It lacks
//! the `noinline` that the verifier wants beside that, so it can still be inlined elsewhere.

use rustc_hash::FxHashMap;

use super::Names;
use crate::pipeline::experiment::Edits;
use crate::pipeline::experiment::inline::{Groups, Site};
use crate::pipeline::steps::fits_alone;
use crate::pipeline::unnamed::name_of;
use crate::text::{FunctionText, assignment, functions};

/// `opt` also verifies a module with debug info while it reads it.
pub const FLAGS: [&str; 2] = ["-disable-verify", "-disable-auto-upgrade-debug-info"];
/// Tells our `optnone` from the author's.
const MARK: &str = "\"cfglens-resting\"";

pub fn put_to_rest(module: &str, names: &Names) -> String {
    let (mut edits, groups) = (Edits::of(module), Groups::of(module));
    let resting = functions(module).filter(|it| names.contains(&name_of(it)));
    for site in resting.filter_map(|it| Site::read(it.header)) {
        if !groups.has(&site, "optnone") {
            site.add(&mut edits, &format!("optnone {MARK}"));
        }
    }
    edits.apply()
}

pub fn wake(module: &str) -> String {
    let mut edits = Edits::of(module);
    let mut emptied = Vec::new();
    for line in module.lines().filter(|it| it.starts_with("attributes ") && it.contains(MARK)) {
        let rest = line.replacen(" optnone ", " ", 1).replace(&format!(" {MARK}"), "");
        // A group may not be empty.
        let is_empty = rest.ends_with("= { }");
        emptied.extend(assignment(line).filter(|_| is_empty).map(|(group, _)| group));
        edits.replace(line, if is_empty { String::new() } else { rest });
    }
    let groups = functions(module).filter_map(|it| Site::read(it.header)?.group());
    groups.filter(|it| emptied.contains(it)).for_each(|it| edits.replace(it, String::new()));
    edits.apply()
}

/// `new`, with the `uselistorder` lines that `old` has for each function that is the same in both.
pub fn with_use_lists(new: &str, old: &str) -> String {
    let before: FxHashMap<_, _> = functions(old).map(|it| (it.name(), it)).collect();
    let mut edits = Edits::of(new);
    for function in functions(new) {
        let Some(old) = before.get(&function.name()) else { continue };

        if old.body.contains("uselistorder ") && code(old) == code(&function) {
            let orders = old.body.lines().filter(|it| it.starts_with("  uselistorder "));
            let orders = orders.filter(|it| fits_alone(it)).flat_map(|it| [it, "\n"]);
            edits.replace(&function.body[function.body.len()..], orders.collect());
        }
    }
    edits.apply()
}

/// Without the comments above it, which may still speak of `optnone`.
fn code(function: &FunctionText) -> String {
    let essence = FunctionText { text: function.body, ..*function }.essence();
    essence.lines().filter(|line| !line.trim_start().starts_with(';')).collect()
}
