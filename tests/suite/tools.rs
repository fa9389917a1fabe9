//! Finding and running other programs: compilers, `opt`, missing tools and Ctrl-C.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::time::Duration;

use crate::support::{Folder, Run, llvm, project};

const SOURCE: &str = "int f(int x) { return x > 3 ? x : 0; }\n";

/// A folder with `f.c` and `f.ll`, which is also the whole `PATH` of `alone`.
fn folder() -> Folder {
    Folder::new()
        .with("f.c", SOURCE)
        .with("f.ll", fs::read(project("examples/all-four.ll")).unwrap())
}

fn alone(folder: &Folder, args: &[&str]) -> Command {
    let mut command = folder.command(args);
    command
        .env("PATH", folder.path(""))
        .env_remove("CONDA_PREFIX")
        .env_remove("LLVM_SYS_221_PREFIX");
    command
}

#[test]
#[cfg(target_os = "linux")]
fn a_missing_tool_comes_with_its_remedy() {
    let folder = folder().with("f.rs", "");
    for (args, remedy) in [
        (&["simplify", "f.c"][..], "apt install clang-22"),
        (&["simplify", "f.rs"], "rustup.rs"),
        (&["simplify", "f.ll", "--prepare", "sroa"], "apt install llvm-22"),
        (&["compare", "f.ll"], "apt install llvm-22"),
        (&["compare", "f.ll", "--opt", "./nowhere"], "./nowhere"),
        (&["draw", "f.ll", "--layout", "dot"], "apt install graphviz"),
    ] {
        Run::of(&mut alone(&folder, args)).fails_with("cannot find").fails_with(remedy);
    }
    let report = Run::of(&mut alone(&folder, &["doctor"])).succeeds().stdout;
    assert_eq!(report.matches("\nmissing ").count(), 7, "{report}");
}

#[test]
fn the_linked_version_wins_over_the_plain_name() {
    let folder = folder().with_script("opt", "echo LLVM version 14.0.6");
    let doctor = || Run::of(&mut alone(&folder, &["doctor"])).succeeds().stdout;
    assert!(doctor().contains("warning  opt    14.0.6"), "{}", doctor());
    symlink(llvm("opt").get_program(), folder.path("opt-22")).unwrap();
    assert!(doctor().contains("ok       opt    22."), "{}", doctor());
}

#[test]
fn a_compiler_that_is_too_new_is_named_as_the_cause() {
    let body = "[ $1 = --version ] && echo clang version 99.1.0 && exit\n\
                for last; do :; done; printf 'BC\\300\\336what' > $last";
    let folder = folder().with_script("clang", body);
    let run =
        Run::of(folder.command(["simplify", "f.c"]).env("CFGLENS_CLANG", folder.path("clang")));
    run.fails_with("`clang` writes IR of LLVM 99");
}

#[test]
fn file_names_never_become_options() {
    for name in ["-version.c", "@f.c", "a b;$(c)'.c"] {
        let folder = folder().with(name, SOURCE);
        let run = folder.cfglens(["simplify", &format!("./{name}")]).succeeds();
        assert!(run.stdout.contains("@f(i32 noundef %x)"), "{name}");
    }
    let folder = folder().with("@f.c", SOURCE);
    folder.cfglens(["simplify", "@f.c"]).succeeds();
}

#[test]
fn arguments_after_two_dashes_go_to_the_compiler() {
    let folder = Folder::new()
        .with("f.c", "int NAME(void) { return 1; }")
        .with("f.rs", "#[cfg(extra)] fn f(x: Option<u8>) { if let Some(y) = x && y > 1 {} }");
    assert!(folder.cfglens(["simplify", "f.c", "--", "-DNAME=given"]).stdout.contains("@given()"));
    let run = folder.cfglens(["simplify", "f.rs", "--", "--cfg=extra", "--edition=2024"]);
    assert!(run.succeeds().stdout.contains("define "));
}

#[test]
fn rust_yields_private_small_and_main_functions() {
    let source = "fn private() {}\n#[inline] pub fn small() {}\nfn main() {}\n";
    let run = Folder::new().with("1 odd-name.rs", source).cfglens(["simplify", "1 odd-name.rs"]);
    assert_eq!(run.succeeds().stdout.matches("\ndefine ").count(), 3);
}

#[test]
fn utf16_source_still_finds_its_headers() {
    let source = "\u{feff}#include \"f.c\"\n".encode_utf16().flat_map(u16::to_le_bytes);
    let folder = folder().with("wide.c", source.collect::<Vec<_>>());
    assert!(folder.cfglens(["simplify", "wide.c"]).succeeds().stdout.contains("@f("));
}

#[test]
fn an_interrupt_leaves_no_child_and_no_temporary_file() {
    for (signal, number) in [("-HUP", 1), ("-INT", 2), ("-TERM", 15)] {
        let slow = "echo $$ > draft && mv draft pid && exec sleep 600";
        let (folder, temporary) = (folder().with_script("slow", slow), Folder::new());
        let mut command = folder.command(["simplify", "f.c"]);
        command.env("CFGLENS_CLANG", folder.path("slow")).env("TMPDIR", temporary.path(""));
        // SAFETY: `signal` may be called after a fork. The tests themselves may run under `nohup`.
        unsafe { command.pre_exec(|| Ok(_ = libc::signal(libc::SIGHUP, libc::SIG_DFL))) };
        let mut cfglens = command.spawn().unwrap();
        while !folder.path("pid").exists() {
            assert_eq!(cfglens.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(10));
        }
        let temporary_files = || fs::read_dir(temporary.path("")).unwrap().count();
        let kill =
            |signal, pid: &str| Run::of(Command::new("sh").args(["-c", "kill $0 $1", signal, pid]));
        assert_eq!(temporary_files(), 1);

        kill(signal, &cfglens.id().to_string()).succeeds();
        assert_eq!(cfglens.wait().unwrap().signal(), Some(number));
        assert_eq!(temporary_files(), 0);
        let child = fs::read_to_string(folder.path("pid")).unwrap();
        assert_ne!(kill("-0", child.trim()).status, Some(0), "the compiler is still running");
    }
}

#[test]
fn under_nohup_a_hangup_is_ignored() {
    let opt = format!("kill -HUP $PPID; exec {} \"$@\"", llvm("opt").get_program().display());
    let folder = folder().with_script("opt", &opt);
    let mut nohup = Command::new("nohup");
    nohup.args([env!("CARGO_BIN_EXE_cfglens"), "compare", "f.ll", "--opt", "./opt"]);
    Run::of(nohup.current_dir(folder.path(""))).succeeds();
}

#[test]
fn a_tool_that_writes_nothing_is_the_same_error_everywhere() {
    let silent = "[ $1 = --version ] && echo LLVM version 22.1.0; exit 0";
    let folder = folder().with_script("silent", silent).with("out.ll", "old");
    for (variable, line) in [
        ("CFGLENS_OPT", "draw f.ll --with-opt -T dot"),
        ("CFGLENS_OPT", "view f.ll --with-opt"),
        ("CFGLENS_OPT", "simplify f.ll --prepare sroa -o out.ll"),
        ("CFGLENS_OPT", "compare f.ll"),
        ("CFGLENS_OPT", "pipeline f.ll --list"),
        ("CFGLENS_OPT", "pipeline f.ll --emit out.ll"),
        ("CFGLENS_LLC", "pipeline f.ll --codegen"),
        ("CFGLENS_DOT", "diff f.ll f.ll -f find -T pdf --layout dot"),
    ] {
        let run = Run::of(folder.command(line.split(' ')).env(variable, folder.path("silent")));
        let run = run.fails_with("`silent` wrote nothing");
        assert!(run.stdout.is_empty() || line.starts_with("diff"), "{line}: {run:?}");
    }
    assert_eq!(folder.read("out.ll"), "old");
}

#[test]
fn an_opt_that_loses_functions_is_named() {
    let opt = format!("exec {} \"$@\" < /dev/null", llvm("opt").get_program().display());
    let run =
        folder().with_script("opt", &opt).cfglens(["view", "f.ll", "--with-opt", "--opt", "./opt"]);
    run.fails_with("`opt` gave back a module with other functions");
}
