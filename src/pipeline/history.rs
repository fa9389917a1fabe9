//! What the passes did to one function.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::plan::Level;
use super::remarks::Remark;
use super::steps::Redone;
use crate::graph::{self, DepthFirst};
use crate::matching::{Change, Numbers, Size};
use crate::text::listing::{Block, Listing, SourceLine};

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

    /// The block that a remark is about: one with code from its line, and its column if `exactly`.
    fn block_of(&self, remark: &Remark, exactly: bool) -> Option<&Block> {
        // A remark on a whole function has no column.
        let wanted = remark.source.as_ref().filter(|source| source.column > 0)?;
        let header = |exactly| self.header_among(&self.blocks_at(wanted, exactly));
        let header =
            remark.is_on_a_loop().then(|| header(true).or_else(|| header(false))).flatten();
        let first = || self.blocks_at(wanted, exactly).first().copied();
        header.or_else(first).map(|at| &*self.blocks[at])
    }

    fn blocks_at(&self, wanted: &SourceLine, exactly: bool) -> Vec<usize> {
        let is_there = |source: &SourceLine| {
            source.line == wanted.line
                && (source.column == wanted.column || !exactly)
                && Path::new(&*source.file).file_name() == Path::new(&*wanted.file).file_name()
        };
        let holds_it = |&at: &usize| {
            self.blocks[at].lines.iter().filter_map(|line| line.source.as_ref()).any(is_there)
        };
        (0..self.blocks.len()).filter(holds_it).collect()
    }

    /// A loop's position is also that of the branch before it. This finds the loop itself.
    fn header_among(&self, blocks: &[usize]) -> Option<usize> {
        let positions: FxHashMap<_, _> = self.blocks.iter().map(|it| it.id).zip(0..).collect();
        let targets = |block: &Arc<Block>| block.edges.iter().map(|it| positions[&it.to]).collect();
        let successors: Vec<Vec<usize>> = self.blocks.iter().map(targets).collect();
        let walk = DepthFirst::new(&graph::plain(successors.clone()), 0);
        let header =
            |&from: &usize| successors[from].iter().find(|&&to| walk.is_back_edge(from, to));
        blocks.iter().find_map(header).copied()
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
        let we_disagree = self.redone.as_ref().is_some_and(|it| it.objection().is_some());
        self.change.is_none() && self.remarks.is_empty() && !we_disagree
    }

    pub fn loop_header(&self) -> Option<String> {
        let header = self.run.loop_header.as_ref()?;
        Some(self.before.numbers.apply(&format!("%{header}")))
    }

    /// The block that a remark is about, before the pass if it is found there.
    pub fn block_of(&self, remark: &Remark) -> Option<&Block> {
        let header = self.loop_header().filter(|_| remark.is_on_a_loop());
        let by_loop =
            header.and_then(|it| self.before.blocks.iter().find(|block| block.label == it[1..]));
        let by_source = |exactly| {
            self.before.block_of(remark, exactly).or_else(|| self.after.block_of(remark, exactly))
        };
        by_loop.map(|block| &**block).or_else(|| by_source(true)).or_else(|| by_source(false))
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
        self.end().block_of(remark, true).or_else(|| self.end().block_of(remark, false))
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
