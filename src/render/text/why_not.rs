//! Why blocks survived, in words: the near misses first, and the rest in a count.

use std::collections::BTreeMap;

use super::steps::quotes;
use super::{BOLD, DIM, RULE, count, title};
use crate::ir::{BlockId, Fate, Function, LARGE, Printer};
use crate::render::page::Sources;
use crate::rules::Part;
use crate::terminal::CYAN;
use crate::trace::{Distance, Obstacle, Role, Survivor, Trace};

/// Up to this many answers that are no near miss are short enough to read.
const FEW: usize = 12;

/// The branches and empty blocks that are left in `functions`, and other blocks at which a rule
/// nearly fired. Unless `all` are wanted or there are few, those far from going are only counted.
pub fn survivors(
    functions: &[(Function, Vec<Survivor>)],
    all: bool,
    sources: Option<&Sources>,
) -> String {
    let sorted: Vec<_> = functions.iter().map(|(f, survivors)| (f, sort(f, survivors))).collect();
    let far: Vec<_> = sorted.iter().flat_map(|(_, [_, far])| far).map(|it| it.role).collect();
    let lists_all = all || far.len() <= FEW;
    let report = |(f, [near, far]): &(&Function, [Vec<&Survivor>; 2])| {
        let listed = near.iter().chain(far.iter().filter(|_| lists_all));
        let reports: String = listed.map(|it| survivor(f, it, false, sources)).collect();
        let rest =
            if reports.is_empty() { ", with no branch or empty block among them" } else { "" };
        format!("{}: {} left{rest}\n{reports}", title(&f.name()), count(f.block_count(), "block"))
    };
    let shown = sorted.iter().filter(|(_, [near, _])| lists_all || !near.is_empty());
    let paragraphs = shown.map(report).chain((!lists_all).then(|| counted(&far)));
    paragraphs.collect::<Vec<_>>().join("\n")
}

/// The near misses, the nearest first, and the other blocks that anyone would ask about.
fn sort<'s>(f: &Function, survivors: &'s [Survivor]) -> [Vec<&'s Survivor>; 2] {
    let nearest = |it: &'s Survivor| it.obstacles.iter().find(|obstacle| !obstacle.is_borrowed);
    let is_asked_about = |&it: &&'s Survivor| {
        it.role != Role::Plain
            || f.jump_target(it.block).is_some() && f.is_empty(it.block)
            || nearest(it).is_some()
    };
    let (mut near, far): (Vec<_>, _) = (survivors.iter().filter(is_asked_about))
        .partition(|it| nearest(it).is_some_and(Obstacle::is_near_miss));
    near.sort_by_key(|it| nearest(it).map_or(Distance::Outline, |obstacle| obstacle.distance));
    [near, far]
}

fn counted(roles: &[Role]) -> String {
    let mut counts = BTreeMap::<Role, usize>::new();
    roles.iter().for_each(|&role| *counts.entry(role).or_default() += 1);
    let part = |(role, number): (Role, usize)| {
        let [one, many] = match role {
            Role::LoopTest => ["loop test", "loop tests"],
            Role::Check => ["check before a dead end", "checks before a dead end"],
            Role::Branch => ["other branch", "other branches"],
            Role::Switch => ["switch", "switches"],
            Role::Plain => ["block without a branch", "blocks without a branch"],
        };
        format!("{number} {}", if number == 1 { one } else { many })
    };
    let parts: Vec<_> = counts.into_iter().map(part).collect();
    format!("No near miss at {}; `--all` or `--why-not BLOCK` says why.\n", parts.join(", "))
}

/// Why one block is still there, or else at which step it went.
pub fn one_block(
    trace: &Trace,
    block: BlockId,
    survived: Option<&Survivor>,
    sources: Option<&Sources>,
) -> String {
    let f = trace.after();
    let report =
        survived.map_or_else(|| departure(trace, block), |it| survivor(f, it, true, sources));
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

/// Unless it `stands_alone`, a block with obstacles of its own does not repeat its neighbours'.
fn survivor(
    f: &Function,
    survivor: &Survivor,
    stands_alone: bool,
    sources: Option<&Sources>,
) -> String {
    let Survivor { block, ref obstacles, ref plain_reason, .. } = *survivor;
    let terminator = Printer::new(f).abridged_code(f.terminator(block), LARGE / 4).take_line();
    let mut text = format!("\n  {BOLD}%{}{BOLD:#}  {DIM}{terminator}{DIM:#}\n", f.label(block));
    text += &quotes(f, &[block], sources, "    ");
    let borrows = stands_alone || obstacles.iter().all(|it| it.is_borrowed);
    for Obstacle { rule, reason, part, remedy, culprits, .. } in
        obstacles.iter().filter(|it| borrows || !it.is_borrowed)
    {
        let remedy = remedy.as_ref().map(|arguments| format!(" {DIM}(try {arguments}){DIM:#}"));
        text +=
            &format!("    {RULE}{}{RULE:#}: {reason}{}\n", rule.name, remedy.unwrap_or_default());
        let culprit = culprits.first().filter(|_| *part == Some(Part::Safety));
        let line = culprit.and_then(|&inst| Some(sources?.cite(&f.source_line(inst)?)));
        text.extend(line.map(|line| format!("      {CYAN}; {line}{CYAN:#}\n")));
    }
    text.extend(plain_reason.iter().map(|reason| format!("    no rule comes close: {reason}\n")));
    text
}
