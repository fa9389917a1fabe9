//! Working backwards from `unreachable`.

use crate::rules::prelude::*;

pub struct DropCodeBeforeUnreachable {
    block: BlockId,
    /// Last first.
    doomed: Vec<InstId>,
}

impl Rule for DropCodeBeforeUnreachable {
    const ABOUT: &'static About = about! {
        name: "drop-code-before-unreachable",
        llvm: "simplifyUnreachable",
        summary: "Deletes the instructions that are sure to run into `unreachable`.",
        picture: "
            call f                call f
            store; add      ⇒     unreachable
            unreachable",
        soundness: "Reaching `unreachable` is undefined behaviour, so an instruction that always goes on \
            to it never runs either. One that may not go on, such as a call that may exit or a volatile \
            store, is how the program avoids it, and must stay with all before it.",
    };
    const NEEDS: BlockKind = BlockKind::UNREACHABLE;

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        Self::as_far_as(f, block, |inst| effects::passes_control_on(f, inst))
    }

    fn explain(&self, _: &Function) -> Sentence {
        match self.doomed[..] {
            [only] => sentence!(
                "{} always runs into the `unreachable` of {}, so it is deleted.",
                only,
                self.block
            ),
            _ => sentence!(
                "The last {} instructions of {} always run into its `unreachable`, so they are deleted.",
                self.doomed.len(),
                self.block
            ),
        }
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        f.set_records(f.terminator(self.block), Vec::new());
        self.doomed.into_iter().for_each(|inst| f.erase_with_records(inst));
    }
}

impl DropCodeBeforeUnreachable {
    /// The instructions before the `unreachable`, for as long as each surely `goes_on` to the next.
    pub(super) fn as_far_as(
        f: &Function,
        block: BlockId,
        goes_on: impl Fn(InstId) -> bool,
    ) -> Verdict<Self> {
        shape!(f.terminator_op(block) == Op::Unreachable);
        // A pad can only go together with the edges into it, which is the next rule's work.
        let is_doomed = |&inst: &InstId| !f[inst].op.is_pad() && goes_on(inst);
        let doomed: Vec<_> = f.insts(block).rev().skip(1).take_while(is_doomed).collect();
        shape!(!doomed.is_empty());
        Ok(Self { block, doomed })
    }
}

pub struct CutEdgesToUnreachable {
    pub(super) block: BlockId,
    pub(super) sources: Vec<BlockId>,
}

impl Rule for CutEdgesToUnreachable {
    const ABOUT: &'static About = about! {
        name: "cut-edges-to-unreachable",
        llvm: "simplifyUnreachable",
        summary: "Removes the edges into a block that is only `unreachable`.",
        picture: "
                br %c               assume %c
               /     \\        ⇒        |
            next  unreachable         next",
        soundness: "No defined execution takes such an edge. A branch leaves an `assume` behind, so that \
            later passes still know its condition. A switch must have a default and an `invoke` a \
            normal target, so those edges stay.",
    };
    const NEEDS: BlockKind = BlockKind::UNREACHABLE;

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        shape!(f.terminator_op(block) == Op::Unreachable);
        let last = f.previous_inst(f.terminator(block));
        let is_idle_pad = |pad: InstId| {
            f[pad].op.is(OtherOp::LandingPad)
                || f[pad].op.is(OtherOp::CleanupPad) && f.use_count(pad) == 0
        };
        shape!(last.is_none_or(is_idle_pad));
        let can_be_cut = f.incoming(block).filter(|edge| match f.terminator_op(edge.block) {
            Op::Jump | Op::Branch => true,
            Op::Switch => edge.index > 0,
            _ => f.unwind_slot(edge.block) == Some(edge.index),
        });
        let sources: IndexSet<_> = can_be_cut.map(|edge| edge.block).collect();
        if sources.is_empty() {
            let source = f.predecessors(block).next().shape()?;
            let kind = f.terminator_op(source).keyword();
            refuse!(Shape, "the `{}` in {} cannot do without its edge here", kind, source);
        }
        Ok(Self { block, sources: sources.into_iter().collect() })
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!(
            "{} is only `unreachable`, so control never comes to it from {}.",
            self.block,
            &self.sources[..]
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        self.sources.into_iter().for_each(|source| cut_edges(f, source, self.block));
        delete_if_orphan(f, self.block);
    }
}

/// Takes from `source` those of its edges to `block` that it can do without.
pub(super) fn cut_edges(f: &mut Function, source: BlockId, block: BlockId) {
    match f.terminator_op(source) {
        Op::Branch if f.unique_successor(source).is_none() => assume_not_taken(f, source, block),
        Op::Switch => remove_cases_to(f, source, block),
        Op::Invoke(_) => {
            let call = invoke_to_call(f, source);
            mark_nounwind(f, call);
        }
        Op::CatchSwitch { .. } => remove_unwind_edge(f, source),
        _ => f.truncate_at(f.terminator(source)),
    }
}

fn remove_cases_to(f: &mut Function, block: BlockId, target: BlockId) {
    for slot in f.slots_between(block, target).into_iter().filter(|&slot| slot > 0) {
        // The case that moves into the gap may be one to remove as well.
        while slot < f.successor_count(block) && f.successor(block, slot) == target {
            f.remove_successor(block, slot);
        }
    }
}

/// Keeps what the edge into `unreachable` said: that the call does not throw.
fn mark_nounwind(f: &mut Function, inst: InstId) {
    let Some(call) = f[inst].call().filter(|call| !call.has_attr("nounwind")) else { return };
    let site = call.site;
    // Only to match `opt`'s order: plain keywords by the alphabet, then all that have an argument.
    let goes_before =
        |attr: &Attr| attr.text() == attr.name() && ("a".."nounwind").contains(&attr.name());
    let (before, after): (Vec<_>, Vec<_>) = site.attrs.iter().cloned().partition(goes_before);
    let attrs = [before, vec![Attr::new("nounwind")], after].into_iter().flatten().collect();
    f.amend(inst, |op, _, _| *op = op.with_call_site(CallSite { attrs, ..site.clone() }));
}
