//! What pictures show besides the code: source lines, weights, and how often each block runs.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::page::left_out;
use crate::input::{Input, is_source};
use crate::render::page::{Sources, Trust};
use crate::terminal::Notify;
use crate::text::listing::{BlockFrequency, Listing, SourceLine};
use crate::text::without_references;
use crate::tools::Opt;
use crate::{Function, Module, Result, Trace};

/// Of each block of one function, in layout order.
pub type Heat = Vec<BlockFrequency>;

pub struct Annotator<'a> {
    /// If heat is wanted.
    pub opt: Option<Opt>,
    /// If source lines are wanted, the real paths of the folders that the user vouches for.
    pub folders: Option<&'a [PathBuf]>,
    pub note: Notify<'a>,
}

/// What may be quoted for the `module` that was loaded from `input`.
pub(super) fn trust(input: &Path, module: &Module, folders: &[PathBuf]) -> Trust {
    let compiled = input.canonicalize().ok().filter(|_| is_source(input));
    Trust::new(folders.iter().cloned().chain(compiled).collect(), module.facts())
}

impl Annotator<'_> {
    /// The source lines of `functions`, which are from the `module` that was loaded from `input`.
    pub fn sources<'f>(
        &self,
        input: &Path,
        module: &Module,
        functions: impl Iterator<Item = &'f Function>,
    ) -> Option<Sources> {
        let lines = functions.flat_map(|f| {
            f.blocks().flat_map(|block| f.insts(block)).filter_map(|inst| f.source_line(inst))
        });
        self.read(input, module, lines)
    }

    /// Has `listings`, which come from that module, carry their source lines.
    pub fn quote(&self, input: &Path, module: &Module, listings: &mut [&mut Listing]) {
        let lines = listings.iter().flat_map(|it| &it.blocks).flat_map(|block| &block.lines);
        if let Some(sources) = self.read(input, module, lines.filter_map(|it| it.source.clone())) {
            listings.iter_mut().for_each(|listing| sources.add_to(listing));
        }
    }

    pub(super) fn read(
        &self,
        input: &Path,
        module: &Module,
        lines: impl Iterator<Item = SourceLine>,
    ) -> Option<Sources> {
        let (trust, lines) = (trust(input, module, self.folders?), Vec::from_iter(lines));
        if lines.is_empty() {
            let name = module.name();
            (self.note)(format!("{name}: no source lines to show, for lack of debug locations"));
        }
        let sources = Sources::of_lines(lines.iter(), &trust);
        sources
            .left_out
            .iter()
            .for_each(|(&why, files)| (self.note)(left_out("`--source`", why, files)));
        Some(sources)
    }

    /// For each trace of the chosen functions, the heat at the start, after each step if
    /// `of_steps`, and at the end. Nothing if no heat is wanted.
    pub fn heat(&self, input: &Input, traces: &[Trace], of_steps: bool) -> Result<Vec<Vec<Heat>>> {
        let mut heats = vec![Vec::new(); traces.len()];
        let Some(opt) = &self.opt else { return Ok(heats) };
        // One run of `opt` serves a state of each function.
        let mut add = |states: Vec<(usize, &Function)>| {
            let text = input.module.print_with(states.iter().map(|&(_, f)| f));
            let all = opt.block_frequencies(text.as_bytes());
            let all = all.map_err(|error| error.about(input.module.name()))?;
            states.iter().for_each(|&(at, _)| heats[at].push(all[input.chosen[at]].clone()));
            Result::Ok(())
        };
        add(traces.iter().map(Trace::before).enumerate().collect())?;
        let stepped = traces.iter().filter(|_| of_steps);
        let mut replays: Vec<_> = stepped.map(Trace::replay).enumerate().collect();
        loop {
            replays.retain_mut(|(_, replay)| replay.advance().is_some());
            if replays.is_empty() {
                break;
            }
            add(replays.iter().map(|(at, replay)| (*at, replay.function())).collect())?;
        }
        add(traces.iter().map(Trace::after).enumerate().collect())?;
        Ok(heats)
    }

    /// Adds what only their `module` knows to listings that were read from text, and any heat.
    pub fn complete(&self, module: &Module, listings: &mut [&mut Listing]) -> Result<()> {
        let heats = self.opt.as_ref().map(|opt| opt.block_frequencies(module.source()));
        let heats = heats.transpose().map_err(|error| error.about(module.name()))?;
        let names = module.definitions().iter().map(|it| it.name.readable());
        let positions: FxHashMap<_, _> = names.zip(0..).collect();
        for listing in listings {
            let Some(&at) = positions.get(&listing.name) else { continue };
            let mut whole = module.lift(at)?.listing();
            warm(&mut whole, heats.as_ref().map(|heats| &heats[at]));
            copy_annotations(whole, listing);
        }
        Ok(())
    }
}

pub fn warm(listing: &mut Listing, heat: Option<&Heat>) {
    for (block, &frequency) in listing.blocks.iter_mut().zip(heat.into_iter().flatten()) {
        block.frequency = Some(frequency);
    }
}

/// Does nothing unless the two have the same blocks, with as many instructions and edges.
fn copy_annotations(mut from: Listing, to: &mut Listing) {
    from.blocks.iter_mut().for_each(|block| block.lines.retain(|line| !line.is_debug_record));
    let sizes =
        |of: &Listing| Vec::from_iter(of.blocks.iter().map(|it| (it.lines.len(), it.edges.len())));
    if sizes(&from) != sizes(to) {
        return;
    }
    for (from, to) in from.blocks.into_iter().zip(&mut to.blocks) {
        (to.weights, to.frequency) = (from.weights, from.frequency);
        for (from, to) in from.lines.into_iter().zip(&mut to.lines) {
            // Two modules number their nodes differently, which is no change.
            (to.metadata, to.source) = (without_references(&from.metadata), from.source);
        }
    }
}
