//! Bad input gives exit status 1 and a message with the cause; files as users save them just load.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::Stdio;

use crate::support::{Folder, Run, cfglens, command, llvm, project};

const EXAMPLE: &str = "examples/all-four.ll";
const SYNTAX_ERROR: &str = "define i32 @f() {\nentry:\n  ret i32 %nothing\n}\n";
/// It parses, but `%late` does not dominate its use.
const INVALID: &str = "define i32 @f() {
entry:
  %early = add i32 %late, 1
  %late = add i32 1, 1
  ret i32 %early
}
";

fn bitcode() -> Vec<u8> {
    llvm("llvm-as").arg(project(EXAMPLE)).args(["-o", "-"]).output().unwrap().stdout
}

#[test]
fn a_syntax_error_shows_file_line_and_column() {
    let folder = Folder::new().with("bad.ll", SYNTAX_ERROR);
    folder.cfglens(["simplify", "bad.ll"]).fails_with("bad.ll:3:11").fails_with("%nothing");
}

#[test]
fn invalid_ir_is_refused_with_and_without_debug_info() {
    let flag = "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n";
    for text in [INVALID.to_owned(), format!("{INVALID}{flag}")] {
        let folder = Folder::new().with("bad.ll", text);
        folder.cfglens(["simplify", "bad.ll"]).fails_with("bad.ll").fails_with("dominate");
    }
}

#[test]
fn cut_off_bitcode_is_refused_wherever_it_ends() {
    let whole = bitcode();
    for length in [4, 9, 40, whole.len() / 8 * 4, whole.len() / 2 + 1] {
        let folder = Folder::new().with("cut.bc", &whole[..length]);
        folder.cfglens(["simplify", "cut.bc"]).fails_with("cut.bc").fails_with("help:");
    }
}

#[test]
fn ir_from_a_newer_llvm_names_the_cause() {
    let text = "declare void @f() attribute_of_the_future\n!llvm.ident = !{!0}\n\
                !0 = !{!\"clang version 99.1.0\"}\n";
    let folder = Folder::new().with("new.ll", text);
    folder.cfglens(["simplify", "new.ll"]).fails_with("new.ll:").fails_with("newer");
}

#[test]
fn what_is_no_module_at_all_is_refused() {
    let folder = Folder::new().with("a.out", b"\x7fELF\x02\x01\x01\0\0\0\xff\xfe");
    fs::create_dir(folder.path("folder.c")).unwrap();
    for name in ["a.out", "missing.ll", "missing.c", "folder.c"] {
        folder.cfglens(["simplify", name]).fails_with(name);
    }
}

#[test]
fn a_compile_error_is_passed_on() {
    let folder =
        Folder::new().with("bad.c", "int f(void) { return x; }").with("bad.rs", "fn f() { x }");
    folder.cfglens(["simplify", "bad.c"]).fails_with("bad.c:1:22");
    folder.cfglens(["simplify", "bad.rs"]).fails_with("bad.rs:1:10");
}

#[test]
fn an_unknown_name_suggests_the_nearest() {
    cfglens(["simplify", EXAMPLE, "-f", "fnid"]).fails_with("`find`");
    cfglens(["simplify", EXAMPLE, "--skip", "bypass-empty"]).fails_with("`bypass-empty-block`");
    cfglens(["simplify", EXAMPLE, "--options", "keep-lops"]).fails_with("`keep-loops`");
    cfglens(["simplify", EXAMPLE, "--prepare", "sora"]).fails_with("sora");
}

#[test]
fn an_existing_output_survives_a_failure() {
    let folder = Folder::new().with("bad.ll", INVALID).with("out.ll", "precious");
    folder.cfglens(["simplify", "bad.ll", "-o", "out.ll"]).fails_with("bad.ll");
    assert_eq!(fs::read_to_string(folder.path("out.ll")).unwrap(), "precious");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
#[cfg(target_os = "linux")]
fn an_output_that_cannot_be_written_is_named() {
    for output in ["/dev/full", "no/such/folder/out.ll"] {
        cfglens(["simplify", EXAMPLE, "-o", output]).fails_with(output);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_read_only_folder_is_named() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    let folder = Folder::new();
    fs::create_dir(folder.path("locked")).unwrap();
    fs::set_permissions(folder.path("locked"), fs::Permissions::from_mode(0o555)).unwrap();
    let is_root = fs::metadata(folder.path("locked")).unwrap().uid() == 0;
    for (name, output) in
        [("simplify", "locked/a.ll"), ("view", "locked/a.html"), ("draw", "locked")]
    {
        let mut user = std::process::Command::new("setpriv");
        if is_root {
            // Root may write anywhere, until it gives that right up.
            user.args(["--bounding-set=-dac_override", "--inh-caps=-dac_override"]);
        }
        user.args([env!("CARGO_BIN_EXE_cfglens"), name]).arg(project(EXAMPLE)).args(["-o", output]);
        Run::of(user.current_dir(folder.path("")))
            .fails_with(output)
            .fails_with("ermission denied");
    }
}

#[test]
fn crlf_byte_order_marks_and_utf16_give_the_same_result() {
    for example in [EXAMPLE, "examples/loop.c", "examples/rust/collatz.rs"] {
        let name = Path::new(example).file_name().unwrap().to_str().unwrap();
        let clean = fs::read_to_string(project(example)).unwrap();
        let crlf = clean.replace('\n', "\r\n");
        let marked = format!("\u{feff}{crlf}");
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        let result = |bytes: &[u8]| {
            Folder::new().with(name, bytes).cfglens(["simplify", name]).succeeds().stdout
        };
        let wanted = result(clean.as_bytes());
        for saved in [
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            marked.clone().into(),
            crlf.into_bytes(),
        ] {
            assert_eq!(result(&saved), wanted, "{example}");
        }
    }
}

#[test]
fn standard_input_takes_bitcode() {
    let folder = Folder::new().with("in", bitcode());
    let run = Run::of(command(["simplify", "-"]).stdin(fs::File::open(folder.path("in")).unwrap()));
    assert!(run.succeeds().stdout.contains("define i32 @find("));
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let function = |n| format!("define void @f{n}() {{\n  br label %b\nb:\n  ret void\n}}\n");
    let folder = Folder::new().with("long.ll", (0..5000).map(function).collect::<String>());
    for name in ["simplify", "explain", "info"] {
        let mut reader = folder.command([name, "long.ll"]);
        let mut child = reader.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let ended = child.wait_with_output().unwrap();
        assert!(ended.status.success(), "{name}: {ended:?}");
    }
}
