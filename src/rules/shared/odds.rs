//! The weights of a two-way choice, and how those of two choices combine.

use crate::rules::prelude::*;

/// How often something is so, against how often it is not. Products of weights fit with room to spare.
#[derive(Debug, Clone, Copy)]
pub struct Odds {
    pub yes: u128,
    pub no: u128,
}

impl Odds {
    /// What is assumed of a branch without weights that is combined with one that has them.
    pub const EVEN: Self = Self { yes: 1, no: 1 };

    /// That the condition of the block's branch has this `outcome`.
    pub fn of(f: &Function, block: BlockId, outcome: bool) -> Option<Self> {
        let [yes, no] = f.weights(f.terminator(block))?.counts[..] else { return None };
        Some(Self { yes: yes.into(), no: no.into() }.negated_if(!outcome))
    }

    /// The same, if the weights say something of how well a processor will predict the branch.
    pub fn predicting(f: &Function, block: BlockId, outcome: bool) -> Option<Self> {
        let is_unpredictable = f[f.terminator(block)].metadata.has("unpredictable");
        Self::of(f, block, outcome).filter(|odds| odds.total() > 0 && !is_unpredictable)
    }

    /// [`Self::of`] each of several branches that are about to be combined, if any has weights.
    pub fn of_each<const N: usize>(
        f: &Function,
        branches: [(BlockId, bool); N],
    ) -> Option<[Self; N]> {
        let known = branches.map(|(block, outcome)| Self::of(f, block, outcome));
        known.iter().any(Option::is_some).then(|| known.map(|odds| odds.unwrap_or(Self::EVEN)))
    }

    pub fn negated_if(self, negate: bool) -> Self {
        if negate { Self { yes: self.no, no: self.yes } } else { self }
    }

    pub fn total(self) -> u128 {
        self.yes + self.no
    }

    /// That this is so, or else `other` is.
    pub fn or(self, other: Self) -> Self {
        Self { yes: self.yes * other.total() + self.no * other.yes, no: self.no * other.no }
    }

    /// In whole percent, rounded down.
    pub fn percent(self) -> Option<u64> {
        (100 * self.yes).checked_div(self.total()).map(|percent| percent as u64)
    }

    /// Makes these the weights of a branch or select, halved until they fit in 32 bits.
    pub fn attach_to(self, f: &mut Function, inst: InstId) {
        // LLVM computes in 64 bits, and lets the product of very large weights wrap round.
        weigh_unless_zero(f, inst, &[self.yes as u64, self.no as u64]);
    }
}

/// Refuses to speculate `skipped` if the branch of `block` nearly always has the `outcome` that
/// avoids it. A processor predicts such a branch well, so removing it would only add work.
pub fn check_not_predictable(
    f: &Function,
    block: BlockId,
    outcome: bool,
    skipped: BlockId,
    cx: &Context,
) -> Verdict<()> {
    match Odds::predicting(f, block, outcome).and_then(Odds::percent) {
        Some(percent) if percent >= cx.limit(Threshold::PredictableBranch) => {
            let refusal = refusal!(
                Profit,
                "by its weights {} skips {} at least {}% of the time, so the branch is cheap to predict",
                block,
                skipped,
                percent
            );
            let remedy = Remedy::Raise(Threshold::PredictableBranch, percent + 1);
            if percent < 100 { refusal.unless(remedy) } else { refusal }.unless_forced()
        }
        _ => Ok(()),
    }
}
