//! Functions as people and old compilers write them, where LLVM 22's printer has not tidied up.
//!
//! Line breaks mean nothing to LLVM's parser, so statements are told apart by their tokens. Lines
//! only help where the text is broken, as after a bracket that is never closed.

mod instruction;
mod operands;

pub use instruction::Instruction;
pub use operands::PhiEntry;

use super::token::{Kind, Token, is_number, tokens};
use super::{Cursor, FunctionText, lines, span_in};
use instruction::{CALL_PREFIXES, is_terminator, is_value_opcode, never_in_constants};

pub struct Function<'t> {
    /// With any quotes.
    pub printed_name: &'t str,
    /// Their names, without the `%`.
    pub parameters: Vec<Option<&'t str>>,
    pub statements: Vec<Statement<'t>>,
    /// A quote is never closed, so there is no telling code from strings.
    pub has_open_quote: bool,
}

pub enum Statement<'t> {
    Label(&'t str),
    /// The number in `; <label>:5`, which is how LLVM 8 and older print an unnamed block.
    LabelComment(&'t str),
    Instruction(Instruction<'t>),
}

/// The text from each line that starts with `define` to the next.
pub fn definitions(text: &str) -> Vec<&str> {
    let is_header = |line: &&str| {
        let rest = line.trim_ascii_start().strip_prefix("define");
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t', '\r']))
    };
    let starts = Vec::from_iter(lines(text).filter(is_header).map(|it| span_in(text, it).start));
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    starts.iter().zip(ends).map(|(&start, end)| &text[start..end]).collect()
}

impl<'t> Function<'t> {
    /// Reads one of the [`definitions`]. None if it has no name and parameters, as in prose.
    pub fn read(text: &'t str) -> Option<Self> {
        let text = &text[..text.find("\n}").unwrap_or(text.len())];
        let (code, numbers) = without_comments(text);
        let name = code.iter().find(|token| token.kind == Kind::Global)?;
        let header = text[name.span.start..].lines().next()?;
        let printed_name = FunctionText { text, header, body: "", is_closed: true }.printed_name();
        let after_name = span_in(text, Some(printed_name).filter(|it| !it.is_empty())?).end;
        let open = code.iter().position(|it| it.span.start >= after_name)?;
        (code[open].text == "(").then_some(())?;
        let scanner = Scanner { text, code: &code };
        let (parameters, after) = scanner.parameters(open);
        let statements = scanner.statements(scanner.body_start(after), &numbers);
        let has_open_quote = code.last().is_some_and(|it| it.text.matches('"').count() == 1);
        Some(Self { printed_name, parameters, statements, has_open_quote })
    }
}

/// The tokens of the code, and the numbers in label comments, each with the position of the next token.
fn without_comments(text: &str) -> (Vec<Token<'_>>, Vec<(usize, &str)>) {
    let (mut code, mut numbers, mut start) = (Vec::new(), Vec::new(), 0);
    'scan: loop {
        for token in tokens(&text[start..]) {
            let span = span_in(text, token.text);
            if token.text == "/" && text[span.end..].starts_with('*') {
                start = text[span.end..].find("*/").map_or(text.len(), |end| span.end + end + 2);
                continue 'scan;
            } else if token.kind != Kind::Comment {
                code.push(Token { span, ..token });
            } else if let Some(rest) = token.text.strip_prefix("; <label>:") {
                let number = Some(Cursor::new(rest).word()).filter(|it| is_number(it));
                numbers.extend(number.map(|it| (code.len(), it)));
            }
        }
        return (code, numbers);
    }
}

/// Angle brackets are not counted, since demangled names have them singly.
fn depth_after(depth: usize, token: &str) -> usize {
    match token {
        "(" | "[" | "{" => depth + 1,
        ")" | "]" | "}" => depth.saturating_sub(1),
        _ => depth,
    }
}

struct Scanner<'a, 't> {
    text: &'t str,
    code: &'a [Token<'t>],
}

impl<'t> Scanner<'_, 't> {
    fn at(&self, position: usize) -> &'t str {
        self.code.get(position).map_or("", |token| token.text)
    }

    /// What stands between a token and the one before. The end of the text starts a line.
    fn gap(&self, position: usize) -> &'t str {
        let token = self.code.get(position);
        token.map_or("\n", |it| &self.text[self.code[position - 1].span.end..it.span.start])
    }

    fn starts_line(&self, position: usize) -> bool {
        self.gap(position).contains('\n')
    }

    /// Also returns the position after them.
    fn parameters(&self, open: usize) -> (Vec<Option<&'t str>>, usize) {
        let (mut names, mut start, mut depth) = (Vec::new(), open + 1, 0);
        for at in open + 1..self.code.len() {
            let is_cut_off = self.at(at) == "{" && self.opens_body(at) || self.is_result(at);
            if is_cut_off || depth == 0 && matches!(self.at(at), "," | ")") {
                match &self.code[start..at] {
                    [] | [Token { text: "...", .. }] => {}
                    [_, .., last] if last.kind == Kind::Local => names.push(Some(last.name())),
                    _ => names.push(None),
                }
                if self.at(at) != "," {
                    return (names, at + usize::from(!is_cut_off));
                }
                start = at + 1;
            }
            depth = depth_after(depth, self.at(at));
        }
        (names, self.code.len())
    }

    /// A `{` may also open a type, metadata or prefix data.
    fn opens_body(&self, brace: usize) -> bool {
        let (next, word) = (brace + 1, self.at(brace + 1));
        self.is_label(next, 0)
            || self.is_result(next)
            || never_in_constants(word)
            || is_value_opcode(word)
            || word.starts_with("#dbg_")
            || word.is_empty()
    }

    fn body_start(&self, after_parameters: usize) -> usize {
        let start = (after_parameters..self.code.len()).find_map(|at| match self.at(at) {
            "{" if self.opens_body(at) || self.at(at - 1) != "!" && self.starts_line(at + 1) => {
                Some(at + 1)
            }
            word => (self.starts_line(at)
                && (self.is_label(at, 0) || self.is_result(at) || never_in_constants(word)))
            .then_some(at),
        });
        start.unwrap_or(self.code.len())
    }

    fn is_result(&self, at: usize) -> bool {
        self.at(at).starts_with('%') && self.at(at + 1) == "="
    }

    /// Metadata has colons too, as in `(line: 3)`, and so have demangled names.
    fn is_label(&self, at: usize, depth: usize) -> bool {
        self.at(at + 1) == ":"
            && matches!(self.code[at].kind, Kind::Word | Kind::Number | Kind::String)
            && self.at(at + 2) != ":"
            && (self.at(at - 1) != ":" || !self.gap(at).is_empty())
            && (depth == 0 || self.starts_line(at) && self.starts_line(at + 2))
    }

    /// Where the `}` is missing.
    fn is_top_level(&self, at: usize) -> bool {
        let word = self.at(at);
        let is_assignment = word.starts_with(['@', '!']) && self.at(at + 1) == "=";
        (is_assignment || matches!(word, "declare" | "attributes")) && self.starts_line(at)
    }

    fn statements(&self, mut at: usize, numbers: &[(usize, &'t str)]) -> Vec<Statement<'t>> {
        let (mut found, mut numbers) = (Vec::new(), numbers.iter().peekable());
        loop {
            while let Some(&(_, number)) = numbers.next_if(|(before, _)| *before <= at) {
                found.push(Statement::LabelComment(number));
            }
            if self.is_label(at, 0) {
                found.push(Statement::Label(self.at(at)));
                at += 2;
            } else if matches!(self.at(at), "" | "}") || self.is_top_level(at) {
                return found;
            } else {
                let start = at;
                at = self.instruction_end(start);
                if !(self.at(start).starts_with("#dbg_") || self.at(start) == "uselistorder") {
                    found.push(Statement::Instruction(Instruction::new(&self.code[start..at])));
                }
            }
        }
    }

    fn instruction_end(&self, start: usize) -> usize {
        let mut opcode = start + if self.is_result(start) { 2 } else { 0 };
        opcode += usize::from(CALL_PREFIXES.contains(&self.at(opcode)));
        let mut depth = 0;
        let ends_here = |&at: &usize| {
            let word = self.at(at);
            let ends = self.is_result(at)
                || self.is_label(at, depth)
                || self.is_top_level(at)
                || word == "}" && depth == 0
                || at > opcode && self.starts_another(at, depth, opcode);
            depth = depth_after(depth, word);
            ends
        };
        (start + 1..self.code.len()).find(ends_here).unwrap_or(self.code.len())
    }

    /// Whether an instruction without a result starts here, after the one whose opcode is at `opcode`.
    fn starts_another(&self, at: usize, depth: usize, opcode: usize) -> bool {
        let (word, starts_line) = (self.at(at), self.starts_line(at));
        if word == "unwind" {
            // Before LLVM 3.0 it was a terminator too.
            return starts_line && !matches!(self.at(at + 1), "label" | "to");
        }
        if never_in_constants(word) || word.starts_with("#dbg_") {
            return starts_line || depth == 0 && !self.gap(at).is_empty();
        }
        if !starts_line || self.code[at].kind != Kind::Word || at == opcode + 1 {
            return false;
        }
        if is_value_opcode(word) {
            // A constant expression has its operands in brackets.
            let after_flags = self.code[at..].iter().take(6).find(|it| it.kind != Kind::Word);
            return after_flags.is_none_or(|it| it.text != "(");
        }
        // Any other word may be a misspelt opcode.
        depth == 0
            && !matches!(self.at(at - 1), "," | "to")
            && !is_terminator(self.at(opcode))
            && !matches!(self.at(opcode), "landingpad" | "phi")
            && word != "to"
    }
}
