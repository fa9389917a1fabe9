//! The format of `pipeline --json`.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::demangle::demangle;
use crate::matching::Change;
use crate::pipeline::history::{State, Visit};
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
        "removed": removed(visit),
        "renamed": renamed(visit),
    }))
}

fn labels(state: &State) -> FxHashMap<u32, &str> {
    state.blocks.iter().map(|block| (block.id, block.label.as_str())).collect()
}

fn removed(visit: &Visit) -> Value {
    let after = labels(&visit.after);
    let ends: FxHashMap<_, _> = visit.departures().into_iter().map(|it| (it.block, it)).collect();
    let gone = visit.before.blocks.iter().filter(|block| !after.contains_key(&block.id));
    gone.map(|block| {
        let end = ends.get(&block.id);
        let (way, heir) = end.map(|it| (it.way, after[&it.heir])).unzip();
        json!({ "block": block.label, "way": way, "heir": heir })
    })
    .collect()
}

fn renamed(visit: &Visit) -> Value {
    let before = labels(&visit.before);
    let pairs = visit.after.blocks.iter().filter_map(|it| Some([*before.get(&it.id)?, &it.label]));
    pairs.filter(|[old, new]| old != new).map(|pair| json!(pair)).collect()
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
        "stood_in": redone.stood_in,
        "agreement": verdict.ok().map(|it| it.agreement),
        "differences": verdict.ok().map(|it| &it.differences),
        "error": verdict.err().map(ToString::to_string),
    }))
}
