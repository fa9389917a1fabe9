//! Coursework: SimplifyCFG's four classic transforms, written with the public API alone.
//!
//! ```sh
//! cargo run --example classic -- examples/all-four.ll steps.html
//! ```
//!
//! It prints the simplified module, and writes a page on which to go through its steps.

use cfglens::{About, BlockId, Context, Function, InstId, Miss, Module, Opcode, Rule, Sentence};
use cfglens::{Shape, Simplifier, Value, Verdict, graph, refusal, sentence};

const fn about(name: &'static str, summary: &'static str, soundness: &'static str) -> About {
    About { name, llvm: "none", summary, picture: "", soundness, example: "", source: file!() }
}

/// 1. Dead code: first the edges that are never taken …
struct FoldTerminator {
    block: BlockId,
    taken: BlockId,
}

impl Rule for FoldTerminator {
    const ABOUT: &'static About = &about(
        "fold-terminator",
        "Turns a branch or switch that has no choice into a jump.",
        "The other edges are never taken.",
    );

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let taken = if let Some((condition, [on_true, on_false])) = f.branch(block) {
            condition.as_bool().map(|holds| if holds { on_true } else { on_false })
        } else {
            let (condition, default) = f.switch(block).shape()?;
            let case = f.cases(block).find(|&(value, _)| value == condition);
            condition.int_bits().map(|_| case.map_or(default, |(_, target)| target))
        };
        Ok(Self { block, taken: taken.or(f.unique_successor(block)).shape()? })
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!("{} can only go to {}.", self.block, self.taken)
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        f.fold_to_jump(self.block, self.taken);
    }
}

/// … and then the blocks that no edge leads to any more.
struct RemoveUnreachable(Vec<BlockId>);

impl Rule for RemoveUnreachable {
    const ABOUT: &'static About = &about(
        "remove-unreachable",
        "Deletes the blocks that no path from the entry reaches.",
        "Code that never runs has no effect.",
    );

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        require(block == f.entry())?;
        let dead = graph::unreachable(f, block);
        require(!dead.is_empty()).map(|()| Self(dead))
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!("No path from the entry reaches {}.", &self.0[..])
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        f.delete_blocks(&self.0);
    }
}

/// 2. Blocks that only return become one.
struct MergeReturns {
    kept: BlockId,
    other: BlockId,
}

impl Rule for MergeReturns {
    const ABOUT: &'static About = &about(
        "merge-returns",
        "Sends a block that only returns to the first such block.",
        "A phi carries each value there, and neither block has other code.",
    );

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        require(block == f.entry())?;
        let mut returns = f.blocks().filter(|&block| only_returns(f, block));
        let (kept, other) = returns.next().zip(returns.next()).shape()?;
        Ok(Self { kept, other })
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!("{} does nothing but return, and now does so for {} too.", self.kept, self.other)
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let Self { kept, other } = self;
        let (ours, theirs) = (returned(f, kept), returned(f, other));
        let Some((ours, theirs)) = ours.zip(theirs).filter(|(ours, theirs)| ours != theirs) else {
            f.redirect_all(other, kept);
            return f.delete_blocks(&[other]);
        };
        let existing = f.phis(kept).next();
        let phi = existing.unwrap_or_else(|| f.create_phi(kept, ours, "merge"));
        f.set_operand(f.terminator(kept), 0, phi.into());
        f.add_incoming(phi, theirs, other);
        f.set_jump(other, kept);
    }
}

fn returned(f: &Function, block: BlockId) -> Option<Value> {
    f.operands(f.terminator(block)).first().copied()
}

/// A `ret` alone, or with the one phi that it returns.
fn only_returns(f: &Function, block: BlockId) -> bool {
    f.opcode(f.terminator(block)) == Opcode::Ret
        && f.is_empty(block)
        && f.phis(block).all(|phi| returned(f, block) == Some(phi.into()))
}

/// 3. Two blocks that always run one after the other become one.
struct MergeBlocks {
    predecessor: BlockId,
    block: BlockId,
}

impl Rule for MergeBlocks {
    const ABOUT: &'static About = &about(
        "merge-blocks",
        "Appends a block to its only predecessor, if that leads nowhere else.",
        "Whenever one of the two runs, so does the other.",
    );

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let predecessor = f.single_predecessor(block).shape()?;
        require(predecessor != block && f.jump_target(predecessor) == Some(block))?;
        require(!f.is_address_taken(block)).map(|()| Self { predecessor, block })
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!("{} is merged into {}, its only predecessor.", self.block, self.predecessor)
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        f.merge_blocks(self.predecessor, self.block);
    }
}

/// 4. A block that only jumps on is left out, unless the back edges say that a loop needs it.
struct Bypass {
    block: BlockId,
    target: BlockId,
}

impl Rule for Bypass {
    const ABOUT: &'static About = &about(
        "bypass",
        "Points the predecessors of an empty block at its successor.",
        "Only a phi can tell that control came through the block, and each gets the same values.",
    );

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let target = f.jump_target(block).shape()?;
        require(f.is_empty(block) && block != f.entry() && block != target)?;
        require(f.incoming_count(block) > 0 && !f.is_address_taken(block))?;
        let goes_nowhere_else = |phi: InstId| {
            f.users(phi).all(|user| f.opcode(user) == Opcode::Phi && f.block_of(user) == target)
                && f.predecessors(target).filter(|&other| other != block).all(|other| {
                    f.phis(target).all(|user| f.incoming_value(user, other) != phi.into())
                })
        };
        if let Some(phi) = f.phis(block).find(|&phi| !goes_nowhere_else(phi)) {
            return refusal!(Safety, "{} is needed later", phi).into();
        }
        let this = Self { block, target };
        for shared in f.predecessors(block).filter(|&it| f.successors(it).any(|to| to == target)) {
            let differs = |phi| f.incoming_value(phi, shared) != this.value_from(f, phi, shared);
            if f.phis(target).any(differs) {
                return refusal!(Safety, "{} would give a phi two values", shared).into();
            }
        }
        if f.incoming_count(block) > 1 && (cx.is_loop_header(block) || cx.is_loop_header(target)) {
            return refusal!(Profit, "{} keeps a loop in shape for later passes", block).into();
        }
        Ok(this)
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!("{} only jumps on to {}, so it is left out.", self.block, self.target)
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        for phi in f.phis(self.target).collect::<Vec<_>>() {
            for predecessor in f.predecessors(self.block).collect::<Vec<_>>() {
                f.add_incoming(phi, self.value_from(f, phi, predecessor), predecessor);
            }
        }
        f.redirect_all(self.block, self.target);
        f.delete_blocks(&[self.block]);
    }
}

impl Bypass {
    /// What a phi of the target is when control comes from `predecessor` through the empty block.
    fn value_from(&self, f: &Function, phi: InstId, predecessor: BlockId) -> Value {
        let value = f.incoming_value(phi, self.block);
        let own = f.phis(self.block).find(|&own| value == own.into());
        own.map_or(value, |own| f.incoming_value(own, predecessor))
    }
}

fn require(has_the_shape: bool) -> Verdict<()> {
    if has_the_shape { Ok(()) } else { Err(Miss::OtherShape) }
}

/// The rules are tried on each block in this order, until none fires.
pub fn pass() -> Simplifier {
    Simplifier::without_rules()
        .with_rule::<FoldTerminator>()
        .with_rule::<RemoveUnreachable>()
        .with_rule::<MergeReturns>()
        .with_rule::<MergeBlocks>()
        .with_rule::<Bypass>()
        .verify(true)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut arguments, pass) = (std::env::args().skip(1), pass());
    let module = Module::load(arguments.next().unwrap_or("examples/all-four.ll".into()))?;
    let traces = module.functions()?.into_iter().map(|f| pass.trace(f));
    let traces = traces.collect::<cfglens::Result<Vec<_>>>()?;
    print!("{}", module.print_with(traces.iter().map(|trace| trace.after())));
    let path = arguments.next().unwrap_or("steps.html".into());
    std::fs::write(path, pass.page("The four classic transforms", &traces)?)?;
    Ok(())
}
