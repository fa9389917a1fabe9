//! Where the target decides, cfglens decides as `opt` does.

use crate::support::{Folder, LATE_OPTIONS, Run, llvm, project};

const LAST_OPTIONS: &str = "hoist-loads-stores-with-cond-faulting;speculate-unpredictables";

/// Compares `choices.c` with `opt` for `triple`, with each of the sets of flags.
fn agrees(triple: &str, flag_sets: &[&str]) {
    for flags in flag_sets {
        let folder = Folder::new();
        let mut clang = llvm("clang");
        clang.args(["-c", "-emit-llvm", "-w", "-O2", "-Xclang", "-disable-llvm-passes"]);
        clang.args(["-target", triple]).args(flags.split_whitespace());
        clang.arg(project("tests/suite/targets/choices.c")).arg("-o").arg(folder.path("in.bc"));
        Run::of(&mut clang).succeeds();

        for options in [LATE_OPTIONS, LAST_OPTIONS] {
            let settings =
                ["in.bc", "--prepare", "lower-expect,sroa,early-cse", "--options", options];
            Run::of(folder.command(["simplify", "--verify"]).args(settings)).succeeds();
            let run = Run::of(folder.command(["compare", "--diff"]).args(settings));
            assert_eq!((run.status, &*run.stderr), (Some(0), ""), "{flags}\n{}", run.stdout);
        }
    }
}

#[test]
fn x86() {
    agrees("x86_64-linux-gnu", &["", "-march=x86-64-v4", "-march=znver2 -mno-popcnt -fPIC"]);
    agrees("x86_64-apple-macos14", &[""]);
    agrees("i686-linux-gnu", &[""]);
}

#[test]
fn aarch64() {
    agrees("aarch64-linux-gnu", &["", "-march=armv9.4-a"]);
    agrees("arm64-apple-macos14", &["", "-mcpu=apple-m3"]);
}

#[test]
fn thumb() {
    agrees("thumbv6m-none-eabi", &[""]);
    agrees("thumbv7m-none-eabi", &["", "-Oz"]);
    agrees("thumbv7em-none-eabi", &["-mcpu=cortex-m4 -mfloat-abi=soft"]);
    agrees("thumbv7em-none-eabihf", &["-mcpu=cortex-m4", "-mcpu=cortex-m7"]);
    agrees("thumbv8m.base-none-eabi", &["-mcpu=cortex-m23"]);
    agrees("thumbv8m.main-none-eabihf", &["-mcpu=cortex-m33", "-mcpu=cortex-m55"]);
    agrees("armv7-linux-gnueabihf", &[""]);
}

#[test]
fn risc_v() {
    let extensions = ["-march=rv64i -mabi=lp64", "-march=rv64gc", "-march=rv64gcv_zbb_zicond"];
    agrees("riscv64-linux-gnu", &extensions);
    agrees("riscv32-unknown-elf", &["-march=rv32imac"]);
}

#[test]
fn webassembly() {
    agrees("wasm32-wasip1", &["", "-msimd128"]);
}

#[test]
fn a_target_without_a_table_borrows_one_and_says_so() {
    for (triple, lender) in [("mips-linux-gnu", "AArch64"), ("armebv7-none-eabi", "ARM")] {
        let module = format!(
            "target triple = \"{triple}\"
            define i32 @f(i1 %c, i32 %x) {{
            entry: br i1 %c, label %arm, label %join
            arm:   %sum = add i32 %x, 1
                   br label %join
            join:  %r = phi i32 [ %sum, %arm ], [ 0, %entry ]
                   ret i32 %r
            }}"
        );
        let folder = Folder::new().with("in.ll", module);
        let run = folder.cfglens(["simplify", "--verify", "in.ll"]).succeeds();
        assert!(run.stdout.contains("select"), "{}", run.stdout);
        let note = format!("are approximated from those of {lender};");
        assert!(run.stderr.contains(&note), "{}", run.stderr);
    }
}

#[test]
fn a_switch_stays_where_counting_zeros_is_no_instruction() {
    let module = "target triple = \"riscv64-linux-gnu\"
        declare void @act(i32)
        define void @f(i64 %x) {
        entry: switch i64 %x, label %end [ i64 1, label %a  i64 2, label %b  i64 4, label %a  i64 8, label %b ]
        a:     call void @act(i32 1)
               br label %end
        b:     call void @act(i32 2)
               br label %end
        end:   ret void
        }";
    let run = Folder::new().with("in.ll", module).cfglens(["explain", "in.ll", "--why-not"]);
    let said = run.succeeds().stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(said.contains("counting trailing zeros costs 10 on this target"), "{said}");
}
