//! Why blocks survived, in words.

use super::{BOLD, DIM, RULE, count, title};
use crate::driver::{Inquiry, Obstacle};
use crate::ir::{BlockId, Fate, Function, LARGE, Printer};
use crate::{Simplifier, Trace};

/// Each branch and empty block that is left, and any other block at which a rule nearly fired.
pub fn survivors(simplifier: &Simplifier, trace: &Trace) -> String {
    let f = trace.after();
    let inquiry = simplifier.inquire(f);
    let reports = f.blocks().filter_map(|block| {
        let obstacles = inquiry.obstacles(block);
        let is_in_question = f.branch(block).is_some()
            || f.switch(block).is_some()
            || f.jump_target(block).is_some() && f.is_empty(block);
        (is_in_question || !obstacles.is_empty()).then(|| survivor(f, &inquiry, block, &obstacles))
    });
    let reports: String = reports.collect();
    let rest = if reports.is_empty() { ", with no branch or empty block among them" } else { "" };
    format!("{}: {} left{rest}\n{reports}", title(&f.name()), count(f.block_count(), "block"))
}

/// Why one block is still there, or at which step it went.
pub fn one_block(simplifier: &Simplifier, trace: &Trace, block: BlockId) -> String {
    let f = trace.after();
    let report = match trace.lineage().find(|departure| departure.block == block) {
        None => {
            let inquiry = simplifier.inquire(f);
            survivor(f, &inquiry, block, &inquiry.obstacles(block))
        }
        Some(departure) => {
            let step = &trace.steps()[departure.step - 1];
            let fate = match departure.fate {
                Fate::Deleted => "deleted it",
                Fate::MergedInto(_) => "merged it away",
                Fate::BypassedFor(_) => "bypassed it",
            };
            let (label, number, rule) =
                (trace.before().label(block), departure.step, step.rule().name);
            format!(
                "\n  {BOLD}%{label}{BOLD:#} did not survive: step {number} {fate}\n    {RULE}{rule}{RULE:#}: {}\n",
                step.explanation()
            )
        }
    };
    format!("{}\n{report}", title(&f.name()))
}

fn survivor(f: &Function, inquiry: &Inquiry, block: BlockId, obstacles: &[Obstacle]) -> String {
    let terminator = Printer::new(f).abridged_code(f.terminator(block), LARGE / 4).take_line();
    let mut text = format!("\n  {BOLD}%{}{BOLD:#}  {DIM}{terminator}{DIM:#}\n", f.label(block));
    for Obstacle { rule, reason, remedy, .. } in obstacles {
        let remedy = remedy
            .as_ref()
            .map(|arguments| format!(" {DIM}(try {arguments}){DIM:#}"))
            .unwrap_or_default();
        text += &format!("    {RULE}{}{RULE:#}: {reason}{remedy}\n", rule.name);
    }
    if obstacles.is_empty() {
        text += &format!("    no rule comes close: {}\n", inquiry.plain_reason(block));
    }
    text
}
