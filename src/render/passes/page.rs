//! A history as a timeline of the page.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::matching::{Change, Departure, Way};
use crate::pipeline::History;
use crate::pipeline::history::Visit;
use crate::pipeline::plan::Level;
use crate::pipeline::remarks::Remark;
use crate::render::page::{self, Cause, Timeline};
use crate::text::listing::Block;

const MAX_BLOCKS_NAMED: usize = 12;

/// Our own steps for runs of `simplifycfg`, by the number of the run.
pub type StepsOfRuns = FxHashMap<usize, Timeline>;

pub fn function(history: History, steps: &mut StepsOfRuns) -> page::Function {
    let mut timeline = Timeline::new("Input", &history.start.listing(&history.name));
    let remarks = history.remarks.iter().map(|it| remark(it, history.block_of(it))).collect();
    for visit in history.visits.iter().filter(|visit| !visit.is_idle()) {
        let old: FxHashSet<_> = visit.before.blocks.iter().map(Arc::as_ptr).collect();
        let kept: FxHashSet<_> = visit.after.blocks.iter().map(|block| block.id).collect();
        let touched = visit.after.blocks.iter().filter(|block| !old.contains(&Arc::as_ptr(block)));
        let touched: Vec<Block> = touched.map(|block| (**block).clone()).collect();
        let removed =
            visit.before.blocks.iter().map(|it| it.id).filter(|id| !kept.contains(id)).collect();
        let entry = visit.after.blocks.first().map_or(0, |block| block.id);
        timeline.push_change(Cause::Pass(Box::new(pass(visit, steps))), entry, &touched, removed);
        timeline.add_lineage(visit.departures().into_iter().map(descent));
    }
    let sentence = history.deletion().map(|how| format!("In the end the function is {how}."));
    let note = sentence.map(|sentence| page::Note { brief: "deleted", sentence });
    page::Function { remarks, note, ..timeline.into() }
}

fn descent(Departure { block, heir, way }: Departure) -> page::Descent {
    let way = match way {
        Way::Merged => page::Way::Merged,
        Way::Bypassed => page::Way::Bypassed,
    };
    page::Descent { from: block, to: heir, way }
}

fn pass(visit: &Visit, steps: &mut StepsOfRuns) -> page::Pass {
    let redone = visit.redone.as_ref();
    page::Pass {
        name: visit.run.label.clone(),
        detail: detail(visit),
        is_machine_code: visit.run.level == Level::MachineFunction,
        remarks: visit.remarks.iter().map(|it| remark(it, visit.block_of(it))).collect(),
        differs_from_opt: redone.and_then(|redone| redone.objection()),
        block_ids: redone.map(|it| it.block_ids.clone()).unwrap_or_default(),
        steps: redone.and_then(|_| steps.remove(&visit.run.number)),
    }
}

/// What a picture of the graph cannot show.
fn detail(visit: &Visit) -> String {
    let run = &visit.run;
    let mut parts = vec![run.title.clone()];
    parts.extend(visit.loop_header().map(|header| format!("on the loop at {header}")));
    // A pass such as `simplifycfg` prints all its options, and most are off.
    let options = run.options.split(';').filter(|it| !(it.is_empty() || it.starts_with("no-")));
    parts.push(options.collect::<Vec<_>>().join(", "));
    match visit.change {
        Some(Change::Attributes) => parts.push("only attributes or metadata changed".to_owned()),
        Some(Change::Order) => {
            parts.push(format!("new block order: {}", order(visit.after.blocks())))
        }
        _ => {}
    }
    parts.retain(|part| !part.is_empty());
    parts.join(" · ")
}

/// The labels of the first few blocks.
pub fn order<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> String {
    let labels = Vec::from_iter(blocks.into_iter().map(|block| format!("%{}", block.label)));
    let more = if labels.len() > MAX_BLOCKS_NAMED { ", …" } else { "" };
    labels[..labels.len().min(MAX_BLOCKS_NAMED)].join(", ") + more
}

fn remark(remark: &Remark, block: Option<&Block>) -> page::Remark {
    page::Remark {
        kind: remark.kind,
        pass: remark.pass.clone(),
        message: remark.message(),
        block: block.map(|block| block.id),
        source: remark.source.clone(),
    }
}
