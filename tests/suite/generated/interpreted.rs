//! The interpreter of `cfglens run` does what `lli` does, and knows where that is undefined.

use fastrand::Rng;
use serde_json::Value;

use super::{Bench, Call, function, seeds};
use crate::support::{LATE_OPTIONS, Run, command};

const FUNCTIONS: usize = 100;
const CALLS_PER_FUNCTION: usize = 8;
/// Each of these needs a process of its own.
const UNDEFINED_CALLS: usize = 10;

impl Bench {
    /// With the harness, and a function `@all` that makes the calls.
    fn closed_module(&self, functions: &[String], calls: &[&Call]) -> String {
        let line = |(f, [a, b, c]): &&Call| {
            format!("call void @try(ptr @f{f}, i32 {a}, i32 {b}, i32 {c})\n")
        };
        let declarations = "@cells = global [4 x i32] zeroinitializer, align 4\n\
            declare i32 @__gxx_personality_v0(...)\n";
        let all = format!(
            "define void @all() {{\n{}ret void\n}}\n",
            calls.iter().map(line).collect::<String>()
        );
        [&self.target, declarations, include_str!("harness.ll"), &functions.concat(), &all].concat()
    }
}

fn interpret(module: &std::path::Path, arguments: &[&str]) -> Value {
    let mut run = command(["run", "--json", "--returns", "raise=throw"]);
    serde_json::from_str(&Run::of(run.arg(module).args(arguments)).succeeds().stdout).unwrap()
}

/// In the form in which harness.cpp prints them.
fn hashes(run: &Value) -> Vec<String> {
    let texts = run["effects"].as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap());
    let numbers = texts.filter_map(|text| text.strip_prefix("call @report(")?.strip_suffix(')'));
    numbers.map(|number| format!("{:x}", number.parse::<i64>().unwrap())).collect()
}

#[test]
fn the_interpreter_agrees_with_lli() {
    let bench = Bench::new();
    let (mut defined_count, mut undefined_count) = (0, 0);
    for seed in seeds(0..1) {
        let rng = &mut Rng::with_seed(seed);
        let functions: Vec<_> =
            (0..FUNCTIONS).map(|at| function::random(rng, &format!("f{at}"))).collect();
        let calls: Vec<Call> = (0..FUNCTIONS * CALLS_PER_FUNCTION)
            .map(|n| (n / CALLS_PER_FUNCTION, [(); 3].map(|()| function::small_number(rng))))
            .collect();
        let reference = bench.module(&functions).replace(function::GUARD, "");
        let results = bench.run(&bench.write("reference.ll", &reference), &calls);
        let (undefined, defined): (Vec<_>, Vec<_>) =
            calls.iter().zip(results).partition(|(_, result)| result == "undefined");
        let (calls, wanted): (Vec<_>, Vec<_>) = defined.into_iter().unzip();

        let module = bench.write("closed.ll", &bench.closed_module(&functions, &calls));
        let simplified = bench.folder.path().join("simplified.ll");
        Run::of(
            command(["simplify", "--options", LATE_OPTIONS, "-o"]).args([&simplified, &module]),
        )
        .succeeds();
        for input in [&module, &simplified] {
            let run = &interpret(input, &["-f", "all"])["before"];
            let got = hashes(run);
            if let Some(wrong) = (0..calls.len()).find(|&n| got.get(n) != Some(&wanted[n])) {
                let (function, arguments) = calls[wrong];
                panic!(
                    "seed {seed}: wrong for {arguments:?}: {}\n{}",
                    run["undefined"], functions[*function]
                );
            }
        }
        defined_count += calls.len();
        for ((f, [a, b, c]), _) in undefined.iter().step_by(undefined.len() / UNDEFINED_CALLS + 1) {
            let report =
                interpret(&module, &["-f", "try", "--args", &format!("@f{f},{a},{b},{c}")]);
            assert_eq!(
                report["before"]["ending"], "undefined",
                "seed {seed}, {a} {b} {c}\n{}",
                functions[*f]
            );
            undefined_count += 1;
        }
    }
    assert!(defined_count > 0 && undefined_count > 0);
    println!("{defined_count} defined and {undefined_count} undefined calls agree");
}

#[test]
fn the_interpreter_computes_the_checksums_of_csmith_programs() {
    let mut script = std::process::Command::new(crate::support::project("scripts/csmith.py"));
    script.args(["--cfglens", env!("CARGO_BIN_EXE_cfglens"), "--count", "2", "--interpret"]);
    let run = Run::of(&mut script);
    assert!(run.stdout.contains("2 programs, 0 with a difference"), "{run:?}");
    assert!(!run.stdout.contains("not finished"), "{run:?}");
}
