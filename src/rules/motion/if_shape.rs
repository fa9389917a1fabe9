//! An `if` statement, as the graph shows it.
//!
//! ```text
//!      diamond          triangle
//!       head              head
//!       /  \              |  \
//!     arm  arm            |  arm
//!       \  /              |  /
//!       join              join
//! ```

use crate::analysis::undefined::undefined_use_within;
use crate::rules::prelude::*;
use crate::rules::shared::odds;

#[derive(Debug, Clone, Copy)]
pub struct If {
    pub head: BlockId,
    pub condition: Value,
    /// Where the join is entered from if the condition is true, and if it is false.
    /// In a triangle, one of the two is the head.
    pub sides: [BlockId; 2],
    pub join: BlockId,
}

impl If {
    /// The if that `head` starts. Other edges may enter its join.
    pub fn below(f: &Function, head: BlockId) -> Option<Self> {
        let (condition, [yes, no]) = f.branch(head)?;
        let after = |arm| f.jump_target(arm).filter(|_| f.incoming_count(arm) == 1);
        let (sides, join) = match (after(yes), after(no)) {
            (Some(join), _) if join == no => ([yes, head], join),
            (_, Some(join)) if join == yes => ([head, no], join),
            (Some(join), Some(other)) if join == other => ([yes, no], join),
            _ => return None,
        };
        Some(Self { head, condition, sides, join })
    }

    /// The if whose two sides are the only ways into `join`.
    pub fn above(f: &Function, join: BlockId) -> Option<Self> {
        if f.incoming_count(join) != 2 {
            return None;
        }
        let arm = f.predecessors(join).find(|&side| matches!(f.terminator_op(side), Op::Jump))?;
        let found = Self::below(f, f.single_predecessor(arm)?)?;
        // Only unreachable code can end where it starts.
        (found.join == join && found.head != join).then_some(found)
    }

    /// The one or two blocks that run conditionally.
    pub fn arms(self) -> impl Iterator<Item = BlockId> + Clone {
        self.sides.into_iter().filter(move |&side| side != self.head)
    }

    /// The only arm, if this is a triangle.
    pub fn lone_arm(self) -> Option<BlockId> {
        self.arms().next().filter(|_| self.sides.contains(&self.head))
    }

    /// The value of the condition under which `arm` runs.
    pub fn outcome_for(self, arm: BlockId) -> bool {
        self.sides[0] == arm
    }

    /// What a phi of the join is if the condition is true, and if it is false.
    pub fn inputs(self, f: &Function, phi: InstId) -> [Value; 2] {
        self.sides.map(|side| f.incoming_value(phi, side))
    }

    /// The phis of the join that tell the two sides apart.
    pub fn differing_phis(self, f: &Function) -> impl Iterator<Item = InstId> {
        f.phis(self.join).filter(move |&phi| matches!(self.inputs(f, phi), [a, b] if a != b))
    }

    /// The instructions of the arms, besides their jumps and any [probes](is_probe).
    pub fn code(self, f: &Function) -> impl Iterator<Item = InstId> {
        let code = self.arms().flat_map(|arm| f.phis(arm).chain(f.body(arm)));
        code.filter(|&inst| !is_probe(f, inst))
    }

    /// The head and the arms.
    pub fn blocks(self) -> Vec<BlockId> {
        std::iter::once(self.head).chain(self.arms()).collect()
    }

    /// Refuses to speculate an arm that hardly ever runs: the branch is cheap, being predictable.
    pub fn check_arms_are_likely_enough(self, f: &Function, cx: &Context) -> Verdict<()> {
        self.arms().try_for_each(|arm| {
            odds::check_not_predictable(f, self.head, !self.outcome_for(arm), arm, cx)
        })
    }
}

/// A select that chooses as the branch of `head` does, with its weights and debug location.
pub fn select_like_branch(f: &Function, head: BlockId, [yes, no]: [Value; 2]) -> Inst {
    let branch = &f[f.terminator(head)];
    Inst::new(Op::Select, f.type_of(yes), [branch.operands[0], yes, no])
        .with_metadata(branch.metadata.only(&["dbg", "prof", "unpredictable"]))
}

/// Refuses to run `inst` before the branch of `head` unless that is harmless.
pub fn check_speculatable(f: &Function, inst: InstId, head: BlockId, cx: &Context) -> Verdict<()> {
    match cx.query(f).at(f.terminator(head)).speculation_hazard(inst) {
        Some(hazard) => refusal!(Safety, "{} {}", inst, hazard).unless_forced(),
        None => Ok(()),
    }
}

/// If `phi [null, a], [%p, b]` is sure to be loaded from, the edge from `a` can be cut altogether.
/// That is better than a select, which would lose the chance.
pub fn check_inputs_are_defined(
    f: &Function,
    phi: InstId,
    inputs: [Value; 2],
    reach: Reach,
) -> Verdict<()> {
    inputs.into_iter().try_for_each(|it| match undefined_use_within(reach, f, it, phi) {
        Some(user) => refusal!(Profit, "a select would hide that {} makes {} undefined", it, user)
            .unless_forced(),
        None => Ok(()),
    })
}

/// Whether the value is a constant that has to be computed, such as `ptrtoint (ptr @g to i64)`.
pub fn is_expression(value: Value) -> bool {
    matches!(value.as_const(), Some(Constant::Expression { .. }))
}

/// Sample profilers count how often a probe runs, so one that would run more often is deleted.
pub fn is_probe(f: &Function, inst: InstId) -> bool {
    f[inst].is_intrinsic("pseudoprobe")
}
