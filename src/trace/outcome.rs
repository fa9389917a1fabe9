//! What a run did, in numbers.

use crate::rules::About;

/// How often each rule fired, in one function or in many.
#[derive(Debug, Clone, Default)]
pub struct Outcome {
    pub(crate) steps: usize,
    /// In the order of first firing.
    tallies: Vec<Tally>,
}

#[derive(Debug, Clone, Copy)]
pub struct Tally {
    pub rule: &'static str,
    pub steps: usize,
    /// How many of the steps follow a known fault of LLVM's.
    pub unsound: usize,
    pub forced: usize,
}

impl Outcome {
    /// How many rewrites were made.
    pub fn steps(&self) -> usize {
        self.steps
    }

    pub(crate) fn tallies(&self) -> &[Tally] {
        &self.tallies
    }

    pub(crate) fn count(&mut self, rule: &'static About, is_unsound: bool, is_forced: bool) {
        self.add(Tally {
            rule: rule.name,
            steps: 1,
            unsound: is_unsound.into(),
            forced: is_forced.into(),
        });
    }

    pub(crate) fn absorb(&mut self, other: &Self) {
        other.tallies.iter().for_each(|&tally| self.add(tally));
    }

    fn add(&mut self, more: Tally) {
        self.steps += more.steps;
        match self.tallies.iter_mut().find(|tally| tally.rule == more.rule) {
            Some(tally) => {
                tally.steps += more.steps;
                tally.unsound += more.unsound;
                tally.forced += more.forced;
            }
            None => self.tallies.push(more),
        }
    }
}
