//! What is wrong with the blocks, edges and names of IR, found from its text alone.
//!
//! Types are not checked. Valid IR has no fault, and where one fault hides what the writer meant,
//! the checks that depend on it stay silent.

mod blocks;
mod dominance;
mod locate;
mod names;
mod old_syntax;
mod phis;

use rayon::prelude::*;

pub use locate::Source;
pub use old_syntax::old_syntax;

use crate::text::listing::{self, Edge, Fault, FaultKind, Line, Listing, Marks};
use crate::text::{self, Instruction, find_unquoted, written};
use blocks::Body;

/// A fault as a check finds it.
struct Finding<'t> {
    kind: FaultKind,
    block: usize,
    instruction: Option<usize>,
    /// The slice of the text that it is about.
    at: &'t str,
    message: String,
    /// Blocks, from the entry on.
    path: Vec<usize>,
}

impl<'t> Finding<'t> {
    /// `site` is a block, and the position of an instruction in it.
    fn new(kind: FaultKind, site: (usize, usize), at: &'t str, message: String) -> Self {
        Self { kind, block: site.0, instruction: Some(site.1), at, message, path: Vec::new() }
    }
}

/// Each function of the text, with its faults marked.
pub fn listings(source: &Source) -> Vec<Listing> {
    let listing = |text| {
        let function = written::Function::read(text)?;
        let body = Body::new(&function, source);
        let mut listing = unmarked(&body, function.printed_name);
        if !function.has_open_quote {
            findings(&body).into_iter().for_each(|it| mark(&mut listing, it, source));
        }
        Some(listing)
    };
    written::definitions(source.text).into_par_iter().filter_map(listing).collect()
}

fn findings<'t>(body: &Body<'_, 't>) -> Vec<Finding<'t>> {
    let checks = [blocks::check, names::check, phis::check, dominance::check];
    let mut findings: Vec<_> = checks.iter().flat_map(|check| check(body)).collect();
    findings.sort_by_key(|it| (it.block, it.instruction, it.kind));
    // An instruction may name one thing twice.
    findings.dedup_by(|a, b| {
        (a.block, a.instruction, &a.message) == (b.block, b.instruction, &b.message)
    });
    findings
}

fn unmarked(body: &Body, printed_name: &str) -> Listing {
    let line = |instruction: &&written::Instruction| {
        let mut code = instruction.code();
        let metadata = code.split_off(find_unquoted(&code, ", !").unwrap_or(code.len()));
        Line { code, metadata, ..Line::default() }
    };
    let blocks = body.blocks.iter().zip(0..).map(|(block, id)| {
        let code = block.terminator().map(written::Instruction::code).unwrap_or_default();
        let edges = Instruction::new(&code)
            .successors()
            .filter_map(|(target, kind)| Some(Edge { to: body.block_named(target)? as u32, kind }));
        listing::Block {
            weights: Vec::new(),
            frequency: None,
            id,
            label: block.label.clone(),
            lines: block.instructions.iter().map(line).collect(),
            edges: edges.collect(),
            ends_in_unreachable: block.terminator().is_some_and(|it| it.opcode() == "unreachable"),
            marks: Marks::default(),
        }
    });
    Listing { name: text::symbol(printed_name), blocks: blocks.collect() }
}

fn mark(listing: &mut Listing, finding: Finding, source: &Source) {
    let Finding { kind, block, instruction, at, message, path } = finding;
    for step in path.windows(2) {
        let from = &mut listing.blocks[step[0]];
        from.marks.on_path.extend(from.edges.iter().position(|edge| edge.to as usize == step[1]));
    }
    let path = path.iter().map(|&block| listing.blocks[block].label.clone()).collect();
    let (line, column) = (source.line(at), source.column(at));
    let listing::Block { label, marks, .. } = &mut listing.blocks[block];
    marks.faults.push(Fault {
        kind,
        block: label.clone(),
        instruction,
        line,
        column,
        message,
        path,
    });
}
