//! Two modules side by side: which function is which, and how their graphs differ.

use std::fmt::Write;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::blocks::unique_pairs;
use super::{Change, Follower, Size};
use crate::demangle::demangle;
use crate::terminal::printable;
use crate::text::listing::{Line, Listing};
use crate::text::{Instruction, Kind, rewrite};

const JSON_VERSION: u32 = 1;

pub struct Comparison {
    pub pairs: Vec<Pair>,
    /// The functions that only the old module has, and those that only the new one has.
    pub unpaired: [Vec<Listing>; 2],
}

pub struct Pair {
    /// With shared ids. The new one's values have the old one's numbers.
    pub listings: [Listing; 2],
    /// The labels of the new one's blocks in its own module.
    own_labels: Vec<String>,
    pub change: Option<Change>,
    /// Whether the change is only in what values and blocks are called.
    pub is_renaming: bool,
    /// Whether a parameter's name is at another position, so that the same text means something else.
    pub has_moved_parameters: bool,
}

impl Comparison {
    pub fn of(old: Vec<Listing>, new: Vec<Listing>) -> Self {
        let [mut old, mut new] =
            [old, new].map(|side| side.into_iter().map(Some).collect::<Vec<_>>());
        let mut pairs = Vec::new();
        let is_one_on_one = old.len() == 1 && new.len() == 1;
        // The hash in a Rust symbol changes with the compiler. Two lone functions are meant for each other.
        let keys: [fn(&str) -> String; 3] = [str::to_owned, demangle, |_| String::new()];
        for key in &keys[..if is_one_on_one { 3 } else { 2 }] {
            let [left, right] = [&old, &new].map(|side| {
                side.iter().map(|it| Some(key(&it.as_ref()?.name))).collect::<Vec<_>>()
            });
            for (a, b) in unique_pairs(&left, &right) {
                pairs.extend(old[a].take().zip(new[b].take()));
            }
        }
        let unpaired = [old, new].map(|side| side.into_iter().flatten().collect());
        let pairs = pairs.into_par_iter().map(|(old, new)| Pair::of(old, new)).collect();
        Self { pairs, unpaired }
    }

    /// Listings have no parameters. `names` gives those of a function on side 0 or 1.
    pub fn mind_parameters<'a>(&mut self, names: impl Fn(usize, &str) -> Vec<Option<&'a str>>) {
        for pair in self.pairs.iter_mut().filter(|it| it.change.is_none() || it.is_renaming) {
            let [old, new] = [0, 1].map(|side| names(side, &pair.listings[side].name));
            let has_moved = |(at, name): (usize, &Option<_>)| {
                name.is_some() && new.get(at) != Some(name) && new.contains(name)
            };
            if old.iter().enumerate().any(has_moved) {
                (pair.change, pair.is_renaming) = (Some(Change::Code), false);
                pair.has_moved_parameters = true;
            }
        }
    }

    pub fn summary(&self, modules: [&str; 2]) -> String {
        let mut out = String::new();
        for pair in &self.pairs {
            let Some(change) = pair.change else { continue };
            let name = printable(&demangle(&pair.listings[1].name));
            if pair.has_moved_parameters {
                let _ = writeln!(out, "{name}: code changed, as its parameters have moved");
                continue;
            }
            if pair.is_renaming {
                let _ = writeln!(out, "{name}: only the names of values and blocks differ");
                continue;
            }
            let [old, new] = pair.sizes();
            let kept = pair.matches().len();
            let _ = writeln!(
                out,
                "{name}: {} changed; blocks {} → {} ({} gone, {} new), edges {} → {}, instructions {} → {}",
                change.word(),
                old.blocks,
                new.blocks,
                old.blocks - kept,
                new.blocks - kept,
                old.edges,
                new.edges,
                old.instructions,
                new.instructions,
            );
        }
        for (module, listings) in modules.iter().zip(&self.unpaired) {
            for Listing { name, .. } in listings {
                let _ = writeln!(out, "{}: only in {module}", printable(&demangle(name)));
            }
        }
        for pair in &self.pairs {
            for (module, listing) in modules.iter().zip(&pair.listings) {
                for fault in listing.faults() {
                    let (function, label) = (demangle(&listing.name), &fault.block);
                    let text = format!("in @{function}, block %{label}: {}", fault.message);
                    let _ = writeln!(out, "{module}:{}: {}", fault.line, printable(&text));
                }
            }
        }
        let changed = self.pairs.iter().filter(|pair| pair.change.is_some()).count();
        let (renamed, same) =
            (self.pairs.iter().filter(|it| it.is_renaming).count(), self.pairs.len() - changed);
        let _ = write!(
            out,
            "functions in both modules: {} changed, {same} the same",
            changed - renamed
        );
        if renamed > 0 {
            let _ = write!(out, ", {renamed} the same but for names");
        }
        out + "\n"
    }

    pub fn json(&self) -> Value {
        let function = |pair: &Pair| {
            let ([old, new], [before, after]) = (&pair.listings, pair.sizes());
            let mut function = json!({
                "name": new.name,
                "name_in_a": old.name,
                "change": pair.change,
                "only_names": pair.is_renaming,
                "a": before,
                "b": after,
                "matched_blocks": pair.matches(),
            });
            for (side, listing) in
                ["a", "b"].iter().zip(&pair.listings).filter(|_| pair.has_faults())
            {
                function[side]["faults"] = listing.faults().map(|fault| json!(fault)).collect();
            }
            function
        };
        let names = |side: usize| Vec::from_iter(self.unpaired[side].iter().map(|it| &it.name));
        json!({
            "version": JSON_VERSION,
            "functions": self.pairs.iter().map(function).collect::<Value>(),
            "only_in_a": names(0),
            "only_in_b": names(1),
        })
    }
}

/// The code of each block, with the position of each value or block in the place of its name.
fn without_names(listing: &Listing) -> Vec<Vec<String>> {
    let lines = listing.blocks.iter().flat_map(|block| &block.lines);
    let results = lines.filter_map(|line| Instruction::new(&line.code).result);
    let labels = listing.blocks.iter().map(|block| block.label.as_str());
    let positions: FxHashMap<_, usize> = labels.chain(results).zip(0..).collect();
    let anonymous = |line: &Line| {
        rewrite(&line.code, &[Kind::Local], |out, local| match positions.get(local.name()) {
            Some(position) => _ = write!(out, "<{position}>"),
            None => out.push_str(local.text),
        })
    };
    listing.blocks.iter().map(|block| block.lines.iter().map(anonymous).collect()).collect()
}

impl Pair {
    fn of(old: Listing, new: Listing) -> Self {
        let own_labels = new.blocks.iter().map(|block| block.label.clone()).collect();
        let mut follower = Follower::default();
        let has_faults = old.faults().chain(new.faults()).next().is_some();
        let listings = [old, new].map(|listing| {
            // A fault speaks of values by the numbers that they have in the text.
            if has_faults {
                follower.follow_as_printed(listing)
            } else {
                _ = follower.follow(listing)
            }
            follower.latest().clone()
        });
        let [old, new] =
            listings.each_ref().map(|listing| listing.blocks.iter().collect::<Vec<_>>());
        // Signatures and metadata are not compared.
        let change = Some(Change::between(&old, &new)).filter(|&it| it != Change::Attributes);
        let is_renaming =
            change.is_some() && without_names(&listings[0]) == without_names(&listings[1]);
        Self { listings, own_labels, change, is_renaming, has_moved_parameters: false }
    }

    pub fn has_faults(&self) -> bool {
        self.listings.iter().any(|listing| listing.faults().next().is_some())
    }

    fn sizes(&self) -> [Size; 2] {
        self.listings.each_ref().map(|listing| Size::of(&listing.blocks))
    }

    /// The labels of each block that both sides have, as in their own modules.
    fn matches(&self) -> Vec<[&str; 2]> {
        let [old, new] = &self.listings;
        let labels: FxHashMap<u32, &str> =
            old.blocks.iter().map(|it| (it.id, &*it.label)).collect();
        let blocks = new.blocks.iter().zip(&self.own_labels);
        blocks.filter_map(|(block, label)| Some([*labels.get(&block.id)?, label])).collect()
    }
}
