//! The shape of a function's graph, and the walk that finds its back edges.

mod as_is;

use std::fmt::{self, Display};

pub use as_is::AsIsInfo;
use petgraph::visit::{IntoNeighbors, NodeIndexable};
use serde::Serialize;

use super::{DIM, PLAIN, Size, WARNING, count, title};
use crate::demangle::demangle;
use crate::graph::{self, BackEdge, Loops, Move};
use crate::ir::Function;

/// Of a deeper stack only the top is shown.
const DEEPEST_STACK_SHOWN: usize = 12;

/// Blocks are named by their labels.
#[derive(Serialize)]
pub struct FunctionInfo {
    name: String,
    demangled: String,
    blocks: usize,
    edges: usize,
    instructions: usize,
    unreachable_blocks: Vec<String>,
    back_edges: Vec<EdgeInfo>,
    /// The targets of the back edges, which is what SimplifyCFG protects.
    loop_headers: Vec<String>,
    loops: Vec<LoopInfo>,
    /// The back edges whose cycle has more than one way in.
    irreducible_cycles: Vec<EdgeInfo>,
}

#[derive(Serialize)]
struct EdgeInfo {
    from: String,
    to: String,
}

#[derive(Serialize)]
struct LoopInfo {
    header: String,
    line: Option<u32>,
}

impl FunctionInfo {
    pub fn of(f: &Function) -> Self {
        let Size { blocks, edges, instructions } = Size::of(f);
        let (back_edges, loops) = (graph::back_edges(f, f.entry()), Loops::new(f, f.entry()));
        let edge = |edge: &BackEdge<_>| EdgeInfo { from: f.label(edge.from), to: f.label(edge.to) };
        let headers: std::collections::BTreeSet<_> =
            back_edges.iter().map(|edge| edge.to).collect();
        Self {
            name: f.name(),
            demangled: demangle(&f.name()),
            blocks,
            edges,
            instructions,
            unreachable_blocks: graph::unreachable(f, f.entry())
                .into_iter()
                .map(|block| f.label(block))
                .collect(),
            back_edges: back_edges.iter().map(edge).collect(),
            loop_headers: headers.into_iter().map(|block| f.label(block)).collect(),
            loops: loops
                .latches
                .iter()
                .map(|(header, latches)| LoopInfo {
                    header: f.label(*header),
                    line: f.loop_line(*header, latches),
                })
                .collect(),
            irreducible_cycles: loops.irreducible.iter().map(edge).collect(),
        }
    }
}

impl Display for FunctionInfo {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes =
            [(self.blocks, "block"), (self.edges, "edge"), (self.instructions, "instruction")];
        writeln!(
            out,
            "{}: {}",
            title(&self.name),
            sizes.map(|(number, noun)| count(number, noun)).join(", ")
        )?;
        let edges = |edges: &[EdgeInfo]| {
            edges.iter().map(|edge| format!("%{} → %{}", edge.from, edge.to)).collect()
        };
        let loops = self.loops.iter().map(|found| match found.line {
            Some(line) => format!("%{} (line {line})", found.header),
            None => format!("%{}", found.header),
        });
        let rows: [(_, Vec<String>); 4] = [
            (
                "unreachable blocks",
                self.unreachable_blocks.iter().map(|label| format!("%{label}")).collect(),
            ),
            ("back edges", edges(&self.back_edges)),
            ("loop headers", loops.collect()),
            ("irreducible cycles", edges(&self.irreducible_cycles)),
        ];
        let mut rows = rows.into_iter().filter(|(_, members)| !members.is_empty());
        rows.try_for_each(|(heading, members)| {
            writeln!(out, "  {heading:<18}  {}", members.join(", "))
        })
    }
}

/// One line per move of the depth-first walk, with the stack after it.
pub fn walk(f: &Function) -> String {
    walk_from(f, f.entry(), |block| f.label(block))
}

fn walk_from<G: IntoNeighbors + NodeIndexable>(
    graph: G,
    entry: G::NodeId,
    label: impl Fn(G::NodeId) -> String,
) -> String {
    let (mut stack, mut lines) = (Vec::new(), Vec::new());
    graph::walk(graph, [entry], |step| {
        let (style, action) = match step {
            Move::Enter { node: block, .. } => {
                stack.push(label(block));
                (PLAIN, format!("enter %{}", label(block)))
            }
            Move::Leave(block) => {
                stack.pop();
                (DIM, format!("leave %{}", label(block)))
            }
            Move::Skip { to, .. } => (DIM, format!("skip  %{}: done already", label(to))),
            Move::Back(edge) => {
                (WARNING, format!("back edge to %{}: on the stack", label(edge.to)))
            }
        };
        let hidden = stack.len().saturating_sub(DEEPEST_STACK_SHOWN);
        lines.push((
            style,
            action,
            format!("{}{}", if hidden > 0 { "… " } else { "" }, stack[hidden..].join(" ")),
        ));
    });
    let width = lines.iter().map(|(_, action, _)| action.chars().count()).max().unwrap_or(0);
    lines
        .iter()
        .map(|(style, action, stack)| format!("    {style}{action:<width$}{style:#}  [{stack}]\n"))
        .collect()
}
