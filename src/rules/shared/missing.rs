//! Refusals whose cause is a piece that the input lacks. They come before the guards that it decides.

use crate::ir::ASSUMED;
use crate::rules::prelude::*;

/// A paste's stand-in attributes forbid merging and copying, but nobody wrote them.
pub fn check_has_attributes(f: &Function, inst: InstId) -> Verdict<()> {
    let is_assumed =
        f[inst].call().is_some_and(|it| it.has_attr(ASSUMED) && it.has_attr("nomerge"));
    safety!(
        !is_assumed,
        "the input lacks the attributes of {}, which may forbid merging or copying it",
        inst
    );
    Ok(())
}

/// Only a data layout says which integers fit a register.
pub fn check_has_registers(f: &Function) -> Verdict<()> {
    let facts = f.facts();
    let lack = match (facts.layout().is_stated(), facts.triple()) {
        (true, _) => return Ok(()),
        (false, "") => "no data layout or target",
        (false, _) => "no data layout",
    };
    refusal!(Profit, "the module has {}, so no integer type is legal", lack).into()
}
