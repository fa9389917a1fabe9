//! Telling a debugger once, before a branch, what all of its successors would tell it.

use super::prelude::*;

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
        let common = Lockstep::scan(f, head, cx)?;
        shape!(!common.ends_alike(f) && common_records(f, &common.current).contains(&true));
        // It is for `hoist-common-code` to say why it gives up.
        super::check_addresses_not_taken(f, f.successors(head)).ok().shape()?;
        common.check_worth_hoisting(f, cx).ok().shape()?;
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
        let records = take_common_records(f, &self.0.current);
        append_records(f, f.terminator(self.0.head), &records);
    }
}

/// For each debug record before the first of `row`: whether the others have the same in that place.
fn common_records(f: &Function, row: &[InstId]) -> Vec<bool> {
    let is_same = |a: &Record, b: &Record| {
        let current = |&value: &Value| f.recorded_value(value);
        a.without_location() == b.without_location()
            && a.values.iter().map(current).eq(b.values.iter().map(current))
    };
    let is_common = |(at, first)| {
        row.iter().all(|&inst| f.records(inst).get(at).is_some_and(|other| is_same(first, other)))
    };
    f.records(row[0]).iter().enumerate().map(is_common).collect()
}

/// Removes the [`common_records`] and returns them. As in LLVM, each copy is kept.
pub fn take_common_records(f: &mut Function, row: &[InstId]) -> Vec<Record> {
    let is_common = common_records(f, row);
    let mut common = Vec::new();
    for at in (0..is_common.len()).filter(|&at| is_common[at]) {
        common.extend(row.iter().map(|&inst| f.records(inst)[at].clone()));
    }
    for &inst in row {
        let own =
            f.records(inst).iter().enumerate().filter(|&(at, _)| is_common.get(at) != Some(&true));
        f.set_records(inst, own.map(|(_, record)| record.clone()).collect());
    }
    common
}

pub fn append_records(f: &mut Function, inst: InstId, records: &[Record]) {
    f.set_records(inst, [f.records(inst), records].concat());
}
