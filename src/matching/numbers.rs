//! Gives unnamed values and blocks the numbers that they had in the listing before.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::digest::{Digest, Likeness, align};
use crate::text::listing::Block;
use crate::text::{Kind, rewrite};

/// For each number that LLVM printed, the one shown in its place. Sorted, and only where they differ.
#[derive(Debug, Default)]
pub struct Numbers(Vec<(u32, u32)>);

impl Numbers {
    /// `unused` is above every number that the history has shown so far, and stays so.
    pub(super) fn carried_over(
        old: &Digest,
        new: &Digest,
        origins: &[Option<usize>],
        unused: &mut u32,
    ) -> Self {
        let mut inherited: FxHashMap<u32, u32> = FxHashMap::default();
        let mut taken = FxHashSet::default();
        for (before, after) in same_things(old, new, origins) {
            if let (Ok(before), Ok(after)) = (before.parse(), after.parse())
                && !inherited.contains_key(&after)
                && taken.insert(before)
            {
                inherited.insert(after, before);
            }
        }
        let labels = new.blocks.iter().map(|block| block.label);
        let results = new.lines.iter().filter_map(|line| line.result);
        let mut defined: Vec<u32> = labels.chain(results).flat_map(str::parse).collect();
        defined.sort_unstable();
        // The numbers below the first one belong to arguments, which keep theirs.
        let first = defined.first().copied().unwrap_or(0);
        *unused = first.max(*unused);
        let mut changes = Vec::new();
        for printed in defined {
            let shown = inherited.get(&printed).copied().filter(|&number| number >= first);
            let shown = shown.unwrap_or(printed.max(*unused));
            *unused = shown.saturating_add(1).max(*unused);
            if shown != printed {
                changes.push((printed, shown));
            }
        }
        Self(changes)
    }

    fn shown(&self, printed: &str) -> Option<u32> {
        let at = self.0.binary_search_by_key(&printed.parse().ok()?, |&(from, _)| from).ok()?;
        Some(self.0[at].1)
    }

    /// A sentence with each `%N` replaced.
    pub fn apply(&self, text: &str) -> String {
        // Code that was cut short may leave a quote open, which must not hide what follows.
        text.split_inclusive('…').map(|piece| self.renumbered(piece)).collect()
    }

    fn renumbered(&self, text: &str) -> String {
        rewrite(text, &[Kind::Local], |out, local| {
            // In a sentence, a full stop may follow the number.
            let number = local.name().trim_end_matches('.');
            match self.shown(number) {
                Some(shown) => out.extend(["%", &shown.to_string(), &local.name()[number.len()..]]),
                None => out.push_str(local.text),
            }
        })
    }

    pub fn apply_to_block(&self, block: &mut Block) {
        if self.0.is_empty() {
            return;
        }
        if let Some(shown) = self.shown(&block.label) {
            block.label = shown.to_string();
        }
        for line in &mut block.lines {
            line.code = self.renumbered(&line.code);
        }
    }
}

/// The old and new names of the blocks and values that are in both listings, the surest first.
fn same_things<'a>(
    old: &Digest<'a>,
    new: &Digest<'a>,
    origins: &[Option<usize>],
) -> Vec<(&'a str, &'a str)> {
    let mut names = Vec::new();
    let mut lines = Vec::new();
    for (after, origin) in new.blocks.iter().zip(origins) {
        let Some(before) = origin.map(|origin| &old.blocks[origin]) else { continue };
        names.push((before.label, after.label));
        let [from, to] = [before, after].map(|block| block.lines.clone().collect::<Vec<_>>());
        let likenesses = [Likeness::Operands, Likeness::Text, Likeness::Opcode];
        align((old, &from), (new, &to), &likenesses, &mut |a, b| lines.push((a, b)));
    }
    // What is left may have moved to another block.
    let (old_paired, new_paired): (FxHashSet<_>, FxHashSet<_>) = lines.iter().copied().unzip();
    let [from, to] = [(old, old_paired), (new, new_paired)].map(|(digest, paired)| {
        (0..digest.lines.len()).filter(|line| !paired.contains(line)).collect::<Vec<_>>()
    });
    let likenesses = [Likeness::Operands, Likeness::Text];
    align((old, &from), (new, &to), &likenesses, &mut |a, b| lines.push((a, b)));
    names.extend(same_slots(old, new, &lines));
    names.extend(lines.iter().filter_map(|&(a, b)| old.lines[a].result.zip(new.lines[b].result)));
    names
}

/// Stack slots all look alike, so they are known by the instructions that use them.
fn same_slots<'a>(
    old: &Digest<'a>,
    new: &Digest<'a>,
    lines: &[(usize, usize)],
) -> Vec<(&'a str, &'a str)> {
    let [old_slots, new_slots] = [old, new].map(|digest| {
        let allocas = digest.lines.iter().filter(|line| line.code.contains(" = alloca "));
        allocas.filter_map(|line| line.result).collect::<FxHashSet<_>>()
    });

    let mut votes: IndexMap<_, usize> = IndexMap::new();
    for (before, after) in lines.iter().map(|&(a, b)| (&old.lines[a], &new.lines[b])) {
        let pairs = before.names().zip(after.names());
        for pair in pairs.filter(|(a, b)| old_slots.contains(a) && new_slots.contains(b)) {
            // A slot's own line says least.
            *votes.entry(pair).or_default() += if before.result == Some(pair.0) { 1 } else { 2 };
        }
    }
    votes.sort_by(|_, a, _, b| b.cmp(a));
    votes.into_keys().collect()
}
