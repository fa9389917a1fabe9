//! What each name in a line of IR or machine code stands for.

use std::ops::Range;

use super::token::{Kind, Token, is_number, tokens};
use super::{span_in, written};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Opcode,
    Definition,
    Use,
    /// A block.
    Label,
}

/// A word of a line, with any sigil.
pub type Mention = (Range<usize>, Role);

/// In order. Types are not among them, and neither is a name in doubt.
pub fn in_ir(code: &str) -> Vec<Mention> {
    let Some(instruction) = written::Instruction::of_line(code) else { return Vec::new() };
    let with_sigil = |name, role| {
        let span = span_in(code, name);
        (span.start - 1..span.end, role)
    };
    let mut found = Vec::from_iter(instruction.result().map(|it| with_sigil(it, Role::Definition)));
    found.extend(instruction.uses().map(|it| with_sigil(it, Role::Use)));
    found.extend(instruction.targets().map(|it| with_sigil(it, Role::Label)));
    for entry in instruction.phi_entries().unwrap_or_default() {
        let local = entry.value.and_then(|it| it.strip_prefix('%'));
        found.extend(local.map(|it| with_sigil(it, Role::Use)));
        found.push(with_sigil(entry.block, Role::Label));
    }
    let globals = instruction.names().filter(|name| name.starts_with('@'));
    found.extend(globals.map(|it| (span_in(code, it), Role::Use)));
    let opcode = Some(instruction.opcode()).filter(|it| it.starts_with(char::is_alphabetic));
    found.extend(opcode.map(|it| (span_in(code, it), Role::Opcode)));
    found.sort_by_key(|(span, _)| span.start);
    found
}

/// Every machine opcode has a capital letter. No word of IR has.
pub fn is_machine_code(code: &str) -> bool {
    tokens(code).any(|token| is_machine_opcode(&token))
}

fn is_machine_opcode(token: &Token) -> bool {
    token.kind == Kind::Word
        && !token.text.starts_with('$')
        && token.text.contains(char::is_uppercase)
}

/// The registers before the opcode are defined, and so are later ones that are flagged so.
pub fn in_machine_code(code: &str) -> Vec<Mention> {
    let (mut found, mut opcode, mut is_flagged) = (Vec::new(), None, false);
    for token in tokens(code) {
        let role = if opcode.is_none() || is_flagged { Role::Definition } else { Role::Use };
        let Token { kind, text, span } = token.clone();
        match kind {
            // It tells the unwinder about registers, and touches none.
            _ if opcode == Some("CFI_INSTRUCTION") => break,
            Kind::Local if text.starts_with("%bb.") => found.push((span, Role::Label)),
            Kind::Local => {
                // `%5.sub_8bit` is a part of `%5`, and `%subreg.sub_8bit` only a number.
                let whole = text.split('.').next().unwrap_or_default();
                match whole {
                    _ if is_number(&whole[1..]) => {
                        found.push((span.start..span.start + whole.len(), role));
                    }
                    "%subreg" | "%ir" | "%ir-block" => {}
                    _ => found.push((span, role)),
                }
            }
            Kind::Global => found.push((span, Role::Use)),
            _ if text == "," => is_flagged = false,
            _ if matches!(text, "def" | "implicit-def") => is_flagged = true,
            _ if is_register(text) => found.push((span, role)),
            // A register's class, as in `%5:GR32`, may have capitals too.
            _ if opcode.is_none()
                && is_machine_opcode(&token)
                && !code[..span.start].ends_with(':') =>
            {
                opcode = Some(text);
                found.push((span, Role::Opcode));
            }
            _ => {}
        }
    }
    found
}

/// Inline assembly numbers its operands as `$0`.
fn is_register(word: &str) -> bool {
    word.strip_prefix('$')
        .is_some_and(|name| name.starts_with(char::is_alphabetic) && name != "noreg")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Definitions end in `=`, and labels in `:`.
    fn spelled(code: &str) -> String {
        let found = if is_machine_code(code) { in_machine_code(code) } else { in_ir(code) };
        let signs = ["", "=", "", ":"];
        let words =
            found.into_iter().map(|(span, role)| [&code[span], signs[role as usize]].concat());
        Vec::from_iter(words).join(" ")
    }

    #[test]
    fn types_are_no_values_even_under_the_same_name() {
        assert_eq!(spelled("%T = alloca %T, i32 %n"), "%T= alloca %n");
        assert_eq!(spelled("%r = tail call %T @f(ptr byval(%T) %p, %T %T)"), "%r= call @f %p %T");
        assert_eq!(spelled("%s = phi %T [ %s, %a ], [ poison, %b ]"), "%s= phi %s %a: %b:");
        assert_eq!(spelled("br i1 %c, label %\"a b\", label %3"), "br %c %\"a b\": %3:");
    }

    #[test]
    fn flags_make_a_register_a_definition() {
        assert_eq!(
            spelled("TEST32rr %1:gr32, %1:gr32, implicit-def $eflags"),
            "TEST32rr %1 %1 $eflags="
        );
        assert_eq!(
            spelled(
                "%2:gr8 = nsw ADD8rr %1.sub_8bit:gr32, $noreg, implicit-def dead $eflags, implicit $ax"
            ),
            "%2= ADD8rr %1 $eflags= $ax"
        );
        assert_eq!(spelled("JCC_1 %bb.3, 4, implicit killed $eflags"), "JCC_1 %bb.3: $eflags");
        assert_eq!(spelled("frame-setup CFI_INSTRUCTION offset $rbx, -16"), "CFI_INSTRUCTION");
    }
}
