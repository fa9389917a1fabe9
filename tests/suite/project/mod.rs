//! Source code, with the settings of its project and of its build.

mod cargo;
mod database;

use std::fs::File;
use std::process::Command;

use crate::support::{Folder, Run, cfglens, llvm};

#[test]
fn source_comes_on_standard_input() {
    let cases = [
        ("c", "int f(int x) { return x; }", "@f:"),
        ("c++", "namespace n { int f(int x) { return x; } }", "n::f(int):"),
        ("rust", "\u{feff}pub fn f(x: i32) -> i32 { x }\r\n", "stdin::f:"),
    ];
    for (language, source, heading) in cases {
        let folder = Folder::new().with("paste", source);
        let mut command = folder.command(["info", "-x", language, "-"]);
        let run = Run::of(command.stdin(File::open(folder.path("paste")).unwrap())).succeeds();
        assert!(run.stdout.starts_with(heading), "{}", run.stdout);
        assert_eq!(folder.cfglens(["info", "-x", language, "paste"]).succeeds().stderr, "");
    }
}

#[test]
fn the_pipeline_is_that_of_the_compilers_level() {
    let cases = [
        ("examples/passes.c", "-O3", "default<O3>"),
        ("examples/passes.c", "-Os", "default<Os>"),
        ("examples/passes.c", "-DX", "default<O2>"),
        ("examples/rust/collatz.rs", "-Copt-level=1", "default<O1>"),
    ];
    for (file, flag, pipeline) in cases {
        let run = cfglens(["pipeline", file, "--json", "--no-steps", "--", flag]).succeeds();
        assert!(run.stdout.contains(&format!("\"pipeline\": \"{pipeline}\"")), "{flag}");
    }
}

#[test]
fn source_is_compiled_for_the_level_of_prepare() {
    let prepare = ["simplify", "examples/passes.c", "--prepare", "default<O2>"];
    let module = cfglens(prepare).succeeds().stdout;
    assert!(!module.contains("noinline") && !module.contains("@square"), "{module}");
    cfglens(prepare.iter().chain(&["-f", "square"])).fails_with("`--prepare` removed `square`");
}

#[test]
fn a_profile_is_applied_where_clang_applies_it() {
    let source = "int puts(const char *);
        static void step(int i) { if (i % 50 == 0) puts(\"rare\"); }
        int main(int n, char **words) { for (int i = 0; i < 500 * n; i++) step(i); }";
    for instrument in ["-fprofile-generate", "-fprofile-instr-generate"] {
        let folder = Folder::new().with("a.c", source);
        let run = |command: &mut Command| Run::of(command.current_dir(folder.path(""))).succeeds();
        run(llvm("clang").args(["-O2", instrument, "a.c", "-o", "a"]));
        run(Command::new(folder.path("a")).env("LLVM_PROFILE_FILE", "raw"));
        run(llvm("llvm-profdata").args(["merge", "raw", "-o", "counts"]));
        let flag = "-fprofile-use=counts";
        let weights = |module: &str| -> Vec<_> {
            let nodes = module.lines().filter_map(|line| line.split_once("\"branch_weights\""));
            nodes.map(|(_, counts)| counts.to_owned()).collect()
        };
        let by_clang = run(llvm("clang").args(["-O2", flag, "a.c", "-S", "-emit-llvm", "-o-"]));
        assert!(!weights(&by_clang.stdout).is_empty());
        let ours = folder.cfglens(["pipeline", "a.c", "--emit", "-", "--", flag]).succeeds();
        assert_eq!(weights(&ours.stdout), weights(&by_clang.stdout));
        let prepared = folder.cfglens(["simplify", "a.c", "--prepare", "default<O2>", "--", flag]);
        assert!(!weights(&prepared.succeeds().stdout).is_empty());

        let plain = folder.cfglens(["simplify", "a.c", "--", "-O2", flag]).succeeds();
        let is_noted = plain.stderr.contains("the profile is not used");
        assert_eq!(is_noted, weights(&plain.stdout).is_empty(), "{}", plain.stderr);
    }
}

#[test]
fn a_file_named_like_a_flag_gets_a_tip_that_works() {
    let folder = Folder::new().with("-dash.ll", "define void @f() { ret void }");
    let run = folder.cfglens(["info", "-dash.ll"]);
    assert_eq!(run.status, Some(2));
    assert!(run.stderr.contains("./-dash.ll") && !run.stderr.contains("-- -d"), "{}", run.stderr);
    folder.cfglens(["info", "./-dash.ll"]).succeeds();
}
