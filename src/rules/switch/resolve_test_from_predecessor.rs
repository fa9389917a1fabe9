//! A test whose answer the test before it has already given.

use super::equality_test::EqualityTest;
use super::switch_inst::{drop_cases, lost_edges};
use crate::ir::Int;
use crate::rules::prelude::*;
use crate::rules::shared::dead_code::dropping_condition;

pub struct ResolveTestFromPredecessor {
    test: EqualityTest,
    predecessor: BlockId,
    knowledge: Knowledge,
}

/// What the edge into the block tells of the subject.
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

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let predecessor = f.single_predecessor(block).shape()?;
        let test = EqualityTest::at(f, block, cx).shape()?;
        let earlier = test.same_subject_at(f, predecessor, cx).shape()?;
        test.check(f)?;
        earlier.check(f)?;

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

    fn explain(&self, f: &Function) -> Sentence {
        let EqualityTest { block, subject, .. } = self.test;
        let known = match &self.knowledge {
            Knowledge::Is(value) => sentence!("shows that {} is {}", subject, *value),
            Knowledge::IsNoneOf(values) => sentence!("rules out {} for {}", &values[..], subject),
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

    fn rewrite(self, f: &mut Function, cx: &Context) {
        let block = self.test.block;
        if let Some(target) = self.sure_target(f) {
            dropping_condition(f, block, |f| {
                lost_edges(f, block, &[target])
                    .into_iter()
                    .for_each(|lost| f.remove_predecessor(lost, block));
                f.set_jump(block, target);
            });
        } else if let Knowledge::IsNoneOf(values) = &self.knowledge {
            drop_cases(f, block, values, cx);
        }
    }
}

impl ResolveTestFromPredecessor {
    fn sure_target(&self, f: &Function) -> Option<BlockId> {
        match self.knowledge {
            Knowledge::Is(value) => Some(self.test.target_of(f, value)),
            Knowledge::IsNoneOf(_) => (!self.test.is_switch()).then(|| self.test.default(f)),
        }
    }
}
