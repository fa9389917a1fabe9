//! C and C++ with a `compile_commands.json`.

use serde_json::json;

use crate::support::{Folder, Run};

const SOURCE: &str = "#include <util.h>\nint NAME(int x) { int unused; return twice(x); }";
const HEADER: &str =
    "#pragma once\n#include <stdlib.h>\nstatic inline int twice(int x) { return FACTOR * x; }";
const FLAGS: &str = "-I../include -DFACTOR=2 '-DNAME=from_database'";

/// With the database in `build/`, whose one entry has this command.
fn project(command: &str) -> Folder {
    let folder = Folder::new().with("src/a.c", SOURCE).with("include/util.h", HEADER);
    let command = format!("{command} -o a.o -c ../src/a.c");
    let entry =
        json!({ "directory": folder.path("build"), "file": "../src/a.c", "command": command });
    folder.with("build/compile_commands.json", json!([entry]).to_string())
}

fn names(run: Run) -> Vec<String> {
    let headings = run.succeeds().stdout;
    headings.lines().filter_map(|line| Some(line.split_once(": ")?.0.to_owned())).collect()
}

#[test]
fn the_file_gets_its_flags_and_folder() {
    let folder = project(&format!("cc {FLAGS} -Wall -Werror"));
    let run = folder.cfglens(["info", "src/a.c"]);
    assert_eq!(run.stderr.lines().count(), 1, "{}", run.stderr);
    assert!(run.stderr.contains("build/compile_commands.json"), "{}", run.stderr);
    assert_eq!(names(run), ["@from_database", "@twice"]);
    folder.cfglens(["info", "src/a.c", "--no-project"]).fails_with("'util.h' file not found");
}

#[test]
fn the_users_own_flags_come_last_and_mean_the_users_folder() {
    let folder = project(&format!("cc {FLAGS}")).with("mine.h", "#undef NAME\n#define NAME mine");
    let run = folder.cfglens(["info", "src/a.c", "--", "-include", "mine.h"]);
    assert_eq!(names(run)[0], "@mine");
}

#[test]
fn a_header_borrows_flags_and_shows_only_its_own_functions() {
    let run = project(&format!("cc -O2 {FLAGS}")).cfglens(["info", "include/util.h"]);
    assert!(run.stderr.contains("the flags of ../src/a.c"), "{}", run.stderr);
    assert_eq!(names(run), ["@twice"]);
}

#[test]
fn a_database_can_be_named_and_saved_in_any_encoding() {
    let folder = project("cc").with("elsewhere/flags.rsp", FLAGS.replace(' ', "\r\n"));
    let entry =
        json!([{ "directory": ".", "file": "../src/a.c", "arguments": ["g++", "@flags.rsp"] }]);
    let utf16: Vec<_> =
        format!("\u{feff}{entry:#}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = folder.with("elsewhere/compile_commands.json", utf16);
    assert_eq!(
        names(folder.cfglens(["info", "src/a.c", "-p", "elsewhere"]))[0],
        "from_database(int)"
    );
    folder
        .cfglens(["info", "src/a.c", "-p", "src"])
        .fails_with("cannot read src/compile_commands.json");
    let folder = folder.with("compile_commands.json", "[{");
    folder
        .cfglens(["info", "src/a.c"])
        .fails_with("compile_commands.json: not a compilation database");
}

#[test]
fn the_builds_level_and_target_are_honoured_and_gccs_flags_dropped() {
    let gcc = "-fconserve-stack -mindirect-branch=thunk -march=zork -std=gnu2z";
    let folder = project(&format!("aarch64-linux-gnu-gcc -Os {gcc} {FLAGS}"));
    let folder = folder.with("include/stdlib.h", "");
    let run = folder.cfglens(["pipeline", "src/a.c", "--json"]).succeeds();
    assert!(run.stdout.contains("default<Os>"), "{}", run.stdout);
    assert!(gcc.split(' ').all(|flag| run.stderr.contains(flag)), "{}", run.stderr);
    assert!(folder.cfglens(["simplify", "src/a.c"]).succeeds().stdout.contains("aarch64"));
}

#[test]
fn nothing_is_run_loaded_or_written() {
    let writers = "-MD -MF a.d -MJ a.json -Wp,-MD,b.d -ftime-trace=a.trace -save-temps -gsplit-dwarf \
        -fstack-usage --coverage -fsave-optimization-record -serialize-diagnostics a.dia \
        -Xclang -dependency-file -Xclang c.d -fplugin=./none.so -Xclang -load -Xclang ./none.so";
    let folder = project(&format!("./cc {FLAGS} {writers}")).with_script("build/cc", "touch ran");
    folder.cfglens(["info", "src/a.c"]).succeeds();
    assert_eq!(std::fs::read_dir(folder.path("build")).unwrap().count(), 2);
}
