//! Why blocks survived, in words.

use super::{BOLD, DIM, RULE, count, title};
use crate::ir::{BlockId, Fate, Function, LARGE, Printer};
use crate::trace::{Obstacle, Survivor, Trace};

/// Each branch and empty block that is left, and any other block at which a rule nearly fired.
pub fn survivors(f: &Function, survivors: &[Survivor]) -> String {
    let is_shown = |&&Survivor { block, ref obstacles, .. }: &&Survivor| {
        f.branch(block).is_some()
            || f.switch(block).is_some()
            || f.jump_target(block).is_some() && f.is_empty(block)
            || !obstacles.is_empty()
    };
    let reports: String = survivors.iter().filter(is_shown).map(|it| survivor(f, it)).collect();
    let rest = if reports.is_empty() { ", with no branch or empty block among them" } else { "" };
    format!("{}: {} left{rest}\n{reports}", title(&f.name()), count(f.block_count(), "block"))
}

/// Why one block is still there, or else at which step it went.
pub fn one_block(trace: &Trace, block: BlockId, survived: Option<&Survivor>) -> String {
    let f = trace.after();
    let report = survived.map_or_else(|| departure(trace, block), |it| survivor(f, it));
    format!("{}\n{report}", title(&f.name()))
}

fn departure(trace: &Trace, block: BlockId) -> String {
    let departure = trace.lineage().find(|it| it.block == block).expect("the block is gone");
    let step = &trace.steps()[departure.step - 1];
    let fate = match departure.fate {
        Fate::Deleted => "deleted it",
        Fate::MergedInto(_) => "merged it away",
        Fate::BypassedFor(_) => "bypassed it",
    };
    let (label, number, rule) = (trace.before().label(block), departure.step, step.rule().name);
    format!(
        "\n  {BOLD}%{label}{BOLD:#} did not survive: step {number} {fate}\n    {RULE}{rule}{RULE:#}: {}\n",
        step.explanation()
    )
}

fn survivor(f: &Function, Survivor { block, obstacles, plain_reason }: &Survivor) -> String {
    let terminator = Printer::new(f).abridged_code(f.terminator(*block), LARGE / 4).take_line();
    let mut text = format!("\n  {BOLD}%{}{BOLD:#}  {DIM}{terminator}{DIM:#}\n", f.label(*block));
    for Obstacle { rule, reason, remedy, .. } in obstacles {
        let remedy = remedy.as_ref().map(|arguments| format!(" {DIM}(try {arguments}){DIM:#}"));
        text +=
            &format!("    {RULE}{}{RULE:#}: {reason}{}\n", rule.name, remedy.unwrap_or_default());
    }
    text.extend(plain_reason.iter().map(|reason| format!("    no rule comes close: {reason}\n")));
    text
}
