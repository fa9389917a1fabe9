//! An `invoke` whose unwind edge is never taken.

use crate::rules::prelude::*;

/// These also catch what hardware raises, which `nounwind` says nothing about.
const ASYNCHRONOUS_PERSONALITIES: [&str; 3] =
    ["_except_handler3", "_except_handler4", "__C_specific_handler"];

pub struct NounwindInvokeToCall {
    block: BlockId,
    /// Nothing needs the call at all.
    pub(super) is_needless: bool,
}

impl Rule for NounwindInvokeToCall {
    const ABOUT: &'static About = about! {
        name: "nounwind-invoke-to-call",
        llvm: "markAliveBlocks",
        summary: "Turns an `invoke` that cannot throw into a call and a jump.",
        picture: "
               invoke              call; br
              /      ╲unwind  ⇒      |
            next     pad            next   pad",
        soundness: "`nounwind` promises that no exception comes out, so the edge to the pad is dead. If \
            the call also has no effect and no user, it goes too. Structured exception handling on \
            Windows catches faults of the hardware as well, so there the edge stays.",
    };
    const NEEDS: BlockKind = BlockKind::INVOKE;

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let invoke = f.terminator(block);
        shape!(matches!(f[invoke].op, Op::Invoke(_)));
        shape!(f[invoke].has_attr("nounwind"));
        let personality =
            f.personality().and_then(Value::as_global).map_or("", |global| global.name.text());
        safety!(
            !ASYNCHRONOUS_PERSONALITIES.contains(&personality),
            "@{} also catches faults of the hardware",
            personality
        );
        safety!(
            f.facts().module_flag("eh-asynch").is_none(),
            "this module also catches faults of the hardware"
        );
        // A call that may loop for ever keeps what follows it from running, which is an effect too.
        let is_needless = leaves_no_trace(f, invoke) && effects::will_return(&f[invoke]);
        Ok(Self { block, is_needless })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let fate = if self.is_needless {
            "has no effect or user either, so only a jump is left"
        } else {
            "becomes a plain call"
        };
        sentence!(
            "The `invoke` in {} is `nounwind`, so it never leads to {}; it {}.",
            self.block,
            f.successor(self.block, 1),
            fate
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let call = invoke_to_call(f, self.block);
        if self.is_needless {
            f.erase(call);
        }
    }
}

pub(super) fn leaves_no_trace(f: &Function, call: InstId) -> bool {
    f.use_count(call) == 0 && !effects::may_write_memory(&f[call])
}
