//! `--force`: each rule on the functions that it refuses.

use serde_json::Value;

use super::Fixture;
use crate::support::{Folder, Run, command};

/// The trace of a fixture's `@refused_*` functions, and the notes.
fn forced(fixture: &Fixture, alone: bool) -> (Value, String) {
    let folder = Folder::new();
    let mut command =
        command(["simplify", "--verify", "-f", "refused*", "--force", fixture.rule()]);
    command
        .args(fixture.flags().concat())
        .arg(&fixture.path)
        .arg("--trace")
        .arg(folder.path("trace.json"));
    let run =
        Run::of(command.args(alone.then(|| ["--only", fixture.rule()]).into_iter().flatten()));
    assert_eq!(run.status, Some(0), "{}: {}", fixture.name, run.stderr);
    (serde_json::from_str(&folder.read("trace.json")).unwrap(), run.stderr)
}

#[test]
fn every_rule_can_be_forced_and_leaves_valid_ir() {
    let (mut fired, mut declined) = (0, 0);
    for fixture in Fixture::all().filter(|fixture| fixture.text.contains("@refused")) {
        forced(&fixture, false);
        let ((trace, notes), refusals) = (forced(&fixture, true), fixture.refusals());
        declined += notes.matches("is not forced").count();
        for function in trace["functions"].as_array().unwrap() {
            let Some(step) = function["steps"].get(0).filter(|it| it["forced"].is_array()) else {
                continue;
            };
            let (name, reason) = (&function["name"], step["forced"][0]["reason"].as_str().unwrap());
            assert!(
                step["explanation"]
                    .as_str()
                    .unwrap()
                    .starts_with(&format!("Forced, although {reason}"))
            );
            // The guard that was overridden is the one that `--why-not` names.
            let mut given = refusals.iter().filter(|it| *name == it.0).peekable();
            assert!(
                given.peek().is_none() || given.any(|it| it.1.starts_with(reason)),
                "{}, {name}: {reason}",
                fixture.name
            );
            fired += 1;
        }
    }
    println!("{fired} functions were forced, and {declined} rewrites declined");
    assert!(fired > 100 && declined > 0, "{fired} forced, {declined} declined");
}
