//! `opt`'s own pictures, from its pass `dot-cfg`.
//!
//! The pass names its files after the functions. It loses those whose names make no file name, or
//! the same one twice, and still exits with success. So such functions go in under an alias.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Opt, Scratch};
use crate::Result;
use crate::text::{Kind, functions, spliced, tokens_of};

/// With `cfg.` before it and `.dot` after it, this still fits every file system.
const LONGEST_NAME: usize = 200;

impl Opt {
    /// The DOT text of each function that `module` defines, in order.
    pub fn dot_cfg(&self, module: &[u8], names_only: bool) -> Result<Vec<String>> {
        let text = self.finish(self.job(&self.without_optnone(module)?)?.arg("-S"))?;
        let text = String::from_utf8_lossy(&text);
        let names: Vec<&str> = functions(&text).map(|it| it.printed_name()).collect();
        let aliases = aliases(&names);

        let folder = Scratch::new()?;
        let pass = if names_only { "-passes=dot-cfg-only" } else { "-passes=dot-cfg" };
        let job = self.job(renamed(&text, &aliases).as_bytes())?.current_dir(folder.path());
        self.run(job.args([pass, "-cfg-dot-filename-prefix=cfg", "-disable-output"]))?;
        let read = |&name: &&str| {
            let alias = aliases.get(name);
            let file = format!("cfg.{}.dot", alias.map_or(name, String::as_str));
            let dot = numbered(&String::from_utf8_lossy(
                &self.tool().product_in(&folder.path().join(file))?,
            ));
            Ok(without_aliases(&dot, &names))
        };
        names.iter().map(read).collect()
    }
}

/// It has no character at which `dot-cfg` would break a line.
const ALIAS: &str = "cfglens_alias_";

fn aliases<'a>(names: &[&'a str]) -> FxHashMap<&'a str, String> {
    let mut taken = FxHashSet::default();
    let mut needs_alias = |name: &str| {
        name.len() > LONGEST_NAME
            || name.starts_with(|first: char| first == '"' || first.is_ascii_digit())
            || !taken.insert(name.to_ascii_lowercase())
    };
    let awkward = names.iter().enumerate().filter(|(_, name)| needs_alias(name));
    awkward.map(|(index, &name)| (name, format!("{ALIAS}{index}"))).collect()
}

fn renamed(text: &str, aliases: &FxHashMap<&str, String>) -> String {
    let globals =
        tokens_of(text, &[Kind::Global, Kind::Comment]).filter(|it| it.kind == Kind::Global);
    let changes =
        globals.filter_map(|it| Some((it.span.start + 1..it.span.end, aliases.get(it.name())?)));
    let mut module = spliced(text, changes);
    // A bare `comdat` means the one that is named like the function.
    let mut aliases: Vec<_> = aliases.values().collect();
    aliases.sort_unstable();
    for alias in aliases {
        let _ = writeln!(module, "${alias} = comdat any");
    }
    module
}

/// Puts the real names back, escaped for a record's label.
fn without_aliases(dot: &str, names: &[&str]) -> String {
    replace_after(dot, ALIAS, |index| {
        let name = names.get(index.parse::<usize>().ok()?)?;
        let escape =
            |letter| "\\\"{}<>|".contains(letter).then_some('\\').into_iter().chain([letter]);
        Some(name.chars().flat_map(escape).collect())
    })
}

/// Numbers the nodes, which `opt` names after their addresses in memory.
fn numbered(dot: &str) -> String {
    let mut numbers = FxHashMap::default();
    replace_after(dot, "Node0x", |address| {
        let next = numbers.len();
        Some(format!("Node{}", numbers.entry(address).or_insert(next)))
    })
}

/// Replaces each `marker` together with the hexadecimal digits that follow it.
fn replace_after<'a>(
    text: &'a str,
    marker: &str,
    mut replacement: impl FnMut(&'a str) -> Option<String>,
) -> String {
    let mut parts = text.split(marker);
    let mut result = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_hexdigit());
        match replacement(&part[..part.len() - rest.len()]) {
            Some(new) => result.extend([&new, rest]),
            None => result.extend([marker, part]),
        }
    }
    result
}
