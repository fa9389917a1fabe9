//! What must work whichever LLVM is linked. The other tests expect LLVM 22.
//!
//!     cargo test --no-default-features --features llvm19 --test suite smoke

use crate::support::{Folder, LATE_OPTIONS, cfglens, project};

#[test]
fn source_is_compiled_simplified_drawn_and_viewed_in_any_folder() {
    for name in ["switch.c", "destructor.cpp", "all-four.ll"] {
        let folder =
            Folder::new().with(name, std::fs::read(project("examples").join(name)).unwrap());
        let run = |args: &[&str]| {
            folder.cfglens(args.iter().chain(&[name, "--prepare", "sroa"])).succeeds()
        };
        run(&["simplify", "--verify", "--options", LATE_OPTIONS, "-o", "out.bc"]);
        assert!(run(&["compare"]).stdout.contains("same graph, same IR"), "{name}");
        run(&["draw", "--with-opt"]);
        run(&["view", "-o", "page.html"]);
        assert!(["out.bc", "cfg", "page.html"].iter().all(|made| folder.path(made).exists()));
    }
}

#[test]
fn the_intrinsics_that_rules_declare_can_be_read_back() {
    for (rule, intrinsic) in
        [("power-of-two-switch-to-cttz", "@llvm.ctpop"), ("compress-switch-range", "@llvm.fshl")]
    {
        let path = format!("examples/rules/{rule}.ll");
        let run =
            cfglens(["simplify", &path, "--verify", "--only", rule, "--options", LATE_OPTIONS]);
        assert!(run.succeeds().stdout.contains(intrinsic), "{rule}");
    }
}
