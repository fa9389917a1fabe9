//! LLVM 9's rules for a block that only returns.

use crate::rules::prelude::*;

fn only_returns(f: &Function, block: BlockId) -> bool {
    f.terminator_op(block) == Op::Ret && f.is_empty(block)
}

/// What `block` returns when it is entered from `source`.
fn result_from(f: &Function, block: BlockId, source: BlockId) -> Option<Value> {
    let result = *f[f.terminator(block)].operands.first()?;
    Some(f.phi_in(result, block).map_or(result, |phi| f.incoming_value(phi, source)))
}

pub struct DuplicateReturn {
    block: BlockId,
    jumpers: Vec<BlockId>,
}

impl Rule for DuplicateReturn {
    const ABOUT: &'static About = about! {
        name: "duplicate-return",
        llvm: "SimplifyReturn",
        summary: "Copies a block that only returns into the predecessors that jump to it.",
        picture: "
            a     b
             \\   /          ⇒     a: ret 1    b: ret 2
            ret phi [1, 2]",
        soundness: "Each predecessor returns the value that it would have given the phi. This undoes \
            `merge-empty-returns`, and is off unless `simplifycfg-dup-ret` is set.",
    };

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        shape!(only_returns(f, block) && cx.limit(Threshold::DuplicateReturns) != 0);
        let jumps = |&source: &BlockId| f.terminator_op(source) == Op::Jump;
        let jumpers: Vec<_> = f.predecessors(block).rev().filter(jumps).collect();
        shape!(!jumpers.is_empty());
        Ok(Self { block, jumpers })
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!(
            "{} only returns, so the jump to it in {} becomes a copy of its `ret`.",
            self.block,
            &self.jumpers[..]
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let Self { block, jumpers } = self;
        for source in jumpers {
            let ret = Inst::void(Op::Ret, result_from(f, block, source))
                .located_like(&f[f.terminator(block)]);
            f.replace_terminator(source, ret, []);
            f.remove_predecessor(block, source);
        }
        delete_if_orphan(f, block);
    }
}

pub struct TwoReturnsToSelect {
    source: BlockId,
    condition: Value,
    targets: [BlockId; 2],
}

impl Rule for TwoReturnsToSelect {
    const ABOUT: &'static About = about! {
        name: "two-returns-to-select",
        llvm: "SimplifyCondBranchToTwoReturns",
        summary: "Turns a branch between two blocks that only return into the return of a select.",
        picture: "
                br %c
               /     \\        ⇒     ret (%c ? 1 : 2)
            ret 1   ret 2",
        soundness: "Neither side computes anything, so both values exist before the branch. LLVM 22 gets \
            to the same place through `unify-function-exits` and `if-to-select`.",
    };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        shape!(only_returns(f, block));
        let found = f.predecessors(block).rev().find_map(|source| {
            let (condition, targets) = f.branch(source)?;
            let both_return = targets.iter().all(|&target| only_returns(f, target));
            both_return.then_some(Self { source, condition, targets })
        });
        found.shape()
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!(
            "{} only return, so {} now picks their value itself and returns it.",
            &self.targets[..],
            self.source
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let (source, branch) = (self.source, f.terminator(self.source));
        let result = self.results(f).map(|[yes, no]| {
            shared_result([yes, no]).unwrap_or_else(|| {
                let hints = f[branch].metadata.only(&["prof", "unpredictable"]);
                let select = Inst::new(Op::Select, f.type_of(yes), [self.condition, yes, no]);
                Builder::before(f, branch).build(select.with_metadata(hints).named("retval"))
            })
        });
        let ret = Inst::void(Op::Ret, result).located_like(&f[branch]);
        dropping_condition(f, source, |f| f.replace_terminator(source, ret, []));
        self.targets.into_iter().for_each(|target| f.remove_predecessor(target, source));
    }

    fn unsoundness(&self, f: &Function) -> Option<Sentence> {
        let results = self.results(f)?;
        let kept = shared_result(results)
            .filter(|&it| !it.is_undefined() && !poison::is_never_poison(f, it))?;
        let loses_undef = results.iter().any(|result| result.is_undef());
        loses_undef.then(|| sentence!("a returned `undef` becomes {}, which may be poison", kept))
    }
}

impl TwoReturnsToSelect {
    fn results(&self, f: &Function) -> Option<[Value; 2]> {
        let [yes, no] = self.targets.map(|target| result_from(f, target, self.source));
        Some([yes?, no?])
    }
}

/// The one value that will do for both sides.
fn shared_result([yes, no]: [Value; 2]) -> Option<Value> {
    if yes == no || no.is_undefined() { Some(yes) } else { yes.is_undefined().then_some(no) }
}
