//! A function's history, kept as changes so that its size grows with the edits.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::cards::Footprint;
use super::lines::Lines;
use super::{Cause, Descent, Refusal};
use crate::check::interpreter::Trips;
use crate::text::listing::{Block, Listing, Marks};

pub struct Timeline {
    pub(super) name: String,
    pub(super) lines: Lines,
    pub(super) frames: Vec<Frame>,
    pub(super) refusals: Vec<Refusal>,
    /// How many faults the last frame has, if it is text as written and nothing ran on it.
    pub faults: Option<usize>,
    current: FxHashMap<u32, Version>,
}

pub(super) struct Frame {
    pub cause: Cause,
    pub entry: u32,
    pub edits: Vec<Edit>,
    pub removed: Vec<u32>,
    pub block_count: usize,
    /// Whether a block or an edge has come or gone.
    pub changes_graph: bool,
    pub lineage: Vec<Descent>,
    /// The path of a run through this frame.
    pub trips: Option<Trips>,
}

/// A block's new version: the old one's first `head` and last `tail` lines, with `lines` between.
#[derive(Serialize)]
pub(super) struct Edit {
    pub id: u32,
    label: String,
    head: usize,
    tail: usize,
    lines: Vec<usize>,
    targets: Vec<u32>,
    #[serde(flatten)]
    pub footprint: Footprint,
}

#[derive(Default, PartialEq)]
struct Version {
    label: String,
    weights: Vec<u32>,
    lines: Vec<usize>,
    targets: Vec<u32>,
    marks: Marks,
}

impl Timeline {
    /// Starts at `listing`, a frame that the page calls `title`.
    pub fn new(title: &str, listing: &Listing) -> Self {
        let mut timeline = Self {
            name: listing.name.clone(),
            lines: Lines::default(),
            frames: Vec::new(),
            refusals: Vec::new(),
            faults: None,
            current: FxHashMap::default(),
        };
        timeline.push(Cause::Snapshot { title: title.to_owned() }, listing);
        timeline
    }

    /// The names of the rules that its steps and refusals speak of, those within passes included.
    pub fn rules(&self) -> Vec<&'static str> {
        let in_frames = self.frames.iter().flat_map(|frame| match &frame.cause {
            Cause::Step(step) => vec![step.rule],
            Cause::Pass(pass) => pass.steps.iter().flat_map(Self::rules).collect(),
            Cause::Snapshot { .. } | Cause::Leap(_) => Vec::new(),
        });
        in_frames.chain(self.refusals.iter().map(|refusal| refusal.rule)).collect()
    }

    /// Adds a frame given whole. Only what differs from the frame before is kept.
    pub fn push(&mut self, cause: Cause, listing: &Listing) {
        let kept: FxHashSet<u32> = listing.blocks.iter().map(|block| block.id).collect();
        let mut removed: Vec<u32> =
            self.current.keys().copied().filter(|id| !kept.contains(id)).collect();
        removed.sort_unstable();
        let entry = listing.blocks.first().map_or(0, |block| block.id);
        self.push_change(cause, entry, &listing.blocks, removed);
    }

    /// Adds a frame given as the blocks that are new or may have changed, and those that are gone.
    pub fn push_change(
        &mut self,
        cause: Cause,
        entry: u32,
        touched: &[Block],
        mut removed: Vec<u32>,
    ) {
        let is_rewired = touched.iter().any(|block| {
            let now = block.edges.iter().map(|edge| edge.to).collect();
            self.current.get(&block.id).is_none_or(|old| sorted(old.targets.clone()) != sorted(now))
        });
        let edits = touched.iter().filter_map(|block| self.edit(block)).collect();
        removed.retain(|id| self.current.remove(id).is_some());
        self.frames.push(Frame {
            cause,
            entry,
            edits,
            changes_graph: is_rewired || !removed.is_empty(),
            removed,
            block_count: self.current.len(),
            lineage: Vec::new(),
            trips: None,
        });
    }

    /// Draws the path of a run on the last frame.
    pub fn add_path(&mut self, trips: Trips) {
        self.last_mut().trips = Some(trips);
    }

    /// Adds to the way to the last frame.
    pub fn add_lineage(&mut self, lineage: impl IntoIterator<Item = Descent>) {
        self.last_mut().lineage.extend(lineage);
    }

    /// How many steps or passes lead to the last frame.
    pub(super) fn length(&self) -> usize {
        let steps =
            |frame: &Frame| if let Cause::Leap(leap) = &frame.cause { leap.steps } else { 1 };
        self.frames[1..].iter().map(steps).sum()
    }

    /// Says so if it, or the steps in one of its passes, end in a leap.
    pub fn shortening(&self) -> Option<String> {
        self.frames.iter().enumerate().find_map(|(at, frame)| match &frame.cause {
            Cause::Leap(_) => Some(format!("steps {at} to {} are shown as one", self.length())),
            Cause::Pass(pass) => {
                Some(format!("in {}, {}", pass.name, pass.steps.as_ref()?.shortening()?))
            }
            Cause::Snapshot { .. } | Cause::Step(_) => None,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn last_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a timeline starts with a frame")
    }

    pub(super) fn last(&self) -> &Frame {
        self.frames.last().expect("a timeline starts with a frame")
    }

    /// Records `block`, and returns how it differs from its last version, if it does.
    fn edit(&mut self, block: &Block) -> Option<Edit> {
        let code = block.lines.iter().filter(|line| !line.is_debug_record);
        let new = Version {
            label: block.label.clone(),
            weights: block.weights.clone(),
            lines: code.map(|line| self.lines.number(line, block)).collect(),
            targets: block.edges.iter().map(|edge| edge.to).collect(),
            marks: block.marks.clone(),
        };
        let old = self.current.get(&block.id);
        if old == Some(&new) {
            return None;
        }
        let (head, tail) = common_ends(old.map_or(&[], |old| &old.lines), &new.lines);
        let edit = Edit {
            id: block.id,
            label: new.label.clone(),
            head,
            tail,
            lines: new.lines[head..new.lines.len() - tail].to_vec(),
            targets: new.targets.clone(),
            footprint: Footprint::new(
                block,
                new.lines.iter().flat_map(|&line| &self.lines.code(line).columns).copied(),
            ),
        };
        self.current.insert(block.id, new);
        Some(edit)
    }
}

/// How many items the two share at the start, and how many of the rest at the end.
fn common_ends(old: &[usize], new: &[usize]) -> (usize, usize) {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let from_the_end = old[head..].iter().rev().zip(new[head..].iter().rev());
    (head, from_the_end.take_while(|(a, b)| a == b).count())
}

fn sorted(mut ids: Vec<u32>) -> Vec<u32> {
    ids.sort_unstable();
    ids
}
