//! Parts of modules load by themselves, with nothing assumed that would let a rule fire.

use std::fs;

use crate::support::{Folder, LATE_OPTIONS, Run, cfglens, llvm, project};

fn input(name: &str) -> String {
    format!("tests/inputs/pastes/{name}")
}

/// The name of each function, and its number of blocks.
fn functions(run: Run) -> Vec<(String, u64)> {
    let info: serde_json::Value = serde_json::from_str(&run.succeeds().stdout).unwrap();
    let all = info["functions"].as_array().unwrap().iter();
    all.map(|it| (it["name"].as_str().unwrap().into(), it["blocks"].as_u64().unwrap())).collect()
}

fn why_not(text: &str, arguments: &[&str]) -> String {
    let folder = Folder::new().with("in.ll", text);
    folder.cfglens([&["explain", "in.ll", "--why-not"], arguments].concat()).succeeds().stdout
}

#[test]
fn each_kind_loads_with_one_note_and_simplifies_as_opt_does() {
    let closure = "<[u8; 4] as core::fmt::Debug>::fmt::{{closure}}::h0123456789abcdef";
    let kinds: [(_, &[_]); 5] = [
        ("one-function.txt", &[("length", 5)]),
        ("julia.txt", &[("julia_halve_812", 3)]),
        ("kaleidoscope.txt", &[("__anon_expr", 1), ("__anon_expr.2", 3)]),
        ("explorer.txt", &[("Shape::Shape()", 3), (closure, 2)]),
        ("report.md", &[("first", 2), ("first.2", 1)]),
    ];
    for (name, wanted) in kinds {
        let found = functions(cfglens(["info", &input(name), "--json"]));
        assert!(found.iter().map(|it| (&*it.0, it.1)).eq(wanted.iter().copied()), "{found:?}");

        let run = cfglens(["simplify", &input(name)]).succeeds();
        assert_eq!(run.stderr.matches("is read as a paste").count(), 1, "{}", run.stderr);
        let folder = Folder::new().with("out.ll", run.stdout);
        Run::of(llvm("opt").arg("-disable-output").arg(folder.path("out.ll"))).succeeds();
        cfglens(["compare", &input(name)]).succeeds();
        cfglens(["info", &input(name), "--prepare", "sroa"]).succeeds();
    }
    cfglens(["pipeline", &input("one-function.txt")]).succeeds();
}

#[test]
fn line_ends_and_encodings_make_no_difference() {
    for name in ["explorer.txt", "report.md"] {
        let clean = fs::read_to_string(project(&input(name))).unwrap();
        let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let result = |bytes: &[u8]| {
            Folder::new().with("in", bytes).cfglens(["simplify", "in"]).succeeds().stdout
        };
        assert_eq!(result(&utf16), result(clean.as_bytes()));
    }
}

#[test]
fn each_function_can_be_chosen() {
    for (name, pattern, blocks) in [
        ("kaleidoscope.txt", "__anon_expr", 1),
        ("kaleidoscope.txt", "__anon_expr.2", 3),
        ("explorer.txt", "Shape::Shape", 3),
        ("explorer.txt", "<[u8; 4] as core::fmt::Debug>::fmt::{{closure}}", 2),
    ] {
        let found = functions(cfglens(["info", &input(name), "--json", "-f", pattern]));
        assert_eq!(Vec::from_iter(found.iter().map(|it| it.1)), [blocks], "{pattern}");
    }
}

#[test]
fn demangled_names_are_taken_whole() {
    let module = cfglens(["simplify", &input("explorer.txt")]).succeeds().stdout;
    for name in [
        "Shape::area() const",
        "guard variable for Shape::Shape()::count",
        "operator new(unsigned long)",
        "decltype(auto) run<main::{lambda(float)#1}>(float)",
        "Less::operator()(int, int) const",
        "bool operator< <int>(A<int>, int)",
        "non-virtual thunk to Shape::~Shape()",
        "typeinfo for std::pair<int, char const*>",
        "<fn(i32) -> (i32, i32) as demo::Run>::run",
    ] {
        assert!(module.contains(&format!("@\"{name}\"")), "{name} in {module}");
    }
}

#[test]
fn what_is_missing_lets_no_rule_fire_and_is_named_as_the_cause() {
    let text = fs::read_to_string(project(&input("unknowns.txt"))).unwrap();
    let output =
        cfglens(["simplify", &input("unknowns.txt"), "--options", LATE_OPTIONS]).succeeds().stdout;
    for kept in
        ["eq ptr @a, null", "eq ptr @a, @b", "store i8 1, ptr null", "[label %left, label %right]"]
    {
        assert!(output.contains(kept), "{kept} in {output}");
    }
    for (function, cause) in [
        ("global", "the input lacks the global's definition"),
        ("type", "the input lacks the definition of a type"),
        ("callee", "the input lacks the callee's attributes"),
        ("twins", "the input lacks the callee's attributes"),
        ("zero", "the input lacks the function's attributes"),
    ] {
        let report = why_not(&text, &["-f", function, "--options", LATE_OPTIONS]);
        assert!(report.contains(cause), "{report}");
    }
    let report =
        why_not(&text, &["-f", "twins", "--options", LATE_OPTIONS, "--only", "hoist-common-code"]);
    assert!(report.contains("lacks the attributes of `call void @barrier()`"), "{report}");
}

#[test]
fn an_intrinsic_keeps_its_attributes_and_a_comment_its_restrictions() {
    let text = fs::read_to_string(project(&input("unknowns.txt"))).unwrap();
    let simplified = |text: String, name| {
        let folder = Folder::new().with("in.ll", text).with("out.ll", "");
        folder.cfglens(["simplify", "in.ll", "-f", name, "-o", "out.ll"]).succeeds();
        folder.read("out.ll")
    };
    let with_intrinsic = text.replace("@abs(i32 1)", "@llvm.smax.i32(i32 1, i32 2) #4");
    assert!(simplified(with_intrinsic, "callee").contains("select i1 %c"));
    for (attribute, is_kept) in [("nounwind", false), ("null_pointer_is_valid", true)] {
        let header = format!("; Function Attrs: {attribute}\ndefine void @zero");
        let output = simplified(text.replace("define void @zero", &header), "zero");
        assert_eq!(output.contains("store i8 1, ptr null"), is_kept, "{attribute}");
    }
}

#[test]
fn a_call_gets_no_promise_from_one_of_two_namesakes() {
    let text = "define void @f() noreturn {\n  unreachable\n}\ndefine void @f() {\n  ret void\n}\n\
                define i32 @g() {\n  call void @f()\n  ret i32 7\n}\n";
    let run = Folder::new().with("in.ll", text).cfglens(["simplify", "in.ll"]).succeeds();
    assert!(run.stdout.contains("ret i32 7"), "{}", run.stdout);
}

#[test]
fn a_missing_layout_or_target_is_named_as_the_cause() {
    let switch = |ty: &str, [a, b, c]: [&str; 3]| {
        format!(
            "define {ty} @f(i32 %m) {{\nentry:\n switch i32 %m, label %end [ i32 0, label %a i32 1, label %b \
             i32 2, label %c ]\na:\n br label %end\nb:\n br label %end\nc:\n br label %end\nend:\n \
             %r = phi {ty} [ zeroinitializer, %entry ], [ {a}, %a ], [ {b}, %b ], [ {c}, %c ]\n ret {ty} %r\n}}\n"
        )
    };
    let options = ["--options", "switch-to-lookup"];
    let report = why_not(&switch("i32", ["3", "9", "4"]), &options);
    assert!(report.contains("no data layout or target, so no integer type is legal"), "{report}");
    let floats = switch("float", ["3.0", "9.0", "4.0"]);
    let report = why_not(&format!("target datalayout = \"n32\"\n{floats}"), &options);
    assert!(report.contains("names no target that could load float"), "{report}");
}

#[test]
fn broken_ir_stays_an_error_at_its_own_line() {
    for (body, message) in [
        ("ret i32 %nothing", "in.md:5:"),
        ("br label %nowhere", "in.md:5:"),
        ("store i32 0, ptr @g align 4", "in.md:5:"),
        ("%x = add i32 1, 1", "in.md:"),
        ("%x = add i32 %x, 1\nret i32 %x", "%x"),
        ("ret i32 0\n}\ndefin void @h() {\nret void", "in.md:7:"),
    ] {
        let text = format!(
            "Look:\n```\ndefine i32 @f() #0 {{\ncall void @use(ptr @g), !dbg !3\n{body}\n}}\n```\n"
        );
        Folder::new().with("in.md", text).cfglens(["info", "in.md"]).fails_with(message);
    }
}

#[test]
fn object_files_and_assembly_are_called_so() {
    let folder = Folder::new();
    for (flag, name, kind) in [("-c", "loop.o", "an object file"), ("-S", "loop.s", "is assembly")]
    {
        Run::of(
            llvm("clang")
                .arg(flag)
                .arg(project("examples/loop.c"))
                .arg("-o")
                .arg(folder.path(name)),
        )
        .succeeds();
        folder.cfglens(["info", name]).fails_with(kind).fails_with("-emit-llvm");
    }
}
