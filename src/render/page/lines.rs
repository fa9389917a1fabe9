//! The distinct lines of a timeline, each kept once and known by its number.
//!
//! A line is cut into pieces that say what they are, so the script never reads code.

use std::ops::Range;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use crate::demangle::demangle;
use crate::render::picture::{RowKind, columns, rows_of_line};
use crate::terminal::printable;
use crate::text::listing::{Block, Line};
use crate::text::mentions::{self, Role};
use crate::text::{demangled, incoming_values, is_number, symbol, without_labels};

#[derive(Default)]
pub struct Lines {
    pub codes: IndexMap<String, Code, FxBuildHasher>,
    pub names: IndexSet<Name, FxBuildHasher>,
    /// The codes without their labels.
    bare: IndexSet<String, FxBuildHasher>,
    /// Files and line numbers.
    pub places: IndexSet<(Arc<str>, u32), FxBuildHasher>,
    /// Positions in `codes` and `places`.
    pub pairs: IndexSet<(usize, Option<usize>), FxBuildHasher>,
    /// Of all the `codes`.
    pub bytes: usize,
}

/// One instruction.
#[derive(Serialize)]
pub struct Code {
    pieces: Vec<Piece>,
    /// The rows that a card breaks it into, unless it is one row as it stands.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rows: Vec<Vec<Piece>>,
    /// The same for codes that differ only in their labels.
    bare: usize,
    /// Of a phi, each label with its value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    incoming: Vec<[String; 2]>,
    /// The width of each row.
    #[serde(skip)]
    pub columns: Vec<usize>,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
enum Piece {
    Plain(String),
    /// With its role and, unless it is the opcode, its position in `names`.
    Word(String, &'static str, Option<usize>),
}

#[derive(PartialEq, Eq, Hash, Serialize)]
pub struct Name {
    kind: &'static str,
    spelling: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    demangled: Option<String>,
}

impl Lines {
    pub fn number(&mut self, line: &Line, block: &Block) -> usize {
        let text = line.code.trim();
        let code = self.codes.get_index_of(text).unwrap_or_else(|| {
            let is_machine_code = block.label.starts_with("bb.") && mentions::is_machine_code(text);
            let bare = self.bare.insert_full(without_labels(text)).0;
            let entries = incoming_values(text).into_iter();
            let incoming =
                entries.map(|(label, value)| [label, value].map(str::to_owned)).collect();
            let pieces = self.pieces(text, is_machine_code);
            let (rows, columns) = wrapped(&pieces);
            let code = Code { pieces, rows, bare, incoming, columns };
            self.bytes += text.len();
            self.codes.insert_full(text.to_owned(), code).0
        });
        // Line 0 is how debug info says that an instruction has no one line.
        let source = line.source.as_ref().filter(|source| source.line > 0);
        let place = source.map(|at| self.places.insert_full((at.file.clone(), at.line)).0);
        self.pairs.insert_full((code, place)).0
    }

    pub fn code(&self, number: usize) -> &Code {
        &self.codes[self.pairs[number].0]
    }

    fn pieces(&mut self, text: &str, is_machine_code: bool) -> Vec<Piece> {
        let find = if is_machine_code { mentions::in_machine_code } else { mentions::in_ir };
        let (mut pieces, mut done) = (Vec::new(), 0);
        for (span, role) in find(text) {
            pieces.push(Piece::Plain(printable(&text[done..span.start])));
            done = span.end;
            let word = &text[span];
            let name = (role != Role::Opcode).then(|| Name::new(word, role, is_machine_code));
            let role = match role {
                Role::Opcode => "opcode",
                Role::Definition => "definition",
                Role::Use | Role::Label => "use",
            };
            let name = name.map(|name| self.names.insert_full(name).0);
            pieces.push(Piece::Word(printable(&demangled(word)), role, name));
        }
        pieces.push(Piece::Plain(printable(&text[done..])));
        pieces.retain(|piece| !piece.text().is_empty());
        pieces
    }
}

impl Name {
    fn new(word: &str, role: Role, is_machine_code: bool) -> Self {
        let (sigil, rest) = word.split_at(1);
        let kind = match sigil {
            _ if role == Role::Label => "block",
            "@" => "global",
            "$" => "register",
            _ if !is_machine_code => "value",
            _ if is_number(rest) => "virtual register",
            _ => "object",
        };
        let symbol = (kind == "global").then(|| symbol(rest));
        let demangled = symbol.and_then(|it| Some(demangle(&it)).filter(|name| *name != it));
        Self { kind, spelling: printable(word), demangled }
    }
}

/// The rows of a line, unless it is one row as it stands, and the width of each.
fn wrapped(pieces: &[Piece]) -> (Vec<Vec<Piece>>, Vec<usize>) {
    let text: String = pieces.iter().map(Piece::text).collect();
    let rows = rows_of_line(&text, RowKind::Code);
    let columns = rows.iter().map(|row| columns(&row.text)).collect();
    if matches!(rows.as_slice(), [only] if only.text == text) {
        return (Vec::new(), columns);
    }
    // The middle of a long line is left out, so the rows after that are found from the end.
    let gap = rows.iter().position(|row| row.kind == RowKind::Aside).unwrap_or(rows.len());
    let (mut start, mut end) = (0, text.len());
    let mut cut = Vec::from_iter(rows.iter().map(|row| vec![Piece::Plain(row.text.clone())]));
    for at in (0..gap).chain((gap + 1..rows.len()).rev()) {
        let (rest, words) = (&text[start..end], rows[at].text.trim_start());
        let found = if at < gap { rest.find(words) } else { rest.rfind(words) };
        let Some(span) = found.map(|at| start + at..start + at + words.len()) else { continue };
        (start, end) = if at < gap { (span.end, end) } else { (start, span.start) };
        let indent = Piece::Plain(" ".repeat(rows[at].text.len() - words.len()));
        cut[at] = [indent].into_iter().chain(within(pieces, span)).collect();
    }
    (cut, columns)
}

/// The parts of the pieces that lie in `span` of their joined text.
fn within(pieces: &[Piece], span: Range<usize>) -> impl Iterator<Item = Piece> {
    let mut end = 0;
    pieces.iter().filter_map(move |piece| {
        let start = end;
        end += piece.text().len();
        let (from, to) = (span.start.max(start), span.end.min(end));
        let part = (from < to).then(|| piece.text()[from - start..to - start].to_owned())?;
        Some(match *piece {
            Piece::Plain(_) => Piece::Plain(part),
            Piece::Word(_, role, name) => Piece::Word(part, role, name),
        })
    })
}

impl Piece {
    fn text(&self) -> &str {
        let (Self::Plain(text) | Self::Word(text, ..)) = self;
        text
    }
}
