//! Telling a debugger once, before a branch, what all of its successors would tell it.

use super::lockstep::{self, Lockstep};
use crate::rules::prelude::*;

pub struct HoistCommonRecords(Lockstep);

impl Rule for HoistCommonRecords {
    const ABOUT: &'static About = about! {
        name: "hoist-common-records",
        llvm: "hoistLockstepIdenticalDbgVariableRecords",
        summary: "Moves debug records that all successors have above the branch or switch.",
        picture: "
          head                  head; #dbg_value(0, i)
         /    \\                    /    \\
  #dbg_value  #dbg_value   ⇒      a      b
    (0, i); a   (0, i); b",
        soundness: "Debug records do not run, so the program stays as it is. LLVM moves the ones \
            at the place where its search for common code ends, even if it has found none.",
    };

    fn find(f: &Function, head: BlockId, cx: &Context) -> Verdict<Self> {
        shape!(f.subprogram().is_some());
        let common = Lockstep::below(f, head, cx)?;
        shape!(!common.ends_alike && lockstep::common_records(f, &common.last_row).contains(&true));
        common.check_allowed(f, cx).ok().shape()?;
        Ok(Self(common))
    }

    fn explain(&self, _: &Function) -> Sentence {
        let Lockstep { head, ref arms, .. } = self.0;
        sentence!(
            "{} tell a debugger the same of a variable, so those records move up into {}.",
            &arms[..],
            head
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        let (records, branch) =
            (lockstep::take_common_records(f, &self.0.last_row), f.terminator(self.0.head));
        f.set_records(branch, [f.records(branch), &records].concat());
    }
}
