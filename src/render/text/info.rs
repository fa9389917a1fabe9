//! The shape of a function's graph, and the walk that finds its back edges.

mod as_is;
mod structure;

use std::collections::BTreeSet;
use std::fmt::{self, Display};

pub use as_is::AsIsInfo;
use rustc_hash::FxHashMap;
use serde::Serialize;
pub use structure::Structure;

use super::{DIM, PLAIN, Size, WARNING, count, title};
use crate::demangle::demangle;
use crate::graph::{self, BackEdge, Dominators, Loops, Move, Nest, Plain};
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
    /// Those ways in.
    irreducible_entries: Vec<String>,
    /// Its nodes are the positions of the blocks.
    #[serde(skip)]
    graph: Plain,
    #[serde(skip)]
    labels: Vec<String>,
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
    parent: Option<String>,
    depth: usize,
}

impl FunctionInfo {
    pub fn of(f: &Function) -> Self {
        let blocks = Vec::from_iter(f.blocks());
        let positions: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let graph = graph::plain(f.blocks().map(|it| f.successors(it).map(|to| positions[&to])));
        let labels = f.blocks().map(|block| f.label(block)).collect();
        Self::new(f.name(), graph, labels, Size::of(f).instructions, |header, latches| {
            f.loop_line(blocks[header], &Vec::from_iter(latches.iter().map(|&at| blocks[at])))
        })
    }

    /// `line` gives the source line of a loop, from its header and its latches.
    fn new(
        name: String,
        graph: Plain,
        labels: Vec<String>,
        instructions: usize,
        line: impl Fn(usize, &[usize]) -> Option<u32>,
    ) -> Self {
        let (back_edges, loops) = (graph::back_edges(&graph, 0), Loops::new(&graph, 0));
        let nest = Nest::of_loops(&graph, &Dominators::new(&graph, 0));
        let is_entry = Nest::of_cycles(&graph).irreducible_entries();
        let label = |block: usize| labels[block].clone();
        let edge = |edge: &BackEdge<_>| EdgeInfo { from: label(edge.from), to: label(edge.to) };
        let headers = BTreeSet::from_iter(back_edges.iter().map(|edge| edge.to));
        let natural = |&(header, ref latches): &(usize, Vec<usize>)| LoopInfo {
            header: label(header),
            line: line(header, latches),
            parent: nest.enclosing(header).map(label),
            depth: nest.depth(header),
        };
        Self {
            demangled: demangle(&name),
            name,
            blocks: labels.len(),
            edges: graph.edge_count(),
            instructions,
            unreachable_blocks: graph::unreachable(&graph, 0).into_iter().map(label).collect(),
            back_edges: back_edges.iter().map(edge).collect(),
            loop_headers: headers.into_iter().map(label).collect(),
            loops: loops.latches.iter().map(natural).collect(),
            irreducible_cycles: loops.irreducible.iter().map(edge).collect(),
            irreducible_entries: (0..labels.len()).filter(|&it| is_entry[it]).map(label).collect(),
            graph,
            labels,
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
        let names = |labels: &[String]| Vec::from_iter(labels.iter().map(|it| format!("%{it}")));
        let mut entries = names(&self.irreducible_entries);
        entries.iter_mut().take(1).for_each(|first| first.insert_str(0, "entered at "));
        let rows: [(_, Vec<String>); 4] = [
            ("unreachable blocks", names(&self.unreachable_blocks)),
            ("back edges", edges(&self.back_edges)),
            ("loop headers", loops.collect()),
            ("irreducible cycles", entries),
        ];
        let mut rows = rows.into_iter().filter(|(_, members)| !members.is_empty());
        rows.try_for_each(|(heading, members)| {
            writeln!(out, "  {heading:<18}  {}", members.join(", "))
        })
    }
}

/// One line per move of the depth-first walk, with the stack after it.
pub fn walk(of: &FunctionInfo) -> String {
    let label = |block: usize| of.labels[block].as_str();
    let (mut stack, mut lines) = (Vec::new(), Vec::new());
    graph::walk(&of.graph, [0], |step| {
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
