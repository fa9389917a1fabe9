//! A block's code as rows of text that fit a card.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::{Detail, count};
use crate::terminal::printable;
use crate::text::diff::{Alignment, Item};
use crate::text::listing::{Block, Fault};
use crate::text::{demangled, find_unquoted, tokens};

const CODE_COLUMNS: usize = 72;
const LABEL_COLUMNS: usize = 56;
const HANGING_INDENT: usize = 4;
/// Narrower than code, so that a sentence seldom widens its card by much.
const FAULT_COLUMNS: usize = 52;
/// A phi or switch can be longer than any picture. Its edges tell the rest.
const MOST_ROWS_PER_INSTRUCTION: usize = 40;

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub text: String,
    pub kind: RowKind,
    /// The bytes of `text` that name the operation.
    pub opcode: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RowKind {
    Code,
    /// A debug record, or what stands for rows that were left out.
    Aside,
    /// The source line of the code below it.
    Source,
    Removed,
    Added,
    /// An instruction with a fault.
    Faulty,
    /// What is wrong with the row above.
    Fault,
}

pub fn of_block(block: &Block, detail: Detail) -> Vec<Row> {
    let lines: Vec<_> = shown_lines(block, detail).collect();
    folded(under_their_sources(lines.iter().map(|line| (line, line.kind))), detail)
}

/// The rows of both versions of a block, in one list. Rows of the kind `omit` are left out.
pub fn of_change(old: &Block, new: &Block, omit: Option<RowKind>, detail: Detail) -> Vec<Row> {
    let [old, new] = [old, new].map(|block| shown_lines(block, detail).collect::<Vec<_>>());
    let [old_texts, new_texts] =
        [&old, &new].map(|lines| lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>());
    let items = Alignment::shortest(&old_texts, &new_texts).items();
    let lines = items.into_iter().map(|item| match item {
        Item::Removed(at) => (&old[at], RowKind::Removed),
        Item::Added(at) => (&new[at], RowKind::Added),
        Item::Kept(at, _) if omit == Some(RowKind::Added) => (&old[at], old[at].kind),
        Item::Kept(_, at) => (&new[at], new[at].kind),
    });
    let lines = lines.filter(|&(_, kind)| Some(kind) != omit).map(|(line, kind)| {
        // A fault stays one, except that one picture of both sides shows it as removed.
        let stays = line.kind == RowKind::Fault && (kind != RowKind::Removed || omit.is_some());
        (line, if stays { RowKind::Fault } else { kind })
    });
    folded(under_their_sources(lines), detail)
}

/// One line of a block, before it is broken into rows.
struct Shown<'a> {
    text: String,
    kind: RowKind,
    quote: Option<&'a str>,
}

/// A source line stands above each run of code that comes from it.
fn under_their_sources<'a>(lines: impl Iterator<Item = (&'a Shown<'a>, RowKind)>) -> Vec<Row> {
    let (mut rows, mut above) = (Vec::new(), None);
    for (line, kind) in lines {
        // Most phis come from no one line, which goes without saying.
        let is_told =
            line.quote.is_some() || line.kind == RowKind::Code && !line.text.contains(" = phi ");
        if is_told && std::mem::replace(&mut above, line.quote) != line.quote {
            let heading = format!("; {}", line.quote.unwrap_or("no source line"));
            rows.extend(rows_of_line(&heading, RowKind::Source));
        }
        rows.extend(rows_of_line(&demangled(&line.text), kind));
    }
    rows
}

/// A block's lines as they would read, whether or not its code is shown.
pub fn texts(block: &Block, detail: Detail) -> Vec<String> {
    shown_lines(block, Detail { names_only: false, ..detail }).map(|line| line.text).collect()
}

fn shown_lines(block: &Block, detail: Detail) -> impl Iterator<Item = Shown<'_>> {
    let mut faults = block.marks.faults.iter().peekable();
    let mut faults_at = move |at| {
        let here = std::iter::from_fn(|| faults.next_if(|fault| fault.instruction == at));
        Vec::from_iter(here.map(|fault| Shown {
            text: sentence(fault),
            kind: RowKind::Fault,
            quote: None,
        }))
    };
    let of_label = faults_at(None);
    let lines = block.lines.iter().enumerate();
    let shown = lines.filter(move |(_, line)| detail.debug_records || !line.is_debug_record);
    let code = shown.flat_map(move |(at, line)| {
        let metadata = if detail.metadata { line.metadata.as_str() } else { "" };
        let faults = faults_at(Some(at));
        let kind = match (line.is_debug_record, faults.is_empty()) {
            (true, _) => RowKind::Aside,
            (false, true) => RowKind::Code,
            (false, false) => RowKind::Faulty,
        };
        let text = [line.code.trim(), metadata].concat();
        [Shown { text, kind, quote: line.quote.as_deref() }].into_iter().chain(faults)
    });
    of_label.into_iter().chain(code).take_while(move |_| !detail.names_only)
}

fn sentence(fault: &Fault) -> String {
    format!("↑ {}", fault.message)
}

pub fn rows_of_fault(fault: &Fault) -> Vec<Row> {
    rows_of_line(&sentence(fault), RowKind::Fault)
}

pub fn rows_of_line(line: &str, kind: RowKind) -> Vec<Row> {
    let line = printable(line);
    if kind == RowKind::Fault {
        let texts = wrap(&line, FAULT_COLUMNS, 2).into_iter().take(MOST_ROWS_PER_INSTRUCTION);
        return texts.map(|text| Row { text, kind, opcode: 0..0 }).collect();
    }
    let parts = if line.starts_with("switch ") { switch_rows(&line) } else { vec![line] };
    let texts = parts.iter().flat_map(|part| wrap(part, CODE_COLUMNS, HANGING_INDENT));
    let mut rows: Vec<Row> = texts.map(|text| Row { text, kind, opcode: 0..0 }).collect();
    if let Some(first) = rows.first_mut().filter(|_| kind != RowKind::Aside) {
        first.opcode = opcode(&first.text);
    }
    leave_out_middle(rows, MOST_ROWS_PER_INSTRUCTION)
}

/// A row for each case, as LLVM prints them.
fn switch_rows(switch: &str) -> Vec<String> {
    let value_type = switch.split(' ').nth(1).unwrap_or_default();
    let cases = tokens(switch).skip_while(|token| token.text != "[");
    let starts = cases.filter(|token| token.text == value_type).map(|token| token.span.start);
    let (mut rows, mut start) = (Vec::new(), 0);
    for end in starts.chain([switch.len()]) {
        rows.push([if start == 0 { "" } else { "  " }, switch[start..end].trim_end()].concat());
        start = end;
    }
    rows
}

fn opcode(text: &str) -> Range<usize> {
    let defines = text.starts_with(['%', '$']);
    let start = find_unquoted(text, " = ").filter(|_| defines).map_or(0, |at| at + " = ".len());
    let rest = &text[start..];
    let prefix = ["tail ", "musttail ", "notail "].into_iter().find(|word| rest.starts_with(word));
    let word = prefix.map_or(0, str::len);
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_';
    start..start + word + rest[word..].find(|c| !is_letter(c)).unwrap_or(rest.len() - word)
}

fn folded(rows: Vec<Row>, detail: Detail) -> Vec<Row> {
    let Some(most) = detail.fold else { return rows };
    folded_to(rows, most)
}

/// Faults are never folded away.
pub fn folded_to(rows: Vec<Row>, most: usize) -> Vec<Row> {
    let is_fault = |row: &Row| matches!(row.kind, RowKind::Faulty | RowKind::Fault);
    let runs = rows.chunk_by(|a, b| is_fault(a) == is_fault(b));
    runs.flat_map(|run| {
        leave_out_middle(run.to_vec(), if is_fault(&run[0]) { usize::MAX } else { most })
    })
    .collect()
}

/// Keeps `most` rows. The end gets the larger half, since the terminator is there.
fn leave_out_middle(mut rows: Vec<Row>, most: usize) -> Vec<Row> {
    // A note in place of a single row would save nothing.
    if let Some(extra @ 2..) = rows.len().checked_sub(most) {
        let text = format!("… {}", count(extra, "more line"));
        rows.splice(most / 2..most / 2 + extra, [Row { text, kind: RowKind::Aside, opcode: 0..0 }]);
    }
    rows
}

/// The width of `text` in a monospace font.
pub fn columns(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().filter_map(|c| c.width()).sum() }
}

/// Breaks `text` after a comma if it can, else at a space, else anywhere.
pub fn wrap(text: &str, width: usize, indent: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let indent = if lines.is_empty() { 0 } else { indent };
        let mut used = indent;
        let overflow = rest.char_indices().find(|(_, c)| {
            used += c.width().unwrap_or(0);
            used > width
        });
        let end = overflow.map_or(rest.len(), |(limit, _)| {
            let after = |mark: &str| rest[..limit].rfind(mark).map(|at| at + mark.len());
            let breaks = ["], ", ", ", " "].into_iter().filter_map(after);
            breaks.into_iter().find(|&at| at > limit / 2).unwrap_or(limit)
        });
        lines.push(" ".repeat(indent) + rest[..end].trim_end());
        rest = rest[end..].trim_start();
    }
    lines
}

/// A block's name, without its middle if it is very long.
pub fn shortened(label: &str) -> String {
    let letters: Vec<char> = printable(label).chars().collect();
    if letters.len() <= LABEL_COLUMNS {
        return letters.into_iter().collect();
    }
    let (start, end) = (&letters[..LABEL_COLUMNS - 12], &letters[letters.len() - 11..]);
    start.iter().chain(&['…']).chain(end).collect()
}
