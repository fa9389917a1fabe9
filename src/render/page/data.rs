//! The JSON that the page's script reads. web/src/data.js has the same types.

use serde::Serialize;

use super::cards::{self, Mode};
use super::sources::{Source, Sources};
use super::timeline::Edit;
use super::{Cause, Function, Page, Refusal, Remark, RemarkKind, RulePage, Step, Timeline};
use crate::demangle::demangle;
use crate::render::layout::history::Delta;

#[derive(Serialize)]
pub struct Index<'a> {
    version: u32,
    title: &'a str,
    subtitle: &'a str,
    warning: Option<&'a str>,
    functions: Vec<Summary<'a>>,
    rules: &'a [RulePage],
}

impl<'a> Index<'a> {
    pub fn of(page: &'a Page) -> Self {
        Self {
            version: 1,
            title: &page.title,
            subtitle: &page.subtitle,
            warning: page.warning.as_deref(),
            functions: page.functions.iter().map(Summary::of).collect(),
            rules: &page.rules,
        }
    }
}

#[derive(Serialize)]
struct Summary<'a> {
    name: &'a str,
    demangled: String,
    before: usize,
    after: usize,
    steps: usize,
    unit: &'static str,
    differs: bool,
}

impl<'a> Summary<'a> {
    fn of(Function { timeline, verdict, .. }: &'a Function) -> Self {
        let later = &timeline.frames[1..];
        let (unit, steps) = match later.last().map(|frame| &frame.cause) {
            Some(Cause::Step(_)) | None => ("step", later.len()),
            Some(Cause::Pass(_)) => ("pass", later.len()),
            Some(Cause::Snapshot { .. }) => {
                ("snapshot", later.iter().map(|it| it.edits.len() + it.removed.len()).sum())
            }
        };
        let differs_in_a_pass = later.iter().any(
            |frame| matches!(&frame.cause, Cause::Pass(pass) if pass.differs_from_opt.is_some()),
        );
        Self {
            name: &timeline.name,
            demangled: demangle(&timeline.name),
            before: timeline.frames[0].block_count,
            after: timeline.last().block_count,
            steps,
            unit,
            differs: differs_in_a_pass || verdict.as_ref().is_some_and(|verdict| !verdict.agrees),
        }
    }
}

#[derive(Serialize)]
pub struct FunctionData<'a> {
    timeline: TimelineData<'a>,
    verdict: Option<VerdictData<'a>>,
    remarks: Vec<RemarkData<'a>>,
}

#[derive(Serialize)]
struct VerdictData<'a> {
    agrees: bool,
    sentence: &'a str,
    timeline: TimelineData<'a>,
}

impl<'a> FunctionData<'a> {
    /// `opts` is the listing of the function's verdict, as a timeline of one frame.
    pub fn of(function: &'a Function, opts: Option<&'a Timeline>, sources: &Sources) -> Self {
        let verdict = function.verdict.as_ref().zip(opts).map(|(verdict, opts)| VerdictData {
            agrees: verdict.agrees,
            sentence: &verdict.sentence,
            timeline: TimelineData::of(opts, sources),
        });
        Self {
            timeline: TimelineData::of(&function.timeline, sources),
            verdict,
            remarks: RemarkData::all(&function.remarks, sources),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TimelineData<'a> {
    /// Each with its rows, unless it is one row as it stands.
    codes: Vec<(&'a str, &'a [String])>,
    sources: Vec<Source<'a>>,
    lines: Vec<(usize, Option<usize>)>,
    frames: Vec<FrameData<'a>>,
    refusals: &'a [Refusal],
    code_layout: Vec<Delta>,
    names_layout: Vec<Delta>,
}

#[derive(Serialize)]
struct FrameData<'a> {
    cause: CauseData<'a>,
    entry: u32,
    edits: &'a [Edit],
    removed: &'a [u32],
}

impl<'a> TimelineData<'a> {
    fn of(Timeline { lines, frames, refusals, .. }: &'a Timeline, sources: &Sources) -> Self {
        let (code_layout, names_layout) = rayon::join(
            || cards::lay_out(frames, Mode::Code),
            || cards::lay_out(frames, Mode::NamesOnly),
        );
        let codes = lines.codes.iter().map(|(code, rows)| match rows.as_slice() {
            [only] if only == code => (code.as_str(), &[][..]),
            rows => (code.as_str(), rows),
        });
        let frames = frames.iter().map(|frame| FrameData {
            cause: CauseData::of(&frame.cause, sources),
            entry: frame.entry,
            edits: &frame.edits,
            removed: &frame.removed,
        });
        Self {
            codes: codes.collect(),
            sources: lines.places.iter().map(|(file, line)| sources.quote(file, *line)).collect(),
            lines: lines.pairs.iter().copied().collect(),
            frames: frames.collect(),
            refusals,
            code_layout,
            names_layout,
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum CauseData<'a> {
    Snapshot {
        title: &'a str,
    },
    Step(&'a Step),
    Pass {
        name: &'a str,
        detail: &'a str,
        is_machine_code: bool,
        remarks: Vec<RemarkData<'a>>,
        steps: Option<Box<TimelineData<'a>>>,
        differs_from_opt: Option<&'a str>,
    },
}

impl<'a> CauseData<'a> {
    fn of(cause: &'a Cause, sources: &Sources) -> Self {
        match cause {
            Cause::Snapshot { title } => Self::Snapshot { title },
            Cause::Step(step) => Self::Step(step),
            Cause::Pass(pass) => Self::Pass {
                name: &pass.name,
                detail: &pass.detail,
                is_machine_code: pass.is_machine_code,
                remarks: RemarkData::all(&pass.remarks, sources),
                steps: pass.steps.as_ref().map(|steps| Box::new(TimelineData::of(steps, sources))),
                differs_from_opt: pass.differs_from_opt.as_deref(),
            },
        }
    }
}

#[derive(Serialize)]
struct RemarkData<'a> {
    kind: RemarkKind,
    pass: &'a str,
    message: &'a str,
    block: Option<u32>,
    source: Option<Source<'a>>,
}

impl<'a> RemarkData<'a> {
    fn all(remarks: &'a [Remark], sources: &Sources) -> Vec<Self> {
        let one = |Remark { kind, pass, message, block, source }: &'a Remark| {
            let source = source.as_ref().map(|at| sources.quote(&at.file, at.line));
            Self { kind: *kind, pass, message, block: *block, source }
        };
        remarks.iter().map(one).collect()
    }
}
