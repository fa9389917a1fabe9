//! The format of `pipeline --json`.

use serde_json::{Value, json};

use crate::demangle::demangle;
use crate::matching::Change;
use crate::pipeline::history::Visit;
use crate::pipeline::remarks::Remark;
use crate::pipeline::{History, Observation, Plan};
use crate::text::listing::Block;

const VERSION: u32 = 1;

pub fn plan(plan: &Plan) -> Value {
    let places = plan.places.iter().map(|place| {
        json!({
            "pass": place.does_work().then_some(&place.label),
            "name": place.name,
            "options": place.options,
            "runs_on": place.level,
            "depth": place.depth,
        })
    });
    json!({ "version": VERSION, "pipeline": places.collect::<Value>() })
}

pub fn report(input: &str, pipeline: &str, seen: &Observation) -> Value {
    json!({
        "version": VERSION,
        "input": input,
        "pipeline": pipeline,
        "functions": seen.histories.iter().map(function).collect::<Value>(),
        "experiments": seen.findings,
        "gaps": seen.gaps,
        "error": seen.outcome.failure.as_ref().map(ToString::to_string),
    })
}

fn function(history: &History) -> Value {
    let visits = || history.visits.iter();
    let at_passes = visits().flat_map(|visit| {
        visit.remarks.iter().map(move |it| remark(it, Some(visit), visit.block_of(it)))
    });
    let loose = history.remarks.iter().map(|it| remark(it, None, history.block_of(it)));
    json!({
        "name": history.name,
        "demangled": demangle(&history.name),
        "before": history.start.size(),
        "after": history.end().size(),
        "deleted": history.is_deleted,
        "runs": history.runs(),
        "passes": visits().filter_map(pass).collect::<Value>(),
        "remarks": at_passes.chain(loose).collect::<Value>(),
        "simplifycfg": visits().filter_map(our_steps).collect::<Value>(),
    })
}

fn pass(visit: &Visit) -> Option<Value> {
    let (run, change) = (&visit.run, visit.change?);
    Some(json!({
        "run": run.number,
        "pass": run.label,
        "name": run.name,
        "title": run.title,
        "options": run.options,
        "runs_on": run.level,
        "loop": visit.loop_header(),
        "before": visit.before.size(),
        "after": visit.after.size(),
        "change": change,
        "graph_changed": change == Change::Graph,
    }))
}

fn remark(remark: &Remark, visit: Option<&Visit>, block: Option<&Block>) -> Value {
    let source = remark.source.as_ref();
    json!({
        "run": visit.map(|visit| visit.run.number),
        "pass": visit.map_or(&remark.pass, |visit| &visit.run.label),
        "kind": remark.kind.word(),
        "name": remark.name,
        "message": remark.message(),
        "source": source.map(|it| json!({ "file": *it.file, "line": it.line, "column": it.column })),
        "block": block.map(|block| &block.label),
    })
}

fn our_steps(visit: &Visit) -> Option<Value> {
    let redone = visit.redone.as_ref()?;
    let steps =
        redone.steps.iter().map(|(rule, sentence)| json!({ "rule": rule, "sentence": sentence }));
    let verdict = redone.verdict.as_ref();
    Some(json!({
        "run": visit.run.number,
        "pass": visit.run.label,
        "steps": steps.collect::<Value>(),
        "agreement": verdict.ok().map(|it| it.agreement),
        "differences": verdict.ok().map(|it| &it.differences),
        "error": verdict.err().map(ToString::to_string),
    }))
}
