//! What a page is made from: functions, each with a timeline of frames.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Timeline;
use crate::check::parity::{Agreement, FunctionParity};
use crate::manual::RulePage;
use crate::pipeline::remarks::RemarkKind;
use crate::text::listing::{Listing, SourceLine};

#[derive(Default)]
pub struct Page {
    /// Such as the input's file name.
    pub title: String,
    /// What was run on it, such as `profile llvm22` or `default<O2>`.
    pub subtitle: String,
    /// Shown above everything else, such as "opt crashed after this pass".
    pub warning: Option<String>,
    pub functions: Vec<Function>,
    /// The pages of the rules that steps and refusals name.
    pub rules: Vec<RulePage>,
}

pub struct Function {
    pub timeline: Timeline,
    pub by_opt: Option<OptResult>,
    /// Remarks that belong to no pass on the timeline. Their blocks are those of the last frame.
    pub remarks: Vec<Remark>,
    pub note: Option<Note>,
}

impl From<Timeline> for Function {
    fn from(timeline: Timeline) -> Self {
        Self { timeline, by_opt: None, remarks: Vec::new(), note: None }
    }
}

/// What no frame shows, such as that the function is deleted in the end.
#[derive(Serialize)]
pub struct Note {
    /// A word or two, for the list of functions.
    pub brief: &'static str,
    pub sentence: String,
}

/// Why one frame follows another.
pub enum Cause {
    /// A state that nothing on the page led to: the input, or either side of a diff.
    Snapshot {
        title: String,
    },
    Step(Box<Step>),
    Pass(Box<Pass>),
    Leap(Leap),
}

/// The last steps of a timeline that is too long, all taken at once.
#[derive(Serialize)]
#[serde(tag = "kind", rename = "leap")]
pub struct Leap {
    pub steps: usize,
    /// How often each rule fired.
    pub tally: Vec<(&'static str, usize)>,
    /// How many of the steps are unsound, forced, refuted or not proved.
    pub flagged: Vec<(&'static str, usize)>,
}

/// How one block has passed its work on to another, on the way to a frame.
#[derive(Serialize)]
pub struct Descent {
    pub from: u32,
    pub to: u32,
    #[serde(flatten)]
    pub way: Way,
}

#[derive(Serialize)]
#[serde(tag = "way", rename_all = "lowercase")]
pub enum Way {
    /// It is gone, and its code is in the other.
    Merged,
    /// It is gone, and its predecessors go straight to the other.
    Bypassed,
    /// Some of its code is now in the other.
    Moved,
    /// It was one side of a choice that this select now makes.
    Selected { select: String },
}

/// One firing of one of our rules.
#[derive(Serialize)]
#[serde(tag = "kind", rename = "step")]
pub struct Step {
    /// Its name, under which the page finds the rule's own page.
    pub rule: &'static str,
    pub sentence: String,
    /// The blocks that the rule matched, the one it is about first.
    pub matched: Vec<u32>,
    /// Why this rewrite, which LLVM makes too, is wrong.
    pub unsound: Option<String>,
    /// The debug records, locations and weights that it drops or changes.
    pub losses: Vec<String>,
    /// Whether `--force` has overridden a guard. The sentence says which.
    pub forced: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof: Option<Proof>,
}

/// What the prover made of a step.
#[derive(Serialize)]
pub struct Proof {
    pub verdict: &'static str,
    pub sentence: String,
    /// Of a counterexample, the blocks that are run before the step, and after it.
    pub paths: Vec<String>,
}

/// One run of one of LLVM's passes. The page counts blocks, edges and instructions itself.
pub struct Pass {
    /// As `--until` accepts it, such as `simplifycfg:3`.
    pub name: String,
    /// A line under the name, such as the pass's options or the loop it ran on.
    pub detail: String,
    pub is_machine_code: bool,
    pub remarks: Vec<Remark>,
    /// Our own steps from the state before this pass. Its block ids are its own.
    pub steps: Option<Timeline>,
    /// Those ids, each with the one that the same block has here.
    pub block_ids: Vec<(u32, u32)>,
    /// How the end of `steps` differs from what the pass produced.
    pub differs_from_opt: Option<String>,
}

pub struct Remark {
    pub kind: RemarkKind,
    pub pass: String,
    pub message: String,
    /// A block of the frame, or of the one before it.
    pub block: Option<u32>,
    pub source: Option<SourceLine>,
}

/// Why a rule left a block of the last frame alone.
#[derive(Serialize)]
pub struct Refusal {
    pub block: u32,
    /// Empty where no one rule is concerned.
    pub rule: &'static str,
    pub sentence: String,
}

/// What the real `opt` made of the function.
pub struct OptResult {
    pub listing: Listing,
    pub agrees: bool,
    pub sentence: String,
}

impl OptResult {
    /// The blocks of `listing` get these `ids`, which are those of their like in our result.
    /// `excuse` says why a difference is no fault, where it is not.
    pub fn new(
        mut listing: Listing,
        ids: &FxHashMap<u32, u32>,
        verdict: &FunctionParity,
        excuse: Option<&str>,
    ) -> Self {
        for block in &mut listing.blocks {
            block.id = ids[&block.id];
            block.edges.iter_mut().for_each(|edge| edge.to = ids[&edge.to]);
        }
        Self {
            listing,
            agrees: verdict.agreement.has_same_ir(),
            sentence: sentence(verdict, excuse),
        }
    }
}

fn sentence(verdict: &FunctionParity, excuse: Option<&str>) -> String {
    let what = match verdict.agreement {
        Agreement::Unchanged => return "It leaves the function as it is, too.".to_owned(),
        Agreement::SameIr if verdict.same_text => return "It ends at the same graph and the same IR, names included.".to_owned(),
        Agreement::SameIr => return "It ends at the same graph and the same IR. Its text differs: names and the order of blocks are not compared.".to_owned(),
        Agreement::SameGraph => "It ends at the same graph, but with other instructions",
        Agreement::DifferentGraph => "It ends at another graph",
    };
    let first =
        verdict.differences.iter().flat_map(|it| it.our_blocks.iter().chain(&it.opt_blocks));
    let place = first.take(1).map(|block| format!(", first at {block}")).collect::<String>();
    format!("{what}{place}{}.", excuse.map(|excuse| format!("; {excuse}")).unwrap_or_default())
}
