//! The graph that is really laid out: the caller's, with label nodes and one root above it all.

use super::{Link, Node, Size, ports};
use crate::graph::{self, DepthFirst};

pub struct Flow {
    /// The caller's nodes, then the labels of fan-outs, then the root.
    pub nodes: Vec<FlowNode>,
    /// The caller's links in order, then those that are added here.
    pub arcs: Vec<Arc>,
    pub root: usize,
    pub walk: DepthFirst,
}

#[derive(Default)]
pub struct FlowNode {
    pub size: Size,
    pub fans_out: bool,
    pub is_label: bool,
    pub outgoing: Vec<usize>,
    pub incoming: Vec<usize>,
}

pub struct Arc {
    pub from: usize,
    pub link: Link,
    /// An invisible arc only says where unreachable code goes.
    pub is_visible: bool,
    pub goes_up: bool,
}

pub const ENTRY: usize = 0;

impl Flow {
    pub fn new(given: &[Node]) -> Self {
        let nodes = given.iter().map(|node| {
            let room = if node.fans_out { 0 } else { ports::width_needed(&node.links) };
            let size = Size { width: node.size.width.max(room), ..node.size };
            FlowNode { size, fans_out: node.fans_out, ..FlowNode::default() }
        });
        let mut flow =
            Self { nodes: nodes.collect(), arcs: Vec::new(), root: 0, walk: DepthFirst::default() };
        flow.add_links(given);
        flow.add_root();
        flow.walk = DepthFirst::new(&flow.graph(), flow.root);
        for arc in flow.arcs.iter_mut().filter(|arc| arc.is_visible) {
            arc.goes_up = arc.link.to == ENTRY || flow.walk.descends_from(arc.from, arc.link.to);
        }
        flow
    }

    /// The arcs out of `node` that go down, each with its index.
    pub fn down_from(&self, node: usize) -> impl Iterator<Item = (usize, &Arc)> {
        self.pick(&self.nodes[node].outgoing).filter(|(_, arc)| !arc.goes_up)
    }

    pub fn down_to(&self, node: usize) -> impl Iterator<Item = (usize, &Arc)> {
        self.pick(&self.nodes[node].incoming).filter(|(_, arc)| !arc.goes_up)
    }

    pub fn up_to(&self, node: usize) -> impl Iterator<Item = (usize, &Arc)> {
        self.pick(&self.nodes[node].incoming).filter(|(_, arc)| arc.goes_up)
    }

    fn pick<'a>(&'a self, indices: &'a [usize]) -> impl Iterator<Item = (usize, &'a Arc)> {
        indices.iter().map(|&index| (index, &self.arcs[index]))
    }

    fn add_links(&mut self, given: &[Node]) {
        let mut from_labels = Vec::new();
        for (from, node) in given.iter().enumerate() {
            for &link in &node.links {
                if node.fans_out {
                    let label = self.nodes.len();
                    let size = link.label;
                    self.nodes.push(FlowNode { size, is_label: true, ..FlowNode::default() });
                    let bare = Link { label: Size::default(), ..link };
                    self.connect(from, Link { to: label, ..bare }, true);
                    from_labels.push((label, bare));
                } else {
                    self.connect(from, link, true);
                }
            }
        }
        for (label, link) in from_labels {
            self.connect(label, link, true);
        }
    }

    /// Makes everything reachable. Dead code becomes a side branch just above the first live block
    /// that it jumps to, so that it barely disturbs the live code; failing that, it goes on top.
    fn add_root(&mut self) {
        let walk = DepthFirst::new(&self.graph(), ENTRY);
        self.root = self.nodes.len();
        self.nodes.push(FlowNode::default());
        self.connect(self.root, Link { to: ENTRY, ..Link::default() }, false);

        let mut finished = vec![0; self.root];
        walk.postorder.iter().enumerate().for_each(|(time, &node)| finished[node] = time);
        let mut first_live = None;
        for &node in walk.postorder.iter().filter(|&&node| !walk.is_reachable(node)) {
            let targets = self.down_from(node).map(|(_, arc)| arc.link.to);
            let live = targets.filter(|&to| walk.is_reachable(to));
            first_live = live.chain(first_live).max_by_key(|&to| finished[to]);
            if walk.parent[node].is_none() {
                let above = first_live.take().and_then(|to| walk.parent[to]).unwrap_or(self.root);
                self.connect(above, Link { to: node, aside: true, ..Link::default() }, false);
            }
        }
    }

    fn connect(&mut self, from: usize, link: Link, is_visible: bool) {
        self.nodes[from].outgoing.push(self.arcs.len());
        self.nodes[link.to].incoming.push(self.arcs.len());
        self.arcs.push(Arc { from, link, is_visible, goes_up: false });
    }

    pub fn graph(&self) -> graph::Plain {
        graph::plain(self.nodes.iter().map(|node| self.pick(&node.outgoing).map(|it| it.1.link.to)))
    }
}
