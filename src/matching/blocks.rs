//! Pairs blocks of IR in rounds, from the surest evidence to the weakest. No round undoes a pair.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::digest::{Digest, Likeness, align};
use super::pairs::Pairs;
use crate::text::is_number;

pub fn origins(old: &Digest, new: &Digest) -> Vec<Option<usize>> {
    let mut pairs = Pairs::new(old, new);
    pairs.join_entries();
    let twins = pairs.twins();
    pairs.by_name(&twins);
    if pairs.may_grow() {
        twins.into_iter().for_each(|(from, to)| pairs.join(from, to));
        pairs.by_instructions();
        pairs.by_edges();
    }
    pairs.origins
}

impl Pairs<'_> {
    /// Blocks with the same instructions, which no other block has.
    fn twins(&self) -> Vec<(usize, usize)> {
        let keys = |digest: &Digest| -> Vec<_> {
            let key = |at| digest.block_key(at, Likeness::Text);
            (0..digest.blocks.len())
                .map(|at| (digest.lines_of(at).len() > 2).then(|| key(at)))
                .collect()
        };
        unique_pairs(&keys(self.old), &keys(self.new))
    }

    /// A label like `if.then7` or `bb7` holds a counter, which an edit higher up shifts. Where twins
    /// show that this has happened, such labels mean nothing.
    fn by_name(&mut self, twins: &[(usize, usize)]) {
        let have_shifted = twins.iter().any(|&(from, to)| {
            let (before, after) = (self.old.blocks[from].label, self.new.blocks[to].label);
            before != after && !is_number(before) && stem(before).eq(stem(after))
        });
        let has_counter = |label: &str| label.bytes().any(|byte| byte.is_ascii_digit());
        let is_name = |label: &&str| !(is_number(label) || have_shifted && has_counter(label));
        let [old, new] = [self.old, self.new].map(|digest| {
            digest.blocks.iter().map(|it| Some(it.label).filter(is_name)).collect::<Vec<_>>()
        });
        for (from, to) in unique_pairs(&old, &new) {
            self.join(from, to);
        }
    }

    /// A new block continues the first of the old blocks whose instructions it holds.
    fn by_instructions(&mut self) {
        let destinations = self.destinations();
        let mut arrivals: Vec<_> = (destinations.iter().enumerate())
            .filter_map(|(from, line)| line.map(|line| (line, from)))
            .collect();
        arrivals.sort_unstable();
        let homes: Vec<_> =
            destinations.iter().map(|line| line.map(|at| self.new.lines[at].block)).collect();
        for (line, from) in arrivals {
            let to = self.new.lines[line].block;
            if !self.are_free(from, to) {
                continue;
            }
            match self.branch_above(from, to, &homes) {
                Some(above) => self.join(above, to),
                None if self.has_sunk(from, to, &homes) => {}
                None => self.join(from, to),
            }
        }
    }

    /// The branching predecessor into which the instructions of `from` were hoisted, if they were.
    fn branch_above(&self, from: usize, to: usize, homes: &[Option<usize>]) -> Option<usize> {
        let [above] = self.old.blocks[from].predecessors[..] else { return None };
        let is_at_home = match homes[above] {
            Some(home) => home == to,
            None => self.share_a_predecessor(above, to),
        };
        let branches = self.old.blocks[above].successors.len() > 1;
        (branches && is_at_home && self.fates[above].is_none()).then_some(above)
    }

    /// Whether the instructions of `from` went down into the place where it joins other paths.
    fn has_sunk(&self, from: usize, to: usize, homes: &[Option<usize>]) -> bool {
        let [(_, below)] = self.old.blocks[from].successors[..] else { return false };
        let is_a_join = |digest: &Digest, at: usize| digest.blocks[at].predecessors.len() > 1;
        homes[below] == Some(to) && is_a_join(self.old, below) && is_a_join(self.new, to)
    }

    fn share_a_predecessor(&self, from: usize, to: usize) -> bool {
        let above = &self.new.blocks[to].predecessors;
        let mut fates = self.old.blocks[from].predecessors.iter().filter_map(|&it| self.fates[it]);
        fates.any(|fate| above.binary_search(&fate).is_ok())
    }

    /// For each old block, where its instructions start in the new block that got most of them.
    fn destinations(&self) -> Vec<Option<usize>> {
        let [old_lines, new_lines] = [self.old, self.new].map(|digest| {
            (0..digest.lines.len()).filter(|&at| !digest.lines[at].is_jump()).collect::<Vec<_>>()
        });
        let mut moved = vec![Vec::new(); self.old.blocks.len()];
        let likenesses = [Likeness::Operands, Likeness::Text];
        align((self.old, &old_lines), (self.new, &new_lines), &likenesses, &mut |from, to| {
            moved[self.old.lines[from].block].push(to);
        });
        let same_block =
            |a: &usize, b: &usize| self.new.lines[*a].block == self.new.lines[*b].block;
        let longest = |lines: &Vec<usize>| {
            lines.chunk_by(same_block).rev().max_by_key(|run| run.len()).map(|run| run[0])
        };
        moved.iter().map(longest).collect()
    }

    /// Spreads from the pairs so far to neighbours that stand in the same place on both sides.
    fn by_edges(&mut self) {
        let mut pending: Vec<usize> =
            (0..self.origins.len()).rev().filter(|&to| self.origins[to].is_some()).collect();
        while let Some(to) = pending.pop() {
            let Some(from) = self.origins[to] else { continue };
            for (from, to) in self.neighbours(from, to) {
                if self.are_free(from, to) && self.may_be_one(from, to) {
                    self.join(from, to);
                    pending.push(to);
                }
            }
        }
    }

    /// Successors behind the same kind of edge, then the predecessors that are left, in order.
    fn neighbours(&self, from: usize, to: usize) -> Vec<(usize, usize)> {
        let (before, after) = (&self.old.blocks[from], &self.new.blocks[to]);
        let [old_kinds, new_kinds] = [before, after]
            .map(|block| block.successors.iter().map(|&(kind, _)| Some(kind)).collect::<Vec<_>>());
        let slots = match old_kinds == new_kinds {
            true => (0..old_kinds.len()).map(|slot| (slot, slot)).collect(),
            false => unique_pairs(&old_kinds, &new_kinds),
        };
        let targets = |(a, b): (usize, usize)| (before.successors[a].1, after.successors[b].1);
        let mut found: Vec<_> = slots.into_iter().map(targets).collect();
        let left = before.predecessors.iter().copied().filter(|&it| self.fates[it].is_none());
        let right = after.predecessors.iter().copied().filter(|&it| self.origins[it].is_none());
        if left.clone().count() == right.clone().count() {
            found.extend(left.zip(right));
        }
        found
    }

    /// Position alone does not overrule two different names.
    fn may_be_one(&self, from: usize, to: usize) -> bool {
        let (before, after) = (self.old.blocks[from].label, self.new.blocks[to].label);
        let is_anonymous = |label: &str| is_number(label) || label.starts_with("bb");
        is_anonymous(before) || is_anonymous(after) || stem(before).eq(stem(after))
    }
}

fn stem(label: &str) -> impl Iterator<Item = u8> {
    label.bytes().filter(|byte| !byte.is_ascii_digit())
}

/// The positions of the keys that occur once on each side, in the new side's order.
pub fn unique_pairs<K: Hash + Eq>(old: &[Option<K>], new: &[Option<K>]) -> Vec<(usize, usize)> {
    let [old_places, new_places] = [old, new].map(|keys| {
        let mut places: FxHashMap<&K, Option<usize>> = FxHashMap::default();
        for (at, key) in keys.iter().enumerate() {
            if let Some(key) = key {
                places.entry(key).and_modify(|place| *place = None).or_insert(Some(at));
            }
        }
        places
    });
    let pair = |key| Some(((*old_places.get(key)?)?, new_places[key]?));
    new.iter().flatten().filter_map(pair).collect()
}
