//! What stops a run that would not end, or not before the user's patience or memory does.

use crate::ir::{EditCount, Function};
use crate::{Error, Result};

/// No run needs nearly this many steps per instruction or edge, so more mean that rules undo each other.
const STEPS_PER_ELEMENT: usize = 200;

/// The pass is quadratic on some shapes, such as a chain of blocks that is laid out backwards.
const MOST_WORK: u64 = 100_000_000;

/// In a crowd, about this many edges or phi entries move in the time of one edit.
const MOVES_PER_EDIT: u64 = 25;

/// A trace keeps every edit, at about 100 bytes each.
const MOST_RECORDED_EDITS: u64 = 20_000_000;

/// What a run has done so far.
pub struct Effort {
    pub steps: usize,
    pub edits: EditCount,
    pub visits: u64,
}

pub struct Budget {
    steps: usize,
    is_recorded: bool,
    /// The rules that fired when the steps were nearly spent.
    suspects: Vec<&'static str>,
}

impl Budget {
    pub fn new(f: &Function, is_recorded: bool) -> Self {
        let steps = STEPS_PER_ELEMENT * (f.inst_id_bound() + f.edge_count());
        Self { steps, is_recorded, suspects: Vec::new() }
    }

    /// Whether the run may go on, now that `rule` has fired.
    #[inline]
    pub fn check(&mut self, rule: &'static str, effort: Effort) -> Result<()> {
        let Effort { steps, edits, visits } = effort;
        if steps + STEPS_PER_ELEMENT / 2 > self.steps && !self.suspects.contains(&rule) {
            self.suspects.push(rule);
        }
        if steps > self.steps {
            let rules = self.suspects.join(", ");
            let error =
                Error::new(format!("no end after {steps} steps: these rules cycle: {rules}"));
            return Err(error.with_remedy("leave one of them out with `--skip`"));
        }
        if self.is_recorded && edits.single > MOST_RECORDED_EDITS {
            return Err(past_limit(MOST_RECORDED_EDITS, "recorded edits", steps, rule));
        }
        if edits.single + edits.in_crowds / MOVES_PER_EDIT + visits > MOST_WORK {
            return Err(past_limit(MOST_WORK, "edits and visits to blocks", steps, rule));
        }
        Ok(())
    }
}

#[cold]
fn past_limit(limit: u64, what: &str, step: usize, rule: &str) -> Error {
    let millions = limit / 1_000_000;
    Error::new(format!("step {step}, {rule}, passes the limit of {millions} million {what}"))
        .with_remedy("stop earlier with `--stop-after`, or leave a rule out with `--skip`")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn complaint(is_recorded: bool, [single, in_crowds]: [u64; 2], visits: u64) -> Option<String> {
        let f = Function::parse("define void @f() { ret void }");
        let effort = Effort { steps: 7, edits: EditCount { single, in_crowds }, visits };
        Budget::new(&f, is_recorded).check("a-rule", effort).err().map(|error| error.to_string())
    }

    #[test]
    fn work_is_limited_and_recorded_work_more_tightly() {
        assert_eq!(complaint(false, [60_000_000, 0], 40_000_000), None);
        assert_eq!(complaint(true, [20_000_000, 1_000_000_000], 40_000_000), None);
        assert!(complaint(false, [1, 2_500_000_000], 0).is_some());
        assert_eq!(
            complaint(false, [60_000_000, 0], 40_000_001).unwrap(),
            "step 7, a-rule, passes the limit of 100 million edits and visits to blocks"
        );
        assert_eq!(
            complaint(true, [20_000_001, 0], 0).unwrap(),
            "step 7, a-rule, passes the limit of 20 million recorded edits"
        );
    }
}
