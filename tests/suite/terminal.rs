//! No name, of a function or of a file, can steer the terminal.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::support::{Folder, Run};

const FILE: &str = "\x1b]0;title\x07\u{202e}.ll";
const NAMES: [&str; 3] = [r"a\1B[31mred\1B[0m", r"b\E2\80\AEcba", r"c\0D\0A\C2\9B2J"];

fn folder() -> Folder {
    let function = |name| {
        format!("define void @\"{name}\"() {{\nbr label %\"{name}\"\n\"{name}\": ret void\n}}\n")
    };
    Folder::new().with(FILE, NAMES.map(function).concat()).with("empty.ll", "")
}

/// All that a terminal receives. In `line`, `$IN` is the module.
fn on_a_terminal(folder: &Folder, line: &str, colors: &str) -> String {
    let mut script = Command::new("script");
    script.args(["-qc", &format!("\"$CFGLENS\" {line}"), "/dev/null"]).current_dir(folder.path(""));
    script.envs([("CFGLENS", env!("CARGO_BIN_EXE_cfglens")), ("IN", FILE), ("SHELL", "/bin/sh")]);
    // A dumb terminal gets no progress bar.
    script.env("TERM", "dumb").env_remove("NO_COLOR").env(colors, "1");
    Run::of(&mut script).stdout.replace("\r\n", "\n")
}

#[track_caller]
fn assert_harmless(text: &str) {
    let is_obeyed = |it: char| it.is_control() && it != '\n' || it == '\u{202e}';
    assert!(!text.contains(is_obeyed), "{text:?}");
}

#[test]
fn names_are_escaped_by_every_command() {
    let folder = folder();
    for line in [
        "info $IN --walk",
        "explain $IN",
        "explain $IN --why-not",
        "compare $IN",
        "simplify $IN",
        "simplify $IN -o /dev/tty",
        "diff $IN empty.ll",
        "pipeline $IN --passes simplifycfg",
        "info $IN -f absent",
    ] {
        let shown = on_a_terminal(&folder, line, "NO_COLOR");
        assert_harmless(&shown);
        assert!(NAMES.iter().all(|name| shown.contains(name)), "{line}: {shown}");
    }
}

#[test]
fn json_errors_and_usage_are_escaped_too() {
    let folder = folder();
    for line in ["info $IN --json", "info no$IN", "doctor $IN", "view $IN", "draw $IN -o out$IN"] {
        let shown = on_a_terminal(&folder, line, "NO_COLOR");
        assert_harmless(&shown);
        assert!(shown.contains(r"\E2\80\AE"), "{line}: {shown}");
    }
}

#[test]
fn our_own_colours_stay() {
    let shown = on_a_terminal(&folder(), "pipeline $IN --passes simplifycfg", "CLICOLOR_FORCE");
    assert!(shown.contains(&format!("\x1b[1m{}\x1b[0m\n", NAMES[0])), "{shown:?}");
    assert!(shown.split_once(NAMES[0]).unwrap().1.contains("ending as opt does"), "{shown}");
}

#[test]
fn in_a_pipe_text_is_escaped_and_data_is_not() {
    let output = |args: &[&str]| folder().cfglens(args).succeeds().stdout;
    assert!(output(&["diff", FILE, "empty.ll"]).starts_with(NAMES[0]));
    assert!(output(&["info", FILE, "--json"]).contains("\"b\u{202e}cba\""));
    assert!(output(&["simplify", FILE]).contains(FILE));
}
