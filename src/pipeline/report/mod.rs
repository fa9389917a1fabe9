//! An observation for people and for programs: as a table, as JSON, and as a page.

pub mod json;
pub mod page;
pub mod terminal;

use crate::render::page::RemarkKind;
use crate::text::listing::SourceLine;

fn kind_word(kind: RemarkKind) -> &'static str {
    match kind {
        RemarkKind::Passed => "passed",
        RemarkKind::Missed => "missed",
        RemarkKind::Analysis => "analysis",
    }
}

fn position(source: &SourceLine) -> String {
    format!("{}:{}:{}", source.file, source.line, source.column)
}
