//! Where a rule of LLVM 9 and its heir in LLVM 22 part ways. Each outcome is that of the real `opt`.

use cfglens::{Module, Profile, Simplifier, Step};

/// The function with this body after LLVM 9's pass, and after LLVM 22's.
fn old_and_new(body: &str) -> [String; 2] {
    let text = format!(
        "declare void @act(i32)\ndeclare i1 @test()\n\
         define i32 @f(i1 %a, i1 %b, i32 %x, ptr %p) {{\n{body}\n}}"
    );
    let module = Module::parse("test", text).unwrap();
    [Profile::Llvm9, Profile::Llvm22].map(|profile| {
        let mut function = module.function("f").unwrap();
        Simplifier::new(profile).verify(true).run(&mut function).unwrap();
        function.to_string()
    })
}

#[test]
fn a_bare_branch_is_merged_with_other_logic_and_other_weights() {
    let [old, new] = old_and_new(
        r#"entry: br i1 %a, label %second, label %exit, !prof !{!"branch_weights", i32 3, i32 5}
        second: br i1 %b, label %act, label %exit, !prof !{!"branch_weights", i32 7, i32 11}
        act: call void @act(i32 0) br label %exit
        exit: %r = phi i32 [ 1, %entry ], [ 2, %second ], [ 3, %act ] ret i32 %r"#,
    );
    let mux = r#"select i1 %a.not, i32 1, i32 2, !prof !{!"branch_weights", "#;
    assert!(old.contains("or i1 %a.not, %b.not"), "{old}");
    assert!(old.contains(&format!("{mux}i32 90, i32 33}}")), "{old}");
    assert!(new.contains("select i1 %a.not, i1 true, i1 %b.not"), "{new}");
    assert!(new.contains(&format!("{mux}i32 5, i32 3}}")), "{new}");
}

#[test]
fn llvm9_merges_only_code_that_has_one_use() {
    let [old, new] = old_and_new(
        "entry: br i1 %a, label %second, label %exit
        second: %y = add i32 %x, 1 %c = icmp eq i32 %y, %y br i1 %c, label %act, label %exit
        act: call void @act(i32 0) br label %exit
        exit: ret i32 0",
    );
    assert!(old.contains("second:"), "{old}");
    assert!(new.contains("%or.cond = select i1 %a, i1 %c, i1 false"), "{new}");
}

#[test]
fn llvm9_threads_no_block_whose_values_are_needed_elsewhere() {
    let [old, new] = old_and_new(
        "entry: br i1 %a, label %second, label %join
        second: %t = call i1 @test() br label %join
        join: %c = phi i1 [ false, %entry ], [ %t, %second ]
            %y = udiv i32 7, %x br i1 %c, label %act, label %exit
        act: call void @act(i32 %y) br label %exit
        exit: ret i32 0",
    );
    assert!(old.contains("phi i1"), "{old}");
    assert!(!new.contains("phi i1") && new.matches("udiv").count() == 2, "{new}");
}

#[test]
fn only_llvm9_follows_null_through_a_cast() {
    let [old, new] = old_and_new(
        "entry: br i1 %a, label %act, label %read
        act: call void @act(i32 0) br label %read
        read: %q = phi ptr [ null, %entry ], [ %p, %act ]
            %cast = bitcast ptr %q to ptr %r = load i32, ptr %cast ret i32 %r",
    );
    assert!(!old.contains("null"), "{old}");
    assert!(new.contains("[ null, %entry ]"), "{new}");
}

#[test]
fn only_llvm22_follows_null_past_a_store() {
    let [old, new] = old_and_new(
        "entry: br i1 %a, label %act, label %read
        act: call void @act(i32 0) br label %read
        read: %q = phi ptr [ null, %entry ], [ %p, %act ]
            store i32 0, ptr %p %r = load i32, ptr %q ret i32 %r",
    );
    assert!(old.contains("[ null, %entry ]"), "{old}");
    assert!(!new.contains("null"), "{new}");
}

#[test]
fn a_load_that_llvm9_speculates_on_a_guessed_alignment_is_flagged() {
    let start = "entry: br i1 %a, label %read, label %exit
                 read: %v = load i32, ptr %p, align 4";
    let join = "exit: %r = phi i32 [ %v, %read ], [ 0, %entry ] ret i32 %r";
    let test = "%c = icmp eq i32 %v, 0 br i1 %c, label %act, label %exit
                act: ret i32 1 exit: ret i32 0";
    for (rule, rest) in [
        ("if-to-select", &format!("br label %exit {join}")[..]),
        ("speculate-block", &format!("br label %exit {join}")),
        ("merge-conditions", test),
    ] {
        let flags = |profile, align| {
            let params = format!("i1 %a, ptr {align} dereferenceable(4) %p");
            let text = format!("define i32 @f({params}) {{\n{start} {rest}\n}}");
            let function = Module::parse("test", text).unwrap().function("f").unwrap();
            let trace = Simplifier::new(profile).only(&[rule]).unwrap().trace(function).unwrap();
            let is_flagged =
                |step: &Step| step.unsoundness().is_some_and(|it| it.contains("aligned"));
            trace.steps().iter().map(is_flagged).collect::<Vec<_>>()
        };
        assert_eq!(flags(Profile::Llvm9, ""), [true], "{rule}");
        assert_eq!(flags(Profile::Llvm9, "align 4"), [false], "{rule}");
        assert_eq!(flags(Profile::Llvm22, ""), [false; 0], "{rule}");
    }
}
