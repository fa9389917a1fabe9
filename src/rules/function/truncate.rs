//! Ending a block at the point past which no execution goes.

use crate::analysis::pointers::is_null_valid;
use crate::ir::ASSUMED;
use crate::rules::prelude::*;

pub struct TruncateAtUndefinedBehavior {
    pub(super) culprit: InstId,
    fault: &'static str,
}

impl Rule for TruncateAtUndefinedBehavior {
    const ABOUT: &'static About = about! {
        name: "truncate-at-undefined-behavior",
        llvm: "markAliveBlocks",
        summary: "Ends a block at a store to, or a call of, `null` or `undef`, or at a false `assume`.",
        picture: "
            before                  before
            store to null     ⇒     unreachable
            after; br next",
        soundness: "A program that gets there has no defined behaviour, so nothing after it matters. \
            Passes that may not change the graph use such a store to mark dead code. A volatile store \
            stays, as does any where address 0 is real. LLVM 9 leaves a trap in place of a store.",
    };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let mut miss = Miss::OtherShape;
        let may_fault =
            |&inst: &InstId| matches!(f[inst].op, Op::Store(_) | Op::Call(_) | Op::Invoke(_));
        for inst in f.insts(block).filter(may_fault) {
            match fault(f, inst) {
                Ok(fault) => return Ok(Self { culprit: inst, fault }),
                Err(refused @ Miss::Refused(_)) => miss = refused,
                Err(Miss::OtherShape) => {}
            }
        }
        Err(miss)
    }

    fn explain(&self, f: &Function) -> Sentence {
        let Self { culprit, fault } = *self;
        sentence!(
            "{} {}, which is undefined behaviour, so {} now ends there.",
            culprit,
            fault,
            f.block_of(culprit)
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        f.truncate_at(self.culprit);
    }
}

fn fault(f: &Function, inst: InstId) -> Verdict<&'static str> {
    let (address, fault) = match (f[inst].op, &f[inst].operands[..]) {
        (Op::Store(_), &[_, address]) => (address, "stores to an invalid address"),
        (Op::Call(_), &[fact, _])
            if (fact.is_zero() || fact.is_undefined()) && f[inst].is_intrinsic("assume") =>
        {
            return Ok("assumes what is not true");
        }
        (Op::Call(_) | Op::Invoke(_), &[.., callee]) => (callee, "calls an invalid address"),
        _ => return Err(Miss::OtherShape),
    };
    shape!(address.is_zero() || address.is_undefined());
    // A volatile store to address 0 may be meant to fault, or to reach a device.
    safety!(!matches!(f[inst].op, Op::Store(access) if access.volatile), "{} is volatile", inst);
    safety!(
        address.is_undefined()
            || !f.attrs().has(ASSUMED)
            || !f.attrs().has("null_pointer_is_valid"),
        "the input lacks the function's attributes, which may make address 0 real for {}",
        inst
    );
    safety!(
        address.is_undefined() || !is_null_valid(f, f.type_of(address)),
        "address 0 may be real for {}",
        inst
    );
    Ok(fault)
}

pub struct TruncateAfterNoreturn {
    pub(super) call: InstId,
}

impl Rule for TruncateAfterNoreturn {
    const ABOUT: &'static About = about! {
        name: "truncate-after-noreturn",
        llvm: "markAliveBlocks",
        summary: "Ends a block after a call that never returns.",
        picture: "
            call exit               call exit
            after; br next    ⇒     unreachable",
        soundness: "`noreturn` promises that control does not come back, and so does a guard on `false`. \
            An `invoke` may still throw, so it stays, and only its normal edge is pointed at a new \
            block. A `musttail` call must keep its `ret`.",
    };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let call = f.insts(block).find(|&inst| never_returns(&f[inst])).shape()?;
        let next = match f[call].op {
            Op::Call(site) => {
                safety!(site.tail != Tail::Must, "{} must be followed by its `ret`", call);
                f.next_inst(call)
            }
            Op::Invoke(_) => Some(f.first_inst(f.successor(block, 0))),
            _ => None,
        };
        shape!(next.is_some_and(|next| !matches!(f[next].op, Op::Unreachable)));
        Ok(Self { call })
    }

    fn explain(&self, f: &Function) -> Sentence {
        sentence!(
            "{} in {} never returns, so what would follow it becomes `unreachable`.",
            self.call,
            f.block_of(self.call)
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        if let Some(next) = f.next_inst(self.call) {
            return f.truncate_at(next);
        }
        let block = f.block_of(self.call);
        let normal = f.successor(block, 0);
        f.remove_predecessor(normal, block);
        let dead_end =
            f.add_dead_end(&format!("{}.unreachable", f.block_name(normal).text()), normal);
        f.set_successor(block, 0, dead_end);
    }
}

fn never_returns(inst: &Inst) -> bool {
    let Some(call) = inst.call() else { return false };
    let is_of_false = call.args().first().is_some_and(|test| test.is_zero());
    call.has_attr("noreturn") || is_of_false && call.is_intrinsic("experimental.guard")
}
