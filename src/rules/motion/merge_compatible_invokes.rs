//! Sharing one `invoke` among blocks that call the same function and go on in the same way.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::tails::{column, differing_operands};
use super::twins;
use crate::ir::OtherOp;
use crate::rules::Fact;
use crate::rules::prelude::*;
use crate::rules::shared::moving;

/// So many unlike invokes of one function are told apart, which keeps the search linear.
const MOST_VARIANTS: usize = 64;

pub struct MergeCompatibleInvokes {
    pad: BlockId,
    /// Each becomes one invoke.
    groups: Vec<Vec<InstId>>,
}

impl Rule for MergeCompatibleInvokes {
    const ABOUT: &'static About = about! {
        name: "merge-compatible-invokes",
        llvm: "mergeCompatibleInvokes",
        summary: "Fuses invokes of one function that share a landing pad and a continuation.",
        picture: "
            invoke f(1)   invoke f(2)          a     b
               |    \\     /    |                \\   /
               |      pad      |       ⇒   invoke f(phi 1, 2)
                \\             /                 /   \\
                     next                    next   pad",
        soundness: "This is sinking for a call that is a terminator. Afterwards nothing can tell which \
            block made the call, so the phis of both targets must not care. Invokes that never return \
            need no common continuation: any `unreachable` will do.",
    };

    fn find(f: &Function, pad: BlockId, cx: &Context) -> Verdict<Self> {
        shape!(f.incoming_count(pad) >= 2 && f[f.first_non_phi(pad)].op.is(OtherOp::LandingPad));
        let mut groups: Vec<Vec<InstId>> = Vec::new();
        let mut alike = IndexMap::<Outline, Vec<usize>, FxBuildHasher>::default();
        let mut miss = Miss::OtherShape;
        for invoke in f.predecessors(pad).map(|source| f.terminator(source)) {
            let candidates = alike.entry(Outline::of(f, invoke).shape()?).or_default();
            let mut verdicts =
                candidates.iter().map(|&at| (at, check_compatible(f, groups[at][0], invoke, cx)));
            match verdicts
                .find_map(|(at, verdict)| verdict.map_err(|reason| miss = reason).ok().map(|()| at))
            {
                Some(at) => groups[at].push(invoke),
                None if candidates.len() < MOST_VARIANTS => {
                    candidates.push(groups.len());
                    groups.push(vec![invoke]);
                }
                None => {}
            }
        }
        groups.retain(|group| group.len() >= 2);
        if groups.is_empty() {
            return Err(miss);
        }
        super::check_turned_on(Threshold::SinkCommon, cx)?;
        Ok(Self { pad, groups })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let clause = |group: &Vec<InstId>| {
            let blocks: Vec<_> = group.iter().rev().map(|&invoke| f.block_of(invoke)).collect();
            sentence!("{} now share one invoke like {}", &blocks[..], group[0]).into()
        };
        let clauses = Fact::List(self.groups.iter().map(clause).collect());
        sentence!(
            "{}, with phis for any arguments that differ: neither {} nor what follows can tell who made the call.",
            clauses,
            self.pad
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        self.groups.iter().for_each(|group| merge(f, group, self.pad));
    }

    fn reshaped_blocks(&self, f: &Function) -> Vec<BlockId> {
        self.groups.iter().flatten().map(|&invoke| f.block_of(invoke)).collect()
    }
}

/// What invokes must have in common to be merged, as far as it can be looked up in a table.
#[derive(PartialEq, Eq, Hash)]
struct Outline {
    /// None for an indirect call.
    callee: Option<Value>,
    continuation: Option<BlockId>,
    /// What the phis of the targets get, with None for the invoke's own result.
    inputs: Vec<Option<Value>>,
}

impl Outline {
    fn of(f: &Function, invoke: InstId) -> Option<Self> {
        let block = f.block_of(invoke);
        let callee =
            Some(f[invoke].call()?.callee()).filter(|_| !twins::is_indirect_call(&f[invoke]));
        let continuation = continuation(f, block);
        let phis = continuation
            .into_iter()
            .chain([f.successor(block, 1)])
            .flat_map(|target| f.phis(target));
        let inputs = phis
            .map(|phi| Some(f.incoming_value(phi, block)).filter(|&input| input != invoke.into()));
        Some(Self { callee, continuation, inputs: inputs.collect() })
    }
}

/// Where the invoke of `block` returns to, unless that is just `unreachable`.
fn continuation(f: &Function, block: BlockId) -> Option<BlockId> {
    Some(f.successor(block, 0)).filter(|&next| f[f.first_non_phi(next)].op != Op::Unreachable)
}

fn check_compatible(f: &Function, first: InstId, other: InstId, cx: &Context) -> Verdict<()> {
    let pair = [first, other];
    for invoke in pair {
        guard!(
            !f[invoke].call().shape()?.is_inline_asm(),
            "{} is inline assembly, whose constraints a phi may not meet",
            invoke
        );
        twins::check_mergeable(f, invoke)?;
    }
    guard!(
        twins::is_same_operation(f, first, other, cx),
        "{} and {} pass their arguments differently",
        first,
        other
    );
    for index in differing_operands(f, &pair) {
        guard!(
            moving::can_vary_operands(f, &pair, index),
            "{} differs from its twin in {}, where no phi is allowed",
            first,
            f[first].operands[index]
        );
    }
    Ok(())
}

fn merge(f: &mut Function, group: &[InstId], pad: BlockId) {
    let model = f.block_of(group[0]);
    let (stem, place) = (f.block_name(model).text().to_owned(), f.next_block(model));
    let shared = f.add_block(&format!("{stem}.invoke"), place);
    let next = continuation(f, model).unwrap_or_else(|| {
        let dead_end = f.add_block(&format!("{stem}.cont"), place);
        f.terminate(dead_end, Inst::void(Op::Unreachable, []), []);
        dead_end
    });

    let mut copy = f[group[0]].clone().named("");
    copy.metadata.set("dbg", twins::shared_location(f, group));
    let merged = f.terminate(shared, copy, [next, pad]);
    for index in differing_operands(f, group).collect::<Vec<_>>() {
        let entries = column(f, group, index).zip(group.iter().map(|&invoke| f.block_of(invoke)));
        let phi = f.insert_before(merged, Inst::phi(f.type_of(f[merged].operands[index]), entries));
        f.set_operand(merged, index, phi.into());
    }
    [next, pad].into_iter().for_each(|target| f.add_predecessor(target, shared, model));

    for &invoke in group {
        let block = f.block_of(invoke);
        [f.successor(block, 0), pad]
            .into_iter()
            .for_each(|target| f.remove_predecessor(target, block));
        twins::share_attributes(f, merged, invoke);
        f.replace_all_uses(invoke, merged.into());
        f.set_jump(block, shared);
    }
}
