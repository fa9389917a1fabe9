//! Sharing one `invoke` among blocks that call the same function and go on in the same way.

use super::prelude::*;
use super::twins::differing_operands;

/// So many unlike invokes of one function are told apart, which keeps the search linear.
const MOST_VARIANTS: usize = 64;

pub struct MergeCompatibleInvokes {
    pad: BlockId,
    /// Each becomes one invoke.
    sets: Vec<Vec<InstId>>,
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
        let sets = compatible_sets(f, pad)?;
        super::check_turned_on(Threshold::SinkCommon, cx)?;
        Ok(Self { pad, sets })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let clause = |set: &Vec<InstId>| {
            let blocks: Vec<_> = set.iter().rev().map(|&invoke| f.block_of(invoke)).collect();
            sentence!("{} now share one invoke like {}", &blocks[..], set[0]).into()
        };
        let clauses = Fact::List(self.sets.iter().map(clause).collect());
        sentence!(
            "{}, with phis for any arguments that differ: neither {} nor what follows can tell who made the call.",
            clauses,
            self.pad
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        self.sets.iter().for_each(|set| merge(f, set, self.pad));
    }

    fn reshaped_blocks(&self, f: &Function) -> Vec<BlockId> {
        self.sets.iter().flatten().map(|&invoke| f.block_of(invoke)).collect()
    }
}

/// Sorts the invokes that unwind to `pad` into sets of two or more that can be merged. If there is
/// no such set, misses for the last reason why two invokes could not.
fn compatible_sets(f: &Function, pad: BlockId) -> Verdict<Vec<Vec<InstId>>> {
    let mut sets: Vec<Vec<InstId>> = Vec::new();
    let mut sets_by_key = FxHashMap::<CompatibilityKey, Vec<usize>>::default();
    let mut miss = Miss::OtherShape;
    for invoke in f.predecessors(pad).map(|block| f.terminator(block)) {
        let candidates = sets_by_key.entry(CompatibilityKey::of(f, invoke).shape()?).or_default();
        let fits =
            |&at: &usize| check_compatible(f, sets[at][0], invoke).map_err(|it| miss = it).is_ok();
        if let Some(at) = candidates.iter().copied().find(fits) {
            sets[at].push(invoke);
        } else if candidates.len() < MOST_VARIANTS {
            candidates.push(sets.len());
            sets.push(vec![invoke]);
        }
    }
    sets.retain(|set| set.len() >= 2);
    if sets.is_empty() { Err(miss) } else { Ok(sets) }
}

/// What invokes must have in common to be merged, as far as it can be looked up in a table.
#[derive(PartialEq, Eq, Hash)]
struct CompatibilityKey {
    /// None for an indirect call.
    callee: Option<Value>,
    normal_destination: Option<BlockId>,
    /// What the phis of the targets get, with None for the invoke's own result.
    incoming: Vec<Option<Value>>,
}

impl CompatibilityKey {
    fn of(f: &Function, invoke: InstId) -> Option<Self> {
        let block = f.block_of(invoke);
        let callee =
            Some(f[invoke].call()?.callee()).filter(|_| !twins::is_indirect_call(&f[invoke]));
        let normal = normal_destination(f, block);
        let phis = normal.into_iter().chain([f.successor(block, 1)]).flat_map(|to| f.phis(to));
        let incoming = |phi| Some(f.incoming_value(phi, block)).filter(|&it| it != invoke.into());
        Some(Self { callee, normal_destination: normal, incoming: phis.map(incoming).collect() })
    }
}

/// Where the invoke of `block` returns to, unless that is just `unreachable`.
fn normal_destination(f: &Function, block: BlockId) -> Option<BlockId> {
    Some(f.successor(block, 0)).filter(|&next| f[f.first_non_phi(next)].op != Op::Unreachable)
}

fn check_compatible(f: &Function, first: InstId, other: InstId) -> Verdict<()> {
    let pair = [first, other];
    for invoke in pair {
        twins::check_not_inline_asm(f, invoke)?;
        twins::check_mergeable(f, invoke)?;
    }
    let are_twins = twins::is_same_operation(f, first, other);
    shape!(are_twins, "{} and {} pass their arguments differently", first, other);
    for index in differing_operands(f, &pair) {
        safety!(
            moving::can_vary_operands(f, &pair, index),
            "{} differs from its twin in {}, where no phi is allowed",
            first,
            f[first].operands[index]
        );
    }
    Ok(())
}

fn merge(f: &mut Function, set: &[InstId], pad: BlockId) {
    let model = f.block_of(set[0]);
    let (stem, place) = (f.block_name(model).text().to_owned(), f.next_block(model));
    let shared = f.add_block(&format!("{stem}.invoke"), place);
    let next = normal_destination(f, model).unwrap_or_else(|| {
        let dead_end = f.add_block(&format!("{stem}.cont"), place);
        f.terminate(dead_end, Inst::void(Op::Unreachable, []), []);
        dead_end
    });

    let mut copy = f[set[0]].clone().named("");
    copy.metadata.set("dbg", twins::shared_location(f, set));
    let merged = f.terminate(shared, copy, [next, pad]);
    for index in differing_operands(f, set).collect::<Vec<_>>() {
        let phi = f.insert_before(merged, twins::operand_phi(f, set, index));
        f.set_operand(merged, index, phi.into());
    }
    [next, pad].into_iter().for_each(|target| f.add_predecessor(target, shared, model));

    for &invoke in set {
        let block = f.block_of(invoke);
        f.remove_predecessor(f.successor(block, 0), block);
        f.remove_predecessor(pad, block);
        twins::share_attributes(f, merged, invoke);
        f.replace_all_uses(invoke, merged.into());
        f.set_jump(block, shared);
    }
}
