//! Computing both sides of an if, and choosing between the results.

use super::prelude::*;
use super::speculation_cost::check_worth_flattening;

pub struct IfToSelect(pub(super) If);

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
        let fork = if_joining_at(f, join)?;
        check_can_flatten(f, fork, cx)?;
        check_worth_flattening(f, fork, cx)?;
        super::check_addresses_not_taken(f, fork.arms())?;
        Ok(Self(fork))
    }

    fn explain(&self, f: &Function) -> Sentence {
        let If { head, condition, join, .. } = self.0;
        let phis: Vec<_> = f.phis(join).map(Value::Inst).collect();
        let busy: Vec<_> = self.0.arms().filter(|&arm| !f.is_bare(arm)).collect();
        let choice = sentence!(
            "{} selects {} by {} and goes straight to {}",
            head,
            &phis[..],
            condition,
            join
        );
        if busy.is_empty() {
            let arms: Vec<_> = self.0.arms().collect();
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
        flatten(f, self.0, |phi| phi.flags, cx);
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        self.0.blocks()
    }
}

pub fn if_joining_at(f: &Function, join: BlockId) -> Verdict<If> {
    let edges = f.incoming_count(join);
    let is_crowded = edges > 2 && f.has_phis(join);
    shape!(!is_crowded, "{} edges enter {}, and a select chooses between two", edges, join);
    // A triangle without phis is a question for `speculate-block`.
    If::above(f, join).filter(|fork| f.has_phis(join) || fork.lone_arm().is_none()).shape()
}

pub fn check_can_flatten(f: &Function, fork: If, cx: &Context) -> Verdict<()> {
    fork.code(f).try_for_each(|inst| check_speculatable(f, inst, fork.head, cx))?;
    // This comes second, since a store or call in an arm is the more telling reason.
    shape!(f.has_phis(fork.join), "{} has no phi to turn into a select", fork.join);
    Ok(())
}

/// `select_flags` gives the fast-math flags of the select for a phi.
pub fn flatten(f: &mut Function, fork: If, select_flags: fn(&Inst) -> Flags, cx: &Context) {
    let If { head, join, .. } = fork;
    let branch = f.terminator(head);
    // To match `opt`, the arms move in the order of the first phi's entries.
    let sides = [0, 1].map(|entry| f[f.first_inst(join)].incoming_block(entry));
    for arm in sides.into_iter().filter(|&side| side != head) {
        for inst in f.body(arm).collect::<Vec<_>>() {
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
        let select = select_like_branch(f, head, fork.inputs(f, phi));
        let select = f.insert_before(branch, select.with_flags(select_flags(&f[phi])));
        f.replace_and_take_name(phi, select);
    }
    // As in LLVM, the emptied arms are left for `remove-orphan-block`.
    f.set_jump(head, join);
}
