//! The rare conditions that LLVM checks: on each, the result must print as `opt`'s does.

mod table;

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use table::{Expected, Table};

use crate::support::{Folder, LATE_OPTIONS, Run, cfglens, llvm, project};

/// The functions of `module` whose text is not `opt`'s.
fn differing(module: &Path, options: &str) -> Vec<String> {
    let run = cfglens(["compare", "--json", "--options", options, module.to_str().unwrap()]);
    assert!(matches!(run.status, Some(0 | 3)), "{}: {}", module.display(), run.stderr);
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let functions = report["files"][0]["functions"].as_array().unwrap().iter();
    let differing = functions.filter(|function| function["same_text"] != true);
    differing.map(|function| function["function"].as_str().unwrap().to_owned()).collect()
}

/// Each step is verified, and LLVM's verifier sees the result.
fn assert_stays_valid(module: &Path, options: &str) {
    cfglens(["simplify", "--verify", "--options", options, module.to_str().unwrap()]).succeeds();
}

fn check_table(name: &str) {
    let text = fs::read_to_string(project(&format!("tests/inputs/guards/{name}.txt"))).unwrap();
    let table = Table::parse(&text);
    let folder = Folder::new()
        .with("all.ll", table.module(|_| true))
        .with("compared.ll", table.module(|row| row.expected != Expected::OptFails));
    assert_stays_valid(&folder.path("all.ll"), LATE_OPTIONS);

    // Hoisting would leave nothing to sink, so each runs without the other too.
    let option_sets = [LATE_OPTIONS, "sink-common-insts"];
    let differing =
        option_sets.map(|options| differing(&folder.path("compared.ll"), options)).concat();
    let surprises = table.rows.iter().filter_map(|row| {
        let prefix = format!("line{}.", row.line);
        let shapes: Vec<_> =
            differing.iter().filter_map(|name| name.strip_prefix(&prefix)).collect();
        (shapes.is_empty() == (row.expected == Expected::Differs))
            .then(|| format!("{name}.txt:{}: `{}` differs in {shapes:?}\n", row.line, row.text))
    });
    let surprises: String = surprises.collect();
    assert!(surprises.is_empty(), "{surprises}");
}

#[test]
fn calls() {
    check_table("calls");
}

#[test]
fn interposition() {
    check_table("interposition");
}

#[test]
fn memory() {
    check_table("memory");
}

#[test]
fn metadata() {
    check_table("metadata");
}

#[test]
fn operations() {
    check_table("operations");
}

/// For conditions on the module or the graph. A line `; options: …` gives the options, and a line
/// `; opt fails: …` leaves only validity to check.
#[test]
fn whole_modules() {
    let entries = fs::read_dir(project("tests/inputs/guards")).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension() == Some(OsStr::new("ll"))) {
        let text = fs::read_to_string(&path).unwrap();
        let options =
            text.lines().find_map(|line| line.strip_prefix("; options: ")).unwrap_or("keep-loops");
        assert_stays_valid(&path, options);
        if !text.contains("; opt fails: ") {
            assert_eq!(differing(&path, options), [""; 0], "{}", path.display());
        }
    }
}

#[test]
fn a_rule_declines_what_it_does_not_know_and_names_it() {
    let why_not = |code: &str| {
        let module = format!(
            "declare i32 @pure() speculatable nounwind willreturn memory(none)
             declare i32 @llvm.made.up() speculatable nounwind willreturn memory(none)
             declare target(\"made.up\") @make() speculatable nounwind willreturn memory(none)
             define i32 @f(i1 %c) {{
             entry:
               br i1 %c, label %arm, label %exit
             arm:
               %v = {code}
               br label %exit
             exit:
               %r = phi i32 [ 1, %arm ], [ 0, %entry ]
               ret i32 %r
             }}"
        );
        let folder = Folder::new().with("f.ll", module);
        let args = ["explain", "f.ll", "--only", "if-to-select", "--why-not", "entry"];
        folder.cfglens(args).succeeds().stdout.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    for (code, unknown) in [
        ("call i32 @pure() [ \"made-up\"() ]", "operand bundle `made-up`"),
        ("call i32 @llvm.made.up()", "intrinsic `made.up`"),
        ("call target(\"made.up\") @make()", "type `made.up`"),
    ] {
        let reason = why_not(code);
        assert!(
            reason.contains(&format!("has the {unknown}, which cfglens does not know")),
            "{reason}"
        );
    }
}

/// A newer LLVM fails this, until someone has checked the rules against what it has added.
#[test]
fn the_vocabulary_covers_llvms_attributes_and_intrinsics() {
    let include = Run::of(llvm("llvm-config").arg("--includedir")).succeeds().stdout;
    let header = |name: &str| {
        fs::read_to_string(Path::new(include.trim()).join("llvm/IR").join(name)).unwrap()
    };
    let source = fs::read_to_string(project("src/analysis/vocabulary.rs")).unwrap();
    let known: Vec<_> = source.split([' ', '"', '\n']).collect();

    let (attributes, intrinsics) = (header("Attributes.inc"), header("IntrinsicEnums.inc"));
    let attributes = attributes.lines().filter_map(|line| {
        line.strip_prefix("ATTRIBUTE_ENUM(")?.strip_suffix(')')?.split(", ").nth(1)
    });
    let families = intrinsics
        .lines()
        .filter_map(|line| line.split_once("// llvm.")?.1.split(['.', ' ']).next());
    let (unknown, listed): (Vec<_>, Vec<_>) =
        attributes.chain(families).partition(|name| !known.contains(name));
    assert!(unknown.is_empty() && listed.len() > 500, "{unknown:?} of {}", listed.len());
}
