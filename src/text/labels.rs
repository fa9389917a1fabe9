//! An instruction apart from the blocks that it names.

use std::collections::BTreeSet;

use super::instruction::Instruction;
use super::token::{locals, tokens};

/// What stays of `code` when edges are only led elsewhere. Two instructions with the same result
/// differ in nothing but the labels of a terminator, or in the edges by which a phi's values come.
pub fn without_labels(code: &str) -> String {
    let opcode = Instruction::new(code.trim_start()).opcode();
    if opcode == "phi" {
        return phi_values(code);
    }
    let is_ir = !opcode.is_empty() && !opcode.contains(|it: char| it.is_ascii_uppercase());
    let parts = locals(code).flat_map(|(before, name)| {
        let is_label = if is_ir { before.ends_with("label ") } else { name.starts_with("%bb.") };
        [before, if is_label { "%" } else { name }]
    });
    parts.collect()
}

/// Each value counts once, since a block that is bypassed hands its entry to all its predecessors.
fn phi_values(phi: &str) -> String {
    let (mut rest, mut values) = (String::new(), BTreeSet::new());
    let (mut depth, mut opened, mut comma, mut copied) = (0, 0, 0, 0);
    for token in tokens(phi) {
        depth += i32::from(token.text == "[") - i32::from(token.text == "]");
        match (token.text, depth) {
            ("[", 1) => opened = token.span.start,
            (",", 1) => comma = token.span.start,
            // An array type has brackets too, but no label at their end.
            ("]", 0) if comma > opened && phi[comma + 1..].trim_start().starts_with('%') => {
                rest += phi[copied..opened].trim_matches([',', ' ']);
                values.insert(&phi[opened..comma]);
                copied = token.span.end;
            }
            _ => {}
        }
    }
    rest + &String::from_iter(values) + &phi[copied..]
}

#[cfg(test)]
mod tests {
    use super::without_labels;

    #[test]
    fn only_labels_are_left_out() {
        let alike = [
            ("br i1 %c, label %a, label %b", "br i1 %c, label %\"x, y\", label %7"),
            (
                "invoke void @f() to label %a unwind label %b",
                "invoke void @f() to label %c unwind label %b",
            ),
            ("%p = phi i8 [ 1, %a ], [ %x, %b ]", "%p = phi i8 [ %x, %b ], [ 1, %c ], [ 1, %d ]"),
            ("%p = phi [2 x i8] [ [i8 1, i8 2], %a ]", "%p = phi [2 x i8] [ [i8 1, i8 2], %b ]"),
            ("JCC_1 %bb.3, 4, implicit $eflags", "JCC_1 %bb.12, 4, implicit $eflags"),
            ("%2:gr32 = PHI %0:gr32, %bb.0", "%2:gr32 = PHI %0:gr32, %bb.1"),
        ];
        let different = [
            ("br i1 %c, label %a, label %b", "br i1 %d, label %a, label %b"),
            ("br i1 %c, label %a, label %b", "br label %a"),
            ("%p = phi i8 [ 1, %a ], [ %x, %b ]", "%p = phi i8 [ 1, %a ], [ %y, %b ]"),
            ("%p = phi i8 [ 1, %a ], [ 2, %b ]", "%p = phi i8 [ 1, %a ]"),
            ("%p = phi [2 x i8] [ %x, %a ]", "%p = phi [3 x i8] [ %x, %a ]"),
            ("%s = add i8 %bb.0, 1", "%s = add i8 %bb.1, 1"),
            ("JCC_1 %bb.3, 4, implicit $eflags", "JCC_1 %bb.3, 5, implicit $eflags"),
        ];
        alike.iter().for_each(|(a, b)| assert_eq!(without_labels(a), without_labels(b)));
        different.iter().for_each(|(a, b)| assert_ne!(without_labels(a), without_labels(b)));
    }
}
