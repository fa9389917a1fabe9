//! Inputs on which LLVM itself would crash, and rules that would never stop.

use cfglens::{
    About, BlockId, Context, Function, Module, Profile, Rule, Sentence, Shape, Simplifier, Verdict,
    sentence,
};

use crate::support::{Folder, Run, llvm};

fn nested_type(depth: usize) -> String {
    format!(
        "define void @f() {{\n  %p = alloca {}i8{}\n  ret void\n}}",
        "[1 x ".repeat(depth),
        "]".repeat(depth)
    )
}

#[test]
fn deep_nesting_is_refused_with_its_line() {
    let folder =
        Folder::new().with("deep.ll", nested_type(200_000)).with("fine.ll", nested_type(900));
    folder
        .cfglens(["simplify", "deep.ll"])
        .fails_with("deep.ll:2: brackets are nested more than 1000 deep");
    folder.cfglens(["simplify", "fine.ll", "--verify"]).succeeds();
}

#[test]
fn brackets_in_strings_and_comments_are_not_nesting() {
    let brackets = "(".repeat(5000);
    let folder = Folder::new()
        .with("a.ll", format!("; {brackets}\n@s = constant [5000 x i8] c\"{brackets}\"\n"));
    folder.cfglens(["simplify", "a.ll"]).succeeds();
}

/// Each type holds the one before it. The function uses those in `used`.
fn chain_of_types(length: usize, used: &[usize]) -> String {
    let types: String =
        (1..=length).map(|level| format!("%t{level} = type {{ %t{} }}\n", level - 1)).collect();
    let allocas: String = used.iter().map(|level| format!("  alloca %t{level}\n")).collect();
    format!("%t0 = type {{ i8 }}\n{types}define void @f() {{\n{allocas}  ret void\n}}")
}

#[test]
fn nesting_through_names_is_refused_too() {
    for used in [&[1800][..], &[600, 1200, 1800]] {
        Folder::new()
            .with("a.ll", chain_of_types(1800, used))
            .cfglens(["simplify", "a.ll"])
            .fails_with("a.ll: function @f: a type or constant is nested more than 1000 deep");
    }
}

#[test]
fn many_named_types_are_refused_only_if_they_nest() {
    let side_by_side: String = (0..5000).map(|n| format!("%u{n} = type {{ %t900 }}\n")).collect();
    let folder = Folder::new()
        .with("deep.ll", chain_of_types(200_000, &[200_000]))
        .with("wide.ll", chain_of_types(900, &[900]) + "\n" + &side_by_side);
    folder
        .cfglens(["simplify", "deep.ll"])
        .fails_with("deep.ll:1001: types are nested more than 1000 deep");
    folder.cfglens(["simplify", "wide.ll"]).succeeds();
}

#[test]
#[cfg(target_os = "linux")]
fn limits_are_enforced_under_a_cap_on_memory() {
    let folder = Folder::new()
        .with("brackets.ll", nested_type(200_000))
        .with("names.ll", chain_of_types(200_000, &[]));
    std::fs::File::create(folder.path("huge.ll")).unwrap().set_len(5 << 30).unwrap();
    for (file, cause) in [
        ("brackets.ll", "nested more than 1000 deep"),
        ("names.ll", "nested more than 1000 deep"),
        ("huge.ll", "larger than 1 GiB"),
        ("/dev/zero", "out of memory"),
    ] {
        let mut capped = std::process::Command::new("prlimit");
        capped.args(["--as=1000000000", env!("CARGO_BIN_EXE_cfglens"), "simplify", file]);
        capped.current_dir(folder.path("")).env("RAYON_NUM_THREADS", "2");
        Run::of(&mut capped).fails_with(file).fails_with(cause);
    }
}

#[test]
fn a_stack_overflow_in_llvm_is_an_error_that_names_the_file() {
    // The brackets in the comments balance the real ones, which gets it past the quick count.
    let module = format!(
        "@g = global {}i8{} zeroinitializer",
        "[1 x ;]\n".repeat(200_000),
        "]".repeat(200_000)
    );
    Folder::new()
        .with("a.ll", module)
        .cfglens(["simplify", "a.ll"])
        .fails_with("a.ll: LLVM gave up on this file");
}

#[test]
fn damaged_bitcode_never_ends_in_a_signal() {
    let folder = Folder::new();
    let source = crate::support::project("tests/inputs/awkward-graphs.ll");
    Run::of(llvm("llvm-as").arg(source).arg("-o").arg(folder.path("whole.bc"))).succeeds();
    let (whole, mut random) =
        (std::fs::read(folder.path("whole.bc")).unwrap(), fastrand::Rng::with_seed(7));
    for _ in 0..40 {
        let mut damaged = whole.clone();
        damaged[random.usize(4..whole.len())] = random.u8(..);
        std::fs::write(folder.path("a.bc"), damaged).unwrap();
        let run = folder.cfglens(["simplify", "a.bc"]);
        assert!(
            run.status == Some(0) || run.status == Some(1) && run.stderr.contains("a.bc"),
            "{run:?}"
        );
    }
}

#[test]
fn a_file_over_the_size_limit_is_refused_unread() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("huge.ll")).unwrap().set_len(5 << 30).unwrap();
    folder
        .cfglens(["simplify", "huge.ll"])
        .fails_with("cannot read huge.ll: it is larger than 1 GiB");
}

/// Always finds something to do at a jump; with `PANICS`, fails at it.
struct Restless<const PANICS: bool>(BlockId, BlockId);

impl<const PANICS: bool> Rule for Restless<PANICS> {
    const ABOUT: &'static About = &About {
        name: "restless",
        llvm: "",
        summary: "",
        picture: "",
        soundness: "",
        example: "",
        source: "",
    };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        Ok(Self(block, f.jump_target(block).shape()?))
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!("{} jumps again.", self.0)
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        assert!(!PANICS, "out of its depth");
        f.fold_to_jump(self.0, self.1);
    }
}

fn error_with<R: Rule>() -> String {
    let module =
        Module::parse("test", "define void @spin() {\n br label %a\na:\n br label %a\n}").unwrap();
    Simplifier::new(Profile::Basic)
        .with_rule::<R>()
        .run(&mut module.function("spin").unwrap())
        .unwrap_err()
        .to_string()
}

#[test]
fn rules_that_cycle_are_named() {
    assert!(error_with::<Restless<false>>().ends_with("these rules cycle: restless"));
}

#[test]
fn an_internal_error_names_the_function_and_the_rule() {
    assert_eq!(
        error_with::<Restless<true>>(),
        "function @spin: internal error: restless failed: out of its depth"
    );
}

/// Makes the first instruction of an exit use its own result.
struct Circular(BlockId);

impl Rule for Circular {
    const ABOUT: &'static About = &About { name: "circular", ..*Restless::<false>::ABOUT };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        (f.successor_count(block) == 0).then_some(Self(block)).shape()
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!("{} bites its tail.", self.0)
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let first = f.body(self.0).next().unwrap();
        f.set_operand(first, 0, first.into());
    }
}

#[test]
fn verifying_names_the_step_that_broke_the_function() {
    let text =
        "define i32 @f(i32 %x) { a: br label %b b: br label %c c: %v = add i32 %x, 1 ret i32 %v }";
    let mut f = Module::parse("test", text).unwrap().function("f").unwrap();
    let simplifier = Simplifier::new(Profile::Basic).with_rule::<Circular>().verify(true);
    assert_eq!(
        simplifier.run(&mut f).unwrap_err().to_string(),
        "function @f: internal error: after step 3, circular: \
         `%v = add i32 %v, 1` in %a uses a value whose definition does not dominate it"
    );
}
