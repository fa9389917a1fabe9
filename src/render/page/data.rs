//! The JSON that the page's script reads. web/src/data.js has its types.

use serde::Serialize;

use super::cards::Mode;
use super::layouts::lay_out;
use super::titles::{Title, titles};
use super::{Cause, Function, Page, Remark, Sources, Timeline};
use crate::demangle::demangle;
use crate::json::{Json, object, written};
use crate::manual::RulePage;
use crate::rules::About;

pub fn index(Page { title, subtitle, warning, functions, rules }: &Page) -> impl Serialize {
    let titles = titles(&Vec::from_iter(functions.iter().map(|it| it.timeline.name())));
    let functions: Vec<_> = functions.iter().zip(titles).map(summary).collect();
    let rules: Vec<_> = rules.iter().map(rule).collect();
    object! { version: 1, title, subtitle, warning, functions, rules }
}

fn rule(page: &RulePage) -> impl Serialize {
    let RulePage { availability, picture, before, after, .. } = page;
    let About { name, llvm, summary, soundness, .. } = page.rule;
    let steps = page.explanations.join(" ");
    object! { name, llvm, summary, soundness, availability, picture, before, steps, after }
}

fn summary((Function { timeline, by_opt, note, .. }, title): (&Function, Title)) -> impl Serialize {
    let later = &timeline.frames[1..];
    let (unit, steps) = match later.last().map(|frame| &frame.cause) {
        Some(Cause::Step(_) | Cause::Leap(_)) | None => ("step", timeline.length()),
        Some(Cause::Pass(_)) => ("pass", timeline.length()),
        Some(Cause::Snapshot { .. }) => {
            ("snapshot", later.iter().map(|it| it.edits.len() + it.removed.len()).sum())
        }
    };
    let differs_in_a_pass = later
        .iter()
        .any(|frame| matches!(&frame.cause, Cause::Pass(pass) if pass.differs_from_opt.is_some()));
    object! {
        name: &timeline.name,
        demangled: demangle(&timeline.name),
        title,
        note,
        before: timeline.frames[0].block_count,
        after: timeline.last().block_count,
        steps,
        unit,
        faults: timeline.faults,
        differs: differs_in_a_pass || by_opt.as_ref().is_some_and(|result| !result.agrees),
    }
}

/// `opts` is the listing of `opt`'s result, as a timeline of one frame.
pub fn function(function: &Function, opts: Option<&Timeline>, sources: &Sources) -> impl Serialize {
    let verdict = function.by_opt.as_ref().zip(opts).map(|(result, opts)| {
        let timeline = timeline(opts, sources);
        object! { agrees: result.agrees, sentence: &result.sentence, timeline }
    });
    let remarks = remarks(&function.remarks, sources);
    object! { timeline: timeline(&function.timeline, sources), verdict, remarks }
}

fn timeline(
    Timeline { lines, frames, refusals, .. }: &Timeline,
    sources: &Sources,
) -> impl Serialize {
    let (with_code, names_only) =
        rayon::join(|| lay_out(frames, Mode::Code), || lay_out(frames, Mode::NamesOnly));
    let frames = frames.iter().map(|frame| {
        let cause = cause(&frame.cause, sources);
        let path = frame.trips.as_ref().map(|trips| {
            let (blocks, edges) =
                (Vec::from_iter(&trips.blocks), Vec::from_iter(trips.edges.keys()));
            object! { blocks, edges, last: &trips.last }
        });
        object! {
            cause,
            entry: frame.entry,
            edits: &frame.edits,
            removed: &frame.removed,
            changesGraph: frame.changes_graph,
            lineage: &frame.lineage,
            path,
        }
    });
    object! {
        codes: Vec::from_iter(lines.codes.values()),
        names: Vec::from_iter(&lines.names),
        sources: Vec::from_iter(lines.places.iter().map(|(file, line)| sources.quote(file, *line))),
        lines: Vec::from_iter(&lines.pairs),
        frames: Vec::from_iter(frames),
        refusals,
        codeLayout: with_code,
        namesLayout: names_only,
    }
}

fn cause(cause: &Cause, sources: &Sources) -> Json {
    match cause {
        Cause::Snapshot { title } => written(object! { kind: "snapshot", title }),
        Cause::Step(step) => written(step),
        Cause::Leap(leap) => written(leap),
        Cause::Pass(pass) => written(object! {
            kind: "pass",
            name: &pass.name,
            detail: &pass.detail,
            isMachineCode: pass.is_machine_code,
            remarks: remarks(&pass.remarks, sources),
            steps: pass.steps.as_ref().map(|steps| timeline(steps, sources)),
            blockIds: &pass.block_ids,
            differsFromOpt: &pass.differs_from_opt,
        }),
    }
}

fn remarks(remarks: &[Remark], sources: &Sources) -> impl Serialize {
    Vec::from_iter(remarks.iter().map(|Remark { kind, pass, message, block, source }| {
        let source = source.as_ref().map(|at| sources.quote(&at.file, at.line));
        object! { kind: kind.word(), pass, message, block, source }
    }))
}
