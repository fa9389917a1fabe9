//! Which files a compiler read, or looked for in vain.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

/// What the first rule of a dependency file depends on. There is nothing if it was not written.
pub fn in_makefile(file: &Path, directory: &Path) -> Vec<PathBuf> {
    let text = String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).into_owned();
    prerequisites(&text).iter().map(|name| directory.join(name)).collect()
}

fn prerequisites(makefile: &str) -> Vec<String> {
    // No name holds a NUL, so it can stand for a space within one.
    let rules = makefile.replace("\\\n", " ").replace("\\ ", "\0");
    let names = rules.lines().next().and_then(|rule| rule.split_once(": ")).unwrap_or_default().1;
    let unescaped = |name: &str| name.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    names.split_ascii_whitespace().map(unescaped).collect()
}

/// The headers of clang's `-M -MG`. One that is missing is listed as `#include` spells it, and may
/// turn up beside any other file, or in a folder that a flag names.
pub fn of_clang(file: &Path, directory: &Path, flags: &[OsString]) -> Vec<PathBuf> {
    let (found, missing): (Vec<_>, Vec<_>) =
        in_makefile(file, "".as_ref()).into_iter().partition(|it| directory.join(it).exists());
    let named = flags.iter().filter_map(|flag| Some(flag.to_str()?.trim_start_matches("-I")));
    let named = named.map(Path::new).filter(|it| directory.join(it).is_dir());
    let folders: BTreeSet<_> = found.iter().filter_map(|it| it.parent()).chain(named).collect();
    let awaited = missing.iter().flat_map(|name| folders.iter().map(move |it| it.join(name)));
    awaited.chain(found.iter().cloned()).map(|path| directory.join(path)).collect()
}

/// rustc lists no files if a module is missing or does not parse. Its complaint names that one.
pub fn in_rust_complaint(complaint: &str, directory: &Path) -> Vec<PathBuf> {
    let named = Regex::new(r#"--> (.+):\d+:\d+|file "(.+?)" or "(.+?)"|couldn't read `(.+?)`"#);
    let named = named.expect("a valid pattern");
    let names = named.captures_iter(complaint).flat_map(|groups| {
        groups.iter().skip(1).flatten().map(|it| directory.join(it.as_str())).collect::<Vec<_>>()
    });
    names.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_as_make_would() {
        let makefile = "a\\ b.o: a\\ b.c \\\n  /usr/$$x.h no\\#1.h\n\nother.h:\n";
        assert_eq!(prerequisites(makefile), ["a b.c", "/usr/$x.h", "no#1.h"]);
    }
}
