//! Files that a compiler made, but not of IR.

use crate::Error;

/// How ELF, Mach-O (32 and 64 bits, universal), WebAssembly, PE and COFF (x86-64, x86, ARM64) start.
const OBJECTS: [&[u8]; 9] = [
    b"\x7fELF",
    b"\xCE\xFA\xED\xFE",
    b"\xCF\xFA\xED\xFE",
    b"\xCA\xFE\xBA\xBE",
    b"\0asm",
    b"MZ",
    b"\x64\x86",
    b"\x4C\x01",
    b"\x64\xAA",
];
const DIRECTIVES: [&str; 7] =
    [".text", ".globl", ".global", ".section", ".file", ".cfi_startproc", ".intel_syntax"];

pub fn explain(name: &str, bytes: &[u8]) -> Option<Error> {
    let is_directive =
        |line: &str| line.split_whitespace().next().is_some_and(|it| DIRECTIVES.contains(&it));
    let (what, flags) = if bytes.starts_with(b"!<arch>\n") {
        ("an archive of object files", "-c")
    } else if bytes.contains(&0) && OBJECTS.iter().any(|start| bytes.starts_with(start)) {
        ("an object file or a program", "-c")
    } else if !bytes.contains(&0) && String::from_utf8_lossy(bytes).lines().any(is_directive) {
        ("assembly", "-S")
    } else {
        return None;
    };
    Some(Error::new(format!("{name} is {what}, not LLVM IR")).with_remedy(format!(
        "give the source file, or make IR: add `-emit-llvm` to `clang {flags}`, or `--emit=llvm-ir` to `rustc`"
    )))
}
