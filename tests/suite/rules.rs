//! Each rule alone, on its file in `examples/rules/`.
//!
//! A function named `refused_*` must be refused with a reason, one named `ignored_*` must be left
//! alone, and the rule must fire in every other. `RULE=name` runs one file.

use std::fmt::Write;
use std::fs;

use serde_json::Value;

use crate::support::{cfglens, project, snapshot};

fn rule_names() -> Vec<String> {
    let table = cfglens(["rules"]).succeeds().stdout;
    table.lines().skip(1).filter_map(|row| row.split(' ').next()).map(str::to_owned).collect()
}

/// The rule's own lines in each function's part of `explain --why-not`.
fn refusals<'t>(why_not: &'t str, function: &str, rule: &str) -> Vec<&'t str> {
    let (title, prefix) = (format!("@{function}:"), format!("    {rule}: "));
    let part = why_not.lines().skip_while(|line| !line.starts_with(&title)).skip(1);
    part.take_while(|line| !line.starts_with('@'))
        .filter_map(|line| line.strip_prefix(&prefix))
        .collect()
}

fn definition<'m>(module: &'m str, function: &str) -> &'m str {
    let name = format!("@{function}(");
    let mut definitions = module.match_indices("\ndefine ").map(|(at, _)| &module[at + 1..]);
    let text = definitions.find(|text| text.lines().next().unwrap().contains(&name)).unwrap();
    &text[..text.find("\n}\n").unwrap() + 3]
}

fn report(rule: &str) -> String {
    let path = format!("examples/rules/{rule}.ll");
    let example = fs::read_to_string(project(&path)).unwrap();
    let own = example.lines().next().unwrap().strip_prefix("; args: ").unwrap_or("");
    let mut arguments = vec![&*path, "--only", rule];
    arguments.extend(own.split_whitespace().map(|word| word.trim_matches('\'')));
    let run =
        |more: &[&str]| cfglens([&more[..1], &arguments, &more[1..]].concat()).succeeds().stdout;

    let trace = tempfile::NamedTempFile::new().unwrap();
    let module = run(&["simplify", "--verify", "--trace", trace.path().to_str().unwrap()]);
    let why_not = run(&["explain", "--why-not"]);
    let trace: Value = serde_json::from_slice(&fs::read(trace.path()).unwrap()).unwrap();

    let mut report = String::new();
    for function in trace["functions"].as_array().unwrap() {
        let (name, steps) =
            (function["name"].as_str().unwrap(), function["steps"].as_array().unwrap());
        let refusals = refusals(&why_not, name, rule);
        let must_fire = !name.starts_with("refused_") && !name.starts_with("ignored_");
        assert_eq!(!steps.is_empty(), must_fire, "{rule} in @{name}: {refusals:?}");
        assert!(
            !name.starts_with("refused_") || !refusals.is_empty(),
            "{rule} gives no reason in @{name}"
        );

        writeln!(report, "; @{name}").unwrap();
        for step in steps {
            writeln!(report, "; step: {}", step["explanation"].as_str().unwrap()).unwrap();
            step["unsound"]
                .as_str()
                .into_iter()
                .for_each(|why| writeln!(report, "; unsound: {why}").unwrap());
        }
        refusals.iter().for_each(|reason| writeln!(report, "; refused: {reason}").unwrap());
        writeln!(report, "{}", if must_fire { definition(&module, name) } else { "" }).unwrap();
    }
    let globals = module.lines().filter(|line| line.starts_with('@'));
    globals.fold(report, |report, line| report + line + "\n")
}

#[test]
fn each_rule_fires_and_refuses_as_its_example_says() {
    let chosen = std::env::var("RULE").ok();
    for rule in
        rule_names().iter().filter(|rule| chosen.as_ref().is_none_or(|chosen| chosen == *rule))
    {
        snapshot("rules", rule, &report(rule));
    }
}
