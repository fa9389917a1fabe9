//! Where in the user's text something stands.

use std::fmt::{self, Display};

use super::blocks::Body;
use super::names::{key, shown};
use crate::text::written::{Function, Instruction, Statement, definitions};
use crate::text::{Kind, first, span_in, symbol};

/// Text with an index of its lines.
pub struct Source<'t> {
    pub text: &'t str,
    starts: Vec<usize>,
}

pub struct Place {
    /// From 1.
    pub line: usize,
    pub function: String,
    pub block: String,
}

impl Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "in @{}, block %{}", self.function, self.block)
    }
}

impl<'t> Source<'t> {
    pub fn new(text: &'t str) -> Self {
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1);
        Self { text, starts: [0].into_iter().chain(later).collect() }
    }

    /// The line on which a slice of the text starts, from 1.
    pub fn line(&self, slice: &str) -> usize {
        let offset = span_in(self.text, slice).start;
        self.starts.partition_point(|&start| start <= offset)
    }

    /// In bytes from 1, as LLVM counts. That of a name is that of its `%`.
    pub fn column(&self, slice: &str) -> usize {
        let before = &self.text[self.starts[self.line(slice) - 1]..span_in(self.text, slice).start];
        before.len() + usize::from(!before.ends_with('%'))
    }

    pub fn quote(&self, line: usize) -> &'t str {
        let start = self.starts.get(line.wrapping_sub(1));
        start.and_then(|&start| self.text[start..].lines().next()).unwrap_or_default().trim()
    }

    /// The instruction that covers a line.
    pub fn place_of_line(&self, line: usize) -> Option<Place> {
        let covers = |it: &Instruction| {
            let [first, last] = it.ends().map(|end| self.line(end));
            (first..=last).contains(&line)
        };
        let text = definitions(self.text).into_iter().rfind(|it| self.line(it) <= line)?;
        self.places([text], covers).pop()
    }

    /// The instruction of `function` that LLVM prints as `printed`, unless several might be.
    ///
    /// LLVM adds alignments, and renumbers metadata and attributes, but keeps the names.
    pub fn place_of_instruction(&self, function: &str, printed: &str) -> Option<Place> {
        let wrapped = format!("define void @f() {{\n{printed}");
        let statements = Function::read(&wrapped)?.statements;
        let Some(Statement::Instruction(wanted)) = statements.first() else { return None };
        let names =
            |it: &Instruction| Vec::from_iter(it.names().map(|it| key(&it[1..]).into_owned()));
        let (code, wanted_names) = (wanted.code(), names(wanted));
        let is_named =
            |it: &&str| Function::read(it).is_some_and(|it| symbol(it.printed_name) == function);
        let texts = Vec::from_iter(definitions(self.text).into_iter().filter(is_named));
        let likenesses: [&dyn Fn(&Instruction) -> bool; 2] =
            [&|it| it.opcode() == wanted.opcode() && names(it) == wanted_names, &|it| {
                it.code() == code
            }];
        likenesses.iter().find_map(|is_like| {
            let mut found = self.places(texts.iter().copied(), is_like);
            found.pop().filter(|_| found.is_empty())
        })
    }

    /// The line that declares or defines a global.
    pub fn line_of_global(&self, name: &str) -> Option<usize> {
        let introduces = |line: &&str| {
            ["@", "declare ", "define "].iter().any(|it| line.trim_ascii_start().starts_with(it))
                && first(Kind::Global, line).is_some_and(|it| symbol(it.name()) == name)
        };
        self.text.lines().find(introduces).map(|line| self.line(line))
    }

    pub fn first_use_of_global(&self, name: &str) -> Option<Place> {
        let uses = |it: &Instruction| {
            it.names().filter_map(|it| it.strip_prefix('@')).any(|it| symbol(it) == name)
        };
        definitions(self.text).into_iter().find_map(|it| self.places([it], uses).into_iter().next())
    }

    fn places(
        &self,
        functions: impl IntoIterator<Item = &'t str>,
        is_wanted: impl Fn(&Instruction) -> bool,
    ) -> Vec<Place> {
        let mut places = Vec::new();
        for function in functions.into_iter().filter_map(Function::read) {
            let body = Body::new(&function, self);
            let wanted = body.instructions().filter(|(_, it)| is_wanted(it));
            places.extend(wanted.map(|((block, _), it)| Place {
                line: self.line(it.ends()[0]),
                function: shown(function.printed_name).to_owned(),
                block: body.blocks[block].label.clone(),
            }));
        }
        places
    }
}
