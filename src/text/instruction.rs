//! The labels and instructions of a function's body.
//!
//! They are told by their first word and not by their indentation, which people change.

use super::cursor::Cursor;
use super::listing::EdgeKind;
use super::token::{is_number, locals, split_comment};
use super::{lines, spanning};

pub enum Statement<'t> {
    /// Without its colon.
    Label(&'t str),
    /// A debug record.
    Record(&'t str),
    Instruction(Instruction<'t>),
}

/// Leaves out comments, braces and `uselistorder`. Any other line is taken for an instruction.
pub fn statements(body: &str) -> Vec<Statement<'_>> {
    let mut found = Vec::with_capacity(body.len() / 40);
    for line in lines(body) {
        let (mut code, mut word) = (line.trim_ascii_start(), "");
        // Most lines define a value, and need no closer look.
        if !matches!(code.as_bytes(), [] | [b'%', ..]) {
            let mut text = Cursor::new(code);
            word = if text.at("\"") { text.quoted().unwrap_or("") } else { text.word() };
            if word.is_empty() && text.eat("; <label>:") {
                // Old versions of LLVM print the number of an unnamed block only in this comment.
                found.push(Statement::Label(text.word()));
            } else if !word.is_empty() && text.eat(":") {
                found.push(Statement::Label(word));
                (code, word) = (text.rest.trim_ascii_start(), "");
            }
        }
        match (code.as_bytes(), found.last_mut()) {
            ([] | [b';' | b'{' | b'}', ..], _) => {}
            ([b'#', ..], _) => found.push(Statement::Record(code)),
            ([b'u', ..], _) if word == "uselistorder" => {}
            ([first, ..], Some(Statement::Instruction(last))) if continues(*first, word) => {
                *last = Instruction::new(spanning(body, last.text, code));
            }
            _ => found.push(Statement::Instruction(Instruction::new(code))),
        }
    }
    found
}

/// Whether a line holds a case of a `switch`, the targets of an `invoke` or a clause of a `landingpad`.
fn continues(first: u8, word: &str) -> bool {
    match first {
        b'[' | b']' => true,
        b'i' => word.get(1..).is_some_and(is_number),
        b'c' | b'f' | b't' => matches!(word, "catch" | "cleanup" | "filter" | "to"),
        _ => false,
    }
}

#[derive(Clone, Copy)]
pub struct Instruction<'t> {
    /// All its lines, with their comments.
    pub text: &'t str,
    /// The value that it defines, without its `%`.
    pub result: Option<&'t str>,
    /// The text from the opcode on.
    pub operation: &'t str,
}

impl<'t> Instruction<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut after = Cursor::new(text);
        let result = if after.eat("%") { after.name().ok() } else { None };
        match result.is_some() && after.eat(" = ") {
            true => Self { text, result, operation: after.rest },
            false => Self { text, result: None, operation: text },
        }
    }

    /// The first word of the operation.
    pub fn opcode(&self) -> &'t str {
        Cursor::new(self.operation).peek_word()
    }

    /// Its code on one line, and the comment at its end.
    pub fn joined(&self) -> (String, &'t str) {
        let (mut code, mut comment) = (String::with_capacity(self.text.len()), "");
        for line in self.text.lines() {
            let part;
            (part, comment) = split_comment(line.trim());
            code.extend([if code.is_empty() || part.is_empty() { "" } else { " " }, part]);
        }
        (code, comment)
    }

    /// The labels that it names, in the order of its successor slots. It must be [joined](Self::joined).
    pub fn successors(self) -> impl Iterator<Item = (&'t str, EdgeKind)> {
        targets(self.operation).enumerate().map(move |(slot, (before, target))| {
            let kind = match (self.opcode(), slot) {
                _ if before.ends_with("unwind label ") => EdgeKind::Unwind,
                ("br", 0) if before != "br label " => EdgeKind::True,
                ("br", 1) => EdgeKind::False,
                ("switch", 0) => EdgeKind::Default,
                ("switch", _) => {
                    let value = before.trim_end_matches(", label ").rsplit(' ').next();
                    EdgeKind::Case(value.unwrap_or_default().to_owned())
                }
                ("invoke" | "callbr", 0) => EdgeKind::Normal,
                ("indirectbr" | "callbr", _) => EdgeKind::Indirect,
                ("catchswitch", _) => EdgeKind::Handler,
                _ => EdgeKind::Jump,
            };
            (&target[1..], kind)
        })
    }
}

/// Those of the [`locals`] that follow the word `label`.
pub fn targets(code: &str) -> impl Iterator<Item = (&str, &str)> {
    locals(code).filter(|(before, name)| before.ends_with("label ") && !name.is_empty())
}
