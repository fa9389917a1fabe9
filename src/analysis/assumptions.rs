//! Conditions that are known at a place: from `llvm.assume`, and from the branch that leads there.
//!
//! SimplifyCFG keeps no dominator tree, so it sees only what stands close by.

use super::prelude::*;

/// How many uses are followed in search of assumptions about one value.
const MOST_USES: usize = 64;
/// How far above a place in its own block an assumption is looked for.
const FURTHEST: usize = 256;

/// The condition of the branch in `from`, and its value on the way to `to`.
pub(super) fn edge_condition(f: &Function, from: BlockId, to: BlockId) -> Option<(Value, bool)> {
    let (condition, [yes, no]) = f.branch(from)?;
    (yes != no).then_some((condition, yes == to))
}

/// The condition that holds throughout `block` because there is only one way in.
pub(super) fn entry_condition(f: &Function, block: BlockId) -> Option<(Value, bool)> {
    edge_condition(f, f.single_predecessor(block).filter(|&from| from != block)?, block)
}

impl Query<'_> {
    /// The conditions computed from `value` that are assumed true at the query's place.
    pub(super) fn assumptions_about(self, value: Value) -> SmallVec<[Value; 2]> {
        let (f, mut found) = (self.f, SmallVec::new());
        let Some(context) = self.context else { return found };
        if f.additions().is_empty() && !f.facts().has_global(&"llvm.assume".into()) {
            return found;
        }
        let (mut pending, mut budget) = (SmallVec::<[_; 8]>::from_elem((value, 0), 1), MOST_USES);
        while let Some((derived, distance)) = pending.pop() {
            for used in f.uses(derived).take(budget) {
                budget -= 1;
                let user = &f[used.user];
                if user.is_intrinsic("assume") {
                    if used.index == 0
                        && speaks_directly(f, derived, value)
                        && has_run_before(f, used.user, context)
                    {
                        found.push(derived);
                    }
                } else if distance < 2 && may_build_condition(user.op) {
                    pending.push((used.user.into(), distance + 1));
                }
            }
        }
        found
    }

    /// The largest number that a bundle such as `"align"(ptr %p, i64 8)` assumes of `value` at
    /// the query's place. It is 0 for a bundle that has none.
    pub(super) fn assumed_attribute(self, value: Value, tag: &str) -> Option<u64> {
        let (f, context) = (self.f, self.context?);
        let users = f.uses(value).take(MOST_USES).map(|used| used.user);
        let assumptions = users
            .filter(|&user| f[user].is_intrinsic("assume") && has_run_before(f, user, context));
        let bundles =
            assumptions.filter_map(|assumption| f[assumption].call()).flat_map(Call::bundles);
        bundles
            .filter_map(|bundle| match bundle {
                (name, &[subject]) if (name, subject) == (tag, value) => Some(0),
                (name, &[subject, number]) if (name, subject) == (tag, value) => {
                    number.as_int()?.unsigned().try_into().ok()
                }
                _ => None,
            })
            .max()
    }
}

fn may_build_condition(op: Op) -> bool {
    matches!(
        op,
        Op::ICmp(_) | Op::Cast(Trunc) | Op::Binary(And | Or | Xor | Add | Shl | LShr | AShr)
    )
}

/// LLVM leaves it to InstCombine to take an assumed `and` apart, or to push a `not` into a compare.
fn speaks_directly(f: &Function, condition: Value, value: Value) -> bool {
    let plain = pattern::not(f, condition).unwrap_or(condition);
    plain == value
        || pattern::cast(f, plain, Trunc) == Some(value)
        || pattern::compare(f, condition).is_some()
}

/// Whether `earlier` has run whenever `context` is reached.
pub(super) fn has_run_before(f: &Function, earlier: InstId, context: InstId) -> bool {
    let (home, block) = (f.block_of(earlier), f.block_of(context));
    if home != block {
        return home == f.entry() || f.single_predecessor(block) == Some(home);
    }
    let above = std::iter::successors(f.previous_inst(context), |&inst| f.previous_inst(inst));
    context == f.terminator(block) && earlier != context
        || above.take(FURTHEST).any(|inst| inst == earlier)
}
