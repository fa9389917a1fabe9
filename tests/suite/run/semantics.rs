//! What the LangRef says of single instructions. The cases are in `semantics.ll`.

use crate::support::{cfglens, project};

#[test]
fn each_function_does_what_its_comments_say() {
    let path = "tests/suite/run/semantics.ll";
    let text = std::fs::read_to_string(project(path)).unwrap();
    let (mut cases, mut faults) = (Vec::new(), Vec::new());
    for line in text.lines() {
        cases.extend(line.strip_prefix("; run").and_then(|case| case.split_once(" => ")));
        let Some(header) = line.strip_prefix("define ") else { continue };
        let name = header.split_once('@').unwrap().1.split('(').next().unwrap();
        for (arguments, wanted) in cases.drain(..) {
            let (arguments, flags) = arguments
                .split_once(" --")
                .map_or((arguments, None), |(a, b)| (a, Some(format!("--{b}"))));
            let words = ["run", path, "--stop-after", "0", "-f", name, "--args", arguments];
            let run = cfglens(words.into_iter().chain(flags.as_deref()));
            let before = run.stdout.split("\nafter\n").next().unwrap();
            let is_shown = |part: &str| before.lines().any(|line| line.ends_with(part));
            if !wanted.split(" & ").all(is_shown) || run.status == Some(3) {
                faults.push(format!(
                    "@{name}({arguments}): no {wanted:?} in\n{before}{}",
                    run.stderr
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
