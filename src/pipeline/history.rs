//! What the passes did to one function.

use std::sync::Arc;

use super::plan::Level;
use super::remarks::Remark;
use super::sites;
use super::steps::Redone;
use crate::matching::{self, Change, Departure, Numbers, Size};
use crate::text::listing::{Block, Listing};

/// One run of one pass, on any number of functions.
#[derive(Debug, Clone)]
pub struct Run {
    /// Rises from run to run.
    pub number: usize,
    /// Where the pass stands in the plan, unless the printed pipeline leaves it out.
    pub place: Option<usize>,
    pub name: String,
    /// The name with its number, as in the plan.
    pub label: String,
    /// How LLVM's dumps call the pass, such as `SROAPass` or `Control Flow Optimizer`.
    pub title: String,
    pub options: String,
    pub level: Level,
    /// The printed label of the header, for a run on a loop.
    pub loop_header: Option<String>,
    /// The number by which `opt` can be asked for the module after this run.
    pub dump: Option<usize>,
}

impl Run {
    /// One that has no place in a plan.
    pub(super) fn unplaced(number: usize, name: &str, title: &str, level: Level) -> Self {
        let [name, label, title, options] = [name, name, title, ""].map(str::to_owned);
        Self {
            number,
            place: None,
            name,
            label,
            title,
            options,
            level,
            loop_header: None,
            dump: None,
        }
    }
}

/// A function between two passes. Blocks that a pass left alone are shared.
#[derive(Default)]
pub struct State {
    pub blocks: Vec<Arc<Block>>,
    pub numbers: Numbers,
    /// The function as `opt` printed it, kept where our own result is to be compared with it.
    pub text: Option<String>,
}

impl State {
    pub fn blocks(&self) -> Vec<&Block> {
        self.blocks.iter().map(|block| &**block).collect()
    }

    pub fn size(&self) -> Size {
        Size::of(self.blocks())
    }

    pub fn listing(&self, name: &str) -> Listing {
        Listing { name: name.to_owned(), blocks: self.blocks().into_iter().cloned().collect() }
    }

    pub fn block(&self, id: u32) -> Option<&Block> {
        self.blocks.iter().map(|block| &**block).find(|block| block.id == id)
    }
}

/// One run as one function met it.
pub struct Visit {
    pub run: Arc<Run>,
    pub before: Arc<State>,
    pub after: Arc<State>,
    pub change: Option<Change>,
    pub remarks: Vec<Remark>,
    /// Our own steps, for a run of `simplifycfg`.
    pub redone: Option<Box<Redone>>,
}

impl Visit {
    /// Whether there is anything to show.
    pub fn is_idle(&self) -> bool {
        let we_differ =
            self.redone.as_ref().is_some_and(|it| it.stood_in || it.objection().is_some());
        self.change.is_none() && self.remarks.is_empty() && !we_differ
    }

    pub fn loop_header(&self) -> Option<String> {
        let header = self.run.loop_header.as_ref()?;
        Some(self.before.numbers.apply(&format!("%{header}")))
    }

    /// The block that a remark is about, as it was before the pass if it was there.
    pub fn block_of(&self, remark: &Remark) -> Option<&Block> {
        self.before.block(remark.block?).or_else(|| self.after.block(remark.block?))
    }

    /// The removed blocks that are known to have been merged into another, or bypassed for it.
    pub fn departures(&self) -> Vec<Departure> {
        match self.redone.as_ref().and_then(|it| it.departures.as_ref()) {
            Some(ours) => ours.clone(),
            None if self.change != Some(Change::Graph) => Vec::new(),
            None => matching::departures(&self.before.listing(""), &self.after.listing("")),
        }
    }

    fn locate_remarks(&mut self) {
        let label = self.loop_header().filter(|_| !self.remarks.is_empty());
        let header = label.and_then(|it| self.before.blocks.iter().find(|b| b.label == it[1..]));
        sites::locate(&mut self.remarks, &self.before, &self.after, header.map(|it| it.id));
    }
}

pub struct History {
    pub name: String,
    pub start: Arc<State>,
    /// Idle ones too.
    pub visits: Vec<Visit>,
    /// The runs in a log that have no visit: idle ones, and those that share one.
    pub unlisted_runs: usize,
    pub is_deleted: bool,
    /// Remarks that belong to none of the visits.
    pub remarks: Vec<Remark>,
}

impl History {
    pub fn runs(&self) -> usize {
        self.visits.len() + self.unlisted_runs
    }

    pub fn end(&self) -> &Arc<State> {
        self.visits.last().map_or(&self.start, |visit| &visit.after)
    }

    /// The block at the end that a remark without a visit is about.
    pub fn block_of(&self, remark: &Remark) -> Option<&Block> {
        self.end().block(remark.block?)
    }

    /// Gives the remarks their blocks, once all have been added.
    pub(super) fn locate_remarks(&mut self) {
        self.visits.iter_mut().for_each(Visit::locate_remarks);
        let end = self.end().clone();
        sites::locate(&mut self.remarks, &end, &end, None);
    }

    /// How the function came to be deleted, if it was.
    pub fn deletion(&self) -> Option<String> {
        self.is_deleted.then(|| match self.visits.last().map(|visit| &visit.run) {
            Some(run) if run.level == Level::Module => format!("deleted by {}", run.label),
            _ => "deleted once nothing called it".to_owned(),
        })
    }

    /// Files a remark under the first run of its pass from run `earliest` on, or under none.
    pub fn add_remark(&mut self, remark: Remark, earliest: usize) {
        let is_its_pass = |run: &Run| {
            run.number >= earliest
                && (run.name == remark.pass || remark_name(&run.name) == remark.pass)
        };
        match self.visits.iter_mut().find(|visit| is_its_pass(&visit.run)) {
            Some(visit) => visit.remarks.push(remark),
            None => self.remarks.push(remark),
        }
    }

    pub fn all_remarks(&self) -> impl Iterator<Item = &Remark> {
        self.visits.iter().flat_map(|visit| &visit.remarks).chain(&self.remarks)
    }
}

/// The name under which a pass signs its remarks, where that is not its own.
fn remark_name(pass: &str) -> &str {
    match pass {
        "loop-unroll-full" => "loop-unroll",
        "greedy" => "regalloc",
        _ if pass.ends_with("-asm-printer") => "asm-printer",
        _ => pass,
    }
}
