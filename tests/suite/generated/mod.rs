//! Never miscompile: generated code is valid after every step, and behaves as it did before.
//!
//! `CFGLENS_SEEDS=100..200` runs other seeds than the usual few.

mod function;
mod graph;
mod interpreted;

use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;
use tempfile::TempDir;

use crate::support::{LATE_OPTIONS, Run, command, llvm, project};

const FUNCTIONS_PER_SEED: usize = 400;
const CALLS_PER_FUNCTION: usize = 40;

const SETTINGS: [&[&str]; 5] = [
    &["--profile", "basic"],
    &["--profile", "llvm22"],
    &["--profile", "llvm22", "--options", LATE_OPTIONS],
    &["--profile", "llvm9"],
    &[
        "--profile",
        "llvm9",
        "--options",
        "forward-switch-cond;switch-to-lookup;no-keep-loops;sink-common-insts",
    ],
];

const DECLARATIONS: &str = "\
@cells = external global [4 x i32], align 4
declare void @effect(i32) nounwind
declare i32 @clobber(i32) nounwind
declare void @may_throw(i32)
declare void @tick()
declare void @undefined_if(i1 zeroext)
declare i32 @llvm.umin.i32(i32, i32)
declare i32 @__gxx_personality_v0(...)
";

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(chosen) = std::env::var("CFGLENS_SEEDS") else { return usual };
    let (start, end) = chosen.split_once("..").expect("CFGLENS_SEEDS is START..END");
    start.parse().unwrap()..end.parse().unwrap()
}

/// A folder with the compiled harness, in which modules are run.
struct Bench {
    folder: TempDir,
    /// The host's `target` lines, without which no lookup table is built.
    target: String,
}

impl Bench {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let harness = folder.path().join("harness.ll");
        let source = project("tests/suite/generated/harness.cpp");
        Run::of(llvm("clang").args(["-S", "-emit-llvm", "-o"]).arg(&harness).arg(source))
            .succeeds();
        let text = fs::read_to_string(harness).unwrap();
        let target = text.split_inclusive('\n').filter(|it| it.starts_with("target ")).collect();
        Self { folder, target }
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, text).unwrap();
        path
    }

    fn module(&self, functions: &[String]) -> String {
        let table: Vec<_> = (0..functions.len()).map(|index| format!("ptr @f{index}")).collect();
        let table =
            format!("@functions = constant [{} x ptr] [{}]\n", table.len(), table.join(", "));
        [&self.target, DECLARATIONS, &table, &functions.concat()].concat()
    }

    /// One line for each call, up to the first that crashes or spins.
    fn run(&self, module: &Path, calls: &[Call]) -> Vec<String> {
        let line = |(function, [a, b, c]): &Call| format!("{function} {a} {b} {c}\n");
        let input = self.write("calls", &calls.iter().map(line).collect::<String>());
        let mut lli = Command::new("timeout");
        lli.arg("120").arg(llvm("lli").get_program());
        // LLVM 22's code generator may hoist the load from a jump table above its range check.
        lli.arg("-disable-machine-licm");
        // A function of no bytes at all would share its address, and unwind table, with the next.
        lli.args(["-O0", "-trap-unreachable", "-extra-module"]).arg(module);
        let run = Run::of(
            lli.arg(self.folder.path().join("harness.ll")).stdin(File::open(input).unwrap()),
        );
        assert!(!run.stdout.is_empty(), "lli ran nothing: {}", run.stderr);
        run.stdout.lines().map(str::to_owned).collect()
    }
}

/// A function's index and its arguments.
type Call = (usize, [i32; 3]);

#[test]
fn random_graphs_stay_valid_and_behave_the_same() {
    let bench = Bench::new();
    for seed in seeds(0..1) {
        let rng = &mut Rng::with_seed(seed);
        let functions: Vec<_> = (0..FUNCTIONS_PER_SEED)
            .map(|index| function::random(rng, &format!("f{index}")))
            .collect();
        let calls: Vec<Call> = (0..FUNCTIONS_PER_SEED * CALLS_PER_FUNCTION)
            .map(|n| (n / CALLS_PER_FUNCTION, [(); 3].map(|()| function::small_number(rng))))
            .collect();
        let module = bench.module(&functions);
        // Kept after the test, for a look at a failure.
        let input = Path::new(env!("CARGO_TARGET_TMPDIR")).join("generated.ll");
        fs::write(&input, &module).unwrap();

        let reference = bench.write("reference.ll", &module.replace(function::GUARD, ""));
        let results = bench.run(&reference, &calls);
        assert_eq!(results.len(), calls.len(), "seed {seed}: the reference crashed");
        let (calls, wanted): (Vec<_>, Vec<_>) =
            calls.into_iter().zip(results).filter(|(_, result)| result != "undefined").unzip();
        assert!(calls.len() > FUNCTIONS_PER_SEED * CALLS_PER_FUNCTION / 2, "too few defined calls");

        for setting in SETTINGS {
            let output = bench.folder.path().join("simplified.bc");
            let run = Run::of(
                command(["simplify", "--verify", "-o"]).args([&output, &input]).args(setting),
            );
            assert_eq!(run.status, Some(0), "seed {seed}, {setting:?}: {}", run.stderr);
            let got = bench.run(&output, &calls);
            if let Some(wrong) = (0..calls.len()).find(|&n| got.get(n) != Some(&wanted[n])) {
                let (function, arguments) = calls[wrong];
                panic!(
                    "seed {seed}, {setting:?}: wrong for {arguments:?}\n{}",
                    functions[function]
                );
            }
        }
    }
}

#[test]
fn random_graphs_stay_valid_with_every_rule_forced() {
    let bench = Bench::new();
    let table = Run::of(&mut command(["rules"])).succeeds().stdout;
    let rules: Vec<_> = table.lines().skip(1).filter_map(|row| row.split(' ').next()).collect();
    for seed in seeds(0..1) {
        let rng = &mut Rng::with_seed(seed);
        let functions: Vec<_> =
            (0..20).map(|at| function::random(rng, &format!("f{at}"))).collect();
        let input = bench.write("forced.ll", &bench.module(&functions));
        for setting in SETTINGS {
            let mut simplify = command(["simplify", "--verify", "--force", &rules.join(",")]);
            let run = Run::of(simplify.arg(&input).args(setting));
            assert_eq!(run.status, Some(0), "seed {seed}, {setting:?}: {}", run.stderr);
        }
    }
}

#[test]
fn llvm_stress_stays_valid_after_every_step() {
    let folder = TempDir::new().unwrap();
    let input = folder.path().join("stress.ll");
    for seed in seeds(0..4) {
        Run::of(
            llvm("llvm-stress").args(["-size=400", &format!("-seed={seed}"), "-o"]).arg(&input),
        )
        .succeeds();
        for setting in SETTINGS {
            let run = Run::of(command(["simplify", "--verify"]).arg(&input).args(setting));
            assert_eq!(run.status, Some(0), "seed {seed}, {setting:?}: {}", run.stderr);
        }
    }
}

#[test]
fn csmith_programs_print_the_same_checksum() {
    let mut script = Command::new(project("scripts/csmith.py"));
    script.args(["--cfglens", env!("CARGO_BIN_EXE_cfglens"), "--count", "3", "--verify"]);
    let run = Run::of(&mut script);
    assert!(run.stdout.contains("3 programs, 0 with a difference"), "{run:?}");
}
