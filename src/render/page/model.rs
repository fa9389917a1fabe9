//! What a page is made from: functions, each with a timeline of frames.

use super::Timeline;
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

#[derive(serde::Serialize)]
pub struct RulePage {
    pub name: &'static str,
    pub llvm: &'static str,
    pub summary: &'static str,
    pub soundness: &'static str,
    pub availability: String,
    pub picture: String,
    /// The example, what the rule says as it fires there, and the result.
    pub before: String,
    pub steps: String,
    pub after: String,
}

pub struct Function {
    pub timeline: Timeline,
    pub verdict: Option<Verdict>,
    /// Remarks that belong to no pass on the timeline. Their blocks are those of the last frame.
    pub remarks: Vec<Remark>,
}

impl From<Timeline> for Function {
    fn from(timeline: Timeline) -> Self {
        Self { timeline, verdict: None, remarks: Vec::new() }
    }
}

/// Why one frame follows another.
pub enum Cause {
    /// A state that nothing on the page led to: the input, or either side of a diff.
    Snapshot {
        title: String,
    },
    Step(Step),
    Pass(Box<Pass>),
}

/// One firing of one of our rules.
#[derive(Default, serde::Serialize)]
pub struct Step {
    /// Its name, under which the page finds the rule's own page.
    pub rule: String,
    pub sentence: String,
    /// The blocks that the rule matched, the one it is about first.
    pub matched: Vec<u32>,
    /// Each block whose code this step moves into another, with that other.
    pub merged: Vec<(u32, u32)>,
    /// Each block whose predecessors now go straight to another, with that other.
    pub bypassed: Vec<(u32, u32)>,
    /// Why this rewrite, which LLVM makes too, is wrong.
    pub unsound: Option<String>,
}

/// One run of one of LLVM's passes. The page counts blocks, edges and instructions itself.
#[derive(Default)]
pub struct Pass {
    /// As `--until` accepts it, such as `simplifycfg:3`.
    pub name: String,
    /// A line under the name, such as the pass's options or the loop it ran on.
    pub detail: String,
    pub is_machine_code: bool,
    pub remarks: Vec<Remark>,
    /// Our own steps from the state before this pass. Its block ids are its own.
    pub steps: Option<Timeline>,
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

#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RemarkKind {
    Passed,
    Missed,
    Analysis,
}

/// Why a rule left a block of the last frame alone.
#[derive(serde::Serialize)]
pub struct Refusal {
    pub block: u32,
    /// Empty where no one rule is concerned.
    pub rule: &'static str,
    pub sentence: String,
}

/// What the real `opt` made of the function.
pub struct Verdict {
    pub listing: Listing,
    pub agrees: bool,
    pub sentence: String,
}
