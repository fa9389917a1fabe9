//! Machine functions as `llc` prints them between passes.

use rustc_hash::FxHashSet;

use super::builder::Builder;
use super::listing::{EdgeKind, Line, Listing};
use super::token::{find_unquoted, split_comment};

pub struct MachineFunction {
    pub listing: Listing,
    /// For each block, the name or number of the block of IR that it was made for. Those that split
    /// an edge have none.
    pub ir_blocks: Vec<Option<String>>,
}

pub fn machine_function(name: &str, text: &str) -> MachineFunction {
    let (mut builder, mut ir_blocks) = (Builder::default(), Vec::new());
    let mut landing_pads = FxHashSet::default();
    for line in text.lines() {
        if let Some(header) = line.strip_prefix("bb.").and_then(|it| it.strip_suffix(':')) {
            // Such as `bb.3.if.then (landing-pad, align 16):` or `bb.3 (%ir-block.8):`.
            let with_remarks = header.strip_suffix(')').and_then(|it| it.rsplit_once(" ("));
            let (label, remarks) = with_remarks.unwrap_or((header, ""));
            let number = block_number(label);
            builder.start_block(&format!("bb.{label}"), number);
            let unnamed = || remarks.strip_prefix("%ir-block.").map(block_number);
            ir_blocks
                .push(label[number.len()..].strip_prefix('.').or_else(unnamed).map(Into::into));
            if remarks.contains("landing-pad") {
                landing_pads.insert(number);
            }
            continue;
        }
        let (Some(from), Some(text)) =
            (builder.blocks.len().checked_sub(1), line.strip_prefix("  "))
        else {
            continue;
        };
        let (code, comment) = split_comment(text.trim_start());
        if let Some(successors) = code.strip_prefix("successors:") {
            let targets = successors.split("%bb.").skip(1).map(block_number);
            builder.edges.extend(targets.map(|to| (from, to.to_owned(), EdgeKind::Jump)));
        } else if !(code.is_empty() || code.starts_with("liveins:") || code.starts_with("DBG_")) {
            let source = builder.source(comment);
            builder.blocks[from].lines.push(Line { source, ..instruction(code) });
        }
    }
    for (_, target, kind) in &mut builder.edges {
        if landing_pads.contains(target.as_str()) {
            *kind = EdgeKind::Unwind;
        }
    }
    MachineFunction { listing: builder.finish(name), ir_blocks }
}

fn block_number(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default()
}

/// Leaves out the debug references and the long list of registers that a call preserves.
fn instruction(text: &str) -> Line {
    let (text, memory) = text.split_at(find_unquoted(text, " :: ").unwrap_or(text.len()));
    let debug = [" debug-instr-number ", " debug-location "].iter().find_map(|it| text.find(it));
    let text = text[..debug.unwrap_or(text.len())].trim_end_matches(',');
    let mask = text.split_once("<regmask ").and_then(|(a, b)| Some((a, b.split_once('>')?.1)));
    let code = mask.map_or(text.to_owned(), |(before, after)| format!("{before}<regmask>{after}"));
    Line { code, metadata: memory.to_owned(), ..Line::default() }
}
