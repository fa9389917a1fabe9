//! What dominates, controls and encloses each block: as JSON, and as a table.

use indexmap::IndexSet;
use petgraph::visit::IntoNeighbors;
use serde::Serialize;

use super::FunctionInfo;
use crate::graph::{self, Dependence, DepthFirst, Dominators, EdgeClass, MOST_MEMBERS, Nest};
use crate::json::{object, written};
use crate::render::structure::{Aspect, listed};
use crate::terminal::table;

/// Every row of a table is as wide as the widest.
const MOST_IN_A_CELL: usize = 8;

pub struct Structure<'a> {
    of: &'a FunctionInfo,
    dominators: Dominators<usize>,
    post_dominators: Dominators<usize>,
    frontiers: Option<Vec<Vec<usize>>>,
    dependences: Option<Vec<Vec<Dependence>>>,
    loops: Nest,
    cycles: Nest,
    walk: DepthFirst,
    postorder: Vec<usize>,
}

impl<'a> Structure<'a> {
    pub fn of(of: &'a FunctionInfo) -> Self {
        let graph = &of.graph;
        let (dominators, walk) = (Dominators::new(graph, 0), DepthFirst::new(graph, 0));
        let post_dominators = Dominators::post_of_plain(graph);
        Self {
            of,
            frontiers: graph::frontiers(graph, &dominators),
            dependences: graph::control_dependences(graph, &post_dominators),
            loops: Nest::of_loops(graph, &dominators),
            cycles: Nest::of_cycles(graph),
            postorder: walk.postorder_numbers(),
            dominators,
            post_dominators,
            walk,
        }
    }

    /// The fields that a function gains, and a note if any is left out.
    pub fn json(&self) -> (impl Serialize + use<>, Option<String>) {
        let entries = self.cycles.entries();
        let cycle = |header: usize| {
            written(object! {
                header: self.label(header),
                parent: self.cycles.enclosing(header).map(|it| self.label(it)),
                depth: self.cycles.depth(header),
                entries: entries.as_ref().map(|all| self.labels(&all[header])),
            })
        };
        let fields = object! {
            exits: written(self.labels(&graph::exits(&self.of.graph))),
            cycles: Vec::from_iter(self.cycles.headers().map(cycle)),
            structure: Vec::from_iter(self.blocks().map(|block| written(self.block(block)))),
        };
        let parts = [
            ("frontiers", self.frontiers.is_none()),
            ("control dependences", self.dependences.is_none()),
            ("cycles' entries", entries.is_none()),
        ];
        let missing = Vec::from_iter(parts.iter().filter(|it| it.1).map(|it| it.0)).join(" and ");
        let name = &self.of.demangled;
        let note =
            format!("{name}: its {missing} are null, being past the limit of {MOST_MEMBERS}");
        (fields, (!missing.is_empty()).then_some(note))
    }

    fn block(&self, block: usize) -> impl Serialize {
        #[derive(Serialize)]
        struct Block<'a, Edges, Successors> {
            label: &'a str,
            dominator: Option<&'a str>,
            post_dominator: Option<&'a str>,
            frontier: Option<Vec<&'a str>>,
            r#loop: Option<&'a str>,
            loop_depth: usize,
            cycle: Option<&'a str>,
            control_dependences: Option<Edges>,
            preorder: Option<usize>,
            postorder: Option<usize>,
            successors: Successors,
        }
        let label = |block| self.label(block);
        let edge = |it: &Dependence| object! { from: label(it.branch), to: label(it.successor) };
        let successor = |(to, class): (_, Option<EdgeClass>)| object! { label: label(to), kind: class.map(EdgeClass::name) };
        let (preorder, postorder) = self.numbers(block).unzip();
        Block {
            label: label(block),
            dominator: self.dominators.parent(block).map(label),
            post_dominator: self.post_dominators.parent(block).map(label),
            frontier: self.frontiers.as_ref().map(|all| self.labels(&all[block])),
            r#loop: self.loops.innermost(block).map(label),
            loop_depth: self.loops.depth(block),
            cycle: self.cycles.innermost(block).map(label),
            control_dependences: (self.dependences.as_ref())
                .map(|all| Vec::from_iter(all[block].iter().map(edge))),
            preorder,
            postorder,
            successors: Vec::from_iter(self.successors(block).map(successor)),
        }
    }

    /// A row for each block, and a column for each aspect.
    pub fn table(&self, aspects: &[Aspect]) -> String {
        let head = |aspect: &Aspect| match aspect {
            Aspect::Cfg => "successors",
            Aspect::Dominators => "dominator",
            Aspect::PostDominators => "post-dominator",
            Aspect::Frontiers => "frontier",
            Aspect::ControlDependence => "depends on",
            Aspect::Loops => "loop",
            Aspect::DepthFirst => "depth-first walk",
        };
        let heads = Vec::from_iter(["block"].into_iter().chain(aspects.iter().map(head)));
        let row = |block: usize| {
            let cells = aspects.iter().map(|&aspect| self.cell(aspect, block));
            let cells = cells.map(|cell| cell.filter(|it| !it.is_empty()).unwrap_or("-".into()));
            [self.name(block)].into_iter().chain(cells).collect()
        };
        let text = table(&heads, self.blocks().map(row));
        text.lines().flat_map(|line| ["    ", line, "\n"]).collect()
    }

    fn cell(&self, aspect: Aspect, block: usize) -> Option<String> {
        let name = |block| self.name(block);
        let too_many = || "(too many)".to_owned();
        Some(match aspect {
            Aspect::Cfg => listed(self.successors(block).map(|it| name(it.0)), MOST_IN_A_CELL),
            Aspect::Dominators => name(self.dominators.parent(block)?),
            Aspect::PostDominators => name(self.post_dominators.parent(block)?),
            Aspect::Frontiers => self.frontiers.as_ref().map_or_else(too_many, |all| {
                listed(all[block].iter().copied().map(name), MOST_IN_A_CELL)
            }),
            Aspect::ControlDependence => self.dependences.as_ref().map_or_else(too_many, |all| {
                let edge =
                    |it: &Dependence| format!("{} → {}", name(it.branch), name(it.successor));
                listed(all[block].iter().map(edge), MOST_IN_A_CELL)
            }),
            Aspect::Loops => {
                format!("{}, depth {}", name(self.loops.innermost(block)?), self.loops.depth(block))
            }
            Aspect::DepthFirst => {
                let (pre, post) = self.numbers(block)?;
                let edges = self.successors(block).map(|(to, class)| {
                    format!("{} to {}", class.map_or("", EdgeClass::name), name(to))
                });
                let cell = format!("pre {pre}, post {post}; {}", listed(edges, MOST_IN_A_CELL));
                cell.trim_end_matches("; ").to_owned()
            }
        })
    }

    /// In preorder and in postorder, from 1.
    fn numbers(&self, block: usize) -> Option<(usize, usize)> {
        let numbers = (self.walk.preorder_number(block) + 1, self.postorder[block] + 1);
        self.walk.is_reachable(block).then_some(numbers)
    }

    /// Each once, in the order in which the walk takes them.
    fn successors(
        &self,
        block: usize,
    ) -> impl ExactSizeIterator<Item = (usize, Option<EdgeClass>)> {
        let class = move |to| self.walk.is_reachable(block).then(|| self.walk.class_of(block, to));
        IndexSet::<_>::from_iter(self.of.graph.neighbors(block))
            .into_iter()
            .map(move |to| (to, class(to)))
    }

    fn blocks(&self) -> std::ops::Range<usize> {
        0..self.of.labels.len()
    }

    fn name(&self, block: usize) -> String {
        format!("%{}", self.label(block))
    }

    fn label(&self, block: usize) -> &'a str {
        &self.of.labels[block]
    }

    fn labels(&self, blocks: &[usize]) -> Vec<&'a str> {
        blocks.iter().map(|&block| self.label(block)).collect()
    }
}
