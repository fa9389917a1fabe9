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
use remedy::Trials;
use rustc_hash::FxHashSet;

use super::{Input, Pipeline, Request, Spectator, Subjects};
use crate::text::assembly::{MachineInstruction, machine_instructions};
use crate::tools::Language;
use crate::{Error, Function, Module, Result};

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

/// The front end's module, with a position on every branch.
struct Source {
    module: Module,
    functions: Vec<Function>,
    language: Option<Language>,
    file: String,
    /// The text that positions refer to, if it is IR.
    ir: Option<String>,
    /// The symbols that `-f` matches.
    chosen: FxHashSet<String>,
}

impl Question<'_> {
    /// Gives the module too, whose debug info says which files may be quoted.
    pub fn answer(&self, progress: &ProgressBar) -> Result<(Module, Answer)> {
        let (source, mut pipeline) = self.load()?;
        let (Source { module, functions, language, .. }, mut atlas) =
            (&source, Atlas::new(&source.file));
        let about = |error: Error| error.about(module.name());
        let compiler = Compiler::of(&mut pipeline, module).map_err(about)?;
        let (compiled, stages) =
            rayon::join(|| compiler.compile(None, &[]), || compiler.stages(&pipeline.plan));
        let ((bitcode, assembly), stages) = (compiled.map_err(about)?, stages.map_err(about)?);
        let assembly = machine_instructions(&assembly);
        let mut branches = self.branches(&source, &mut atlas, &assembly).map_err(about)?;

        let optimised = Module::parse("the optimised module", bitcode.clone())?.functions()?;
        let heat = compiler.optimizer.opt.block_frequencies(&bitcode)?;
        let remains = survey::survey(&atlas, &optimised, &heat, &assembly);
        let holders: IndexSet<_> = remains.keys().map(|(_, holder, _)| holder.clone()).collect();
        let kept: FxHashSet<_> = optimised.iter().map(Function::name).collect();
        let subjects = self.subjects(functions, &branches, &holders, &kept);
        let has_whole_story = subjects.with_steps;
        pipeline.narrow(subjects, bitcode);
        tell_story(&pipeline, &atlas, &mut branches, progress).map_err(about)?;

        let refusals = Refusals::of(&atlas, &stages)?;
        for (key @ &(index, ..), remains) in &remains {
            let mut copy = remains.copy(key);
            copy.reason =
                (copy.jumps > 0).then(|| refusals.explain(index, &branches[index], &copy, remains));
            branches[index].copies.push(copy);
        }
        let jumps = assembly.iter().filter(|inst| inst.effect.is_jump());
        let (language, all_jumps) = (*language, jumps.clone().count());
        let trials =
            Trials { compiler: &compiler, atlas: &atlas, module, functions, language, all_jumps };
        for (index, branch) in branches.iter_mut().enumerate() {
            let is_kept = kept.contains(&branch.function);
            (branch.fate, branch.summary) = verdict::conclude(branch, has_whole_story, is_kept);
            branch.remedies = self.with_remedies.then(|| trials.remedies(index, branch));
        }

        let is_concerned =
            |name: &str| holders.contains(name) || branches.iter().any(|it| it.function == name);
        let answer = Answer {
            stray_jumps: jumps
                .filter(|it| it.source.is_none() && is_concerned(it.function))
                .count(),
            graphs: optimised
                .iter()
                .filter(|f| is_concerned(&f.name()))
                .map(Function::listing)
                .collect(),
            pipeline: format!("{}, then llc", compiler.optimizer.passes),
            experiment: compiler.optimizer.held_back.as_ref().map(|it| it.summary.clone()),
            file: source.file,
            ir: source.ir,
            branches,
            has_whole_story,
        };
        Ok((source.module, answer))
    }

    fn load(&self) -> Result<(Source, Pipeline)> {
        let mut loaded = self.request.load()?;
        let ir = locations::add(&mut loaded)?;
        let mut functions = loaded.module.functions()?;
        let file = locations::main_file(&loaded, &functions);
        if let Some(module) =
            locations::claim_inlined(&loaded.module, &functions, &Atlas::new(&file))?
        {
            (functions, loaded.module) = (module.functions()?, module);
        }
        let chosen = loaded.chosen.iter().map(|&at| functions[at].name()).collect();
        let language = loaded.build.as_ref().map(|build| build.language);
        let (module, pipeline) = self.request.prepare_loaded(loaded)?;
        Ok((Source { module, functions, language, file, ir, chosen }, pipeline))
    }

    /// The branches that are asked about. The atlas is left with just those.
    fn branches(
        &self,
        source: &Source,
        atlas: &mut Atlas,
        assembly: &[MachineInstruction],
    ) -> Result<Vec<Branch>> {
        let mut all = atlas.branches_in(&source.functions);
        atlas.chart(&all);
        all.extend(survey::added_branches(atlas, assembly, |line| {
            atlas.owner(&source.functions, line)
        }));
        all.sort_by_key(|branch| branch.position);
        // A test at the position of a branch counts as that branch's, also where that is not asked about.
        let positions: FxHashSet<_> = all.iter().map(|branch| branch.position).collect();
        all.iter_mut().for_each(|branch| branch.tests.retain(|test| !positions.contains(test)));
        all.retain(|it| {
            self.request.loader.functions.is_empty() || source.chosen.contains(&it.function)
        });
        let wanted = self.focus.narrow(all, source.ir.is_some())?;
        atlas.chart(&wanted);
        Ok(wanted)
    }

    /// The functions whose passes are to be watched. `kept` are those of the optimised module.
    fn subjects(
        &self,
        functions: &[Function],
        branches: &[Branch],
        holders: &IndexSet<String>,
        kept: &FxHashSet<String>,
    ) -> Subjects {
        let mut names: IndexSet<_> = branches.iter().map(|it| it.function.clone()).collect();
        let is_table = self.focus == Focus::All;
        let most = if is_table { usize::MAX } else { names.len() + MOST_CALLERS_WATCHED };
        // A function that is gone has been inlined, even where nothing is left of the branch.
        let mut next = 0;
        while let Some(callee) = names.get_index(next).cloned() {
            let callers = functions.iter().filter(|f| !kept.contains(&callee) && calls(f, &callee));
            names.extend(callers.map(Function::name));
            next += 1;
        }
        names.extend(holders.iter().cloned());
        names.truncate(most);
        let watched = functions.iter().filter(|f| names.contains(&f.name()));
        let is_small =
            watched.map(Function::inst_id_bound).sum::<usize>() <= MOST_INSTRUCTIONS_WATCHED;
        let with_steps = is_small || !is_table || !self.request.loader.functions.is_empty();
        Subjects {
            names: names.into_iter().collect(),
            are_all: false,
            in_module: functions.len(),
            with_steps,
        }
    }
}

impl Pipeline {
    /// Without our steps, `opt` is not watched at all, and `llc` gets what it has made.
    fn narrow(&mut self, subjects: Subjects, optimised: Vec<u8>) {
        if !subjects.with_steps {
            (self.optimizer, self.input, self.tagged) = (None, Input::Bytes(optimised), None);
        }
        self.llc_passes = Some(&BACK_END_PASSES);
        (self.redoes_idle_runs, self.subjects) = (false, subjects);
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
