//! Why a jump stays: the refusal that came nearest, or else the pass that made the jump.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::answer::{Branch, Copy, Event, Kind, Reason};
use super::atlas::Atlas;
use super::survey::{Remains, call_line};
use crate::analysis::pointers::strip_offsets;
use crate::ir::{BlockId, Flags, Function, InstId, Op, Value};
use crate::rules::Part;
use crate::trace::{Obstacle, Survivor};
use crate::{Module, Result, Simplifier};

/// The module as one run of `simplifycfg` gets it.
pub struct Stage {
    pub label: String,
    pub simplifier: Simplifier,
    pub module: Module,
}

/// What one run said of one copy of a branch.
struct Said {
    branch: usize,
    holder: String,
    call_line: Option<u32>,
    reason: Reason,
}

/// What the runs said of each branch, the latest first.
pub struct Refusals(FxHashMap<usize, Vec<Said>>);

impl Refusals {
    /// Redoes each run with our rules, and asks them about the branches that it leaves.
    pub fn of(atlas: &Atlas, stages: &[Stage]) -> Result<Self> {
        let ask = |stage: &Stage| {
            let all = Vec::from_iter(0..stage.module.definitions().len());
            stage.module.map_functions(&all, |f| stage.ask(atlas, f))
        };
        let mut found = FxHashMap::<_, Vec<_>>::default();
        let answers = stages.par_iter().rev().map(ask).collect::<Result<Vec<_>>>()?;
        for said in answers.into_iter().flatten().flatten() {
            found.entry(said.branch).or_default().push(said);
        }
        Ok(Self(found))
    }

    fn nearest(&self, branch: usize, copy: &Copy) -> Option<&Reason> {
        let said = self.0.get(&branch)?.iter();
        // An earlier run saw the branch before it was inlined. That counts only if it came nearer.
        let rank = |said: &&Said| {
            let is_this_copy = (&said.holder, said.call_line) == (&copy.holder, copy.call_line);
            let says_why = said.reason.sentence.contains(": ");
            (said.call_line.is_some() && !is_this_copy, !said.reason.is_near_miss, !says_why)
        };
        said.min_by_key(rank).map(|said| &said.reason)
    }

    /// For a copy that jumps.
    pub fn explain(&self, index: usize, branch: &Branch, copy: &Copy, remains: &Remains) -> Reason {
        let plain = |sentence: String| Reason { sentence, ..Reason::default() };
        let events = || branch.events.iter().filter(|event| event.function == copy.holder);
        let makes_a_jump = |event: &&Event| event.after.jumps() > event.before.jumps();
        if remains.ir.jumps() == 0 {
            let maker = events().filter(|event| event.is_in_back_end).find(makes_a_jump);
            return plain(match (maker, remains.ir.selects) {
                (Some(event), 1..) => format!("It was a select, and the back end's pass `{}` made a jump of it.", event.pass),
                (Some(event), 0) if remains.is_joined => format!("Its test was merged with another, and the back end's pass `{}` split them again.", event.pass),
                (Some(event), 0) => format!("The optimised IR has no branch here. The back end's pass `{}` made this jump.", event.pass),
                (None, _) => "Cannot tell: no branch in the IR has this position. A jump that has lost its own gets that of the instruction before it.".to_owned(),
            });
        }
        if branch.is_in_irreducible_cycle {
            let sentence =
                "It decides whether an irreducible cycle goes on, and a cycle needs a jump.";
            return plain(sentence.to_owned());
        }
        if branch.kind == Kind::LoopTest {
            let copies = if copy.jumps > 1 {
                " Its copies guard the loop, and end the versions that were made of it."
            } else {
                ""
            };
            return plain(format!(
                "It is the loop's own test, and a loop needs a jump unless it is unrolled in full.{copies}"
            ));
        }
        let mut reason = self.nearest(index, copy).cloned().unwrap_or_else(|| {
            plain(
                "No run of simplifycfg outside the inliner's passes met it as it is now."
                    .to_owned(),
            )
        });
        let preface = match branch.kind {
            _ if remains.has_table => {
                "The jump keeps other values away from the table. ".to_owned()
            }
            Kind::Added => match branch.events.iter().find(makes_a_jump) {
                Some(event) => format!(
                    "The source has no branch here: `{}` put one at this position. ",
                    event.pass
                ),
                None => {
                    "The source has no branch here: a pass put one at this position. ".to_owned()
                }
            },
            _ => String::new(),
        };
        reason.sentence.insert_str(0, &preface);
        reason
    }
}

impl Stage {
    fn ask(&self, atlas: &Atlas, mut f: Function) -> Result<Vec<Said>> {
        let branch_of = |f: &Function, block: BlockId| {
            let chooses =
                matches!(f.terminator_op(block), Op::Branch | Op::Switch | Op::IndirectBr);
            atlas.branch_near(chooses.then(|| atlas.position_of(f, f.terminator(block)))??)
        };
        if f.blocks().all(|block| branch_of(&f, block).is_none()) {
            return Ok(Vec::new());
        }
        self.simplifier.run(&mut f)?;
        let blocks = f.blocks().filter(|&block| branch_of(&f, block).is_some());
        let said = self.simplifier.survivors(&f, blocks).into_iter().filter_map(|survivor| {
            let (branch, call_line) =
                (branch_of(&f, survivor.block)?, call_line(&f, f.terminator(survivor.block)));
            Some(Said { branch, holder: f.name(), call_line, reason: self.reason(&f, survivor) })
        });
        Ok(said.collect())
    }

    fn reason(&self, f: &Function, survivor: Survivor) -> Reason {
        let run = &self.label;
        // An option that this run lacks is no reason, since another run has it.
        let is_reason = |it: &&Obstacle| settings(it).all(|setting| setting.contains('='));
        let nearest = survivor.obstacles.iter().find(is_reason);
        let Some(obstacle) = nearest else {
            let why = survivor.plain_reason.map(|it| format!(": {it}")).unwrap_or_default();
            let sentence = format!("In {run} no rule comes close{why}.");
            return Reason { sentence, ..Reason::default() };
        };
        let verdict = match obstacle.part {
            Some(Part::Safety) => "finds it unsafe",
            Some(Part::Profit) => "finds it unprofitable",
            Some(Part::Shape) => "does not apply",
            None => "is held back",
        };
        let culprit =
            obstacle.culprits.first().copied().filter(|_| obstacle.part == Some(Part::Safety));
        Reason {
            sentence: format!("In {run}, `{}` {verdict}: {}.", obstacle.rule.name, obstacle.reason),
            part: obstacle.part,
            culprit: culprit.and_then(|inst| f.source_line(inst)),
            flags: settings(obstacle).map(|setting| format!("-{setting}")).collect(),
            is_near_miss: obstacle.is_near_miss(),
            access: culprit.and_then(|inst| access(f, inst)),
        }
    }
}

/// What the remedy sets with `--threshold` and `--options`. LLVM's flags have the same names.
fn settings(obstacle: &Obstacle) -> impl Iterator<Item = &str> {
    let words = obstacle.remedy.iter().flat_map(|it| it.split([' ', ';', '\'']));
    words.filter(|word| !word.is_empty() && !word.starts_with("--"))
}

fn access(f: &Function, load: InstId) -> Option<(String, u64, u64)> {
    let Op::Load(access) = f[load].op else { return None };
    let (base @ Value::Arg(_), offset) = strip_offsets(f, f[load].operands[0], Flags::empty())
    else {
        return None;
    };
    let end =
        u64::try_from(offset).ok()?.checked_add(f.facts().layout().store_size(f[load].ty)?)?;
    Some((f.name_of(base).to_owned(), end, access.align))
}
