//! The analyses against every input of small programs, against `opt`, and on chosen cases.

mod against_opt;
mod cases;
mod domains;
mod programs;

use crate::ir::{Function, InstId};

/// The instruction called `name`.
fn named(f: &Function, name: &str) -> InstId {
    let mut insts = f.blocks().flat_map(|block| f.insts(block));
    insts.find(|&inst| f[inst].name.text() == name).unwrap_or_else(|| panic!("no %{name} in\n{f}"))
}

const X86: &str = "target triple = \"x86_64-pc-linux-gnu\"\n";

const PREDICATES: [&str; 10] = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];

const INTEGER_OPS: [&str; 13] = [
    "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
];
