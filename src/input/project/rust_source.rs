//! What can be told of Rust source at a glance, before or without a build.

use std::path::{Path, PathBuf};

use regex_lite::Regex;
use rustc_hash::FxHashSet;

use crate::files;

fn read(path: &Path) -> String {
    let bytes = files::read(path).unwrap_or_default();
    String::from_utf8_lossy(&files::without_byte_order_mark(&bytes)).into_owned()
}

/// The path of `file`'s module, as `::a::b`, if the crate that starts at `root` may hold it.
///
/// This spares a build for a file that only lies beside a crate. It reads through macros and
/// `cfg`s, so it may find too much: the build has the last word.
pub fn module_path(root: &Path, file: &Path) -> Option<String> {
    let mention =
        Regex::new(r#"\bmod\s+(?:r#)?(\w+)\s*([;{])|"([^"\s]+\.rs)""#).expect("it is valid");
    let mut pending = vec![(root.to_owned(), root.with_file_name(""), String::new())];
    let mut seen = FxHashSet::default();
    while let Some((path, folder, module)) = pending.pop() {
        match path.canonicalize() {
            Ok(real) if real == file => return Some(module),
            Ok(real) if real.is_file() && seen.insert(real.clone()) => {}
            _ => continue,
        }
        // A `mod b;` may stand in any of the inline modules before it.
        let mut scopes: Vec<(PathBuf, String)> = vec![(folder, module.clone())];
        for found in mention.captures_iter(&read(&path)) {
            let Some(name) = found.get(1).map(|name| name.as_str()) else {
                let named = path.with_file_name("").join(&found[3]);
                pending.push((named.clone(), named.with_file_name(""), module.clone()));
                continue;
            };
            let inside = |(folder, module): &(PathBuf, String)| {
                (folder.join(name), format!("{module}::{name}"))
            };
            if &found[2] == "{" {
                let outer = [&scopes[0], &scopes[scopes.len() - 1]].map(inside);
                scopes.extend(outer);
                continue;
            }
            for (folder, module) in scopes.iter().map(inside) {
                let files = [folder.with_extension("rs"), folder.join("mod.rs")];
                pending.extend(files.map(|file| (file, folder.clone(), module.clone())));
            }
        }
    }
    None
}

/// Why rustc made no code for the function that `pattern` names, and what to do, if `file` defines it.
pub fn why_no_code(file: &Path, pattern: &str) -> Option<(String, &'static str)> {
    let name = pattern.rsplit("::").next()?.trim_matches('*');
    let header = format!(r"\bfn\s+(?:r#)?{}\s*(<[^(]*)?\(([^{{;]*)", regex_lite::escape(name));
    let text = read(file);
    let found = Regex::new(&header).ok()?.captures(&text)?;
    let before: Vec<_> = text[..found.get(0)?.end() - found[0].len() + 2].lines().collect();
    let (own_line, earlier) = before.split_last()?;
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_outside = |line: &&&str| {
        indent(line) < indent(own_line)
            && line.trim_start().starts_with(char::is_alphabetic)
            && !line.trim_start().starts_with("where")
    };
    let parent = earlier.iter().rfind(is_outside).map_or("", |line| line.trim_start());
    let attributes =
        earlier.iter().rev().take_while(|line| line.trim_start().starts_with(['#', '/']));
    let has =
        |attribute: &str| attributes.clone().chain([own_line]).any(|line| line.contains(attribute));

    // Lifetimes alone make nothing generic.
    let has_types = |list: &str| {
        list.split('>').next().is_some_and(|list| {
            list.split(',').any(|it| {
                it.trim_start_matches(['<', ' ', '\n', '\r']).starts_with(char::is_alphabetic)
            })
        })
    };
    let is_generic = found.get(1).is_some_and(|list| has_types(list.as_str()))
        || found[2].split("->").next().is_some_and(|parameters| parameters.contains("impl "))
        || parent.strip_prefix("impl<").is_some_and(has_types)
        || parent.split(' ').any(|word| word == "trait");
    let (cause, remedy) = if has("#[cfg(") || has("#[test") {
        (
            "has a `cfg` or is a test, and this build has no code for it",
            "turn it on, with `--features` or `-- --cfg NAME`",
        )
    } else if is_generic {
        (
            "is generic, so it has no code until something uses it with concrete types",
            "call it from a function that is not generic, or choose a `--bin` or `--example` that does",
        )
    } else if has("#[inline") && !has("#[inline(never") {
        (
            "is `#[inline]`, so it has code only where it is called and not yet inlined",
            "mark it `#[inline(never)]`, or look at a function that calls it",
        )
    } else {
        (
            "has no code of its own in this build: rustc may have inlined it, or a `cfg` may leave it out",
            "mark it `#[inline(never)]`, or check `--features`",
        )
    };
    Some((format!("`{name}` on line {} {cause}", before.len()), remedy))
}
