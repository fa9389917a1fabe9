//! The figure of each aspect, from the facts in [`graph`].

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::figure::ROOT;
use super::{Aspect, Figure, Subject};
use crate::graph::{self, Dependence, DepthFirst, Dominators, EdgeClass, MOST_MEMBERS};
use crate::render::picture::{arrows, wrap};
use crate::render::theme::Stroke;
use crate::terminal::count;
use crate::text::listing::EdgeKind;

/// On an edge that exists only because an endless loop is given an exit.
const ENDLESS: &str = "endless loop";
const ON_ENDLESS_LOOPS: &str = "; as in LLVM, one block of an endless loop counts as an exit";
/// Cases that fall through into one block are named on one arrow, up to this many.
const MOST_CASES: usize = 8;
const LABEL_COLUMNS: usize = 24;

impl Subject<'_> {
    pub(super) fn figure(&self, aspect: Aspect) -> Figure {
        match aspect {
            _ if self.blocks().is_empty() => Figure::default(),
            Aspect::Cfg => Figure::default(),
            Aspect::Dominators => self.dominator_tree(),
            Aspect::PostDominators => self.post_dominator_tree(),
            Aspect::Frontiers => self.frontiers(),
            Aspect::ControlDependence => self.control_dependence(),
            Aspect::Loops => self.loop_nest(),
            Aspect::DepthFirst => self.depth_first(),
        }
    }

    fn dominator_tree(&self) -> Figure {
        let tree = Dominators::new(&self.graph, 0);
        let caption = "every path from the entry to a block passes those above it";
        let mut figure = Figure::new(Some("dominator tree"), &self.without_dead(caption, &tree));
        self.add_tree(&mut figure, &tree, None);
        figure
    }

    fn post_dominator_tree(&self) -> Figure {
        let (tree, exits) = (Dominators::post_of_plain(&self.graph), graph::exits(&self.graph));
        let caption = "every path from a block to an exit passes those above it";
        let mut figure = Figure::new(Some("post-dominator tree"), caption);
        let endless = self.endless(&exits);
        let has_one_end = exits.len() == 1 && endless.is_empty();
        if has_one_end {
            figure.node(self.id(exits[0]));
        } else {
            figure.add_root("virtual exit");
        }
        self.add_tree(&mut figure, &tree, (!has_one_end).then_some(ROOT));
        if !endless.is_empty() {
            figure.caption += ON_ENDLESS_LOOPS;
        }
        // Its other children are blocks that lead to several exits.
        let exits = FxHashSet::from_iter(exits.iter().map(|&exit| self.id(exit)));
        let arrows = figure.nodes.get_mut(&ROOT).into_iter().flat_map(|root| &mut root.arrows);
        for arrow in arrows.filter(|arrow| exits.contains(&arrow.to)) {
            arrow.label.push(if endless.contains(&arrow.to) { ENDLESS } else { "exit" }.to_owned());
        }
        figure
    }

    /// What has no parent hangs from `top`.
    fn add_tree(&self, figure: &mut Figure, tree: &Dominators<usize>, top: Option<u32>) {
        for block in self.blocks().filter(|&block| tree.contains(block)) {
            figure.node(self.id(block));
            if let Some(parent) = tree.parent(block).map(|it| self.id(it)).or(top) {
                figure.node(parent).point(self.id(block), Vec::new(), Stroke::Plain);
            }
        }
    }

    fn frontiers(&self) -> Figure {
        let tree = Dominators::new(&self.graph, 0);
        let Some(frontiers) = graph::frontiers(&self.graph, &tree) else {
            return Figure::new(None, &too_many("members of dominance frontiers"));
        };
        let caption = "DF is the dominance frontier: where the block's dominance ends";
        let mut figure = Figure::new(None, caption);
        for block in self.blocks().filter(|&block| tree.contains(block)) {
            figure
                .node(self.id(block))
                .note(&format!("DF = {{{}}}", self.labels(&frontiers[block])));
        }
        figure
    }

    fn control_dependence(&self) -> Figure {
        let tree = Dominators::post_of_plain(&self.graph);
        let caption = "once a branch goes the way that an arrow names, the block cannot be avoided";
        let mut figure = Figure::new(Some("control dependence"), caption);
        if !self.endless(&graph::exits(&self.graph)).is_empty() {
            figure.caption += ON_ENDLESS_LOOPS;
        }
        let start = figure.add_root("virtual entry");
        let Some(dependences) = graph::control_dependences(&self.graph, &tree) else {
            return Figure { caption: too_many("dependences"), ..figure };
        };
        // What post-dominates the entry runs whenever the function does.
        for block in std::iter::successors(Some(0), |&block| tree.parent(block)) {
            start.point(self.id(block), Vec::new(), Stroke::Plain);
        }
        let words = Vec::from_iter(self.blocks().map(|block| self.words_for_edges(block)));
        let mut arrows = Vec::new();
        for (block, edges) in dependences.iter().enumerate() {
            figure.node(self.id(block));
            for edges in edges.chunk_by(|a, b| a.branch == b.branch) {
                let words = |it: &Dependence| &words[it.branch][&self.id(it.successor)];
                let label = super::listed(edges.iter().map(|it| words(it).1.clone()), MOST_CASES);
                arrows.push((words(&edges[0]).0, edges[0].branch, block, label));
            }
        }
        // What depends on one edge stands together.
        arrows.sort_by_key(|&(slot, ..)| slot);
        for (_, branch, block, label) in arrows {
            let label = wrap(&label, LABEL_COLUMNS, 0);
            figure.node(self.id(branch)).point(self.id(block), label, Stroke::Plain);
        }
        figure
    }

    /// For each target's id, the place of its arrow in the graph's picture, and its label.
    fn words_for_edges(&self, block: usize) -> FxHashMap<u32, (usize, String)> {
        let block = &self.listing.blocks[block];
        let arrows = arrows::of_block(block);
        let is_call = block.edges.iter().any(|edge| edge.kind == EdgeKind::Normal);
        let words = |label: &[String]| match label {
            _ if arrows.len() == 1 => ENDLESS.to_owned(),
            [] if is_call => "normal".to_owned(),
            lines => lines.join(" "),
        };
        arrows.iter().enumerate().map(|(slot, it)| (it.to, (slot, words(&it.label)))).collect()
    }

    fn depth_first(&self) -> Figure {
        let caption = "pre and post count when a depth-first walk enters and leaves a block";
        let (mut figure, walk) = (Figure::new(None, caption), DepthFirst::new(&self.graph, 0));
        // The picture has it last.
        if self
            .listing
            .blocks
            .iter()
            .flat_map(|it| &it.edges)
            .any(|it| it.kind == EdgeKind::Default)
        {
            figure.caption += "; it takes a switch's default first";
        }
        let postorder = walk.postorder_numbers();
        for block in self.blocks().filter(|&block| walk.is_reachable(block)) {
            let node = figure.node(self.id(block));
            node.note(&format!(
                "pre {}, post {}",
                walk.preorder_number(block) + 1,
                postorder[block] + 1
            ));
            for to in IndexSet::<_>::from_iter(self.successors(block)) {
                let class = walk.class_of(block, to);
                let stroke = match class {
                    EdgeClass::Tree => Stroke::Tree,
                    EdgeClass::Back => Stroke::Back,
                    EdgeClass::Forward => Stroke::Forward,
                    EdgeClass::Cross => Stroke::Cross,
                };
                node.point(self.id(to), vec![class.name().to_owned()], stroke);
            }
        }
        figure
    }

    /// The ids of those exits that lie in endless loops.
    fn endless(&self, exits: &[usize]) -> FxHashSet<u32> {
        let goes_on = |&&exit: &&usize| self.successors(exit).next().is_some();
        exits.iter().filter(goes_on).map(|&exit| self.id(exit)).collect()
    }

    /// The caption of a figure that has no place for unreachable blocks.
    pub(super) fn without_dead(&self, caption: &str, tree: &Dominators<usize>) -> String {
        match self.blocks().filter(|&block| !tree.contains(block)).count() {
            0 => caption.to_owned(),
            dead => format!("{caption}; {} left out", count(dead, "unreachable block")),
        }
    }
}

fn too_many(things: &str) -> String {
    format!("there are more than {MOST_MEMBERS} {things}, so none is shown")
}
