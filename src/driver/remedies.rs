//! Trying other settings, so that none is offered in vain.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Simplifier;
use crate::ir::{BlockId, Function};
use crate::rules::{Remedy, Settings, Threshold};

/// Each is a run on a copy of the function. After this many, no further setting is offered.
const MOST_TRIALS: usize = 64;

pub(super) struct Trials<'a> {
    simplifier: &'a Simplifier,
    f: &'a Function,
    /// For some arguments, whether each block, by its index, loses its branch or goes.
    results: RefCell<FxHashMap<String, Vec<bool>>>,
}

impl<'a> Trials<'a> {
    pub fn new(simplifier: &'a Simplifier, f: &'a Function) -> Self {
        Self { simplifier, f, results: RefCell::default() }
    }

    /// Whether with `remedies` the branch or switch of `block` goes, or a block without one itself.
    pub fn removes(&self, remedies: &[Remedy], block: BlockId) -> bool {
        let (mut results, key) = (self.results.borrow_mut(), arguments(remedies));
        if results.len() >= MOST_TRIALS && !results.contains_key(&key) {
            return false;
        }
        results.entry(key).or_insert_with(|| self.run(remedies))[block.index()]
    }

    fn run(&self, remedies: &[Remedy]) -> Vec<bool> {
        let (f, settings) = (self.f, applied(&self.simplifier.settings, remedies));
        let simplifier = Simplifier { settings, stop_after: None, ..self.simplifier.clone() };
        let (mut after, mut is_gone) = (f.clone(), vec![false; f.block_id_bound()]);
        if simplifier.run(&mut after).is_ok() {
            for block in f.blocks() {
                is_gone[block.index()] =
                    match f.branch(block).is_some() || f.switch(block).is_some() {
                        true => !after.has_inst(f.terminator(block)),
                        false => !after.has_block(block),
                    };
            }
        }
        is_gone
    }
}

pub(super) fn applied(settings: &Settings, remedies: &[Remedy]) -> Settings {
    let mut settings = settings.clone();
    for &remedy in remedies {
        match remedy {
            Remedy::Enable(switch) => settings.options = settings.options.with(switch, true),
            Remedy::Disable(switch) => settings.options = settings.options.with(switch, false),
            Remedy::Raise(limit, value) => settings.thresholds.set(limit, value),
        }
    }
    settings
}

/// As they are typed on the command line.
pub(super) fn arguments(remedies: &[Remedy]) -> String {
    let argument = |remedy: &Remedy| match *remedy {
        Remedy::Enable(switch) => format!("--options {}", switch.name()),
        Remedy::Disable(switch) => format!("--options no-{}", switch.name()),
        Remedy::Raise(limit @ Threshold::BonusInsts, value) => {
            format!("--options {}={value}", limit.name())
        }
        Remedy::Raise(limit, value) => format!("--threshold {}={value}", limit.name()),
    };
    remedies.iter().map(argument).collect::<Vec<_>>().join(" ")
}
