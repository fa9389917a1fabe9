//! A condition that lists the constants which one value may be.

use super::compare_chain::Chain;
use super::equality_test::{as_integer, set_switch};
use super::switch_inst::{slot_weights, weigh};
use crate::analysis::poison;
use crate::analysis::range::Range;
use crate::ir::{BinaryOp, Int, Metadata, Predicate};
use crate::rules::prelude::*;
use crate::rules::shared::builder::Builder;
use crate::rules::shared::dead_code::dropping_condition;

pub struct CompareChainToSwitch {
    block: BlockId,
    chain: Chain,
    /// Where the constants lead, and where all other values do.
    targets: [BlockId; 2],
    /// The constants, if they are to be tested as one range.
    range: Option<Range>,
}

impl Rule for CompareChainToSwitch {
    const ABOUT: &'static About = about! {
        name: "compare-chain-to-switch",
        llvm: "simplifyBranchOnICmpChain",
        summary: "Turns a branch on several compares of one value with constants into a switch.",
        picture: "
            %x == 1 || %x == 5           switch %x
                T/      \\F         ⇒    1\\ 5|   \\default
                a        b                 a     b",
        soundness: "An `or` is true, and an `and` false, as soon as one of its terms is, so the \
            chain only asks whether the value is in a set. One term may be about something else, \
            and gets a branch of its own in front. That term is frozen if it may be poison, since \
            the chain might never have looked at it.",
    };

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let (condition, [on_true, on_false]) = f.branch(block).shape()?;
        let chain = Chain::read(f, condition, cx)?;
        guard!(
            chain.unrelated.is_none() || chain.constants.len() > 1,
            "{} is compared with just one constant, so a switch would gain nothing",
            chain.subject
        );
        let (&least, &greatest) = chain.constants.first().zip(chain.constants.last()).shape()?;
        let range = Range::inclusive(least, greatest);
        let is_range =
            cx.dialect.switch.checks_chain_as_range && range.len() == chain.constants.len() as u128;
        let targets = if chain.outcome { [on_true, on_false] } else { [on_false, on_true] };
        Ok(Self { block, chain, targets, range: is_range.then_some(range) })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let constants: Vec<_> = self.chain.constants.iter().copied().collect();
        let form = if self.range.is_some() { "one range check" } else { "a switch" };
        let rest = match self.chain.unrelated {
            Some(term) => sentence!(", after a branch of its own for {}", term),
            None => sentence!(""),
        };
        sentence!(
            "The branch in {} compares {} with {}, which all lead to {}, so it becomes {}{}.",
            self.block,
            self.chain.subject,
            &constants[..],
            self.targets[0],
            form,
            rest
        )
    }

    fn rewrite(self, f: &mut Function, cx: &Context) {
        let mut weights =
            slot_weights(f, self.block).filter(|_| cx.dialect.switch.passes_weights_on);
        if let (Some(weights), false) = (&mut weights, self.chain.outcome) {
            weights.reverse();
        }
        let block = self.chain.unrelated.map_or(self.block, |term| self.test_early(f, term, cx));
        let subject = as_integer(f, block, self.chain.subject);
        dropping_condition(f, block, |f| match self.range {
            Some(range) => {
                let condition = range_check(&mut Builder::before_exit(f, block), subject, range);
                let branch = f.set_branch(block, condition, self.targets);
                weights.into_iter().for_each(|weights| weigh(f, branch, &weights));
            }
            None => self.end_with_switch(f, block, subject, weights),
        });
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        self.chain.unrelated.iter().map(|_| self.block).collect()
    }
}

impl CompareChainToSwitch {
    /// Branches on the unrelated term first, and returns the new block that has the old branch.
    fn test_early(&self, f: &mut Function, mut term: Value, cx: &Context) -> BlockId {
        let (block, [listed, _]) = (self.block, self.targets);
        let rest = f.split_block(f.terminator(block), "switch.early.test");
        if cx.dialect.switch.freezes_early_test && !poison::is_well_defined(f, term) {
            term = Builder::before_exit(f, block).freeze(term, "");
        }
        let branch = f.set_branch(
            block,
            term,
            if self.chain.outcome { [listed, rest] } else { [rest, listed] },
        );
        // Where all other branches have weights, LLVM says that it has none for this one.
        let unknown = || Metadata::tuple(&["!\"unknown\"", "!\"simplifycfg\""]);
        f.set_metadata(branch, "prof", f.has_been_profiled().then(unknown));
        f.add_predecessor(listed, block, rest);
        rest
    }

    fn end_with_switch(
        &self,
        f: &mut Function,
        block: BlockId,
        subject: Value,
        weights: Option<Vec<u64>>,
    ) {
        let ([listed, default], count) = (self.targets, self.chain.constants.len());
        let cases = self.chain.constants.iter().rev().map(|&constant| (constant, listed));
        let switch = set_switch(f, block, subject, default, cases);
        (1..count).for_each(|_| f.add_predecessor(listed, block, block));
        if let Some(weights) = weights {
            // Nothing tells which constant is the likeliest, so they share equally.
            let mut shares = vec![weights[0] / count as u64; count + 1];
            shares[0] = weights[1];
            weigh(f, switch, &shares);
        }
    }
}

/// Whether `subject` is in `range`. One compare does it if the range touches either end of the
/// signed or unsigned numbers; any other is first moved to start at zero.
fn range_check(code: &mut Builder, subject: Value, range: Range) -> Value {
    use Predicate::*;
    let (first, end) = (range.first(), range.end());
    let direct = [(Eq, first), (Ne, end), (Ult, end), (Slt, end), (Uge, first), (Sge, first)];
    let is_exact =
        |&(predicate, bound): &(Predicate, Int)| Range::satisfying(predicate, bound) == range;
    if let Some((predicate, bound)) = direct.into_iter().find(is_exact) {
        return code.compare(predicate, subject, bound.into(), "");
    }
    let offset = code.binary(BinaryOp::Add, subject, first.wrapping_neg().into(), "");
    code.compare(Ult, offset, end.wrapping_sub(first).into(), "")
}
