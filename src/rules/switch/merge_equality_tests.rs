//! How an else-if chain on one value becomes a switch, one test at a time.

use super::equality_test::{EqualityTest, as_integer, set_switch};
use super::switch_inst::weigh_unless_zero;
use crate::ir::Int;
use crate::rules::prelude::*;
use crate::rules::shared::dead_code::dropping_condition;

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

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let test = EqualityTest::at(f, block, cx).shape()?;
        let same_subject = |source| test.same_subject_at(f, source, cx);
        let first = f.predecessors(block).find_map(same_subject).shape()?;
        if let Some(inst) = test.other_code(f) {
            return refusal!(
                "{} tests {} as {} does, but also holds {}",
                block,
                test.subject,
                first.block,
                inst
            )
            .into();
        }
        test.check(f)?;

        let mergeable = |source| same_subject(source).filter(|other| other.check(f).is_ok());
        let earlier: Vec<_> = if f.type_of(test.subject).is_ptr() {
            // As in LLVM, the others wait until the visit starts again.
            f.predecessors(block).rev().filter_map(mergeable).take(1).collect()
        } else {
            f.distinct_predecessors(block).into_iter().rev().filter_map(mergeable).collect()
        };
        if earlier.is_empty() {
            first.check(f)?;
        }
        Ok(Self { test, earlier })
    }

    fn explain(&self, _: &Function) -> Sentence {
        let EqualityTest { block, subject, .. } = self.test;
        let sources: Vec<_> = self.earlier.iter().map(|test| test.block).collect();
        let (verb, result) = match sources.len() {
            1 => ("has", "one switch there now makes both choices"),
            _ => ("have", "a switch in each now makes both choices"),
        };
        sentence!(
            "{} only tests {}, which {} {} just tested, so {}.",
            block,
            subject,
            &sources[..],
            verb,
            result
        )
    }

    fn rewrite(self, f: &mut Function, cx: &Context) {
        for source in self.earlier.iter().map(|test| test.block) {
            // One merge may give another predecessor so many edges that it has become too large.
            if let Some(earlier) =
                EqualityTest::at(f, source, cx).filter(|test| test.check(f).is_ok())
            {
                separate_routes(f, source, self.test.block);
                absorb(f, earlier, self.test);
            }
        }
    }

    fn reshaped_blocks(&self, _: &Function) -> Vec<BlockId> {
        self.earlier.iter().chain([&self.test]).map(|test| test.block).collect()
    }
}

/// Puts an empty block between `block` and each target whose phis tell it from `source`.
fn separate_routes(f: &mut Function, source: BlockId, block: BlockId) {
    for slot in 0..f.successor_count(source) {
        let target = f.successor(source, slot);
        let tells_apart = |phi| {
            f[phi]
                .incoming_value_for(block)
                .is_some_and(|value| value != f.incoming_value(phi, source))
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

    let subject = as_integer(f, source, later.subject);
    let switch = dropping_condition(f, source, |f| routes.install(f, source, subject));
    if has_weights {
        let all = std::iter::once(routes.default).chain(routes.cases.iter().map(|case| case.1));
        weigh_unless_zero(f, switch, &all.map(|route| route.weight).collect::<Vec<_>>());
    }

    if f.successors(source).any(|target| target == block) {
        let endless = f.add_block("infloop", None);
        f.terminate(endless, Inst::void(Op::Jump, []), [endless]);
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

    /// Ends `block` with a switch on `subject` that takes these routes.
    fn install(&self, f: &mut Function, block: BlockId, subject: Value) -> InstId {
        let mut cases = self.cases.iter().map(|&(value, route)| (value, route.target));
        let switch = f.terminator(block);
        let is_kept =
            |((old, from), (new, to)): ((Value, _), _)| old.as_int() == Some(new) && from == to;
        let only_grows = f[switch].op == Op::Switch
            && f.cases(block).len() <= cases.len()
            && f.cases(block).zip(cases.clone()).all(is_kept);
        if !only_grows {
            return set_switch(f, block, subject, self.default.target, cases);
        }

        // A long chain adds one case at a time, so the switch is edited in place. LLVM makes a
        // new one, whose edges are their targets' newest; setting an edge again does the same.
        f.amend(switch, |_, _, metadata| *metadata = metadata.only(&["dbg"]));
        f.set_operand(switch, 0, subject);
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
        let diverted = self.take_cases_to(block);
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

    fn take_cases_to(&mut self, block: BlockId) -> Vec<(Int, Route)> {
        let mut taken = Vec::new();
        while let Some(at) = self.cases.iter().position(|case| case.1.target == block) {
            taken.push(self.cases.swap_remove(at));
        }
        taken
    }

    /// All weights are scaled by the total of `later`'s, so that no division is needed.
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

    /// The cases come in `later`'s order, followed by those that take its default.
    fn forward_cases(&mut self, mut cases: Vec<(Int, Route)>, later: &Self) {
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
