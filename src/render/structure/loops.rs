//! The loop nest: natural loops and irreducible cycles in one tree.
//!
//! Each natural loop lies in the cycle that has the same header, and is all of it unless that cycle
//! is irreducible. So the tree is that of the cycles, with the loop below the cycle where both exist.

use indexmap::IndexMap;

use super::figure::ROOT;
use super::{Figure, Subject};
use crate::graph::{self, Dominators, Nest};
use crate::render::theme::{Stroke, Tone};

/// A node of the tree. A loop or a cycle goes by its header.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Region {
    Function,
    Loop(usize),
    Irreducible(usize),
}

impl Subject<'_> {
    pub(super) fn loop_nest(&self) -> Figure {
        let tree = Dominators::new(&self.graph, 0);
        let (loops, cycles) = (Nest::of_loops(&self.graph, &tree), Nest::of_cycles(&self.graph));
        let (is_irreducible, entries) = (cycles.irreducible_headers(), cycles.entries());
        let around = |block: usize| match cycles.enclosing(block) {
            None => Region::Function,
            Some(header) if loops.enclosing(block) == Some(header) => Region::Loop(header),
            Some(header) => Region::Irreducible(header),
        };
        let mut latches = vec![Vec::new(); self.blocks().len()];
        for (from, to) in graph::edges(&self.graph).filter(|&(from, to)| tree.dominates(to, from)) {
            latches[to].push(from);
        }

        let caption = "a loop goes by its header; it also has the blocks of the loops below it";
        let mut figure = Figure::new(Some("loop nest"), &self.without_dead(caption, &tree));
        figure.add_root("whole function");
        let mut members = IndexMap::<_, Vec<_>>::new();
        for block in self.blocks().filter(|&block| tree.contains(block)) {
            let mut home = around(block);
            let mut descend = |region, tag: String, tone, note: String| {
                let id = self.id_of(region);
                figure.node(self.id_of(home)).point(id, Vec::new(), Stroke::Plain);
                figure.node(id).title = Some((self.label(block), tag, tone));
                figure.node(id).note(&note);
                home = region;
            };
            if is_irreducible[block] {
                let list =
                    entries.as_ref().map_or("too many".into(), |all| self.labels(&all[block]));
                let tone = Tone::Irreducible;
                descend(
                    Region::Irreducible(block),
                    tone.name().into(),
                    tone,
                    format!("entries: {list}"),
                );
            }
            if loops.is_header(block) {
                latches[block].dedup();
                let noun = if latches[block].len() == 1 { "latch" } else { "latches" };
                let note = format!("{noun}: {}", self.labels(&latches[block]));
                let tag = format!("loop, depth {}", loops.depth(block));
                descend(Region::Loop(block), tag, Tone::LoopHeader, note);
            }
            members.entry(home).or_default().push(block);
        }
        for (region, blocks) in members {
            figure.node(self.id_of(region)).note(&format!("blocks: {}", self.labels(&blocks)));
        }
        if cycles.headers().next().is_none() {
            figure.caption = self.without_dead("there are no loops", &tree);
        }
        figure
    }

    /// The same in every listing of a history, and no block's.
    fn id_of(&self, region: Region) -> u32 {
        match region {
            Region::Function => ROOT,
            Region::Loop(header) => ROOT - 1 - 2 * self.id(header),
            Region::Irreducible(header) => ROOT - 2 - 2 * self.id(header),
        }
    }
}
