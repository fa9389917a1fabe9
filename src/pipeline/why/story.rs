//! The passes that changed a branch. It is followed by its position, which its code keeps.

use rustc_hash::FxHashMap;

use super::answer::{Branch, Event, Kind, Marks};
use super::atlas::{Atlas, is_select};
use super::verdict::MERGERS;
use crate::Trace;
use crate::demangle::short_name;
use crate::ir::{Function, InstId, Op, Value};
use crate::matching::Numbers;
use crate::pipeline::History;
use crate::pipeline::history::{State, Visit};
use crate::pipeline::remarks::{Remark, RemarkKind};
use crate::terminal::count;
use crate::text::listing::{Block, EdgeKind, Line};

/// What a select is called in IR and in machine code.
const SELECTS: [&str; 13] = [
    "= select ",
    "@llvm.smin.",
    "@llvm.smax.",
    "@llvm.umin.",
    "@llvm.umax.",
    "@llvm.abs.",
    "CMOV",
    "CSEL",
    "CSINC",
    "CSINV",
    "CSNEG",
    "MOVCC",
    "Select_",
];

/// Parts of the names of the passes whose remarks are on branches, and not on other code at their position.
const ABOUT_BRANCHES: [&str; 7] =
    ["select", "ifcvt", "jump", "unswitch", "chr", "misexpect", "constraint"];

/// Our steps that concern a branch, by the number of the run and of the branch.
#[derive(Default)]
pub struct Steps(FxHashMap<(usize, usize), Vec<(&'static str, String)>>);

impl Steps {
    /// A step concerns a branch if it makes, removes or rewires a terminator or select that stands for it.
    pub fn add(&mut self, atlas: &Atlas, run: usize, trace: &Trace, numbers: &Numbers) {
        let mut known = FxHashMap::default();
        let mut choices = |f: &Function| {
            let mut found = FxHashMap::<usize, Vec<(InstId, Value, usize)>>::default();
            for inst in f.blocks().flat_map(|block| f.insts(block)) {
                let ways = if f[inst].op.is_terminator() {
                    f.successor_count(f.block_of(inst))
                } else {
                    0
                };
                if matches!(f[inst].op, Op::Branch | Op::Switch) || is_select(f, inst) {
                    let find = || atlas.branch_near(atlas.position_of(f, inst)?);
                    if let Some(branch) = *known.entry(inst).or_insert_with(find) {
                        found.entry(branch).or_default().push((inst, f[inst].operands[0], ways));
                    }
                }
            }
            found.values_mut().for_each(|choices| choices.sort_by_key(|it| it.0));
            found
        };
        let (mut before, mut replay) = (choices(trace.before()), trace.replay());
        while let Some(step) = replay.advance() {
            let after = choices(replay.function());
            let new = after.keys().filter(|branch| !before.contains_key(branch));
            // The lower of two merged branches stays as it is, until its block is found to be dead.
            let f = replay.function();
            let is_merged = |&(inst, ..): &(InstId, _, _)| {
                MERGERS.contains(&step.rule().name) && step.blocks().contains(&f.block_of(inst))
            };
            let changed = before
                .iter()
                .filter(|(it, old)| after.get(it) != Some(old) || old.iter().any(is_merged));
            for &branch in changed.map(|(branch, _)| branch).chain(new) {
                let told = (step.rule().name, numbers.apply(step.explanation()));
                self.0.entry((run, branch)).or_default().push(told);
            }
            before = after;
        }
    }
}

/// The marks of each branch in one state of a function. Under None are those without a position.
type Census = FxHashMap<Option<usize>, Marks>;

fn census(atlas: &Atlas, state: &State) -> Census {
    let mut census = Census::default();
    let mut mark = |line: &Line, count: fn(&mut Marks) -> &mut usize| {
        let branch = line.source.as_ref().map(|source| atlas.branch_near(atlas.position(source)?));
        if branch != Some(None) {
            *count(census.entry(branch.flatten()).or_default()) += 1;
        }
    };
    for block in &state.blocks {
        let is_logic = |code: &str| code.contains("i1 true") || code.contains("i1 false");
        let selects =
            block.lines.iter().filter(|line| SELECTS.iter().any(|it| line.code.contains(it)));
        selects
            .filter(|line| !is_logic(&line.code))
            .for_each(|it| mark(it, |marks| &mut marks.selects));
        match deciding_line(block) {
            Some(line) if line.code.starts_with("switch ") => {
                mark(line, |marks| &mut marks.switches)
            }
            Some(line) => mark(line, |marks| &mut marks.branches),
            None => {}
        }
    }
    census
}

/// The instruction that chooses among the block's successors. In machine code a plain jump may follow it.
fn deciding_line(block: &Block) -> Option<&Line> {
    block.edges.iter().filter(|edge| edge.kind != EdgeKind::Unwind).nth(1)?;
    let jumps = block
        .lines
        .iter()
        .rev()
        .take_while(|it| it.code.contains("%bb.") && !it.code.contains("PHI"));
    jumps.last().or(block.lines.last())
}

/// Gives each branch its events, in the order of the runs. Those from `first_in_llc` on are `llc`'s.
pub fn tell(
    atlas: &Atlas,
    histories: &[History],
    mut steps: Steps,
    first_in_llc: usize,
    branches: &mut [Branch],
) {
    let mut events = Vec::new();
    for history in histories {
        let mut before = census(atlas, &history.start);
        for visit in history.visits.iter().filter(|visit| !visit.is_idle()) {
            let after =
                if visit.change.is_some() { census(atlas, &visit.after) } else { before.clone() };
            let marks = |census: &Census, key| census.get(&key).copied().unwrap_or_default();
            let [unplaced, now_unplaced] = [&before, &after].map(|it| marks(it, None));
            for (index, branch) in branches.iter().enumerate() {
                let [before, after] = [&before, &after].map(|it| marks(it, Some(index)));
                let is_in_back_end =
                    visit.run.place.is_none_or(|at| at >= first_in_llc) && visit.run.dump.is_none();
                let inlines_it = branch.kind != Kind::Added
                    && visit.remarks.iter().any(|it| inlines(it, branch));
                let event = Event {
                    change: change(branch, inlines_it, before, after),
                    inlines_it,
                    steps: steps.0.remove(&(visit.run.number, index)).unwrap_or_default(),
                    remarks: remarks(atlas, visit, branch),
                    pass: String::new(),
                    function: String::new(),
                    before,
                    after,
                    is_in_back_end,
                    drops_a_position: now_unplaced.jumps() > unplaced.jumps()
                        || now_unplaced.selects > unplaced.selects,
                };
                if !(event.change.is_empty() && event.steps.is_empty() && event.remarks.is_empty())
                {
                    let (pass, function) = (visit.run.label.clone(), history.name.clone());
                    events.push((visit.run.number, index, Event { pass, function, ..event }));
                }
            }
            before = after;
        }
    }
    events.sort_by_key(|(run, ..)| *run);
    events.into_iter().for_each(|(_, index, event)| branches[index].events.push(event));
}

fn inlines(remark: &Remark, branch: &Branch) -> bool {
    matches!(remark.kind, RemarkKind::Passed) && remark.argument("Callee") == Some(&branch.function)
}

fn change(branch: &Branch, inlines_it: bool, before: Marks, after: Marks) -> String {
    let callee = || short_name(&branch.function);
    match (inlines_it, before == after) {
        (true, true) => format!("`{}` is inlined, and no branch comes with it", callee()),
        (true, false) => format!("`{}` is inlined: {} → {}", callee(), words(before), words(after)),
        (false, false) => format!("{} → {}", words(before), words(after)),
        (false, true) => String::new(),
    }
}

fn words(Marks { branches, switches, selects }: Marks) -> String {
    let plural =
        |number, one: &str| format!("{number} {one}{}", if number == 1 { "" } else { "es" });
    let all = [
        (branches, plural(branches, "branch")),
        (switches, plural(switches, "switch")),
        (selects, count(selects, "select")),
    ];
    let parts: Vec<_> = all.into_iter().filter(|it| it.0 > 0).map(|it| it.1).collect();
    if parts.is_empty() { "nothing".to_owned() } else { parts.join(" and ") }
}

/// Those at the branch's position, and for a loop's test those on a loop that starts on its line.
fn remarks(atlas: &Atlas, visit: &Visit, branch: &Branch) -> Vec<String> {
    let is_on_it = |remark: &&Remark| {
        let Some(position) = remark.source.as_ref().and_then(|it| atlas.position(it)) else {
            return false;
        };
        match remark.is_on_a_loop() {
            true => {
                branch.kind == Kind::LoopTest
                    && remark.pass != "regalloc"
                    && position.line == branch.position.line
            }
            false => {
                position == branch.position
                    && ABOUT_BRANCHES.iter().any(|it| remark.pass.contains(it))
            }
        }
    };
    let mut messages: Vec<_> = visit.remarks.iter().filter(is_on_it).map(Remark::message).collect();
    messages.dedup();
    messages
}
