//! What LLVM did with the branches of a source file, why, and what would change that.
//!
//! ```text
//!   the front end's IR ─▶ atlas      which branches there are, by line and column
//!   one whole compile  ─▶ survey     what is left of each, in the IR and the assembly
//!   a watched compile  ─▶ story      which passes changed it
//!   our rules          ─▶ reason     why a jump stays
//!   more compiles      ─▶ remedy     what would change that
//! ```

pub mod answer;
mod atlas;
mod compiler;
mod focus;
mod locations;
mod reason;
mod remedy;
mod story;
mod survey;
mod verdict;

pub use focus::Focus;

use answer::{Answer, Branch};
use atlas::Atlas;
use compiler::Compiler;
use indexmap::IndexSet;
use indicatif::ProgressBar;
use reason::Refusals;
use rustc_hash::FxHashSet;

use super::{Input, Pipeline, Request, Spectator, Subjects};
use crate::text::assembly::{MachineInstruction, machine_instructions};
use crate::{Function, Module, Result};

/// A whole file's passes on IR are watched if it has no more instructions than this.
const MOST_INSTRUCTIONS_WATCHED: usize = 5000;
/// The story of one line is told in its own function, and in this many that it may be inlined into.
const MOST_CALLERS_WATCHED: usize = 8;

/// The passes of `llc` that make, copy or remove jumps.
const BACK_END_PASSES: [&str; 22] = [
    "codegenprepare",
    "select-optimize",
    "simplifycfg",
    "expand-memcmp",
    "x86-isel",
    "aarch64-isel",
    "arm-isel",
    "riscv-isel",
    "wasm-isel",
    "finalize-isel",
    "early-tailduplication",
    "early-ifcvt",
    "aarch64-ccmp",
    "x86-cmov-conversion",
    "branch-folder",
    "tailduplication",
    "block-placement",
    "if-converter",
    "atomic-expand",
    "stack-protector",
    "partially-inline-libcalls",
    "mergeicmps",
];

pub struct Question<'a> {
    pub request: Request<'a>,
    pub focus: Focus,
    pub with_remedies: bool,
}

impl Question<'_> {
    /// Gives the module too, whose debug info says which files may be quoted.
    pub fn answer(&self, progress: &ProgressBar) -> Result<(Module, Answer)> {
        let mut loaded = self.request.load()?;
        let ir = locations::add(&mut loaded)?;
        let mut functions = loaded.module.functions()?;
        let (name, language) =
            (loaded.module.name().to_owned(), loaded.build.as_ref().map(|it| it.language));
        let file = locations::main_file(&loaded, &functions);
        let mut atlas = Atlas::new(&file);
        if let Some(module) = locations::claim_inlined(&loaded.module, &functions, &atlas)? {
            (functions, loaded.module) = (module.functions()?, module);
        }
        let chosen: FxHashSet<_> = loaded.chosen.iter().map(|&at| functions[at].name()).collect();
        let (module, mut pipeline) = self.request.prepare_loaded(loaded)?;
        let compiler = Compiler::of(&mut pipeline, &module).map_err(|it| it.about(&name))?;

        let mut branches = atlas.branches_in(&functions);
        atlas.chart(&branches);
        let (compiled, stages) =
            rayon::join(|| compiler.compile(None, &[]), || compiler.stages(&pipeline.plan));
        let (bitcode, assembly) = compiled.map_err(|it| it.about(&name))?;
        let assembly = machine_instructions(&assembly);
        branches.extend(survey::added_branches(&atlas, &assembly, |line| {
            atlas.owner(&functions, line)
        }));
        branches.sort_by_key(|branch| branch.position);
        let is_chosen = |branch: &Branch| {
            self.request.loader.functions.is_empty() || chosen.contains(&branch.function)
        };
        branches.retain(is_chosen);
        let (mut branches, others) =
            self.focus.split(branches, ir.is_some()).map_err(|it| it.about(&name))?;
        // A test that has the position of another branch is not one of ours.
        branches.iter_mut().for_each(|it| {
            it.tests.retain(|test| others.iter().all(|other| other.position != *test))
        });
        atlas.chart(&branches);

        let heat = compiler.optimizer.opt.block_frequencies(&bitcode)?;
        let optimised = Module::parse("the optimised module", bitcode.clone())?.functions()?;
        let remains = survey::survey(&atlas, &optimised, &heat, &assembly);
        let holders: IndexSet<_> = remains.keys().map(|(_, holder, _)| holder.clone()).collect();
        let has_whole_story =
            self.watch(&mut pipeline, &branches, &holders, [&functions, &optimised], bitcode);
        tell_story(&pipeline, &atlas, &mut branches, progress)?;

        let refusals = Refusals::of(&atlas, &stages?)?;
        for (key, remains) in &remains {
            let (mut copy, index) = (remains.copy(key), key.0);
            copy.reason =
                (copy.jumps > 0).then(|| refusals.explain(index, &branches[index], &copy, remains));
            branches[index].copies.push(copy);
        }
        let all_jumps = assembly.iter().filter(|inst| inst.effect.is_jump()).count();
        let trials = remedy::Trials {
            compiler: &compiler,
            atlas: &atlas,
            module: &module,
            functions: &functions,
            language,
            all_jumps,
        };
        for (index, branch) in branches.iter_mut().enumerate() {
            (branch.fate, branch.summary) = verdict::conclude(branch, has_whole_story);
            branch.remedies = self.with_remedies.then(|| trials.remedies(index, branch));
        }

        let is_concerned =
            |name: &str| holders.contains(name) || branches.iter().any(|it| it.function == name);
        let is_stray = |inst: &&MachineInstruction| {
            inst.effect.is_jump() && inst.source.is_none() && is_concerned(inst.function)
        };
        let stray_jumps = assembly.iter().filter(is_stray).count();
        let graphs =
            optimised.iter().filter(|f| is_concerned(&f.name())).map(Function::listing).collect();
        let experiment = compiler.optimizer.held_back.as_ref().map(|it| it.summary.clone());
        let pipeline = format!("{}, then llc", compiler.optimizer.passes);
        Ok((
            module,
            Answer {
                file,
                ir,
                pipeline,
                experiment,
                branches,
                has_whole_story,
                stray_jumps,
                graphs,
            },
        ))
    }

    /// Chooses the functions to watch, and says whether `opt` is watched too, or only `llc`.
    fn watch(
        &self,
        pipeline: &mut Pipeline,
        branches: &[Branch],
        holders: &IndexSet<String>,
        [functions, optimised]: [&[Function]; 2],
        bitcode: Vec<u8>,
    ) -> bool {
        let mut names: IndexSet<_> = branches.iter().map(|it| it.function.clone()).collect();
        let most =
            if self.focus == Focus::All { usize::MAX } else { names.len() + MOST_CALLERS_WATCHED };
        // A function that is gone has been inlined, even where nothing is left of the branch.
        let stays: FxHashSet<_> = optimised.iter().map(Function::name).collect();
        let mut next = 0;
        while let Some(callee) = names.get_index(next).cloned() {
            let callers =
                functions.iter().filter(|f| !stays.contains(&callee) && calls(f, &callee));
            names.extend(callers.map(Function::name));
            next += 1;
        }
        names.extend(holders.iter().cloned());
        names.truncate(most);
        let watched = functions.iter().filter(|f| names.contains(&f.name()));
        let is_small =
            watched.map(Function::inst_id_bound).sum::<usize>() <= MOST_INSTRUCTIONS_WATCHED;
        let has_whole_story =
            is_small || self.focus != Focus::All || !self.request.loader.functions.is_empty();
        if !has_whole_story {
            (pipeline.optimizer, pipeline.input, pipeline.tagged) =
                (None, Input::Bytes(bitcode), None);
        }
        (pipeline.llc_passes, pipeline.redoes_idle_runs) = (Some(&BACK_END_PASSES[..]), false);
        let names = names.into_iter().collect();
        pipeline.subjects = Subjects {
            names,
            are_all: false,
            in_module: functions.len(),
            with_steps: has_whole_story,
        };
        has_whole_story
    }
}

fn tell_story(
    pipeline: &Pipeline,
    atlas: &Atlas,
    branches: &mut [Branch],
    progress: &ProgressBar,
) -> Result<()> {
    if branches.is_empty() {
        return Ok(());
    }
    let mut steps = story::Steps::default();
    let keep_steps: &mut Spectator = &mut |run, trace, _, numbers| {
        steps.add(atlas, run, trace, numbers);
        Ok(())
    };
    let seen = pipeline.observe(progress, Some(keep_steps))?;
    story::tell(atlas, &seen.histories, steps, pipeline.plan.in_opt, branches);
    seen.outcome.failure.map_or(Ok(()), Err)
}

fn calls(f: &Function, callee: &str) -> bool {
    let mut callees =
        f.blocks().flat_map(|block| f.insts(block)).filter_map(|it| f[it].call()?.function());
    callees.any(|it| it.name.text() == callee)
}
