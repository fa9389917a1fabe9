//! The rows of a profile's tables: which rules are tried, under what condition, and what follows.

use super::run::Run;
use crate::ir::{BlockId, Function};
use crate::rules::{About, BlockKind, Context, Options, Rule, Switch, Verdict};

/// A [`Rule`] without its type, so that it can stand in a table.
#[derive(Debug, Clone, Copy)]
pub struct AnyRule {
    pub about: &'static About,
    pub(super) needs: BlockKind,
    pub(super) attempt: fn(&mut Run, BlockId, Option<BlockId>) -> Option<Fired>,
    /// Asks the matcher only. A match comes with the blocks that it would reshape.
    pub(super) probe: fn(&Function, BlockId, &Context) -> Verdict<Vec<BlockId>>,
}

pub(super) struct Fired {
    pub invites_revisit: bool,
}

pub const fn rule<R: Rule>() -> AnyRule {
    AnyRule {
        about: R::ABOUT,
        needs: R::NEEDS,
        attempt: |run, block, predecessor| run.attempt::<R>(block, predecessor),
        probe: |f, block, cx| R::find(f, block, cx).map(|found| found.reshaped_blocks(f)),
    }
}

/// What a visit does after a stage in which a rule fired.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Then {
    /// Go on to the next stage.
    CarryOn,
    /// Start this block's visit again from the top.
    Restart,
    /// Leave the block until the next pass of the sweep.
    NextBlock,
    /// Restart if the match [invites it](Rule::invites_revisit), and otherwise leave the block.
    RestartIfInvited,
}

/// How the rules of a stage are tried. It is always in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trial {
    /// Until one fires.
    First,
    /// Each once, whether or not the earlier ones fired.
    Each,
    /// Until one fires, and then again, until none does or one [invites a revisit](Rule::invites_revisit).
    Repeatedly,
    /// Against each predecessor that ends in a conditional branch, until one fires.
    PerPredecessor,
}

#[derive(Debug, Clone, Copy)]
pub struct Stage {
    pub rules: &'static [AnyRule],
    pub trial: Trial,
    pub then: Then,
    /// A block with none of these matches none of its rules.
    pub(super) clues: BlockKind,
    /// All of these must be on.
    pub needs: Options,
    /// It is skipped in `optforfuzzing` functions, where a fuzzer wants to see every branch.
    pub hides_branches: bool,
    /// It is tried at the join of an if, but "why not?" is asked of the branch above.
    pub works_from_join: bool,
}

/// A [`Stage`] for the given rules, with what follows when one fires: `stage!(A, B => Restart)`.
macro_rules! stage {
    ($($rule:ty),+ => $then:ident) => {
        $crate::driver::stage::Stage::new(&[$($crate::driver::stage::rule::<$rule>()),+], $crate::driver::stage::Then::$then)
    };
}
pub(super) use stage;

impl Stage {
    pub const fn new(rules: &'static [AnyRule], then: Then) -> Self {
        let (mut clues, mut rest) = (BlockKind::empty(), rules);
        while let [rule, later @ ..] = rest {
            (clues, rest) = (clues.union(rule.needs), later);
        }
        Self {
            rules,
            clues,
            trial: Trial::First,
            then,
            needs: Options::of(&[]),
            hides_branches: false,
            works_from_join: false,
        }
    }

    pub const fn tried(self, trial: Trial) -> Self {
        Self { trial, ..self }
    }

    pub const fn needs(self, switch: Switch) -> Self {
        Self { needs: self.needs.with(switch, true), ..self }
    }

    pub const fn at_join(self) -> Self {
        Self { works_from_join: true, ..self }
    }

    pub const fn unless_fuzzing(self) -> Self {
        Self { hides_branches: true, ..self }
    }
}
