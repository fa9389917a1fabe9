//! The file that `--trace` writes. It has types of its own, so that the IR may change without it.

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::Trace;
use crate::ir::{BlockId, Edit, Fate, Function, InstId, Place, Printer, Value};

const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct TraceJson {
    version: u32,
    profile: &'static str,
    functions: Vec<FunctionJson>,
}

/// Blocks and steps are kept as text, which takes a fraction of the memory.
#[derive(Serialize)]
pub struct FunctionJson {
    name: String,
    /// As they were before the first step.
    blocks: Vec<Box<RawValue>>,
    steps: Vec<Box<RawValue>>,
    back_edges: Vec<SearchJson>,
}

#[derive(Serialize)]
struct BlockJson {
    id: BlockId,
    label: String,
    instructions: Vec<InstJson>,
    successors: Vec<BlockId>,
}

#[derive(Serialize)]
struct InstJson {
    id: InstId,
    code: String,
}

#[derive(Serialize)]
struct SearchJson {
    after_step: usize,
    edges: Vec<[BlockId; 2]>,
}

#[derive(Serialize)]
struct StepJson {
    number: usize,
    rule: &'static str,
    llvm: &'static str,
    explanation: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    unsound: Option<String>,
    blocks: Vec<BlockId>,
    edits: Vec<EditJson>,
}

#[derive(Serialize)]
#[serde(tag = "edit", rename_all = "kebab-case")]
enum EditJson {
    AddBlock {
        block: BlockId,
        label: String,
        before: Option<BlockId>,
    },
    RemoveBlock {
        block: BlockId,
        fate: &'static str,
        heir: Option<BlockId>,
    },
    MoveBlock {
        block: BlockId,
        before: Option<BlockId>,
    },
    RenameBlock {
        block: BlockId,
        label: String,
    },
    Insert {
        inst: InstId,
        block: BlockId,
        before: Option<InstId>,
        code: String,
        successors: Vec<BlockId>,
    },
    Move {
        inst: InstId,
        block: BlockId,
        before: Option<InstId>,
    },
    Remove {
        inst: InstId,
    },
    Rename {
        inst: InstId,
        name: String,
    },
    SetOperand {
        inst: InstId,
        index: usize,
        value: String,
    },
    Amend {
        inst: InstId,
        code: String,
    },
    AddEntry {
        inst: InstId,
        value: String,
        from: BlockId,
    },
    InheritEntries {
        inst: InstId,
        value: String,
        through: BlockId,
    },
    RemoveEntry {
        inst: InstId,
        index: usize,
        keep_order: bool,
    },
    SetSource {
        inst: InstId,
        index: usize,
        from: BlockId,
    },
    SetSuccessor {
        block: BlockId,
        slot: usize,
        to: BlockId,
    },
    MoveIncoming {
        block: BlockId,
        to: BlockId,
    },
    SwapSuccessors {
        block: BlockId,
    },
    AddCase {
        block: BlockId,
        value: String,
        to: BlockId,
    },
    RemoveSuccessor {
        block: BlockId,
        slot: usize,
    },
    AddGlobal {
        code: String,
    },
}

impl TraceJson {
    pub fn new(profile: &'static str, functions: Vec<FunctionJson>) -> Self {
        Self { version: VERSION, profile, functions }
    }
}

impl From<Trace> for FunctionJson {
    fn from(trace: Trace) -> Self {
        let Trace { before: mut f, after, steps, searches, is_abridged, .. } = trace;
        drop(after);
        let blocks = f.blocks().map(|id| BlockJson {
            id,
            label: f.label(id),
            instructions: f.insts(id).map(|id| InstJson { id, code: code(&f, id) }).collect(),
            successors: f.successors(id).collect(),
        });
        let (name, blocks) = (f.name(), blocks.map(as_text).collect());
        let steps = steps.into_iter().zip(1..).map(|(step, number)| StepJson {
            number,
            rule: step.rule.name,
            llvm: step.rule.llvm,
            explanation: step.explanation,
            unsound: step.unsoundness,
            blocks: step.blocks,
            edits: describe_all(&mut f, step.edits, is_abridged),
        });
        let back_edges = searches.iter().map(|search| SearchJson {
            after_step: search.after_steps,
            edges: search.edges.iter().map(|edge| [edge.from, edge.to]).collect(),
        });
        Self { name, blocks, steps: steps.map(as_text).collect(), back_edges: back_edges.collect() }
    }
}

fn as_text(part: impl Serialize) -> Box<RawValue> {
    to_raw_value(&part).expect("a trace has only strings for keys")
}

fn code(f: &Function, inst: InstId) -> String {
    Printer::new(f).code(inst).show(&f[inst].metadata).take_line()
}

fn describe_all(f: &mut Function, edits: Vec<Edit>, is_abridged: bool) -> Vec<EditJson> {
    let mut described = Vec::new();
    for edit in edits {
        match if is_abridged { None } else { f.one_by_one(&edit) } {
            Some(all) => described.extend(all.iter().filter_map(|one| apply_and_describe(f, one))),
            None => described.extend(apply_and_describe(f, &edit)),
        }
    }
    described
}

/// Edits of debug records and block addresses are left out.
fn apply_and_describe(f: &mut Function, edit: &Edit) -> Option<EditJson> {
    f.apply(edit.clone());
    let text = |value: Value| Printer::new(f).value(value).take();
    let next = |place| if let Place::Before(next) = place { Some(next) } else { None };
    Some(match *edit {
        Edit::AddBlock { block, before, .. } => {
            EditJson::AddBlock { block, label: f.label(block), before }
        }
        Edit::RemoveBlock { block, fate } => match fate {
            Fate::Deleted => EditJson::RemoveBlock { block, fate: "deleted", heir: None },
            Fate::MergedInto(heir) => {
                EditJson::RemoveBlock { block, fate: "merged", heir: Some(heir) }
            }
            Fate::BypassedFor(heir) => {
                EditJson::RemoveBlock { block, fate: "bypassed", heir: Some(heir) }
            }
        },
        Edit::MoveBlock { block, before } => EditJson::MoveBlock { block, before },
        Edit::RenameBlock { block, .. } => EditJson::RenameBlock { block, label: f.label(block) },
        Edit::Insert { inst, place, ref targets, .. } => {
            let (block, successors) = (f.block_of(inst), targets.to_vec());
            EditJson::Insert { inst, block, before: next(place), code: code(f, inst), successors }
        }
        Edit::Move { inst, place } => {
            EditJson::Move { inst, block: f.block_of(inst), before: next(place) }
        }
        Edit::Remove { inst } => EditJson::Remove { inst },
        Edit::Rename { inst, .. } => EditJson::Rename { inst, name: text(inst.into()) },
        Edit::SetOperand { inst, index, value } => {
            EditJson::SetOperand { inst, index, value: text(value) }
        }
        Edit::Amend { inst, .. } => EditJson::Amend { inst, code: code(f, inst) },
        Edit::AddEntry { phi, value, source } => {
            EditJson::AddEntry { inst: phi, value: text(value), from: source }
        }
        Edit::InheritEntries { phi, value, block } => {
            EditJson::InheritEntries { inst: phi, value: text(value), through: block }
        }
        Edit::RemoveEntry { phi, index, keep_order } => {
            EditJson::RemoveEntry { inst: phi, index, keep_order }
        }
        Edit::SetSource { phi, index, source } => {
            EditJson::SetSource { inst: phi, index, from: source }
        }
        Edit::SetSuccessor { block, slot, target } => {
            EditJson::SetSuccessor { block, slot, to: target }
        }
        Edit::MoveIncoming { block, target } => EditJson::MoveIncoming { block, to: target },
        Edit::SwapSuccessors { block } => EditJson::SwapSuccessors { block },
        Edit::AddCase { block, value, target } => {
            EditJson::AddCase { block, value: text(value), to: target }
        }
        Edit::RemoveSuccessor { block, slot } => EditJson::RemoveSuccessor { block, slot },
        Edit::AddGlobal(ref addition) => EditJson::AddGlobal { code: addition.definition.clone() },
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
        let json = FunctionJson::from(Trace { is_abridged, ..trace });
        let step: Value = serde_json::from_str(json.steps[0].get()).unwrap();
        let edits = step["edits"].as_array().unwrap().iter().cloned();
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
