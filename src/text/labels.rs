//! An instruction apart from the blocks that it names.

use std::collections::{BTreeMap, BTreeSet};

use super::instruction::Instruction;
use super::token::{locals, tokens};

/// Whether two instructions differ in nothing but the blocks that they name.
pub fn only_labels_differ(old: &str, new: &str) -> bool {
    let [was, is] = [old, new].map(incoming_values);
    let values_stay = was.iter().all(|(label, value)| is.get(label).is_none_or(|it| it == value));
    values_stay && without_labels(old) == without_labels(new)
}

/// The value for each label, if `code` is a phi.
pub fn incoming_values(code: &str) -> BTreeMap<&str, &str> {
    phi(code).unwrap_or_default().1
}

/// What stays of `code` when edges are only led elsewhere. Each value of a phi counts once, since a
/// block that is bypassed hands its entry to all its predecessors.
pub fn without_labels(code: &str) -> String {
    if let Some((rest, values)) = phi(code) {
        return rest + &String::from_iter(BTreeSet::from_iter(values.into_values()));
    }
    let opcode = Instruction::new(code.trim_start()).opcode();
    let is_ir = !opcode.is_empty() && !opcode.contains(|it: char| it.is_ascii_uppercase());
    let parts = locals(code).flat_map(|(before, name)| {
        let is_label = if is_ir { before.ends_with("label ") } else { name.starts_with("%bb.") };
        [before, if is_label { "%" } else { name }]
    });
    parts.collect()
}

/// If `phi` is one, its text apart from the entries, and the value for each label.
fn phi(phi: &str) -> Option<(String, BTreeMap<&str, &str>)> {
    if Instruction::new(phi.trim_start()).opcode() != "phi" {
        return None;
    }
    let (mut rest, mut values) = (String::new(), BTreeMap::new());
    let (mut depth, mut opened, mut comma, mut copied) = (0, 0, 0, 0);
    for token in tokens(phi) {
        depth += i32::from(token.text == "[") - i32::from(token.text == "]");
        match (token.text, depth) {
            ("[", 1) => opened = token.span.start,
            (",", 1) => comma = token.span.start,
            // An array type has brackets too, but no label at their end.
            ("]", 0) if comma > opened && phi[comma + 1..].trim_start().starts_with('%') => {
                rest += phi[copied..opened].trim_matches([',', ' ']);
                values.insert(phi[comma + 1..token.span.start].trim(), &phi[opened..comma]);
                copied = token.span.end;
            }
            _ => {}
        }
    }
    Some((rest + &phi[copied..], values))
}

#[cfg(test)]
mod tests {
    use super::only_labels_differ;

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
            ("%p = phi i8 [ 1, %a ], [ 2, %b ]", "%p = phi i8 [ 2, %a ], [ 1, %b ]"),
            ("%s = add i8 %bb.0, 1", "%s = add i8 %bb.1, 1"),
            ("JCC_1 %bb.3, 4, implicit $eflags", "JCC_1 %bb.3, 5, implicit $eflags"),
        ];
        alike.iter().for_each(|(a, b)| assert!(only_labels_differ(a, b), "{b}"));
        different.iter().for_each(|(a, b)| assert!(!only_labels_differ(a, b), "{b}"));
    }
}
