//! The format of `why --json`.

use serde::Serialize;

use super::Report;
use crate::demangle::demangle;
use crate::json::object;
use crate::pipeline::why::answer::{Branch, Copy, Event, Reason, Remedy};
use crate::rules::Part;

const VERSION: u32 = 1;

pub fn report(report: &Report) -> impl Serialize {
    let branches: Vec<_> = report.by_heat().into_iter().map(|it| branch(report, it)).collect();
    let answer = report.answer;
    object! {
            version: VERSION,
            pipeline: &answer.pipeline,
            experiment: &answer.experiment,
    whole_story: answer.has_whole_story,
            jumps_without_line: answer.stray_jumps,
            branches,
        }
}

fn branch(report: &Report, branch: &Branch) -> impl Serialize {
    let position = Some(branch.position).filter(|_| report.answer.ir.is_none());
    let reason = branch.reason();
    object! {
        file: report.name,
        line: position.map(|it| it.line),
        column: position.map(|it| it.column),
        block: &branch.block,
        function: &branch.function,
        demangled: demangle(&branch.function),
        fate: branch.fate,
        summary: &branch.summary,
        jumps: branch.jumps(),
        heat: branch.heat(),
        reason: reason.map_or("", |it| &it.sentence),
        refused_as: reason.and_then(refused_as),
        blocking_line: position.and(reason).and_then(|it| Some(it.culprit.as_ref()?.line)),
        copies: branch.copies.iter().map(copy).collect::<Vec<_>>(),
        events: branch.events.iter().map(event).collect::<Vec<_>>(),
        remedies_tried: branch.remedies.is_some(),
        remedies: branch.remedies.iter().flatten().map(remedy).collect::<Vec<_>>(),
    }
}

fn refused_as(reason: &Reason) -> Option<&'static str> {
    match reason.part? {
        Part::Safety => Some("unsafe"),
        Part::Profit => Some("unprofitable"),
        Part::Shape => None,
    }
}

fn copy(Copy { holder, call_line, fate, jumps, moves, code, reason, .. }: &Copy) -> impl Serialize {
    let reason = reason.as_ref().map_or("", |it| &it.sentence);
    object! { function: holder, call_line, fate, jumps, moves, assembly: code, reason }
}

fn event(Event { pass, function, change, steps, remarks, .. }: &Event) -> impl Serialize {
    let steps: Vec<_> =
        steps.iter().map(|(rule, explanation)| object! { rule, explanation }).collect();
    object! { pass, function, change, steps, remarks }
}

fn remedy(Remedy { change, flag, jumps, moves }: &Remedy) -> impl Serialize {
    object! { change, flag, jumps, moves }
}
