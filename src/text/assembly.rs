//! Assembly as `llc` prints it: each instruction with its function and its place in the source.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::listing::SourceLine;
use super::token::{Kind, tokens_of};

/// The beginnings of the triples whose mnemonics [`Effect::of`] knows.
pub const ARCHITECTURES: [&str; 10] =
    ["x86_64", "i386", "i486", "i586", "i686", "aarch64", "arm", "thumb", "riscv", "wasm"];
const CONDITIONS: &str = "eq ne lt le gt ge hi ls hs lo mi pl vs vc cs cc";
const MOVES: &str = "csel cset csetm csinc csinv csneg cinc cinv cneg fcsel czero.eqz czero.nez";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    ConditionalJump,
    /// Through a register or a table, and within the function.
    IndirectJump,
    ConditionalMove,
    Other,
}

#[derive(Debug)]
pub struct MachineInstruction<'t> {
    pub function: &'t str,
    pub code: String,
    pub effect: Effect,
    /// That of the last `.loc`. An instruction that has lost its own may get another's.
    pub source: Option<SourceLine>,
    /// In inlined code: the line of the outermost call.
    pub call_line: Option<u32>,
}

pub fn machine_instructions(assembly: &str) -> Vec<MachineInstruction<'_>> {
    let (mut found, mut files) = (Vec::new(), FxHashMap::<&str, Arc<str>>::default());
    let (mut function, mut source, mut call_line) = (None, None, None);
    for line in assembly.lines() {
        let comments = [" # ", " // ", " ; ", " @ "].into_iter().filter_map(|it| line.find(it));
        let (code, comment) = line.split_at(comments.min().unwrap_or(line.len()));
        let mut words = code.split_whitespace();
        if let Some((_, name)) = line.split_once(" -- Begin function ") {
            (function, source, call_line) = (Some(name), None, None);
        } else if line.ends_with(" -- End function") {
            function = None;
        }
        match (words.next(), function) {
            (Some(".file"), _) => files.extend(words.next().map(|number| (number, path_in(line)))),
            (Some(".loc"), _) => {
                let file = words.next().and_then(|number| files.get(number)).cloned();
                let [line, column] = [(); 2].map(|()| words.next().and_then(|it| it.parse().ok()));
                source = file.zip(line.filter(|&it| it > 0)).map(|(file, line)| SourceLine {
                    file,
                    line,
                    column: column.unwrap_or(0),
                });
                call_line = comment.rsplit_once(" @[ ").and_then(|(_, call)| line_in(call));
            }
            (Some(first), Some(function))
                if line.starts_with('\t') && first.starts_with(char::is_alphabetic) =>
            {
                let code = code.split_whitespace().collect::<Vec<_>>().join(" ");
                let (effect, source) = (Effect::of(&code, comment), source.clone());
                found.push(MachineInstruction { function, code, effect, source, call_line });
            }
            _ => {}
        }
    }
    found
}

/// Of `.file 1 "folder" "name"`, where the folder may be left out.
fn path_in(directive: &str) -> Arc<str> {
    let strings = tokens_of(directive, &[Kind::String]).take(2);
    let parts = strings.map(|it| unescaped(it.text.trim_matches('"')));
    parts.fold(String::new(), |path, part| Path::new(&path).join(part).display().to_string()).into()
}

/// The assembler writes a byte as three octal digits.
fn unescaped(mut text: &str) -> String {
    let mut bytes = Vec::new();
    while let Some((plain, rest)) = text.split_once('\\') {
        let octal = rest.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        let length = if octal.is_some() { 3 } else { rest.starts_with('\\').into() };
        bytes.extend(plain.bytes().chain([octal.unwrap_or(b'\\')]));
        text = &rest[length..];
    }
    String::from_utf8_lossy(&[&bytes, text.as_bytes()].concat()).into_owned()
}

/// Of `a.c:10:3 ] ]`, where the column may be left out.
fn line_in(call: &str) -> Option<u32> {
    let numbers = call.trim_end_matches([' ', ']']).rsplit(':').take(2);
    numbers.map_while(|it| it.parse().ok()).last()
}

impl Effect {
    fn of(code: &str, comment: &str) -> Self {
        let code = code.strip_prefix("notrack ").unwrap_or(code);
        let (mnemonic, operands) = code.split_once(' ').unwrap_or((code, ""));
        let is_in = |list: &str, word| list.split(' ').any(|it| it == word);
        // Such as `b.ne`, `bne.w`, `bltu` and `beqz`.
        let condition = mnemonic.strip_prefix('b').map(|it| it.trim_start_matches('.'));
        let condition = condition.map(|it| it.trim_end_matches(".w").trim_end_matches(['u', 'z']));
        let is_indirect = match mnemonic {
            "jmp" | "jmpq" | "jmpl" => !comment.contains("TAILCALL") && is_computed(operands),
            "br" => operands.starts_with('x'),
            "mov" | "add" | "ldr" => operands.starts_with("pc, ") && !operands.contains("lr"),
            _ => is_in("jr tbb tbh br_table", mnemonic),
        };
        if is_indirect {
            Self::IndirectJump
        } else if mnemonic.starts_with('j') && !is_in("j jal jalr jump jmp jmpq jmpl", mnemonic)
            || is_in("cbz cbnz tbz tbnz br_if", mnemonic)
            || condition.is_some_and(|it| is_in(CONDITIONS, it))
        {
            Self::ConditionalJump
        } else if mnemonic.starts_with("cmov")
            || mnemonic.ends_with(".select")
            || is_in(MOVES, mnemonic)
            || mnemonic.starts_with("it") && is_in(CONDITIONS, operands)
        {
            Self::ConditionalMove
        } else {
            Self::Other
        }
    }

    pub fn is_jump(self) -> bool {
        matches!(self, Self::ConditionalJump | Self::IndirectJump)
    }
}

/// In AT&T's syntax, or in Intel's.
fn is_computed(target: &str) -> bool {
    target.starts_with('*') || target.contains('[') || target.len() <= 3 && target.starts_with('r')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jumps_and_moves_are_known_on_each_architecture() {
        let cases = [
            (
                Effect::ConditionalJump,
                "jne .L1|b.hi .L1|bne.w .L1|bgeu a0, a1, .L1|cbz w0, .L1|br_if 0",
            ),
            (Effect::IndirectJump, "notrack jmpq *%rax|br x8|tbb [pc, r0]|jr a0|br_table {0, 1}"),
            (Effect::ConditionalMove, "cmovll %edi, %eax|csel w0, w1, w2, eq|itt ne|i32.select"),
            (Effect::Other, "jmp .L1|b .L1|bl f|br 1|j .L1|jal f|blsil %eax, %eax|mov pc, lr"),
        ];
        for (effect, codes) in cases {
            codes.split('|').for_each(|code| assert_eq!(Effect::of(code, ""), effect, "{code}"));
        }
    }

    #[test]
    fn an_instruction_has_the_place_of_the_last_directive() {
        let found = machine_instructions(
            "\t.globl\tf   # -- Begin function f\nf:\n\t.file\t2 \"/a\" \"gr\\303\\266\\\\.c\"\n\
             \t.loc\t2 5 9 is_stmt 1 # b.c:5:9 @[ b.c:7:1 @[ b.c:12:3 ] ]\n\tje\t.L1\n\t.loc\t2 0 9\n\tretq",
        );
        let source = SourceLine { file: "/a/grö\\.c".into(), line: 5, column: 9 };
        assert_eq!((&found[0].source, found[0].call_line), (&Some(source), Some(12)));
        assert_eq!((found[1].function, &*found[1].code, &found[1].source), ("f", "retq", &None));
    }
}
