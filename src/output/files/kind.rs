//! The kinds of output, and which existing files each may replace.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Module,
    Trace,
    /// What `llc` makes: assembly, MIR or an object file.
    MachineCode,
    Page,
    Picture,
    Manual,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Module => "LLVM IR",
            Self::Trace => "a trace of cfglens",
            Self::MachineCode => "a compiler's output",
            Self::Page => "a page of cfglens",
            Self::Picture => "a picture of cfglens",
            Self::Manual => "a manual page of cfglens",
        }
    }

    /// Whether a file that starts with `head` is an earlier output, which can be made again.
    pub fn is_earlier_output(self, head: &str) -> bool {
        let starts = |marks: &[&str]| marks.iter().any(|mark| head.starts_with(mark));
        let has = |marks: &[&str]| marks.iter().any(|mark| head.contains(mark));
        match self {
            Self::Module => starts(&["; ModuleID = ", "BC\u{c0}\u{de}", "\u{de}\u{c0}\x17\x0b"]),
            Self::Trace => starts(&[r#"{"version":1,"profile":"#]),
            Self::MachineCode => {
                starts(&["--- |\n  ; ModuleID = "])
                    || starts(&["\t."]) && has(&["\t.file\t", " -- Begin function "])
            }
            Self::Page => {
                starts(&["<!doctype html>"])
                    && has(&["<title>cfglens</title>", r#"name="generator" content="cfglens""#])
            }
            Self::Picture => {
                // SVG by us, and by Graphviz from our DOT or from opt's.
                let svg =
                    [r#"geometricPrecision" xml:space"#, "Title: cfg Pages", "Title: CFG for"];
                let by_us = ["% A picture by cfglens", "flowchart TB\n%% A picture by cfglens"];
                starts(&by_us)
                    || starts(&["digraph cfg {", "digraph \"CFG for", "\u{89}PNG", "%PDF"])
                    || starts(&["<"]) && has(&svg)
            }
            Self::Manual => starts(&["."]) && has(&["\n.TH cfglens"]),
        }
    }

    /// Whether the file's name says that it is meant for this kind of output. It is not believed
    /// where the file is somebody else's JSON, HTML or SVG, nor for `.s`, `.tex` and `.mmd`,
    /// which people write by hand.
    pub fn is_meant_for(self, path: &Path, head: &str) -> bool {
        let (extensions, foreign_starts): (&[&str], &[char]) = match self {
            Self::Module => (&["ll", "bc"], &[]),
            Self::Trace => (&["json"], &['{', '[']),
            Self::MachineCode => (&["o", "mir"], &[]),
            Self::Page => (&["html", "htm"], &['<']),
            Self::Picture => (&["dot", "svg", "png", "pdf"], &['<']),
            Self::Manual => (&["1"], &[]),
        };
        let extension = path.extension().unwrap_or_default();
        extensions.iter().any(|it| extension.eq_ignore_ascii_case(it))
            && !head
                .trim_start_matches(|it: char| !it.is_ascii_graphic())
                .starts_with(foreign_starts)
    }
}

/// The start of a file, with a letter for each byte.
pub fn head(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(1024).read_to_end(&mut bytes)?;
    Ok(bytes.into_iter().map(char::from).collect())
}
