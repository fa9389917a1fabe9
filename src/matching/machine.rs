//! Pairs blocks of machine code.
//!
//! A label such as `bb.7.if.then` has two parts. The number holds until a pass numbers the blocks
//! afresh, as `branch-folder` does. The rest names the block of IR that this one was made for, and
//! never changes. So only blocks of one *family*, made for the same block of IR or for none, can be
//! a pair. A family has several members where a switch was lowered, or a block was split.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::blocks::unique_pairs;
use super::digest::{Digest, Likeness};
use super::pairs::Pairs;
use crate::text::{is_number, symbol};

/// A listing, with the family of each block.
pub type Code<'a> = (&'a Digest<'a>, &'a [Option<String>]);

/// What may tell the members of a family apart.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Code,
    Predecessors,
    Successors,
}

/// The surest first.
const SIGNS: [&[Sign]; 6] = [
    &[Sign::Code, Sign::Predecessors, Sign::Successors],
    &[Sign::Code, Sign::Predecessors],
    &[Sign::Code, Sign::Successors],
    &[Sign::Code],
    &[Sign::Predecessors, Sign::Successors],
    &[Sign::Predecessors],
];
/// Each round of pairs tells more neighbours apart, but a long row of like blocks needs one for each.
const MOST_ROUNDS: usize = 16;

/// Across instruction selection. A block of IR goes on as the first of its family, where it is entered.
pub fn origins_in_ir(ir: &Digest, (new, families): Code) -> Vec<Option<usize>> {
    let mut heads: IndexMap<&str, usize, FxBuildHasher> = IndexMap::default();
    for (at, family) in families.iter().enumerate() {
        family.iter().for_each(|name| _ = heads.entry(name).or_insert(at));
    }
    let labels: Vec<_> = ir.blocks.iter().map(|block| symbol(block.label)).collect();
    let names: Vec<_> = labels.iter().map(|it| Some(&**it).filter(|it| !is_number(it))).collect();
    let new_names: Vec<_> = heads.keys().map(|&it| Some(it).filter(|it| !is_number(it))).collect();

    // A log may lack the last passes on IR, which shift the numbers of unnamed blocks. Their order
    // tells instead, provided that the graph is still the same.
    let place = |block: usize| heads.get_index_of(families[block].as_deref()?);
    let has_the_same_graph = || {
        let old_edges: FxHashSet<_> = ir.edges().collect();
        let edges = new.edges().filter_map(|(from, to)| place(from).zip(place(to)));
        edges.filter(|(from, to)| from != to).all(|edge| old_edges.contains(&edge))
    };
    let mut pairs = Pairs::new(ir, new);
    let found = match names == new_names && has_the_same_graph() {
        true => (0..names.len()).map(|at| (at, at)).collect(),
        false => unique_pairs(&names, &new_names),
    };
    found.into_iter().for_each(|(from, to)| pairs.join(from, heads[to]));
    pairs.join_entries();
    pairs.origins
}

/// Across a pass on machine code.
pub fn origins(old: Code, new: Code) -> Vec<Option<usize>> {
    let mut kin = Kin::new(old, new);
    if let Some(found) = by_number(old, new) {
        kin.join(found);
        return kin.pairs.origins;
    }
    let [old_families, new_families] =
        [old.1, new.1].map(|families| families.iter().map(Option::as_ref).collect::<Vec<_>>());
    kin.join(unique_pairs(&old_families, &new_families));
    for _ in 0..MOST_ROUNDS {
        let mut rounds = SIGNS.iter().map(|signs| kin.alike(signs));
        let Some(found) = rounds.find(|found| !found.is_empty()) else { break };
        kin.join(found);
    }
    kin.pairs.origins
}

/// None if anything shows that the blocks were numbered afresh.
fn by_number(old: Code, new: Code) -> Option<Vec<(usize, usize)>> {
    let [old_numbers, new_numbers] = [old.0, new.0].map(|digest| {
        digest.blocks.iter().map(|block| block.label.split('.').nth(1)).collect::<Vec<_>>()
    });
    let found = unique_pairs(&old_numbers, &new_numbers);
    let mut kin = Kin::new(old, new);
    let mut twins = kin.alike(&[Sign::Code]);
    // Blocks that split edges are much alike, and could trade numbers unseen but for their neighbours.
    kin.join(found.iter().copied().filter(|&(from, _)| old.1[from].is_some()).collect());
    twins.extend(kin.alike(SIGNS[0]));
    let numbers_hold = found.iter().all(|&(from, to)| old.1[from] == new.1[to])
        && twins.iter().all(|&(from, to)| old_numbers[from] == new_numbers[to]);
    numbers_hold.then_some(found)
}

struct Kin<'a> {
    pairs: Pairs<'a>,
    families: [&'a [Option<String>]; 2],
}

impl<'a> Kin<'a> {
    fn new(old: Code<'a>, new: Code<'a>) -> Self {
        Self { pairs: Pairs::new(old.0, new.0), families: [old.1, new.1] }
    }

    fn join(&mut self, found: Vec<(usize, usize)>) {
        found.into_iter().for_each(|(from, to)| self.pairs.join(from, to));
    }

    /// The free blocks of one family that agree in these signs, as no other does.
    fn alike(&self, signs: &[Sign]) -> Vec<(usize, usize)> {
        let Pairs { old, new, origins, fates } = &self.pairs;
        // Neighbours count once they are paired, and go by their old positions.
        let old_keys = (0..fates.len()).map(|at| {
            let known = |it: usize| fates[it].map(|_| it);
            fates[at].is_none().then(|| key((old, self.families[0]), at, signs, known))?
        });
        let new_keys = (0..origins.len()).map(|at| {
            let known = |it: usize| origins[it];
            origins[at].is_none().then(|| key((new, self.families[1]), at, signs, known))?
        });
        unique_pairs(&Vec::from_iter(old_keys), &Vec::from_iter(new_keys))
    }
}

/// None if the block shows none of the signs.
fn key<'a>(
    (digest, families): Code<'a>,
    at: usize,
    signs: &[Sign],
    known: impl Fn(usize) -> Option<usize>,
) -> Option<(&'a Option<String>, Vec<Vec<u64>>)> {
    let block = &digest.blocks[at];
    let sorted = |blocks: &mut dyn Iterator<Item = usize>| {
        let mut blocks: Vec<_> = blocks.filter_map(&known).map(|it| it as u64).collect();
        blocks.sort_unstable();
        blocks
    };
    let value = |sign: &Sign| match sign {
        // Branches come, go and are turned round as the layout changes.
        Sign::Code => (digest.lines_of(at).iter().filter(|line| !line.is_machine_branch()))
            .map(|line| line.key(Likeness::Text))
            .collect(),
        Sign::Predecessors => sorted(&mut block.predecessors.iter().copied()),
        Sign::Successors => sorted(&mut block.successors.iter().map(|it| it.1)),
    };
    let values: Vec<Vec<u64>> = signs.iter().map(value).collect();
    values.iter().any(|it| !it.is_empty()).then_some((&families[at], values))
}
