//! Rust files in a Cargo workspace.

use std::process::Command;

use crate::support::{Folder, Run};

const SHAPES: &str = "
pub fn area(side: u32) -> u32 { if side > base::LIMIT { crate::fallback() } else { side * side } }
#[cfg(feature = \"extra\")]
pub fn extra() {}
#[cfg(not(debug_assertions))]
pub fn fast() {}
pub fn largest<T: Ord>(a: T, b: T) -> T { if a > b { a } else { b } }
pub struct Pair<T>(T, T);
impl<T> Pair<T> {
    pub fn first(self) -> T { self.0 }
}";

fn workspace() -> Folder {
    let package =
        |name| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2024'\n");
    let needs = "[dependencies]\nbase.path = '../base'\n[features]\nextra = []";
    Folder::new()
        .with("Cargo.toml", "[workspace]\nmembers = ['*-*', 'base']\nresolver = '3'\n[profile.release]\nlto = true\nopt-level = 's'")
        .with("base/Cargo.toml", package("base"))
        .with("base/src/lib.rs", "pub const LIMIT: u32 = 9;")
        .with("my-app/Cargo.toml", package("my-app") + needs)
        .with("my-app/src/lib.rs", "pub mod plane { pub mod shapes; }\nfn fallback() -> u32 { 0 }")
        .with("my-app/src/plane/shapes.rs", SHAPES)
        .with("my-app/src/main.rs", "fn main() { my_app::plane::shapes::largest(1, 2); }")
        .with("my-app/src/stray.rs", "pub fn alone() {}")
        .with("my-app/examples/demo.rs", "fn main() {}")
}

fn info(folder: &Folder, arguments: &str) -> Run {
    let mut command = folder.command(["info"].into_iter().chain(arguments.split(' ')));
    Run::of(command.env_remove("CARGO_TARGET_DIR"))
}

fn names(run: Run) -> String {
    let headings = run.succeeds().stdout;
    let mut names: Vec<_> =
        headings.lines().filter_map(|it| Some(it.split_once(": ")?.0)).collect();
    names.sort_unstable();
    names.join(" ").replace("my_app::plane::shapes::", "")
}

const FILE: &str = "my-app/src/plane/shapes.rs";

#[test]
fn the_files_functions_are_chosen_from_its_target() {
    let folder = workspace();
    let run = info(&folder, FILE);
    assert!(
        run.stderr.contains("build scripts") && run.stderr.contains("Compiling base"),
        "{run:?}"
    );
    assert_eq!(names(run), "area");
    assert!(folder.path("target/cfglens").is_dir() && !folder.path("target/debug").exists());
    assert_eq!(names(info(&folder, &format!("{FILE} --features extra"))), "area extra");
    assert_eq!(names(info(&folder, FILE)), "area");
    assert_eq!(names(info(&folder, &format!("{FILE} --release"))), "area fast");
    assert_eq!(names(info(&folder, &format!("{FILE} --bin my-app"))), "largest");
    assert_eq!(names(info(&folder, "my-app/src/main.rs")), "my_app::main");
    assert_eq!(names(info(&folder, "my-app/examples/demo.rs")), "demo::main");

    let report = folder.cfglens(["pipeline", FILE, "--json"]).succeeds().stdout;
    assert!(report.contains("default<Os>") && !report.contains("lang_start"), "{report}");
}

#[test]
fn a_function_is_found_by_any_of_its_names_or_its_absence_is_explained() {
    let folder = workspace();
    let choose = |name| info(&folder, &format!("{FILE} -f {name}"));
    for name in
        ["area", "shapes::area", "plane::shapes::area", "my_app::plane::shapes::area", "ar*"]
    {
        assert_eq!(names(choose(name)), "area");
    }
    assert_eq!(names(choose("fallback")), "my_app::fallback");
    assert_eq!(names(info(&folder, "my-app/src/lib.rs -f lib::fallback")), "my_app::fallback");
    choose("largest").fails_with("`largest` on line 7 is generic");
    choose("Pair::first").fails_with("`first` on line 10 is generic");
    choose("extra").fails_with("--features");
    choose("arae").fails_with("the nearest");
}

#[test]
fn a_file_of_no_target_compiles_alone() {
    let folder = workspace();
    let run = info(&folder, "my-app/src/stray.rs");
    assert_eq!((run.stderr.clone(), names(run)), (String::new(), "stray::alone".to_owned()));
    info(&folder, &format!("{FILE} --no-project")).fails_with("`rustc` failed");
    assert!(!folder.path("target").exists());
}

#[test]
fn cargo_cfglens_needs_no_file() {
    let folder = workspace();
    let cargo = |place: &str, arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-cfglens"));
        Run::of(command.arg("cfglens").args(arguments.split(' ')).current_dir(folder.path(place)))
    };
    assert_eq!(names(cargo("my-app/src", "info -f *area")), "area");
    assert_eq!(names(cargo("", "info -p my-app --example demo -f main")), "@main");
    cargo("", "info").fails_with("`--package base --lib` or `--package my-app --lib`");
    cargo("", "info --bin my-ap").fails_with("the nearest: `my-app`");
}

#[test]
fn a_build_that_fails_is_quoted() {
    let folder = workspace().with("base/src/lib.rs", "pub const LIMIT: u32 = nine;");
    info(&folder, FILE).fails_with("cannot find value `nine`");
}
