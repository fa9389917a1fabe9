//! Telling loops from irreducible cycles.
//!
//! A back edge closes a natural loop if its target dominates its source: the loop can then be entered
//! only at that header. Otherwise the cycle has a second way in, and loop passes leave it alone.

use super::back_edges::{BackEdge, back_edges};
use crate::ir::{BlockId, Dominance, Function, Metadata};

#[derive(Debug)]
pub struct Cycles {
    pub back_edges: Vec<BackEdge>,
    /// In layout order.
    pub loops: Vec<Loop>,
    /// The back edges that close no natural loop.
    pub irreducible: Vec<BackEdge>,
}

#[derive(Debug)]
pub struct Loop {
    pub header: BlockId,
    /// The sources of its back edges.
    pub latches: Vec<BlockId>,
}

impl Cycles {
    pub fn of(f: &Function) -> Self {
        let back_edges = back_edges(f);
        let dominance = Dominance::of(f);
        let (natural, irreducible): (Vec<_>, _) =
            back_edges.iter().partition(|edge| dominance.dominates(edge.to, edge.from));
        let mut latches = vec![Vec::new(); f.block_id_bound()];
        natural.iter().for_each(|edge: &BackEdge| latches[edge.to.index()].push(edge.from));
        let loops = f
            .blocks()
            .map(|header| Loop { header, latches: std::mem::take(&mut latches[header.index()]) });
        Self {
            loops: loops.filter(|found| !found.latches.is_empty()).collect(),
            back_edges,
            irreducible,
        }
    }
}

impl Loop {
    /// The source line where the loop starts, if there is debug info.
    pub fn line(&self, f: &Function) -> Option<u32> {
        let marked = self.latches.iter().find_map(|&latch| {
            let &Metadata::Node(node) = f[f.terminator(latch)].metadata.get("llvm.loop")? else {
                return None;
            };
            let start = f.facts().members(node)?.nth(1)?.strip_prefix('!')?.parse().ok()?;
            f.facts().numeric_field(start, "line")
        });
        marked.or_else(|| f.insts(self.header).find_map(|inst| Some(f.source_line(inst)?.line)))
    }
}
