//! IR for other targets and unusual builds comes through untouched, and stays valid when simplified.

mod choices;

use tempfile::TempDir;

use crate::support::{LATE_OPTIONS, Run, command, llvm, project};

/// Compiles a source of this folder with `flags`. `mark` is what makes its IR worth testing.
fn check(source: &str, flags: &str, mark: &str) {
    let folder = TempDir::new().unwrap();
    let [input, output] = ["input.bc", "output.ll"].map(|name| folder.path().join(name));
    let mut clang = llvm("clang");
    clang.args(["-c", "-emit-llvm", "-Xclang", "-disable-O0-optnone"]).args(flags.split(' '));
    Run::of(clang.arg(project("tests/suite/targets").join(source)).arg("-o").arg(&input))
        .succeeds();

    let by_llvm = Run::of(llvm("opt").args(["-S", "-disable-debug-info-type-map"]).arg(&input));
    let by_llvm = by_llvm.succeeds().stdout;
    assert!(by_llvm.contains(mark), "no {mark:?} in {by_llvm}");
    let untouched = Run::of(command(["simplify", "--stop-after", "0"]).arg(&input)).succeeds();
    assert_eq!(untouched.stdout, by_llvm);

    let settings: [&[&str]; 3] =
        [&[], &["--profile", "llvm9"], &["--prepare", "sroa", "--options", LATE_OPTIONS]];
    for setting in settings {
        Run::of(command(["simplify", "--verify", "-o"]).args([&output, &input]).args(setting))
            .succeeds();
        let checked = Run::of(llvm("opt").args(["-passes=verify", "-disable-output"]).arg(&output));
        assert_eq!(checked.succeeds().stderr, "");
    }
}

#[test]
fn aarch64() {
    check("plain.c", "--target=aarch64-linux-gnu -g", "callbr");
    check("scalable.c", "--target=aarch64-linux-gnu -march=armv9-a+sve2p1", "aarch64.svcount");
}

#[test]
fn risc_v() {
    check("plain.c", "--target=riscv32-unknown-elf", "indirectbr");
    check("scalable.c", "--target=riscv64-linux-gnu -march=rv64gcv", "riscv.vector.tuple");
}

#[test]
fn webassembly() {
    check("plain.c", "--target=wasm32-wasip1", "wasm32");
    check("exceptions.cpp", "--target=wasm32-wasip1 -fwasm-exceptions", "llvm.wasm.get.exception");
}

#[test]
fn windows_exceptions() {
    check("exceptions.cpp", "--target=x86_64-pc-windows-msvc -g", "catchswitch");
    check(
        "exceptions.cpp",
        "--target=i686-pc-windows-msvc -O1 -Xclang -disable-llvm-passes",
        "cleanupret",
    );
}

#[test]
fn gpus() {
    check("kernel.cl", "--target=amdgcn-amd-amdhsa -nogpulib -cl-no-stdinc", "amdgpu_kernel");
    check("kernel.cl", "--target=nvptx64-nvidia-cuda -cl-no-stdinc", "ptx_kernel");
    check("kernel.cl", "--target=spirv64 -cl-no-stdinc", "target(\"spirv.Image\"");
}

#[test]
fn coroutines() {
    check("coroutine.cpp", "-std=c++20 -Xclang -disable-llvm-passes", "llvm.coro.suspend");
}

#[test]
fn openmp() {
    check("openmp.c", "-fopenmp=libomp", "__kmpc_fork_call");
}

#[test]
fn sanitizers() {
    check("plain.c", "-fsanitize=address,undefined -fno-sanitize-ignorelist -g", "__asan_report");
    check("exceptions.cpp", "-fsanitize=memory -fno-sanitize-ignorelist", "__msan_warning");
    check("exceptions.cpp", "-fsanitize=thread -fprofile-instr-generate", "__tsan_func_entry");
}
