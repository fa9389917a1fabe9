//! Which names in an instruction are values, and which are blocks.
//!
//! Types share `%` with both, and a paste does not define its types. So a name is judged by its
//! neighbours, and in doubt it is no value. Names are without their `%`.

use super::{Instruction, depth_after};
use crate::text::token::Kind;

/// How far to look for the end of a list of arguments.
const MOST_TOKENS_AHEAD: usize = 4096;

pub struct PhiEntry<'t> {
    /// With its `%`, if it has one. None for a constant of several tokens.
    pub value: Option<&'t str>,
    pub block: &'t str,
}

impl<'t> Instruction<'t> {
    /// The blocks that a terminator names, in the order of its successor slots.
    pub fn targets(&self) -> impl Iterator<Item = &'t str> {
        let pairs = self.tokens.windows(2).filter(|_| self.is_terminator());
        pairs.filter(|it| it[0].text == "label" && it[1].kind == Kind::Local).map(|it| it[1].name())
    }

    /// None unless it is a phi, all of whose entries can be read.
    pub fn phi_entries(&self) -> Option<Vec<PhiEntry<'t>>> {
        (self.opcode() == "phi").then_some(())?;
        let (mut entries, mut open) = (Vec::new(), None);
        for (at, depth) in self.with_depths() {
            match (self.at(at), depth) {
                ("[", 0) if self.at(at + 2) != "x" => open = Some(at),
                ("]", 1) if open.is_some() => {
                    let [value @ .., comma, block] = &self.tokens[open.take()? + 1..at] else {
                        return None;
                    };
                    (comma.text == "," && block.kind == Kind::Local).then_some(())?;
                    let value = (value.len() == 1).then(|| value[0].text);
                    entries.push(PhiEntry { value, block: block.name() });
                }
                _ => {}
            }
        }
        let has_other_form = entries.is_empty() && self.tokens.iter().any(|it| it.text == ",");
        (open.is_none() && !has_other_form).then_some(entries)
    }

    /// The values that it uses, unless it is a phi. Those wrapped in metadata are no uses.
    pub fn uses(&self) -> impl Iterator<Item = &'t str> {
        let operands = self.with_depths().skip(1).filter(|_| self.opcode() != "phi");
        operands
            .take_while(|&(at, _)| self.at(at) != "metadata")
            .filter(|&(at, _)| self.tokens[at].kind == Kind::Local)
            .filter(|&(at, depth)| self.may_follow_type(at, depth) && !self.goes_on_like_type(at))
            .map(|(at, _)| self.tokens[at].name())
    }

    fn may_follow_type(&self, at: usize, depth: usize) -> bool {
        match self.at(at - 1) {
            _ if at == self.start + 1 => false,
            // The second operand of `add` or `icmp` has no type of its own.
            "," => depth == 0 && self.opcode() != "va_arg",
            "inalloca" | "swifterror" => depth > 0,
            "(" | "[" | "{" | "<" | "x" | "to" | "label" => false,
            "inbounds" | "nuw" | "nusw" | "volatile" | "atomic" => false,
            _ => true,
        }
    }

    fn goes_on_like_type(&self, at: usize) -> bool {
        match self.at(at + 1) {
            "" | "," | ")" | "]" | "to" | "unwind" | "syncscope" | "singlethread" => false,
            "unordered" | "monotonic" | "acquire" | "release" | "acq_rel" | "seq_cst" => false,
            "[" => self.at(at - 1) != "within",
            "(" => !self.is_callee(at),
            _ => true,
        }
    }

    /// The parameters of a function type are followed by the callee, and arguments are not.
    fn is_callee(&self, at: usize) -> bool {
        let mut depth = 0;
        let close = (at + 1..self.tokens.len()).take(MOST_TOKENS_AHEAD).find(|&at| {
            depth = depth_after(depth, self.at(at));
            depth == 0
        });
        close.map(|close| self.at(close + 1)).is_some_and(|next| {
            next.starts_with('#')
                || matches!(next, "" | "," | "[" | "to" | "nounwind" | "noreturn" | "readonly")
        })
    }
}
