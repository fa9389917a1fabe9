//! A page quotes only the files that somebody vouches for, and says what it left out.
#![cfg(target_os = "linux")]

use std::os::unix::fs::symlink;
use std::process::Command;

use crate::support::{Folder, Run, page_data};

const NOTES: &str = "private one\nprivate two\n";
const COMMANDS: [&str; 2] = ["view --with-opt", "pipeline --passes simplifycfg"];

/// A folder with `notes.txt`, and `m.ll` whose debug info has a file with these fields.
fn folder(file: &str) -> Folder {
    let module = format!(
        r#"define void @f() !dbg !3 {{
          br label %next, !dbg !DILocation(line: 1, scope: !3)
        next:
          ret void, !dbg !DILocation(line: 2, scope: !3)
        }}
        !llvm.dbg.cu = !{{!1}}
        !llvm.module.flags = !{{!0}}
        !0 = !{{i32 2, !"Debug Info Version", i32 3}}
        !1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: LineTablesOnly)
        !2 = !DIFile({file})
        !3 = distinct !DISubprogram(file: !2, spFlags: DISPFlagDefinition, unit: !1,
                                    type: !DISubroutineType(types: !{{}}))"#
    );
    Folder::new().with("m.ll", module).with("notes.txt", NOTES)
}

fn naming(name: &str) -> String {
    format!(r#"filename: "{name}", directory: ".""#)
}

/// The data of the page's first function, and the notes.
fn page(folder: &Folder, command: &str, rest: &str) -> (String, String) {
    let run = folder.cfglens(format!("{command} -o p.html {rest}").split(' ')).succeeds();
    (page_data(&folder.read("p.html"), "function-0").to_string(), run.stderr)
}

#[track_caller]
fn assert_left_out(folder: &Folder, rest: &str, why: &str) {
    for command in COMMANDS {
        let (data, notes) = page(folder, command, rest);
        assert!(!data.contains("private"), "{command}: {data}");
        assert!(notes.contains("leaves out") && notes.contains(why), "{command}: {notes}");
    }
}

#[track_caller]
fn assert_quoted(folder: &Folder, rest: &str, text: &str) {
    for command in COMMANDS {
        let (data, notes) = page(folder, command, rest);
        assert!(data.contains(text) && !notes.contains("leaves out"), "{command}: {notes}{data}");
    }
}

#[test]
fn a_name_alone_does_not_publish_a_file() {
    assert_left_out(&folder(&naming("notes.txt")), "m.ll", "notes.txt: no checksum");
}

#[test]
fn a_checksum_vouches_for_the_file_as_it_was() {
    for (kind, tool) in [("MD5", "md5sum"), ("SHA1", "sha1sum"), ("SHA256", "sha256sum")] {
        let sum = Run::of(Command::new(tool).arg(folder(&naming("")).path("notes.txt"))).stdout;
        let sum = sum.split(' ').next().unwrap();
        let folder = folder(&format!(
            r#"{}, checksumkind: CSK_{kind}, checksum: "{sum}""#,
            naming("notes.txt")
        ));
        assert_quoted(&folder, "m.ll", "private two");
        assert_left_out(&folder.with("notes.txt", NOTES.repeat(2)), "m.ll", "no checksum");
    }
}

#[test]
fn a_named_folder_vouches_for_what_is_really_in_it() {
    assert_quoted(&folder(&naming("notes.txt")), "m.ll --source-dir .", "private two");
    for name in ["note/../notes.txt", "note/link.c"] {
        let folder = folder(&naming(name));
        std::fs::create_dir(folder.path("note")).unwrap();
        symlink("../notes.txt", folder.path("note/link.c")).unwrap();
        assert_left_out(&folder, "m.ll --source-dir note", "--source-dir");
    }
    assert_eq!(Folder::new().cfglens(["view", "m.ll", "--source-dir", "absent"]).status, Some(2));
}

#[test]
fn compiling_vouches_for_source_and_headers_but_not_for_what_they_name() {
    let folder = Folder::new()
        .with("notes.txt", NOTES)
        .with("plain.c", "int f(int x) { return x + 1; }")
        .with("header.c", "#include \"plain.c\"")
        .with("line.c", "#line 1 \"notes.txt\"\nint f(int x) { return x + 1; }");
    assert_quoted(&folder, "plain.c -- -gdwarf-4", "return x + 1;");
    assert_quoted(&folder, "header.c -- -gdwarf-5", "return x + 1;");
    assert_left_out(&folder, "line.c -- -gdwarf-5", "notes.txt: no checksum");

    // Here clang splits the path, and the dumps of passes show only its end.
    let elsewhere = format!("{} -- -g", folder.path("plain.c").display());
    assert_quoted(&Folder::new(), &elsewhere, "return x + 1;");
}

#[test]
fn a_file_of_remarks_vouches_for_nothing() {
    let remark =
        "--- !Missed\nPass: p\nName: n\nFunction: f\nDebugLoc: { File: notes.txt, Line: 1 }\n";
    let folder = folder(&naming("absent.c")).with("r.yaml", remark);
    let (data, _) = page(&folder, COMMANDS[1], "m.ll --remarks r.yaml");
    assert!(data.contains("notes.txt") && !data.contains("private"), "{data}");
    let (data, _) = page(&folder, COMMANDS[1], "m.ll --remarks r.yaml --source-dir .");
    assert!(data.contains("private one"), "{data}");
}

#[test]
fn only_plain_files_of_a_bounded_size_are_read() {
    let large = NOTES.to_owned() + &"\n".repeat(16 << 20);
    assert_left_out(
        &folder(&naming("large")).with("large", large),
        "m.ll --source-dir .",
        "too large",
    );
    for name in ["fifo", "/dev/zero", "/proc/self/environ", "absent.c"] {
        let folder = folder(&naming(name));
        Run::of(Command::new("mkfifo").arg(folder.path("fifo"))).succeeds();
        assert_left_out(&folder, "m.ll --source-dir /", "plain file");
    }
}
