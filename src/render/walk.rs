//! A depth-first walk: which blocks are reachable, and which edges go back.

use rustc_hash::FxHashMap;

use crate::text::listing::Listing;

/// A walk from one start, continued over whatever that does not reach.
pub struct Walk {
    /// Every node, each after all that it leads to by edges that do not go back.
    pub postorder: Vec<usize>,
    /// The node from which each was first reached.
    pub parent: Vec<Option<usize>>,
    entered: Vec<usize>,
    /// The first entry time after each node's descendants.
    left: Vec<usize>,
    start: usize,
}

const UNSEEN: usize = usize::MAX;

impl Walk {
    /// Successors are taken in order, so the back edges are those of LLVM's `FindFunctionBackedges`.
    pub fn new(successors: &[Vec<usize>], start: usize) -> Self {
        let count = successors.len();
        let mut walk = Self {
            postorder: Vec::with_capacity(count),
            parent: vec![None; count],
            entered: vec![UNSEEN; count],
            left: vec![0; count],
            start,
        };
        let mut is_target = vec![false; count];
        successors.iter().flatten().for_each(|&to| is_target[to] = true);
        let sources = (0..count).filter(|&node| !is_target[node]);
        for root in (start..count).take(1).chain(sources).chain(0..count) {
            if walk.entered[root] == UNSEEN {
                walk.explore(successors, root);
            }
        }
        walk
    }

    /// The walk from a listing's entry. Its nodes are positions in `listing.blocks`.
    pub fn of_listing(listing: &Listing) -> Self {
        let position: FxHashMap<u32, usize> =
            listing.blocks.iter().enumerate().map(|(at, block)| (block.id, at)).collect();
        let successors: Vec<Vec<usize>> = (listing.blocks.iter())
            .map(|block| block.edges.iter().filter_map(|e| position.get(&e.to).copied()).collect())
            .collect();
        Self::new(&successors, 0)
    }

    fn explore(&mut self, successors: &[Vec<usize>], root: usize) {
        let mut clock = self.postorder.len();
        self.entered[root] = clock;
        let mut stack = vec![(root, successors[root].iter())];
        while let Some((node, rest)) = stack.last_mut() {
            let node = *node;
            if let Some(&next) = rest.find(|&&next| self.entered[next] == UNSEEN) {
                clock += 1;
                self.entered[next] = clock;
                self.parent[next] = Some(node);
                stack.push((next, successors[next].iter()));
            } else {
                self.left[node] = clock + 1;
                self.postorder.push(node);
                stack.pop();
            }
        }
    }

    /// Whether `node` is `ancestor`, or was reached while `ancestor` was on the stack.
    pub fn descends_from(&self, node: usize, ancestor: usize) -> bool {
        (self.entered[ancestor]..self.left[ancestor]).contains(&self.entered[node])
    }

    pub fn is_reachable(&self, node: usize) -> bool {
        self.descends_from(node, self.start)
    }

    /// Whether an edge closes a cycle in reachable code, which makes its target a loop header.
    pub fn is_back_edge(&self, from: usize, to: usize) -> bool {
        self.descends_from(from, to) && self.is_reachable(from)
    }
}
