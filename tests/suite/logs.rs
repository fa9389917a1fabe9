//! `pipeline` on the logs of real runs.

use serde_json::Value;

use crate::support::{Folder, Run, llvm, page_data, project};

const TWO_LOOPS: &str = "void use(int);
static int twice(int x) { return 2 * x; }
void f(int n) { for (int i = 0; i < n; i++) use(twice(i)); do use(n); while (--n); }
int g(int a) { for (int i = 0; i < 9; i++); return a > 0 ? a : 1; }";

fn folder() -> Folder {
    let folder = Folder::new().with("in.c", TWO_LOOPS);
    let flags = "-O2 -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm in.c";
    Run::of(llvm("clang").args(flags.split(' ')).current_dir(folder.path(""))).succeeds();
    folder
}

fn log(folder: &Folder, tool: &str, flags: &str) -> String {
    let mut command = llvm(tool);
    command.args(flags.split(' ')).args(["in.ll", "-o", "out"]).current_dir(folder.path(""));
    Run::of(&mut command).stderr
}

fn read(log: impl AsRef<[u8]>, flags: &[&str]) -> (Value, String) {
    let run =
        Folder::new().with("log", log).cfglens([&["pipeline", "log", "--json"], flags].concat());
    let run = run.succeeds();
    (serde_json::from_str(&run.stdout).unwrap(), run.stderr)
}

/// For each pass that changed the first function: its name, the change, and the size after it.
fn rows(report: &Value) -> Vec<(String, Value, Value)> {
    let passes = report["functions"][0]["passes"].as_array().unwrap().iter();
    let row = |it: &Value| {
        (it["name"].as_str().unwrap().to_owned(), it["change"].clone(), it["after"].clone())
    };
    passes.map(row).collect()
}

fn live(folder: &Folder, flags: &[&str]) -> Value {
    let run = folder.cfglens([&["pipeline", "in.ll", "--json", "--no-steps"], flags].concat());
    serde_json::from_str(&run.succeeds().stdout).unwrap()
}

#[test]
fn whole_dumps_give_the_rows_of_a_live_run() {
    let folder = folder();
    let expected = live(&folder, &["-f", "f"]);
    assert!(rows(&expected).len() > 20);
    for flags in [
        "-print-changed -print-module-scope",
        "-print-after-all -print-module-scope",
        "-print-before-all -print-loop-func-scope",
        "-print-before-all -print-after-all -print-loop-func-scope -filter-print-funcs=f",
    ] {
        let (report, _) = read(log(&folder, "opt", &format!("-O2 {flags}")), &["-f", "f"]);
        assert_eq!(rows(&report), rows(&expected), "{flags}");
        assert_eq!(report["error"], Value::Null);
    }
}

#[test]
fn a_loop_pass_shares_its_row_and_is_never_left_out() {
    let folder = folder();
    for function in ["f", "g"] {
        let expected = rows(&live(&folder, &["-f", function]));
        for flags in [
            "-print-changed",
            "-print-changed=quiet",
            "-print-after-all",
            "-print-before-all",
            "-print-before-all -print-after-all",
        ] {
            let (report, notes) =
                read(log(&folder, "opt", &format!("-O2 {flags}")), &["-f", function]);
            let rows = rows(&report);
            assert_eq!(rows.last().unwrap().2, expected.last().unwrap().2, "{flags}");
            let named: Vec<_> = rows.iter().flat_map(|row| row.0.split(" + ")).collect();
            for (pass, ..) in
                expected.iter().filter(|row| row.0.starts_with("loop-r") || row.0 == "indvars")
            {
                assert!(named.contains(&pass.as_str()), "{flags}: no {pass} in {named:?}");
            }
            assert_eq!(notes.contains("joined by `+`"), named.len() > rows.len(), "{flags}");
        }
    }
}

#[test]
fn deleted_and_filtered_functions() {
    let folder = folder();
    let (report, _) = read(log(&folder, "opt", "-O2 -print-after-all"), &["-f", "twice"]);
    assert_eq!(report["functions"][0]["deleted"], true);
    let (report, _) = read(log(&folder, "opt", "-O2 -print-changed -filter-print-funcs=g"), &[]);
    assert_eq!(report["functions"].as_array().unwrap().len(), 1);
    assert_eq!(report["functions"][0]["name"], "g");
}

#[test]
fn machine_code_is_followed() {
    let folder = folder();
    let expected = rows(&live(&folder, &["-f", "f", "--codegen"]));
    for flags in ["-print-after-all", "-print-before-all", "-print-changed"] {
        let rows = rows(&read(log(&folder, "llc", flags), &["-f", "f"]).0);
        assert_eq!(rows[rows.len() - 5..], expected[expected.len() - 5..], "{flags}");
    }
}

#[test]
fn encodings_chatter_and_pipes_change_nothing() {
    let folder = folder();
    let clean = log(&folder, "opt", "-O1 -print-changed");
    let (expected, _) = read(&clean, &[]);
    let crlf = clean.replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let noisy = clean.replace("\n\n", "\n\nwarning: unused variable `x`\n   Compiling a v1.0\n");
    for text in [utf16, format!("\u{feff}{crlf}").into_bytes(), format!("make: go\n{noisy}").into()]
    {
        assert_eq!(read(text, &[]).0, expected);
    }
    let folder = folder.with("log", clean);
    for (file, pipeline) in [("log", "read from a log"), ("in.ll", "default<O2>")] {
        let input = std::fs::File::open(folder.path(file)).unwrap();
        let run = Run::of(folder.command(["pipeline", "-", "--json", "-f", "g"]).stdin(input));
        let report: Value = serde_json::from_str(&run.succeeds().stdout).unwrap();
        assert_eq!(report["pipeline"], pipeline);
    }
}

#[test]
fn a_log_that_is_cut_short_shows_the_passes_before() {
    let folder = folder();
    let whole = log(&folder, "opt", "-passes=simplifycfg,sroa,gvn -print-changed");
    let sroa = whole.find("After SROAPass on f").unwrap();
    let (report, notes) = read(&whole[..sroa + 200], &["-f", "f"]);
    assert_eq!(rows(&report).iter().map(|row| &row.0).collect::<Vec<_>>(), ["simplifycfg"]);
    assert!(notes.contains("cut short in a dump for `sroa`"), "{notes}");

    let crashed = log(&folder, "opt", "-passes=sroa,trigger-crash-function -print-before-all");
    let (report, notes) = read(&crashed, &["-f", "f"]);
    assert_eq!(rows(&report)[0].0, "sroa");
    assert!(notes.contains("by a crash in the pass \"trigger-crash-function\""), "{notes}");
    let folder = folder.with("log", crashed);
    folder.cfglens(["pipeline", "log", "-o", "page.html"]).succeeds();
    assert!(page_data(&folder.read("page.html"), "index").to_string().contains("by a crash"));
}

#[test]
fn the_old_pass_manager_names_no_function() {
    let function = |body: &str| format!("define void @f() {{\n{body}  ret void\n}}\n");
    let text = [
        format!(
            "*** IR Dump After Module Verifier ***\n{}",
            function("  br label %1\n\n; <label>:1:\n")
        ),
        "*** IR Dump After Function Integration/Inlining ***\nPrinting <null> Function\n"
            .to_owned(),
        format!("*** IR Dump After Simplify the CFG ***\n{}", function("")),
    ];
    let (report, notes) = read(text.concat(), &[]);
    assert_eq!(rows(&report)[0].0, "simplifycfg");
    assert_eq!(report["functions"][0]["before"]["blocks"], 2);
    assert!(notes.contains("first shows `f` after `Module Verifier`"), "{notes}");
}

#[test]
fn older_versions_name_a_loop_without_its_function() {
    let text = log(&folder(), "opt", "-O2 -print-changed");
    let expected = rows(&read(&text, &["-f", "f"]).0);
    let bare = text.replace(" in function f", "").replace(" in function g", "");
    for start in [" on ", " on Loop at depth 1 containing: %"] {
        assert_eq!(rows(&read(bare.replace(" on loop %", start), &["-f", "f"]).0), expected);
    }
}

#[test]
fn what_a_log_cannot_do_is_refused() {
    let folder = folder();
    let [plain, diff] =
        ["", "=diff"].map(|it| log(&folder, "opt", &format!("-O1 -print-changed{it}")));
    let folder = folder.with("log", plain).with("diff", diff);
    folder.cfglens(["pipeline", "log", "--emit", "x.ll"]).fails_with("--emit needs a live run");
    folder.cfglens(["pipeline", "log", "-f", "twize"]).fails_with("the nearest: `twice`");
    folder.cfglens(["pipeline", "diff"]).fails_with("plain `-print-changed`");
    assert!(folder.cfglens(["info", "log"]).stderr.contains("`cfglens pipeline` reads"));
}

#[test]
fn a_rejected_argument_is_not_blamed_on_the_pipeline() {
    let source = project("examples/loop.c");
    let run = |flags: &[&str]| {
        Folder::new().cfglens([&["pipeline", source.to_str().unwrap()], flags].concat())
    };
    let unknown = run(&["--opt-arg", "-no-such-flag"]).fails_with("-help-hidden");
    assert!(!unknown.stderr.contains("was rejected"));
    let debug = run(&["--opt-arg", "-debug-only=simplifycfg"]);
    // An `opt` with assertions takes the flag.
    if debug.status != Some(0) {
        debug.fails_with("built with assertions").fails_with("cfglens explain");
    }
    let folder = Folder::new().with("old.c", "int unused;");
    let mut compile = llvm("clang");
    Run::of(compile.args(["-shared", "old.c", "-o", "old.so"]).current_dir(folder.path("")))
        .succeeds();
    let plugin = folder.path("old.so");
    run(&["--load-pass-plugin", plugin.to_str().unwrap()])
        .fails_with("new pass manager")
        .fails_with("examples/plugin");
}
