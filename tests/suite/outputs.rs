//! What commands may write over, and that they write all their outputs or none.
#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Folder, Run, project};

fn folder() -> Folder {
    Folder::new()
        .with("b.c", "#include \"b.h\"\nint f(int x) { return x ? N : 0; }\n")
        .with("b.h", "#define N 3\n")
        .with("a.ll", fs::read(project("examples/all-four.ll")).unwrap())
}

/// A line of the shell, in which `cfglens` is ours.
fn shell(folder: &Folder, line: &str) -> Run {
    let script = format!("cfglens() {{ \"$0\" \"$@\"; }}; {line}");
    let mut shell = Command::new("sh");
    Run::of(shell.args(["-c", &script, env!("CARGO_BIN_EXE_cfglens")]).current_dir(folder.path("")))
}

/// All that is under `folder`, hidden or not.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut all = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            all.extend(contents(&path));
        }
        all.insert(path.clone(), fs::read(path).ok());
    }
    all
}

#[track_caller]
fn fails_and_changes_nothing(folder: &Folder, line: &str, message: &str) {
    let before = contents(&folder.path(""));
    shell(folder, line).fails_with(message);
    assert!(before == contents(&folder.path("")), "{line}");
}

#[test]
fn no_input_is_written_over_under_any_name() {
    let folder = folder().with("other.ll", "");
    shell(&folder, "ln -s b.c soft.ll; ln b.c hard.ll; ln -s other.ll o.html; mkdir cfg")
        .succeeds();
    symlink("../b.c", folder.path("cfg/f.after.svg")).unwrap();
    for line in [
        "simplify b.c -o b.c",
        "simplify b.c -o cfg/../b.c",
        "simplify b.c -o soft.ll",
        "simplify b.c -o hard.ll",
        "simplify b.c -o /dev/stdout >> b.c",
        "simplify b.c --trace b.c",
        "simplify a.ll --trace a.ll",
        "simplify - --trace a.ll < a.ll",
        "view b.c -o b.c",
        "view a.ll -o a.ll",
        "draw b.c",
        "diff a.ll other.ll -o o.html",
        "pipeline b.c --emit b.c",
        "pipeline a.ll --codegen --emit a.ll",
        "pipeline a.ll --remarks other.ll --emit other.ll",
    ] {
        fails_and_changes_nothing(&folder, &format!("cfglens {line}"), "it is the input");
    }
}

#[test]
fn nor_is_anything_else_that_cannot_be_made_again() {
    let folder = folder()
        .with("p.profdata", b"\xfflprofi\x81")
        .with("start.s", "\t.text\n_start: ret\n")
        .with("package.json", "{}")
        .with("find.pair.svg", "<svg>mine</svg>")
        .with("a.html", "<!doctype html><title>Mine</title>");
    shell(&folder, "ln -s b.h soft.ll; ln b.h hard.ll; ln -s b.h cfglens.1").succeeds();
    for line in [
        "simplify a.ll -o b.c",
        "simplify b.c -o b.h",
        "simplify b.c -o soft.ll",
        "simplify b.c -o hard.ll",
        "simplify b.c -o p.profdata",
        "simplify b.c --trace a.ll",
        "simplify a.ll --trace package.json",
        "view a.ll",
        "diff a.ll a.ll -o a.html",
        "pipeline a.ll --codegen --emit start.s",
        "draw a.ll -o .",
        "man -o .",
    ] {
        fails_and_changes_nothing(&folder, &format!("cfglens {line}"), "does not look like");
    }
}

#[test]
fn ir_is_rewritten_in_place_and_earlier_outputs_are_replaced() {
    let folder = folder().with("empty", "").with("old.ll", "old");
    shell(&folder, "cp a.ll a.txt").succeeds();
    for line in [
        "simplify a.txt -o a.txt",
        "simplify b.c -o empty",
        "simplify b.c -o old.ll",
        "simplify b.c -o module --trace trace",
        "simplify b.c -o b.bc --trace t.json",
        "view a.ll",
        "view a.ll -o page",
        "draw a.ll -T dot,svg,png",
        "draw a.ll --with-opt --layout dot",
        "man -o man1",
        "pipeline b.c --passes sroa --codegen --emit b.s",
        "pipeline a.ll --passes sroa --emit a.ll -o p.html",
        "simplify a.ll -o a.ll",
    ] {
        shell(&folder, &format!("cfglens {line} && cfglens {line}")).succeeds();
    }
    assert!(folder.read("a.txt").contains("common.ret") && folder.read("old.ll").contains("@f("));
}

#[test]
fn one_failure_keeps_every_output_as_it_was() {
    let folder = folder().with("t.json", "old").with("out.ll", "old");
    shell(&folder, "cfglens draw a.ll --stop-after 1; rm cfg/*diff.svg; mkdir cfg/find.diff.svg")
        .succeeds();
    for (line, message) in [
        ("simplify a.ll --trace t.json -o missing/out.ll", "cannot write missing/out.ll"),
        ("simplify a.ll --trace missing/t.json -o out.ll", "cannot write missing/t.json"),
        ("simplify a.ll --trace t.json -o /dev/full", "/dev/full"),
        ("simplify a.ll --trace t.json > /dev/full", "standard output"),
        ("pipeline a.ll --emit out.ll -o missing/p.html", "missing/p.html"),
        ("pipeline a.ll --emit out.ll -o cfg", "find.diff.svg"),
        ("pipeline a.ll --emit /dev/full -o new/folder", "/dev/full"),
        ("draw a.ll", "find.diff.svg"),
        ("draw a.ll -T dot,pdf --layout dot --dot-timeout 0", "did not finish"),
    ] {
        fails_and_changes_nothing(&folder, &format!("cfglens {line}"), message);
    }
}

#[test]
fn two_outputs_cannot_name_one_file() {
    let folder = folder().with("empty", "");
    shell(&folder, "ln -s same link; ln empty hard").succeeds();
    for line in [
        "simplify a.ll -o same --trace ./same",
        "simplify a.ll -o same --trace link",
        "simplify a.ll -o empty --trace hard",
        "simplify a.ll --trace empty > empty",
        "pipeline a.ll --emit p.html -o p.html",
        "pipeline a.ll --emit empty --json > empty",
        "pipeline a.ll --emit pictures/find.diff.svg -o pictures",
    ] {
        fails_and_changes_nothing(&folder, &format!("cfglens {line}"), "two outputs name one file");
    }
    shell(&folder, "cfglens simplify a.ll -o /dev/null --trace /dev/null").succeeds();
}

#[test]
fn a_closed_pipe_does_not_cost_the_files() {
    let (folder, (reader, writer)) = (folder(), std::io::pipe().unwrap());
    drop(reader);
    for (line, file) in
        [("simplify a.ll --trace t.json", "t.json"), ("draw a.ll", "cfg/find.pair.svg")]
    {
        Run::of(folder.command(line.split(' ')).stdout(writer.try_clone().unwrap())).succeeds();
        assert!(folder.path(file).exists(), "{line}");
    }
}

#[test]
fn pictures_of_steps_that_are_gone_go_too() {
    let folder = folder();
    shell(
        &folder,
        "cfglens draw a.ll --steps -T dot,svg,png -o .; cp find.step-003.svg g.step-003.svg",
    )
    .succeeds();
    let folder = folder.with("find.step-004.svg", "<svg>mine</svg>").with("find.step-005.txt", "");
    let run =
        shell(&folder, "cfglens draw a.ll --steps --stop-after 1 -T dot,svg -o . >&2; echo *step*");
    let left = "find.step-001.dot find.step-001.png find.step-001.svg find.step-004.svg \
                find.step-005.txt g.step-003.svg\n";
    assert_eq!(run.stdout, left);
    assert!(run.stderr.contains("deleted 14 pictures"), "{run:?}");
    assert!(run.stderr.contains("2 older step pictures"), "{run:?}");
}

#[test]
fn a_dangling_link_gets_its_target() {
    let folder = folder();
    shell(&folder, "mkdir in; ln -s ../real.ll in/link.ll; ln -s loop.ll loop.ll").succeeds();
    shell(&folder, "cfglens simplify a.ll -o in/link.ll").succeeds();
    assert!(folder.path("in/link.ll").is_symlink() && folder.read("real.ll").contains("@find("));
    fails_and_changes_nothing(&folder, "cfglens simplify a.ll -o loop.ll", "form a loop");
}

#[test]
fn an_open_descriptor_is_written_where_it_stands() {
    for line in [
        "echo first > log; cfglens simplify a.ll -o /dev/stdout >> log; echo last >> log",
        "echo first > log; cfglens simplify a.ll -o /dev/fd/3 3>> log; echo last >> log",
        "{ echo first; cfglens simplify a.ll -o /dev/stdout; echo last; } > log",
        "{ echo first; cfglens simplify a.ll -o /dev/stderr 2>&1; echo last; } > log",
    ] {
        let folder = folder();
        let module = shell(&folder, "cfglens simplify a.ll").stdout;
        shell(&folder, line).succeeds();
        assert_eq!(folder.read("log"), format!("first\n{module}last\n"), "{line}");
    }
}
