//! Random control-flow graphs: shapes that rules look for, and then edges moved at random, which
//! gives irreducible loops, parallel edges, self-loops and unreachable cycles.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Jump,
    Branch,
    Switch,
    Indirect,
    /// The second successor is a landing pad.
    Invoke,
    Return,
    Resume,
    Unreachable,
}

pub struct Node {
    pub exit: Exit,
    pub successors: Vec<usize>,
    pub is_landing_pad: bool,
}

/// Node 0 is the entry. There are fewer than 64 nodes, so a set of them is a `u64`.
pub struct Graph {
    pub nodes: Vec<Node>,
}

impl Graph {
    pub fn random(rng: &mut Rng) -> Self {
        let mut graph = Self { nodes: Vec::new() };
        for _ in 0..rng.usize(1..=4) {
            graph.add_shape(rng);
        }
        graph.add(Exit::Return, []);
        for _ in 0..[0, 0, 1, 2, 6][rng.usize(..5)] {
            graph.disturb(rng);
        }
        graph
    }

    /// Adds a node whose successors are so many places further on.
    fn add(&mut self, exit: Exit, offsets: impl IntoIterator<Item = usize>) -> &mut Node {
        let here = self.nodes.len();
        let successors = offsets.into_iter().map(|offset| here + offset).collect();
        self.nodes.push(Node { exit, successors, is_landing_pad: false });
        &mut self.nodes[here]
    }

    fn add_branch(&mut self, rng: &mut Rng, mut offsets: [usize; 2]) {
        rng.shuffle(&mut offsets);
        self.add(Exit::Branch, offsets);
    }

    /// Adds arms that all jump to the node after the last of them.
    fn add_arms(&mut self, count: usize) {
        (1..=count).rev().for_each(|offset| _ = self.add(Exit::Jump, [offset]));
    }

    /// Adds a shape that flows into whichever node is added next.
    fn add_shape(&mut self, rng: &mut Rng) {
        match rng.usize(..12) {
            // A triangle or a diamond.
            0..=3 => {
                self.add_branch(rng, [1, 2]);
                self.add_arms(rng.usize(1..=2));
            }
            // Tests that share a target, as `a || b || c` gives.
            4 | 5 => {
                let arms = rng.usize(1..=2);
                (1..=rng.usize(2..=4)).rev().for_each(|left| self.add_branch(rng, [1, left + 1]));
                self.add_arms(arms);
            }
            // An else-if chain.
            6 => {
                let tests = rng.usize(2..=4);
                (0..tests).for_each(|_| _ = self.add(Exit::Branch, [tests + 1, 1]));
                self.add_arms(tests + 1);
            }
            7..=9 => self.add_switch(rng),
            10 => self.add_invokes(rng),
            _ => {
                self.add_branch(rng, [1, 2]);
                self.add(if rng.bool() { Exit::Return } else { Exit::Unreachable }, []);
            }
        }
    }

    fn add_switch(&mut self, rng: &mut Rng) {
        let arms = [1, 2, 2, 3, 3, 4, 5, 8][rng.usize(..8)];
        let mut offsets: Vec<_> = (1..=arms).collect();
        offsets.extend((0..rng.usize(..5)).map(|_| rng.usize(1..=arms + 1)));
        rng.shuffle(&mut offsets[1..]);
        let default = self.nodes.len() + 1;
        self.add(if rng.u8(..12) == 0 { Exit::Indirect } else { Exit::Switch }, offsets);
        self.add_arms(arms);
        if rng.u8(..4) == 0 {
            self.end(default, Exit::Unreachable);
        }
    }

    fn add_invokes(&mut self, rng: &mut Rng) {
        let shared_pad = rng.bool();
        self.add_branch(rng, [1, 2]);
        self.add(Exit::Invoke, [if rng.bool() { 1 } else { 4 }, 2]);
        self.add(Exit::Invoke, [3, if shared_pad { 1 } else { 2 }]);
        for offset in [2, 1] {
            let pad = if rng.bool() {
                self.add(Exit::Resume, [])
            } else {
                self.add(Exit::Jump, [offset])
            };
            pad.is_landing_pad = true;
        }
    }

    fn end(&mut self, node: usize, exit: Exit) {
        self.nodes[node].exit = exit;
        self.nodes[node].successors.clear();
    }

    fn disturb(&mut self, rng: &mut Rng) {
        let (from, to) = (rng.usize(..self.nodes.len()), rng.usize(1..self.nodes.len()));
        if self.nodes[to].is_landing_pad {
            return;
        }
        let node = &mut self.nodes[from];
        match node.exit {
            Exit::Jump if rng.u8(..4) == 0 => self.end(from, Exit::Return),
            Exit::Jump if rng.bool() => {
                node.exit = Exit::Branch;
                node.successors.push(to);
            }
            Exit::Jump | Exit::Invoke => node.successors[0] = to,
            Exit::Branch | Exit::Switch | Exit::Indirect => {
                let slot = rng.usize(..node.successors.len());
                node.successors[slot] = to;
            }
            Exit::Return | Exit::Resume | Exit::Unreachable => {}
        }
    }

    /// One entry per edge.
    pub fn predecessors(&self, node: usize) -> Vec<usize> {
        let edges = self.nodes.iter().enumerate().flat_map(|(from, source)| {
            source.successors.iter().filter(|&&to| to == node).map(move |_| from)
        });
        edges.collect()
    }

    /// The nodes that the entry reaches without passing `avoided`.
    fn reached_without(&self, avoided: usize) -> u64 {
        let (mut reached, mut stack) = (0, vec![0]);
        while let Some(node) = stack.pop() {
            if node != avoided && reached & 1 << node == 0 {
                reached |= 1 << node;
                stack.extend(&self.nodes[node].successors);
            }
        }
        reached
    }

    /// The earlier nodes that every path to `node` passes. An unreachable node has none.
    pub fn earlier_dominators(&self, node: usize) -> Vec<usize> {
        let reaches = |avoided| self.reached_without(avoided) & 1 << node != 0;
        (0..node).filter(|&other| reaches(usize::MAX) && !reaches(other)).collect()
    }
}
