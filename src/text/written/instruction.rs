//! One instruction as its tokens, and what its opcode says about it.

use super::depth_after;
use crate::text::token::{Kind, Token, tokens};

/// `volatile` stood before `load` and `store` until LLVM 3.0.
pub(super) const CALL_PREFIXES: [&str; 4] = ["tail", "musttail", "notail", "volatile"];

#[rustfmt::skip]
pub(super) fn is_terminator(word: &str) -> bool {
    matches!(word,
        "ret" | "br" | "switch" | "indirectbr" | "invoke" | "callbr" | "resume" | "unreachable"
        | "catchswitch" | "catchret" | "cleanupret" | "unwind")
}

/// The opcodes that always give a value.
#[rustfmt::skip]
pub(super) fn is_value_opcode(word: &str) -> bool {
    matches!(word,
        "add" | "sub" | "mul" | "udiv" | "sdiv" | "urem" | "srem" | "shl" | "lshr" | "ashr"
        | "and" | "or" | "xor" | "fneg" | "fadd" | "fsub" | "fmul" | "fdiv" | "frem"
        | "icmp" | "fcmp" | "phi" | "select" | "freeze" | "va_arg"
        | "alloca" | "load" | "getelementptr" | "cmpxchg" | "atomicrmw"
        | "trunc" | "zext" | "sext" | "fptrunc" | "fpext" | "fptoui" | "fptosi" | "uitofp"
        | "sitofp" | "ptrtoint" | "ptrtoaddr" | "inttoptr" | "bitcast" | "addrspacecast"
        | "extractelement" | "insertelement" | "shufflevector" | "extractvalue" | "insertvalue"
        | "landingpad" | "catchpad" | "cleanuppad" | "catchswitch")
}

/// The words that can only start a statement.
pub(super) fn never_in_constants(word: &str) -> bool {
    is_terminator(word)
        || matches!(word, "store" | "fence" | "call" | "uselistorder")
        || CALL_PREFIXES[..3].contains(&word)
}

pub struct Instruction<'t> {
    /// At least one, and no comments.
    pub(super) tokens: Vec<Token<'t>>,
    /// The position of the opcode.
    pub(super) start: usize,
}

impl<'t> Instruction<'t> {
    pub(super) fn new(tokens: &[Token<'t>]) -> Self {
        let mut instruction = Self { tokens: tokens.to_vec(), start: 0 };
        if tokens[0].kind == Kind::Local && instruction.at(1) == "=" {
            instruction.start = 2;
        }
        instruction.start += usize::from(CALL_PREFIXES.contains(&instruction.opcode()));
        instruction
    }

    /// None if the line has no code.
    pub fn of_line(code: &'t str) -> Option<Self> {
        let tokens = Vec::from_iter(tokens(code).filter(|token| token.kind != Kind::Comment));
        (!tokens.is_empty()).then(|| Self::new(&tokens))
    }

    pub(super) fn at(&self, position: usize) -> &'t str {
        self.tokens.get(position).map_or("", |token| token.text)
    }

    /// Its first and last token, as slices of the text.
    pub fn ends(&self) -> [&'t str; 2] {
        [self.at(0), self.at(self.tokens.len() - 1)]
    }

    /// The name before its `=`, without the `%`.
    pub fn result(&self) -> Option<&'t str> {
        (self.start >= 2).then(|| self.tokens[0].name()).filter(|&name| name != "\"\"")
    }

    pub fn opcode(&self) -> &'t str {
        self.at(self.start)
    }

    pub fn is_terminator(&self) -> bool {
        is_terminator(self.opcode())
    }

    /// Such an instruction takes a number, even where the text does not show it.
    pub fn gives_value(&self) -> bool {
        if !matches!(self.opcode(), "call" | "invoke" | "callbr") {
            return is_value_opcode(self.opcode());
        }
        let mut outside =
            self.with_depths().filter(|(_, depth)| *depth == 0).map(|it| self.at(it.0));
        outside.find(|word| *word == "void" || word.starts_with(['@', '%'])) != Some("void")
    }

    /// The position of each token from the opcode on, and how many brackets are open before it.
    pub(super) fn with_depths(&self) -> impl Iterator<Item = (usize, usize)> {
        (self.start..self.tokens.len()).scan(0, |depth, at| {
            Some((at, std::mem::replace(depth, depth_after(*depth, self.at(at)))))
        })
    }

    /// On one line, with the spaces that LLVM would print after commas and labels.
    pub fn code(&self) -> String {
        let mut code = self.at(0).to_owned();
        for (pair, at) in self.tokens.windows(2).zip(1..) {
            let is_apart = pair[0].span.end < pair[1].span.start
                || matches!(pair[0].text, "," | "label")
                || self.start >= 2 && at <= 2;
            code.extend([if is_apart && pair[1].text != "," { " " } else { "" }, pair[1].text]);
        }
        code
    }

    /// Its values, labels, types and globals, which LLVM prints as they were written.
    pub fn names(&self) -> impl Iterator<Item = &'t str> {
        let names = self.tokens.iter().filter(|it| matches!(it.kind, Kind::Local | Kind::Global));
        names.map(|token| token.text)
    }
}
