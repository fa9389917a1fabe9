//! Making a module of text that LLVM rejects because it is only part of one.
//!
//! The user's lines are edited where they stand, and what is missing goes above them. So an error
//! that remains has the user's line number. No instruction is mended: broken IR stays broken.

mod attributes;
mod foreign;
mod frame;
mod globals;
mod metadata;
mod operands;
mod repeats;
mod symbols;
mod types;

pub use frame::ir_in;

use crate::ir::UNKNOWN_TYPE;
use crate::terminal::{Notify, count};
use crate::text::{Kind, first, functions};
use crate::{Error, Module, Result};

/// Loads `bytes` as they are, or else as a paste.
pub fn load(name: &str, bytes: Vec<u8>, note: Notify) -> Result<Module> {
    let (rejection, bytes) = match Module::parse_or_return(name, bytes) {
        Ok(module) => return Ok(module),
        Err(failure) => failure,
    };
    let explain = |error| super::rejected::explain(error, name, &bytes);
    let text = (!bytes.contains(&0)).then(|| String::from_utf8_lossy(&bytes));
    let Some(paste) = text.and_then(|text| Paste::complete(&text)) else {
        return Err(foreign::explain(name, &bytes).unwrap_or_else(|| explain(rejection)));
    };
    let module = Module::parse(name, paste.text())
        .map_err(|error| explain(paste.relocate(name, error).unwrap_or(rejection)))?;
    note(paste.note(&module));
    Ok(module)
}

/// The IR in `bytes`, on the lines where it stood, with quotes around demangled names.
pub fn tidied(bytes: &[u8]) -> String {
    let ir = ir_in(&String::from_utf8_lossy(&crate::files::without_byte_order_mark(bytes)));
    let lines = ir.lines().map(str::to_owned).collect();
    let mut paste = Paste { preamble: Vec::new(), lines, clauses: Vec::new() };
    symbols::quote_demangled(&mut paste);
    paste.text()
}

pub struct Paste {
    /// Whole lines that go above the user's.
    preamble: Vec<String>,
    lines: Vec<String>,
    /// What was done and assumed, as clauses for the note.
    clauses: Vec<String>,
}

impl Paste {
    /// `None` if the text defines no function.
    pub fn complete(text: &str) -> Option<Self> {
        let ir = ir_in(text);
        functions(&ir).next()?;
        let lines = ir.lines().map(str::to_owned).collect();
        let mut paste = Self { preamble: Vec::new(), lines, clauses: Vec::new() };

        let is_gone = |(old, new): &(&str, &str)| new.is_empty() && !old.trim().is_empty();
        let skipped = text.lines().zip(ir.lines()).filter(is_gone).count();
        paste.say(skipped, "line", "of other text skipped");
        let is_demangled = symbols::quote_demangled(&mut paste);
        let has_parts = skipped > 0 || text.matches("; ModuleID").count() > 1;
        repeats::resolve(&mut paste, has_parts || is_demangled);
        metadata::drop_missing(&mut paste);
        attributes::replace_missing(&mut paste);
        globals::declare_missing(&mut paste);
        types::define_missing(&mut paste);
        Some(paste)
    }

    pub fn text(&self) -> String {
        self.preamble.iter().chain(&self.lines).flat_map(|line| [line, "\n"]).collect()
    }

    /// Each line without its margin and its comment.
    fn code(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|line| code(line))
    }

    fn say(&mut self, number: usize, noun: &str, fate: &str) {
        self.clauses.extend((number > 0).then(|| format!("{} {fate}", count(number, noun))));
    }

    fn note(mut self, module: &Module) -> String {
        // LLVM prints only the types that are used.
        let bodies = module.text().lines().filter_map(|line| line.split_once(" = type "));
        let unknown = bodies.filter(|(_, body)| body.contains(UNKNOWN_TYPE)).count();
        self.say(unknown, "type", "of unknown size (LLVM's own passes see a made-up one)");
        if !self.preamble.iter().any(|line| line.starts_with("target ")) {
            self.clauses.push("no target or data layout".to_owned());
        }
        let colon = if self.clauses.is_empty() { "" } else { ": " };
        format!("{} is read as a paste{colon}{}", module.name(), self.clauses.join("; "))
    }

    /// The error with the user's line number. `None` if it is about a line of ours.
    fn relocate(&self, name: &str, error: Error) -> Option<Error> {
        let message = error.to_string();
        let place = message.strip_prefix(name).and_then(|rest| {
            let (line, rest) = rest.strip_prefix(':')?.split_once(':')?;
            Some((line.parse::<usize>().ok()?, rest))
        });
        let Some((line, rest)) = place else { return Some(error) };
        let line = line.checked_sub(self.preamble.len()).filter(|&line| line > 0)?;
        let moved = Error::new(format!("{name}:{line}:{rest}"));
        Some(error.remedy().iter().fold(moved, Error::with_remedy))
    }
}

fn code(line: &str) -> &str {
    line[..first(Kind::Comment, line).map_or(line.len(), |comment| comment.span.start)].trim()
}

fn is_header(code: &str) -> bool {
    code.starts_with("define ") || code.starts_with("declare ")
}
