//! Computing both sides of an if, and choosing between the results.

use super::if_shape::{If, check_speculatable, is_probe, select_for_phi};
use super::speculation_cost::{SpeculationCost, check_worth_sizing_up};
use crate::analysis::pattern;
use crate::ir::Constant;
use crate::rules::prelude::*;
use crate::rules::shared::moving;

pub struct IfToSelect {
    fork: If,
    /// A load whose alignment is only a guess.
    unaligned: Option<InstId>,
}

impl Rule for IfToSelect {
    const ABOUT: &'static About = about! {
        name: "if-to-select",
        llvm: "foldTwoEntryPHINode",
        summary: "Flattens a cheap if: its arms move above the branch, and its phis become selects.",
        picture: "
                head                head
               /    \\               %a = …
            %a = …  %b = …    ⇒     %b = …
               \\    /               %r = select %c, %a, %b
            %r = phi %a, %b",
        soundness: "Both arms now always run, so neither may trap or have an effect. An arm that would \
            not have run may give poison, but a select ignores the input that it does not choose. \
            The other guards are about profit: the extra work must cost less than the branch did.",
    };
    const NEEDS: BlockKind = BlockKind::PHIS;

    fn find(f: &Function, join: BlockId, cx: &Context) -> Verdict<Self> {
        let edges = f.incoming_count(join);
        guard!(
            edges <= 2 || !f.has_phis(join),
            "{} edges enter {}, and a select chooses between two",
            edges,
            join
        );
        let fork = If::above(f, join).shape()?;
        // A triangle without phis is a question for `speculate-block`.
        shape!(f.has_phis(join) || fork.lone_arm().is_none());
        let code = fork
            .arms()
            .flat_map(|arm| f.phis(arm).chain(f.body(arm)))
            .filter(|&inst| !is_probe(f, inst));
        code.clone().try_for_each(|inst| check_speculatable(f, inst, fork.head, cx))?;
        guard!(f.has_phis(join), "{} has no phi to turn into a select", join);
        check_worth_sizing_up(f, fork, cx)?;

        let mut cost = SpeculationCost::new(fork);
        f.phis(join).try_for_each(|phi| cost.add(f, phi, cx))?;
        cost.check(f, cx)?;
        if let Some(idle) = code.clone().find(|&inst| !cost.has(inst)) {
            return refusal!(
                "{} feeds no phi of {}, so it would stay behind the branch",
                idle,
                join
            )
            .into();
        }
        if let Some(logic) = logic_to_keep(f, fork, cx) {
            return refusal!(
                "a select would bury {}, which other rules may yet turn into a switch",
                logic
            )
            .into();
        }
        if let Some(arm) = fork
            .arms()
            .find(|&arm| cx.dialect.motion.minds_taken_addresses && f.is_address_taken(arm))
        {
            return refusal!("the address of {} is taken", arm).into();
        }
        let unaligned = cx.query(f).at(f.terminator(fork.head)).load_of_guessed_alignment(code);
        Ok(Self { fork, unaligned })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let If { head, condition, join, .. } = self.fork;
        let phis: Vec<_> = f.phis(join).map(Value::Inst).collect();
        let busy: Vec<_> = self.fork.arms().filter(|&arm| !f.is_bare(arm)).collect();
        let choice = sentence!(
            "{} selects {} by {} and goes straight to {}",
            head,
            &phis[..],
            condition,
            join
        );
        if busy.is_empty() {
            let arms: Vec<_> = self.fork.arms().collect();
            sentence!("Nothing happens in {}, so {}.", &arms[..], choice)
        } else {
            sentence!(
                "The code of {} is cheap and safe to run either way, so it moves up, and {}.",
                &busy[..],
                choice
            )
        }
    }

    fn rewrite(self, f: &mut Function, cx: &Context) {
        let fork @ If { head, join, .. } = self.fork;
        let branch = f.terminator(head);
        let first_phi = f.first_inst(join);
        for side in [0, 1]
            .map(|entry| f[first_phi].incoming_block(entry))
            .into_iter()
            .filter(|&side| side != head)
        {
            for inst in f.body(side).collect::<Vec<_>>() {
                if is_probe(f, inst) {
                    f.erase(inst);
                } else {
                    moving::drop_promises(f, inst, cx.dialect.precision);
                    f.set_metadata(inst, "dbg", f[branch].location().cloned());
                    f.move_inst(inst, Place::Before(branch));
                }
            }
        }
        for phi in f.phi_list(join) {
            let select =
                f.insert_before(branch, select_for_phi(f, head, fork.inputs(f, phi), phi, cx));
            f.replace_and_take_name(phi, select);
        }
        // As in LLVM, the emptied arms are left for `remove-orphan-block`.
        f.set_jump(head, join);
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        self.fork.blocks()
    }

    fn unsoundness(&self, _: &Function) -> Option<Sentence> {
        self.unaligned.map(moving::alignment_warning)
    }
}

/// An `i1` phi of `and`s and `or`s is a chain of tests in the making, and better left as branches.
fn logic_to_keep(f: &Function, fork: If, cx: &Context) -> Option<InstId> {
    let phi = f.first_inst(fork.join);
    let knows_selects = cx.dialect.motion.knows_logical_selects;
    let [a, b] = fork.inputs(f, phi);
    let is_not = |value| pattern::not(f, value).is_some();
    let negates_freely =
        |one, other: Value| is_not(one) && (is_not(other) || other.as_int().is_some());
    if f[phi].ty != Type::BOOL || knows_selects && (negates_freely(a, b) || negates_freely(b, a)) {
        return None;
    }
    let is_literal = |value: &Value| {
        value.is_constant() && !matches!(value.as_const(), Some(Constant::Expression { .. }))
    };
    [a, b, fork.condition].into_iter().filter_map(Value::as_inst).find(|&inst| match f[inst].op {
        Op::Select => knows_selects && f[inst].operands[1..].iter().any(is_literal),
        op => matches!(op, Op::Binary(_)),
    })
}
