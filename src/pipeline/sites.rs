//! Which block a remark is on.
//!
//! A remark has only a position in the source, and every inlined or unrolled copy of the code has
//! the same. So its *sites* are all the instructions or loops that it could be about. It gets a
//! block if they all lie in one. Or if its pass speaks once of each site, and said the same as often
//! as there are sites: each then gets one. Otherwise it gets none.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::history::State;
use super::remarks::{Remark, RemarkKind};
use super::scene::{Position, Scene, position};
use crate::text::listing::{Block, Line};
use crate::text::{Instruction, Kind, symbol, tokens_of};

const VECTORIZER: &str = "loop-vectorize";

/// Gives blocks to the remarks of one run. `header` is the id of the loop that it ran on.
pub fn locate(remarks: &mut [Remark], before: &State, after: &State, header: Option<u32>) {
    if remarks.is_empty() {
        return;
    }
    let kept = after.blocks.iter().map(Arc::as_ptr).collect();
    let blocks = {
        let [before, after] = [before, after].map(|state| Scene::of(&state.blocks));
        Run { before, after, kept, header }.blocks(remarks)
    };
    remarks.iter_mut().zip(blocks).for_each(|(remark, block)| remark.block = block);
    locate_instruction_mixes(remarks, &after.blocks);
}

/// The assembly printer counts the instructions of each block that has any, in their order.
fn locate_instruction_mixes(remarks: &mut [Remark], blocks: &[Arc<Block>]) {
    let mixes: Vec<_> = remarks.iter_mut().filter(|it| it.name == "InstructionMix").collect();
    let blocks: Vec<_> = blocks.iter().filter(|block| !block.lines.is_empty()).collect();
    let is_its = |(mix, block): (&&mut Remark, &&Arc<Block>)| {
        mix.argument("BasicBlock").unwrap_or("") == block.label.splitn(3, '.').nth(2).unwrap_or("")
    };
    let are_in_step = mixes.len() == blocks.len() && mixes.iter().zip(&blocks).all(is_its);
    for (at, mix) in mixes.into_iter().enumerate() {
        mix.block = are_in_step.then(|| blocks[at].id);
    }
}

struct Run<'a> {
    before: Scene<'a>,
    after: Scene<'a>,
    /// The blocks that the run left alone.
    kept: FxHashSet<*const Block>,
    header: Option<u32>,
}

impl<'a> Run<'a> {
    fn blocks(&self, remarks: &'a [Remark]) -> Vec<Option<u32>> {
        let mut groups: IndexMap<Vec<_>, Vec<Range<usize>>> = IndexMap::new();
        for report in reports(remarks) {
            let words = remarks[report.clone()].iter().map(|it| (place(it), it.raw_message()));
            groups.entry(words.collect()).or_default().push(report);
        }
        let with_sites = |group: Vec<Range<usize>>| (self.sites(&remarks[group[0].clone()]), group);
        let mut open: Vec<_> = groups.into_values().map(with_sites).collect();
        // The vectoriser reports once on each loop, so a loop that has its report is out for others.
        let (mut blocks, mut taken) = (vec![None; remarks.len()], FxHashSet::default());
        loop {
            let known = taken.len();
            open.retain_mut(|(sites, group)| {
                let remark = &remarks[group[0].start];
                sites.retain(|site| remark.pass != VECTORIZER || !taken.contains(site));
                let Some(shares) = shared_out(sites, remark, group.len()) else { return true };
                taken.extend(shares.iter().copied().filter(|_| remark.pass == VECTORIZER));
                group.iter().zip(shares).for_each(|(at, id)| blocks[at.clone()].fill(Some(id)));
                false
            });
            if taken.len() == known {
                break;
            }
        }
        let narrowed = |(remark, block): (_, Option<u32>)| self.obstacle(remark, block?).or(block);
        remarks.iter().zip(blocks).map(narrowed).collect()
    }

    /// The vectoriser's reason may be one instruction. This is its block in the loop at `header`.
    fn obstacle(&self, remark: &'a Remark, header: u32) -> Option<u32> {
        let (at, scene) = (place(remark).filter(|_| remark.pass == VECTORIZER)?, &self.before);
        let is_the_header = |place: usize| scene.blocks[place].id == header;
        let holders = scene.lines_at(at).iter().map(|(place, _)| *place);
        let mut inside = holders.filter(|&place| scene.loops_around(place).any(is_the_header));
        let first =
            inside.next().filter(|_| !scene.loops_from(at).into_iter().any(is_the_header))?;
        inside.all(|place| place == first).then(|| scene.blocks[first].id)
    }

    /// The id of each site's block. That of a loop is its header.
    fn sites(&self, report: &'a [Remark]) -> Vec<u32> {
        let (last, others) = report.split_last().expect("a report has a remark");
        if let Some(header) = self.header.filter(|_| last.is_on_a_loop()) {
            return vec![header];
        }
        let sites_in = |scene: &Scene<'a>| {
            let mut sites = self.places(last, scene);
            for other in others {
                let places = self.places(other, scene);
                sites.retain(|site| places.contains(site));
            }
            sites.into_iter().map(|at| scene.blocks[at].id).collect::<Vec<_>>()
        };
        match last.pass.as_str() {
            _ if tells_of_a_change(last) || last.is_on_a_loop() => sites_in(&self.before),
            // A call that is turned down stays, and may have come with one that was just inlined.
            "inline" | "inline-cost" => sites_in(&self.after),
            // The pass may have spoken of a copy of its own making.
            "gvn" => [sites_in(&self.before), sites_in(&self.after)].concat(),
            _ => Some(sites_in(&self.before))
                .filter(|sites| !sites.is_empty())
                .unwrap_or_else(|| sites_in(&self.after)),
        }
    }

    fn places(&self, remark: &'a Remark, scene: &Scene<'a>) -> Vec<usize> {
        let mut places = match place(remark) {
            at if remark.pass == VECTORIZER => scene.innermost_loops_with(at),
            None => Vec::new(),
            Some(at) if remark.is_on_a_loop() => scene.loops_from(at),
            Some(at) => {
                let lines = scene.lines_at(at).iter();
                lines.filter(|(_, line)| could_be_on(remark, line)).map(|(at, _)| *at).collect()
            }
        };
        if let Some(header) = self.header {
            places.retain(|&at| scene.loops_around(at).any(|it| scene.blocks[it].id == header));
        }
        // Remarks from a file may tell of changes that this run did not make.
        let has_changed = |&at: &usize| !self.kept.contains(&Arc::as_ptr(&scene.blocks[at]));
        if tells_of_a_change(remark) && places.iter().any(has_changed) {
            places.retain(has_changed);
        }
        places
    }
}

/// The remarks that are on one site. The vectoriser gives its reasons, and then its verdict.
fn reports(remarks: &[Remark]) -> impl Iterator<Item = Range<usize>> {
    let goes_on = |remark: &Remark, next: &Remark| {
        let is_a_reason = matches!(remark.kind, RemarkKind::Analysis)
            || remark.name == "VectorizationNotBeneficial";
        is_a_reason && remark.pass == VECTORIZER && next.pass == VECTORIZER
    };
    remarks.chunk_by(goes_on).scan(0, |end, report| {
        *end += report.len();
        Some(*end - report.len()..*end)
    })
}

/// A block for each of `count` equal reports, if it is certain.
fn shared_out(sites: &[u32], remark: &Remark, count: usize) -> Option<Vec<u32>> {
    let first = *sites.first()?;
    let is_once_each = tells_of_a_change(remark)
        || remark.is_on_a_loop()
        || ["inline", "licm"].contains(&remark.pass.as_str());
    if sites.iter().all(|&site| site == first) {
        // More changes than sites: some were made to code that came about during the run.
        (count <= sites.len() || !tells_of_a_change(remark)).then(|| vec![first; count])
    } else {
        (is_once_each && count == sites.len()).then(|| sites.to_vec())
    }
}

/// A remark on a whole function has no column, or the first.
fn place(remark: &Remark) -> Option<Position<'_>> {
    let is_on_code = remark.name != "SpillReloadCopies";
    remark.source.as_ref().filter(|source| source.column > 0 && is_on_code).map(position)
}

/// The advice against unrolling counts as passed, though nothing is done.
fn tells_of_a_change(remark: &Remark) -> bool {
    matches!(remark.kind, RemarkKind::Passed) && remark.name != "DontUnroll"
}

/// All the instructions of one expression have one position, but a remark may say more of its own.
fn could_be_on(remark: &Remark, line: &Line) -> bool {
    let opcode = Instruction::new(&line.code).opcode();
    if let Some(callee) = remark.argument("Callee") {
        tokens_of(&line.code, &[Kind::Global]).any(|it| symbol(it.name()) == callee)
    } else if let Some(operation) = remark.argument("Inst") {
        opcode == operation || operation.starts_with("call") && line.code.contains("call ")
    } else {
        opcode == "load" || !remark.name.starts_with("Load")
    }
}
