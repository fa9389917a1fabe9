//! The source keeps to the layers of docs/architecture.md. Test code is exempt.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::support::project;

/// Words that only these modules may use.
const CONFINED: [(&str, &[&str]); 6] = [
    ("unsafe", &["llvm"]),
    ("inkwell", &["llvm"]),
    // `Profile` is a flag's value.
    ("clap", &["cli", "driver"]),
    ("anstream", &["cli"]),
    ("println", &[]),
    ("eprintln", &[]),
];

/// `render` comes after these, but draws only what they have finished.
const NOT_FOR_RENDER: [&str; 5] = ["driver", "llvm", "tools", "module", "input"];
const NO_WORDS_FOR_RENDER: [&str; 5] = ["Simplifier", "Rule", "Oracle", "Pipeline", "Command"];

/// A file's tokens in a row, brackets included, without comments, literals and test code.
struct Source {
    /// From `src/`.
    path: String,
    words: Vec<String>,
}

impl Source {
    fn new(path: &str, text: &str) -> Self {
        let mut words = Vec::new();
        let depth = path.trim_end_matches("/mod.rs").split('/').count();
        flatten(text.parse().unwrap(), depth, &mut words);
        Self { path: path.to_owned(), words }
    }

    fn module(&self) -> &str {
        self.path.split(['/', '.']).next().unwrap()
    }

    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|it| it == word)
    }

    /// The names that the file takes from the crate's root.
    fn root_names(&self) -> impl Iterator<Item = &str> {
        let starts =
            self.words.windows(3).zip(3..).filter(|(words, _)| **words == ["crate", ":", ":"]);
        starts.flat_map(|(_, end)| first_segments(&self.words[end..]))
    }
}

/// `depth` modules lie around the tokens. A `super` that leaves them all becomes `crate`.
fn flatten(stream: TokenStream, depth: usize, words: &mut Vec<String>) {
    let is_braced = |token: &TokenTree| matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
    let mut tokens = stream.into_iter();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) if is_for_tests(&group) => {
                tokens.find(|it| {
                    is_braced(it) || matches!(it, TokenTree::Punct(it) if it.as_char() == ';')
                });
            }
            TokenTree::Group(group) => {
                let is_module = words.iter().nth_back(1).is_some_and(|it| it == "mod")
                    && group.delimiter() == Delimiter::Brace;
                words.push("{".to_owned());
                flatten(group.stream(), depth + usize::from(is_module), words);
                words.push("}".to_owned());
            }
            TokenTree::Ident(name) if name == "super" => {
                let earlier = words.rchunks(3).take_while(|it| **it == ["super", ":", ":"]).count();
                words.push(if earlier + 1 == depth { "crate" } else { "super" }.to_owned());
            }
            TokenTree::Literal(_) => {}
            other => words.push(other.to_string()),
        }
    }
}

fn is_for_tests(attribute: &proc_macro2::Group) -> bool {
    attribute.delimiter() == Delimiter::Bracket && {
        let text = attribute.to_string().replace(' ', "");
        text == "[cfg(test)]" || text.starts_with("[cfg(all(test,")
    }
}

/// `a` of `a::b`, and `a` and `d` of `{a::{b, c}, d}`.
fn first_segments(words: &[String]) -> Vec<&str> {
    if words[0] != "{" {
        return vec![&words[0]];
    }
    let (mut depth, mut segments) = (0, Vec::new());
    for pair in words.windows(2) {
        depth += i32::from(pair[0] == "{") - i32::from(pair[0] == "}");
        match (depth, pair[0].as_str(), pair[1].as_str()) {
            (0, ..) => break,
            (1, "{" | ",", next) if next != "}" => segments.push(next),
            _ => {}
        }
    }
    segments
}

fn sources() -> Vec<Source> {
    fn collect(folder: &Path, sources: &mut Vec<Source>) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.file_stem().unwrap() == "tests" {
                continue;
            } else if path.is_dir() {
                collect(&path, sources);
            } else if path.extension().is_some_and(|it| it == "rs") {
                let name = path.strip_prefix(project("src")).unwrap().to_str().unwrap();
                sources.push(Source::new(name, &fs::read_to_string(&path).unwrap()));
            }
        }
    }
    let mut sources = Vec::new();
    collect(&project("src"), &mut sources);
    sources
}

/// The modules in the first column of the table, in order.
fn layers() -> Vec<String> {
    let page = fs::read_to_string(project("docs/architecture.md")).unwrap();
    let section = page.split_once("\n## Layers\n").expect("a section on the layers").1;
    let rows = section.lines().skip_while(|line| !line.starts_with('|'));
    let cells = rows.map_while(|row| row.strip_prefix('|')?.split('|').next());
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(str::to_owned).collect()
}

/// The module behind each name at the crate's root: itself, a re-export or an exported macro.
fn homes(sources: &[Source]) -> BTreeMap<&str, &str> {
    let mut homes = BTreeMap::new();
    for source in sources {
        let (module, words) = (source.module(), &source.words);
        for at in (0..words.len()).filter(|&at| words[at] == "macro_export") {
            let name = words[at..].iter().skip_while(|it| *it != "macro_rules").nth(2);
            homes.insert(name.unwrap().as_str(), module);
        }
        for at in (0..words.len()).filter(|&at| module == "lib" && words[at] == "use") {
            let path = words[at + 1..].iter().take_while(|it| *it != ";");
            let mut names =
                path.map(String::as_str).filter(|it| it.starts_with(char::is_alphabetic));
            let home = names.find(|it| *it != "crate").unwrap();
            homes.extend(names.map(|name| (name, home)));
        }
    }
    homes.extend(sources.iter().map(|source| (source.module(), source.module())));
    homes
}

fn violations(sources: &[Source], layers: &[String]) -> Vec<String> {
    let (homes, mut found) = (homes(sources), Vec::new());
    let rank = |module: &str| layers.iter().position(|it| it == module);
    for source in sources.iter().filter(|it| !["lib", "main", "bin"].contains(&it.module())) {
        let module = source.module();
        let mut complain = |what: String| found.push(format!("{}: {what}", source.path));
        if rank(module).is_none() {
            complain(format!("the table lacks `{module}`"));
            continue;
        }
        for name in source.root_names() {
            match homes.get(name) {
                None => complain(format!("cannot tell where `crate::{name}` is from")),
                Some(home) if rank(home) > rank(module) => {
                    complain(format!("`{name}` is from the later layer `{home}`"));
                }
                Some(home) if module == "render" && NOT_FOR_RENDER.contains(home) => {
                    complain(format!("`{name}` is from `{home}`, and no record"));
                }
                Some(_) => {}
            }
        }
        let confined = CONFINED.iter().filter(|it| !it.1.contains(&module)).map(|it| it.0);
        let forbidden =
            confined.chain(NO_WORDS_FOR_RENDER.into_iter().filter(|_| module == "render"));
        for word in forbidden.filter(|word| source.has(word)) {
            complain(format!("`{word}` does not belong in `{module}`"));
        }
    }
    found
}

#[test]
fn each_module_uses_only_those_before_it() {
    let found = violations(&sources(), &layers());
    assert!(found.is_empty(), "see docs/architecture.md:\n{}", found.join("\n"));
}

#[test]
fn each_way_round_the_layers_is_caught() {
    let check = |path, text| {
        let sources = [
            Source::new("lib.rs", "pub use driver::{Profile, Simplifier};"),
            Source::new("error.rs", ""),
            Source::new("driver/mod.rs", "#[macro_export] macro_rules! stage { () => {} }"),
            Source::new(path, text),
        ];
        violations(&sources, &["error", "ir", "driver", "render"].map(String::from)).len()
    };
    for (path, text) in [
        ("ir/a.rs", "use crate::driver::Run;"),
        ("ir/a.rs", "use crate::{error::{a, b}, Profile};"),
        ("ir/a.rs", "fn f() { crate::stage!() }"),
        ("ir/a.rs", "use super::super::driver;"),
        ("ir/mod.rs", "use super::Profile;"),
        ("ir/mod.rs", "mod a { use super::super::Profile; }"),
        ("ir/a.rs", "use crate::*;"),
        ("ir/a.rs", "#[cfg(test)] mod tests; use crate::driver;"),
        ("ir/a.rs", "unsafe fn f() {}"),
        ("render/a.rs", "use crate::Profile;"),
        ("new.rs", ""),
    ] {
        assert_eq!(check(path, text), 1, "{path}: {text}");
    }
    let fine =
        "use crate::error; use super::driver; mod b { use super::super::driver; } // crate::driver
        #[cfg(test)] mod tests { use crate::driver; }";
    assert_eq!(check("ir/a.rs", fine), 0);
}

#[test]
fn the_links_in_the_docs_lead_to_files() {
    let pages = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in pages.filter(|path| path.is_file()).chain([project("README.md")]) {
        for link in fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let target = link.split([')', '#']).next().unwrap();
            let is_sound = target.contains("://") || page.with_file_name("").join(target).exists();
            assert!(is_sound, "{}: {target}", page.display());
        }
    }
}

#[test]
fn the_interpreter_and_the_prover_share_no_reasoning_with_the_rules() {
    let sources = sources();
    let homes = homes(&sources);
    let is_a_checker = |it: &&Source| {
        ["check/interpreter/", "check/prover/"].iter().any(|folder| it.path.starts_with(folder))
    };
    for source in sources.iter().filter(is_a_checker) {
        let mut used = source.root_names().map(|name| homes[name]);
        assert!(
            used.all(|home| !["analysis", "rules", "driver"].contains(&home)),
            "{}",
            source.path
        );
    }
}

#[test]
fn only_the_variants_know_of_llvm_9() {
    let is_on_the_main_path = |source: &&Source| {
        source.module() == "rules"
            && !source.path.contains("llvm9")
            && !source.path.ends_with("mod.rs")
    };
    for source in sources().iter().filter(is_on_the_main_path) {
        let mut words = source.words.iter();
        assert!(words.all(|word| !word.to_lowercase().contains("llvm9")), "{}", source.path);
    }
}
