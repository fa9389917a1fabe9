//! A condition that lists the constants which one value may be.

use super::compare_chain::Chain;
use super::equality_test::{as_integer, set_switch};
use crate::rules::prelude::*;

pub struct CompareChainToSwitch {
    pub(super) block: BlockId,
    pub(super) chain: Chain,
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

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let (condition, _) = f.branch(block).shape()?;
        let found = Self::if_worthwhile(f, block, Chain::read(f, condition)?)?;
        let constants = &found.chain.constants;
        let range = Range::inclusive(*constants.first().shape()?, *constants.last().shape()?);
        Ok(Self { range: (range.len() == constants.len() as u128).then_some(range), ..found })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let constants: Vec<_> = self.chain.constants.iter().copied().collect();
        let form = if self.range.is_some() { "one range check" } else { "a switch" };
        let apart = |term| sentence!(", after a branch of its own for {}", term);
        let rest = self.chain.extra.map_or(sentence!(""), apart);
        sentence!(
            "The branch in {} compares {} with {}, which all lead to {}, so it becomes {}{}.",
            self.block,
            self.chain.compared,
            &constants[..],
            self.targets[0],
            form,
            rest
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let mut weights = branch_weights(f, self.block);
        if let (Some(weights), false) = (&mut weights, self.chain.outcome) {
            weights.reverse();
        }
        // In `x == 1 || x == 5 || c`, poison in `c` does no harm if `x` is 1, but a branch on it would.
        let frozen = |term| Inst::new(Op::Freeze, Type::BOOL, [term]);
        let block = self.test_extra_first(f, |f, term| match poison::is_well_defined(f, term) {
            true => term,
            false => Builder::before_terminator(f, self.block).build(frozen(term)),
        });
        self.replace_branch(f, block, weights);
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        self.chain.extra.iter().map(|_| self.block).collect()
    }
}

impl CompareChainToSwitch {
    pub(super) fn if_worthwhile(f: &Function, block: BlockId, chain: Chain) -> Verdict<Self> {
        profit!(
            chain.extra.is_none() || chain.constants.len() > 1,
            "{} is compared with just one constant, so a switch would gain nothing",
            chain.compared
        );
        let targets = [!chain.outcome, chain.outcome].map(|slot| f.successor(block, slot.into()));
        Ok(Self { block, chain, targets, range: None })
    }

    /// Gives the extra term, if any, a branch in front. Returns the block that has the old branch.
    pub(super) fn test_extra_first(
        &self,
        f: &mut Function,
        make_safe: impl FnOnce(&mut Function, Value) -> Value,
    ) -> BlockId {
        let (block, [listed, _]) = (self.block, self.targets);
        let Some(term) = self.chain.extra else { return block };
        let rest = f.split_block(f.terminator(block), "switch.early.test");
        let term = make_safe(f, term);
        let targets = if self.chain.outcome { [listed, rest] } else { [rest, listed] };
        let branch = f.set_branch(block, term, targets);
        // Where all other branches have weights, LLVM says that it has none for this one.
        let unknown = || Metadata::tuple(&["!\"unknown\"", "!\"simplifycfg\""]);
        f.set_metadata(branch, "prof", f.has_been_profiled().then(unknown));
        f.add_predecessor(listed, block, rest);
        rest
    }

    /// The `weights` are those of the two targets.
    pub(super) fn replace_branch(
        &self,
        f: &mut Function,
        block: BlockId,
        weights: Option<Vec<u64>>,
    ) {
        let ([listed, default], count) = (self.targets, self.chain.constants.len());
        let compared = as_integer(f, block, self.chain.compared);
        dropping_condition(f, block, |f| {
            if let Some(range) = self.range {
                let check = range_check(&mut Builder::before_terminator(f, block), compared, range);
                let branch = f.set_branch(block, check, self.targets);
                return weights.into_iter().for_each(|weights| weigh(f, branch, &weights));
            }
            let cases = self.chain.constants.iter().rev().map(|&constant| (constant, listed));
            let switch = set_switch(f, block, compared, default, cases);
            (1..count).for_each(|_| f.add_predecessor(listed, block, block));
            if let Some(weights) = weights {
                // Nothing tells which constant is the likeliest, so they share equally.
                let mut shares = vec![weights[0] / count as u64; count + 1];
                shares[0] = weights[1];
                weigh(f, switch, &shares);
            }
        });
    }
}

/// Whether `compared` is in `range`. One compare does it if the range touches either end of the
/// signed or unsigned numbers; any other is first moved to start at zero.
fn range_check(code: &mut Builder, compared: Value, range: Range) -> Value {
    use Predicate::*;
    let (first, end) = (range.first(), range.end());
    let direct = [(Eq, first), (Ne, end), (Ult, end), (Slt, end), (Uge, first), (Sge, first)];
    let is_exact =
        |&(predicate, bound): &(Predicate, Int)| Range::satisfying(predicate, bound) == range;
    if let Some((predicate, bound)) = direct.into_iter().find(is_exact) {
        return code.compare(predicate, compared, bound.into(), "");
    }
    let offset = code.binary(BinaryOp::Add, compared, first.wrapping_neg().into(), "");
    code.compare(Ult, offset, end.wrapping_sub(first).into(), "")
}
