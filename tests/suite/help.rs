//! `--help`, completions, manual pages and colour.

use crate::support::{Folder, Run, cfglens, command};

fn commands() -> Vec<String> {
    let help = cfglens(["--help"]).succeeds().stdout;
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let rows = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names = rows.filter_map(|line| line.split_whitespace().next());
    let names: Vec<_> = names.filter(|&name| name != "help").map(str::to_owned).collect();
    assert!(names.iter().any(|name| name == "simplify"), "{help}");
    names
}

#[test]
fn each_command_has_an_example_in_its_help() {
    for name in commands() {
        let help = cfglens([&name, "--help"]).succeeds().stdout;
        let examples = help.split_once("Example").unwrap_or_default().1;
        assert!(examples.contains(&format!("cfglens {name}")), "{help}");
    }
}

#[test]
fn each_command_has_a_manual_page() {
    assert!(cfglens(["man"]).succeeds().stdout.contains(".TH cfglens 1"));
    let folder = Folder::new();
    folder.cfglens(["man", "-o", "man1"]).succeeds();
    for name in commands() {
        let page = std::fs::read_to_string(folder.path(&format!("man1/cfglens-{name}.1")));
        assert!(page.unwrap().contains(".SH SYNOPSIS"), "{name}");
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = cfglens(["completions", shell]).succeeds().stdout;
        assert!(script.contains("stop-after"), "{shell}");
    }
}

#[test]
fn colour_needs_a_terminal_and_no_color_turns_it_off() {
    for args in [&["doctor"][..], &["explain", "examples/all-four.ll"], &["info", "missing.ll"]] {
        let is_coloured = |variables: &[&str]| {
            let mut command = command(args);
            command.env_remove("NO_COLOR").envs(variables.iter().map(|name| (name, "1")));
            let run = Run::of(&mut command);
            (run.stdout + &run.stderr).contains('\x1b')
        };
        assert!(!is_coloured(&[]), "{args:?}");
        assert!(is_coloured(&["CLICOLOR_FORCE"]), "{args:?}");
        assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]), "{args:?}");
    }
}
