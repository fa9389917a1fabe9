//! The file that `--trace` writes. Its keys are spelled out here, so that the IR may change without it.

use serde::Serialize;

use super::Trace;
use crate::ir::{BlockId, Edit, Fate, Function, InstId, Place, Printer, Value};
use crate::json::{Json, object, written};

const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct FunctionJson {
    name: String,
    /// As they were before the first step.
    blocks: Vec<Json>,
    steps: Vec<Json>,
    back_edges: Vec<Json>,
}

#[derive(Serialize)]
struct StepJson {
    number: usize,
    rule: &'static str,
    llvm: &'static str,
    explanation: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    unsound: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    forced: Vec<super::Overridden>,
    blocks: Vec<BlockId>,
    edits: Vec<Json>,
}

pub fn file(profile: &str, functions: &[FunctionJson]) -> impl Serialize {
    object! { version: VERSION, profile, functions }
}

pub fn function(trace: Trace) -> FunctionJson {
    let Trace { before: mut f, after, steps, searches, is_abridged, .. } = trace;
    drop(after);
    let (name, blocks) = (f.name(), f.blocks().map(|id| block(&f, id)).collect());
    let steps = steps.into_iter().zip(1..).map(|(step, number)| StepJson {
        number,
        rule: step.rule.name,
        llvm: step.rule.llvm,
        explanation: step.explanation,
        unsound: step.unsoundness,
        forced: step.overridden,
        blocks: step.blocks,
        edits: describe_all(&mut f, step.edits, is_abridged),
    });
    let back_edges = searches.iter().map(|search| {
        let edges: Vec<_> = search.edges.iter().map(|edge| [edge.from, edge.to]).collect();
        written(object! { after_step: search.after_steps, edges })
    });
    let (steps, back_edges) = (steps.map(written).collect(), back_edges.collect());
    FunctionJson { name, blocks, steps, back_edges }
}

fn block(f: &Function, id: BlockId) -> Json {
    let instructions: Vec<_> = f.insts(id).map(|id| object! { id, code: code(f, id) }).collect();
    let successors: Vec<_> = f.successors(id).collect();
    written(object! { id, label: f.label(id), instructions, successors })
}

fn code(f: &Function, inst: InstId) -> String {
    Printer::new(f).code(inst).show(&f[inst].metadata).take_line()
}

fn describe_all(f: &mut Function, edits: Vec<Edit>, is_abridged: bool) -> Vec<Json> {
    let mut described = Vec::new();
    for edit in edits {
        match if is_abridged { None } else { f.one_by_one(&edit) } {
            Some(all) => described.extend(all.iter().filter_map(|one| apply_and_describe(f, one))),
            None => described.extend(apply_and_describe(f, &edit)),
        }
    }
    described
}

macro_rules! edit {
    ($name:literal, $($fields:tt)*) => { written(object! { edit: $name, $($fields)* }) };
}

/// Edits of debug records and block addresses are left out.
fn apply_and_describe(f: &mut Function, edit: &Edit) -> Option<Json> {
    f.apply(edit.clone());
    let text = |value: Value| Printer::new(f).value(value).take();
    let next = |place| if let Place::Before(next) = place { Some(next) } else { None };
    Some(match *edit {
        Edit::AddBlock { block, before, .. } => {
            edit!("add-block", block, label: f.label(block), before)
        }
        Edit::RemoveBlock { block, fate } => {
            let (fate, heir) = match fate {
                Fate::Deleted => ("deleted", None),
                Fate::MergedInto(heir) => ("merged", Some(heir)),
                Fate::BypassedFor(heir) => ("bypassed", Some(heir)),
            };
            edit!("remove-block", block, fate, heir)
        }
        Edit::MoveBlock { block, before } => edit!("move-block", block, before),
        Edit::RenameBlock { block, .. } => edit!("rename-block", block, label: f.label(block)),
        Edit::Insert { inst, place, ref targets, .. } => {
            let (block, successors) = (f.block_of(inst), &targets[..]);
            edit!("insert", inst, block, before: next(place), code: code(f, inst), successors)
        }
        Edit::Move { inst, place } => {
            edit!("move", inst, block: f.block_of(inst), before: next(place))
        }
        Edit::Remove { inst } => edit!("remove", inst),
        Edit::Rename { inst, .. } => edit!("rename", inst, name: text(inst.into())),
        Edit::SetOperand { inst, index, value } => {
            edit!("set-operand", inst, index, value: text(value))
        }
        Edit::Amend { inst, .. } => edit!("amend", inst, code: code(f, inst)),
        Edit::AddEntry { phi, value, source } => {
            edit!("add-entry", inst: phi, value: text(value), from: source)
        }
        Edit::InheritEntries { phi, value, block } => {
            edit!("inherit-entries", inst: phi, value: text(value), through: block)
        }
        Edit::RemoveEntry { phi, index, keep_order } => {
            edit!("remove-entry", inst: phi, index, keep_order)
        }
        Edit::SetSource { phi, index, source } => {
            edit!("set-source", inst: phi, index, from: source)
        }
        Edit::SetSuccessor { block, slot, target } => {
            edit!("set-successor", block, slot, to: target)
        }
        Edit::MoveIncoming { block, target } => edit!("move-incoming", block, to: target),
        Edit::SwapSuccessors { block } => edit!("swap-successors", block),
        Edit::AddCase { block, value, target } => {
            edit!("add-case", block, value: text(value), to: target)
        }
        Edit::RemoveSuccessor { block, slot } => edit!("remove-successor", block, slot),
        Edit::AddGlobal(ref addition) => edit!("add-global", code: &addition.definition),
        Edit::MoveAddress { .. } | Edit::SetRecords { .. } | Edit::Supersede { .. } => return None,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::{Profile, Simplifier};

    /// The edits that bypass an empty block with two predecessors, less the removals.
    fn edits(is_abridged: bool) -> Vec<Value> {
        let f = Function::parse(
            "define i32 @f(i32 %x) {
            entry: switch i32 %x, label %other [ i32 1, label %empty i32 2, label %empty ]
            empty: br label %exit
            other: %y = udiv i32 1, %x br label %exit
            exit: %r = phi i32 [ 7, %empty ], [ %y, %other ] ret i32 %r }",
        );
        let trace = Simplifier::new(Profile::Basic).trace(f).unwrap();
        let json = serde_json::to_value(function(Trace { is_abridged, ..trace })).unwrap();
        let edits = json["steps"][0]["edits"].as_array().unwrap().iter().cloned();
        edits.filter(|edit| !edit["edit"].as_str().unwrap().starts_with("remove")).collect()
    }

    #[test]
    fn a_crowd_moves_one_by_one_unless_the_trace_is_abridged() {
        let entry = json!({ "edit": "add-entry", "inst": 4, "value": "7", "from": 0 });
        let edge = |slot| json!({ "edit": "set-successor", "block": 0, "slot": slot, "to": 3 });
        assert_eq!(edits(false), [entry.clone(), entry, edge(2), edge(1)]);
        assert_eq!(
            edits(true),
            [
                json!({ "edit": "inherit-entries", "inst": 4, "value": "7", "through": 1 }),
                json!({ "edit": "move-incoming", "block": 1, "to": 3 })
            ]
        );
    }
}
