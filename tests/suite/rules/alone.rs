//! A rule alone. It must refuse each function named `refused_*` with a reason, leave each `ignored_*`
//! alone, and fire in every other.

use std::fmt::Write;

use serde_json::Value;

use super::Fixture;

/// The steps, the refusals and the results, for a snapshot.
pub fn report(fixture: &Fixture) -> String {
    let trace = tempfile::NamedTempFile::new().unwrap();
    let module =
        fixture.alone(&["simplify", "--verify", "--trace", trace.path().to_str().unwrap()]);
    let trace: Value = serde_json::from_slice(&std::fs::read(trace.path()).unwrap()).unwrap();
    let (all_refusals, file) = (fixture.refusals(), &fixture.name);

    let mut report = String::new();
    for function in trace["functions"].as_array().unwrap() {
        let (name, steps) =
            (function["name"].as_str().unwrap(), function["steps"].as_array().unwrap());
        let refusals: Vec<_> =
            all_refusals.iter().filter(|it| it.0 == name).map(|it| &it.1).collect();
        let must_fire = !name.starts_with("refused_") && !name.starts_with("ignored_");
        assert_eq!(!steps.is_empty(), must_fire, "{file}.ll, @{name}: {refusals:?}");
        assert!(
            !name.starts_with("refused_") || !refusals.is_empty(),
            "{file}.ll: no reason is given in @{name}"
        );

        writeln!(report, "; @{name}").unwrap();
        for step in steps {
            writeln!(report, "; step: {}", step["explanation"].as_str().unwrap()).unwrap();
            if let Some(why) = step["unsound"].as_str() {
                writeln!(report, "; unsound: {why}").unwrap();
            }
        }
        refusals.iter().for_each(|reason| writeln!(report, "; refused: {reason}").unwrap());
        writeln!(report, "{}", if must_fire { definition(&module, name) } else { "" }).unwrap();
    }
    let globals = module.lines().filter(|line| line.starts_with('@'));
    globals.fold(report, |report, line| report + line + "\n")
}

fn definition<'m>(module: &'m str, function: &str) -> &'m str {
    let name = format!("@{function}(");
    let mut definitions = module.match_indices("\ndefine ").map(|(at, _)| &module[at + 1..]);
    let text = definitions.find(|text| text.lines().next().unwrap().contains(&name)).unwrap();
    &text[..text.find("\n}\n").unwrap() + 3]
}
