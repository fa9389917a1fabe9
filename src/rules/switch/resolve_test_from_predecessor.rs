//! A test whose answer the test before it has already given.

use super::prelude::*;

pub struct ResolveTestFromPredecessor {
    pub(super) test: EqualityTest,
    predecessor: BlockId,
    knowledge: Knowledge,
}

/// What the edge into the block tells of the compared value.
enum Knowledge {
    Is(Int),
    /// Only the values that the block's own test asks for.
    IsNoneOf(Vec<Int>),
}

impl Rule for ResolveTestFromPredecessor {
    const ABOUT: &'static About = about! {
        name: "resolve-test-from-predecessor",
        llvm: "simplifyEqualityComparisonWithOnlyPredecessor",
        summary: "Decides a test of a value, or drops cases from it, by the predecessor's test of \
            that value.",
        picture: "
               switch %x              switch %x
              1/       \\             1/       \\
            %x == 1    …      ⇒      br        …
            T/   \\F                  |
            a     b                  a     b",
        soundness: "The block has one way in. If that is a case, the value is the case's \
            constant; if it is the default, the value is none of the cases. A branch on `==` or \
            `!=` counts as a switch with one case.",
    };
    const NEEDS: BlockKind = BlockKind::ONE_EDGE_IN;

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        Self::reading(f, block, |block| EqualityTest::at(f, block))
    }

    fn explain(&self, f: &Function) -> Sentence {
        let EqualityTest { block, compared, .. } = self.test;
        let known = match &self.knowledge {
            Knowledge::Is(value) => sentence!("shows that {} is {}", compared, *value),
            Knowledge::IsNoneOf(values) => sentence!("rules out {} for {}", &values[..], compared),
        };
        let effect = match self.sure_target(f) {
            Some(target) => sentence!("it always goes to {}", target),
            None => sentence!("its switch needs no case for that"),
        };
        sentence!(
            "{} is entered only from {}, whose test {}, so {}.",
            block,
            self.predecessor,
            known,
            effect
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let block = self.test.block;
        if let Some(target) = self.sure_target(f) {
            dropping_condition(f, block, |f| {
                for lost in f.lost_edges(block, &[target]) {
                    f.remove_predecessor(lost, block);
                }
                f.set_jump(block, target);
            });
        } else if let Some(values) = self.impossible_cases() {
            drop_cases(f, block, values);
        }
    }
}

impl ResolveTestFromPredecessor {
    pub(super) fn reading(
        f: &Function,
        block: BlockId,
        test_at: impl Fn(BlockId) -> Option<EqualityTest>,
    ) -> Verdict<Self> {
        let predecessor = f.single_predecessor(block).shape()?;
        let test = test_at(block).shape()?;
        let earlier = test_at(predecessor).filter(|&earlier| test.repeats(earlier)).shape()?;
        test.check_worth_folding(f)?;
        earlier.check_worth_folding(f)?;

        let settled = earlier.cases(f);
        let knowledge = match settled.iter().find(|case| case.1 == block) {
            Some(&(value, _)) => Knowledge::Is(value),
            None => {
                let is_settled = |value: &Int| settled.iter().any(|case| case.0 == *value);
                let asked = test.cases(f).into_iter().rev().map(|(value, _)| value);
                let impossible: Vec<_> = asked.filter(is_settled).collect();
                shape!(!impossible.is_empty());
                Knowledge::IsNoneOf(impossible)
            }
        };
        Ok(Self { test, predecessor, knowledge })
    }

    /// The cases to drop, if the test is a switch that still has a choice to make.
    pub(super) fn impossible_cases(&self) -> Option<&[Int]> {
        match &self.knowledge {
            Knowledge::IsNoneOf(values) if self.test.is_switch() => Some(values),
            _ => None,
        }
    }

    fn sure_target(&self, f: &Function) -> Option<BlockId> {
        match self.knowledge {
            Knowledge::Is(value) => {
                let case = self.test.cases(f).into_iter().find(|case| case.0 == value);
                Some(case.map_or_else(|| self.test.default(f), |case| case.1))
            }
            Knowledge::IsNoneOf(_) => (!self.test.is_switch()).then(|| self.test.default(f)),
        }
    }
}
