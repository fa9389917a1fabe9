//! How an else-if chain on one value becomes a switch, one test at a time.
//!
//! An [`EqualityTest`] is a switch, or a branch on `==` or `!=` with a constant, which is read as a
//! switch with one case. Its *routes* say where it sends each value: the cases, and a default for
//! the rest. The rule is tried at the *later* of two tests of one value, and gives the *earlier*
//! one, in a predecessor, the routes of both:
//!
//! ```text
//!   earlier:  1 → a, default → later
//!   later:    1 → d, 2 → b, default → c     ⇒     earlier:  1 → a, 2 → b, default → c
//! ```
//!
//! If the later test is the earlier one's default, as here, its cases are added, except those for
//! values that never get that far, such as 1. Otherwise only known constants get there, and each is
//! sent straight to where the later test would have sent it.
//!
//! The later block stays for its other predecessors, if it has any. One switch saves a branch, and
//! lets the back end choose a jump table or a binary search.

use super::equality_test::{as_integer, set_switch};
use super::prelude::*;

pub struct MergeEqualityTests {
    test: EqualityTest,
    /// The predecessors' tests of the same value, oldest edge first.
    earlier: Vec<EqualityTest>,
}

impl Rule for MergeEqualityTests {
    const ABOUT: &'static About = about! {
        name: "merge-equality-tests",
        llvm: "foldValueComparisonIntoPredecessors",
        summary: "Absorbs a block that only tests a value into its predecessors' tests of that \
            value, giving a switch.",
        picture: "
            %x == 1
            T/   \\F                   switch %x
            a   %x == 2      ⇒      1/  2|   \\default
                T/   \\F             a    b    c
                b     c",
        soundness: "The block does nothing but pass each value on, so its predecessor can send the \
            value there itself. Where a phi must tell the two routes apart, an empty block keeps \
            them distinct. A value that the block sends back to itself loops for ever, and gets \
            an empty loop to do that in.",
    };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        Self::reading(f, block, |block| EqualityTest::at(f, block))
    }

    fn explain(&self, _: &Function) -> Sentence {
        let EqualityTest { block, compared, .. } = self.test;
        let sources: Vec<_> = self.earlier.iter().map(|test| test.block).collect();
        let (verb, result) = match sources.len() {
            1 => ("has", "one switch there now makes both choices"),
            _ => ("have", "a switch in each now makes both choices"),
        };
        sentence!(
            "{} only tests {}, which {} {} just tested, so {}.",
            block,
            compared,
            &sources[..],
            verb,
            result
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        for earlier in self.earlier {
            // One merge may give another predecessor so many edges that it has become too large.
            if earlier.check_worth_folding(f).is_ok() {
                separate_routes(f, earlier.block, self.test.block);
                absorb(f, earlier, self.test);
            }
        }
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        self.earlier.iter().chain([&self.test]).map(|test| test.block).collect()
    }
}

impl MergeEqualityTests {
    /// The matcher. `test_at` reads the test that ends a block.
    pub(super) fn reading(
        f: &Function,
        block: BlockId,
        test_at: impl Fn(BlockId) -> Option<EqualityTest>,
    ) -> Verdict<Self> {
        // The shape: a predecessor tests the same value.
        let test = test_at(block).shape()?;
        let same_value = |source| test_at(source).filter(|&earlier| test.repeats(earlier));
        let first = f.predecessors(block).find_map(same_value).shape()?;

        // Why it is safe. The new edges go round the block, so a store there would be lost, and a
        // phi or any other value would be undefined where it is used.
        if let Some(inst) = test.other_code(f) {
            refusal!(
                Safety,
                "{} tests {} as {} does, but also holds {}",
                block,
                test.compared,
                first.block,
                inst
            )
            .unless_forced()?;
        }

        // Why it pays: in neither test would a compare stay behind, or a switch be too large to copy.
        test.check_worth_folding(f)?;
        let mergeable = |source| same_value(source).filter(|it| it.check_worth_folding(f).is_ok());
        let earlier: Vec<_> = if f.type_of(test.compared).is_ptr() {
            // Only to match `opt`'s order: the others wait until the visit starts again.
            f.predecessors(block).rev().filter_map(mergeable).take(1).collect()
        } else {
            f.distinct_predecessors(block).into_iter().rev().filter_map(mergeable).collect()
        };
        if earlier.is_empty() {
            first.check_worth_folding(f)?; // It fails, and says why.
        }
        Ok(Self { test, earlier })
    }
}

/// Puts an empty block between `block` and each target whose phis tell it from `source`.
///
/// Both routes to `phi [1, source], [2, block]` are about to be edges from `source`, and a phi must
/// have the same value on all edges from one block.
fn separate_routes(f: &mut Function, source: BlockId, block: BlockId) {
    for slot in 0..f.successor_count(source) {
        let target = f.successor(source, slot);
        let tells_apart = |phi: InstId| {
            let from_block = f[phi].incoming_value_for(block);
            from_block.is_some_and(|value| value != f.incoming_value(phi, source))
        };
        if f.phis(target).any(tells_apart) {
            f.split_predecessors(target, &[block], ".fold.split");
        }
    }
}

/// Ends the block of `earlier` with a switch that does the work of both tests.
fn absorb(f: &mut Function, earlier: EqualityTest, later: EqualityTest) {
    let (source, block) = (earlier.block, later.block);
    let has_weights = earlier.weights(f).is_some() || later.weights(f).is_some();
    let mut routes = Routes::of(f, earlier);
    let new_edges = routes.shortcut(block, &Routes::of(f, later));
    new_edges.into_iter().for_each(|target| f.add_predecessor(target, source, block));

    let compared = as_integer(f, source, later.compared);
    let switch = dropping_condition(f, source, |f| routes.install(f, source, compared));
    if has_weights {
        let all = std::iter::once(routes.default).chain(routes.cases.iter().map(|case| case.1));
        weigh_unless_zero(f, switch, &all.map(|route| route.weight).collect::<Vec<_>>());
    }

    // What still leads to the later test is a value that it sends back to itself, for ever.
    if f.successors(source).any(|target| target == block) {
        let endless = add_endless_loop(f);
        f.redirect(source, block, endless);
    }
}

/// Where a test sends each value.
struct Routes {
    default: Route,
    cases: Vec<(Int, Route)>,
}

#[derive(Clone, Copy)]
struct Route {
    target: BlockId,
    weight: u64,
}

impl Routes {
    /// Without weights, all routes count as equally likely.
    fn of(f: &Function, test: EqualityTest) -> Self {
        let weights = test.weights(f);
        let route =
            |target, at: usize| Route { target, weight: weights.as_ref().map_or(1, |all| all[at]) };
        let cases = test.cases(f).into_iter().zip(1..);
        Self {
            default: route(test.default(f), 0),
            cases: cases.map(|((value, target), at)| (value, route(target, at))).collect(),
        }
    }

    /// Ends `block` with a switch on `compared` that takes these routes.
    fn install(&self, f: &mut Function, block: BlockId, compared: Value) -> InstId {
        let mut cases = self.cases.iter().map(|&(value, route)| (value, route.target));
        let switch = f.terminator(block);
        let is_kept =
            |((old, from), (new, to)): ((Value, _), _)| old.as_int() == Some(new) && from == to;
        let only_grows = f[switch].op == Op::Switch
            && f.cases(block).len() <= cases.len()
            && f.cases(block).zip(cases.clone()).all(is_kept);
        if !only_grows {
            return set_switch(f, block, compared, self.default.target, cases);
        }

        // The rest has the same result as `set_switch`, faster: a long chain adds one case at a
        // time. Setting an edge again makes it its target's newest, only to match `opt`'s order.
        f.amend(switch, |_, _, metadata| *metadata = metadata.only(&["dbg"]));
        f.set_operand(switch, 0, compared);
        f.set_successor(block, 0, self.default.target);
        for (slot, (_, target)) in (1..f.successor_count(block)).zip(cases.by_ref()) {
            if f.incoming_count(target) > 1 {
                f.set_successor(block, slot, target);
            }
        }
        cases.for_each(|(value, target)| f.add_case(block, value.into(), target, 0));
        switch
    }

    fn position(&self, value: Int) -> Option<usize> {
        self.cases.iter().position(|case| case.0 == value)
    }

    /// Sends what went to `block` on as `later` would. Returns the target of each new edge.
    fn shortcut(&mut self, block: BlockId, later: &Self) -> Vec<BlockId> {
        let mut diverted = Vec::new();
        while let Some(at) = self.cases.iter().position(|case| case.1.target == block) {
            diverted.push(self.cases.swap_remove(at));
        }
        let (kept, mut new_edges) = (self.cases.len(), Vec::new());
        if self.default.target == block {
            self.default.weight += diverted.iter().map(|case| case.1.weight).sum::<u64>();
            self.share_default_among(later);
            new_edges.push(self.default.target);
        } else {
            self.forward_cases(diverted, later);
        }
        new_edges.extend(self.cases[kept..].iter().map(|case| case.1.target));
        new_edges
    }

    /// Takes over the default of `later`, and those of its cases that matter. They divide the old
    /// default's weight among them; to avoid fractions, all weights are multiplied by their total.
    fn share_default_among(&mut self, later: &Self) {
        let is_new = |&(value, route): &(Int, Route)| {
            self.position(value).is_none() && route.target != later.default.target
        };
        let new_cases: Vec<_> = later.cases.iter().copied().filter(is_new).collect();
        let total = later.default.weight + new_cases.iter().map(|case| case.1.weight).sum::<u64>();
        let share = self.default.weight;
        self.cases.iter_mut().for_each(|case| case.1 = case.1.scaled(total));
        self.cases.extend(new_cases.into_iter().map(|(value, route)| (value, route.scaled(share))));
        self.default = later.default.scaled(share);
    }

    /// Puts `cases` back, each with the target that `later` has for its value.
    fn forward_cases(&mut self, mut cases: Vec<(Int, Route)>, later: &Self) {
        // Only to match `opt`'s order.
        cases.sort_by_key(|&(value, _)| (later.position(value).unwrap_or(usize::MAX), value));
        for (value, route) in cases {
            let Route { target, .. } =
                later.position(value).map_or(later.default, |at| later.cases[at].1);
            self.cases.push((value, Route { target, ..route }));
        }
    }
}

impl Route {
    /// Very large weights wrap round, as in LLVM.
    fn scaled(self, factor: u64) -> Self {
        Self { weight: self.weight.wrapping_mul(factor), ..self }
    }
}
