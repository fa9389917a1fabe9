//! One limit on the steps of a whole module, although its functions are simplified apart.

use super::Input;
use crate::demangle::demangle;
use crate::terminal::{Notify, count};
use crate::{Result, Simplifier};

impl Input {
    /// Makes the rules stop after `limit` steps in the chosen functions, taken in order.
    pub fn share_out(
        &self,
        limit: usize,
        mut rules: Simplifier,
        note: Notify,
    ) -> Result<Simplifier> {
        let counts = self.map(|mut f| Ok((f.global().name.clone(), rules.run(&mut f)?.steps())))?;
        let (mut total, mut last) = (0, None);
        for (&index, (name, steps)) in self.chosen.iter().zip(counts) {
            let left = limit.saturating_sub(total);
            if (1..=steps).contains(&left) {
                last = Some((index, left));
            }
            if left < steps {
                rules.stop_in(name, left);
            }
            total += steps;
        }
        note(match last {
            None if limit == 0 => format!("stopping before the first of {}", count(total, "step")),
            None => format!("the limit is not reached: the module takes {}", count(total, "step")),
            Some((index, step)) => {
                let trace = rules.trace(self.module.lift(index)?)?;
                let name = demangle(&trace.after().global().name.readable());
                let rule = trace.steps()[step - 1].rule().name;
                format!("stopping after step {limit} of {total}: {rule}, step {step} of {name}")
            }
        });
        Ok(rules)
    }
}
