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
mod locations;
mod reason;
mod remedy;
mod story;
mod survey;
mod verdict;

use std::path::Path;

use answer::{Answer, Branch, Kind};
use atlas::Atlas;
use compiler::Compiler;
use indexmap::IndexSet;
use indicatif::ProgressBar;
use reason::Refusals;
use rustc_hash::FxHashSet;

use super::{Input, Pipeline, Request, Spectator, Subjects};
use crate::text::assembly::{ARCHITECTURES, MachineInstruction, machine_instructions};
use crate::{Error, Function, Module, Result, input};

/// A whole file's passes on IR are watched if it has no more instructions than this.
const MOST_INSTRUCTIONS_WATCHED: usize = 5000;
/// The story of one line is told in its own function, and in this many that it may be inlined into.
const MOST_CALLERS_WATCHED: usize = 8;

/// Which branches are asked about.
#[derive(Debug, Clone, PartialEq)]
pub enum Focus {
    All,
    Line(u32, Option<u32>),
    /// In IR without debug info.
    Block(String),
}

pub struct Question<'a> {
    pub request: Request<'a>,
    pub focus: Focus,
    pub with_remedies: bool,
}

impl Question<'_> {
    /// Gives the module too, whose debug info says which files may be quoted.
    pub fn answer(&self, progress: &ProgressBar) -> Result<(Module, Answer)> {
        let mut loaded = self.request.load()?;
        let ir = add_locations(&mut loaded)?;
        let functions = loaded.module.functions()?;
        let (name, language) =
            (loaded.module.name().to_owned(), loaded.build.as_ref().map(|it| it.language));
        let file = main_file(&loaded, &functions);
        let chosen: FxHashSet<_> = loaded.chosen.iter().map(|&at| functions[at].name()).collect();
        let (module, mut pipeline) = self.request.prepare_loaded(loaded)?;
        let compiler = Compiler::of(&mut pipeline, &module).map_err(|it| it.about(&name))?;

        let mut atlas = Atlas::new(&file);
        let mut branches = atlas.branches_in(&functions);
        atlas.chart(&branches);
        let (compiled, stages) =
            rayon::join(|| compiler.compile(None, &[]), || compiler.stages(&pipeline.plan));
        let (bitcode, assembly) = compiled.map_err(|it| it.about(&name))?;
        let assembly = machine_instructions(&assembly);
        branches.extend(survey::added_branches(&atlas, &assembly, |line| {
            owner(&atlas, &functions, line)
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

        let heat = compiler.heat(&bitcode)?;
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
        let pipeline = format!("{}, then llc", compiler.optimizer.passes);
        Ok((module, Answer { file, ir, pipeline, branches, has_whole_story, stray_jumps, graphs }))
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
            (pipeline.optimizer, pipeline.input) = (None, Input::Bytes(bitcode));
        }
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

impl Compiler {
    /// Has `llc` do as a compiler's driver would have it.
    fn of(pipeline: &mut Pipeline, module: &Module) -> Result<Self> {
        let (Some(optimizer), Some(generator)) =
            (pipeline.optimizer.clone(), &mut pipeline.generator)
        else {
            return Err(Error::internal("`why` needs both opt and llc"));
        };
        let triple = module.facts().triple();
        if !triple.is_empty() && !ARCHITECTURES.iter().any(|it| triple.starts_with(it)) {
            let error = Error::new(format!("cannot tell the jumps in the assembly for {triple}"));
            return Err(error.with_remedy("`why` reads x86, AArch64, ARM, RISC-V and WebAssembly; `pipeline --codegen` shows any target's passes"));
        }
        let level = input::level_of(&optimizer.passes).filter(char::is_ascii_digit).unwrap_or('2');
        let is_pic = module.facts().module_flag("PIC Level").is_some();
        let usual = [format!("-O={level}")]
            .into_iter()
            .chain(is_pic.then(|| "-relocation-model=pic".to_owned()));
        generator.arguments.splice(..0, usual);
        let generator = super::CodeGenerator {
            llc: generator.llc.clone(),
            arguments: generator.arguments.clone(),
        };
        Ok(Self { input: pipeline.input.clone(), optimizer, generator })
    }

    fn heat(&self, bitcode: &[u8]) -> Result<Vec<Vec<f64>>> {
        // HEAT
        Ok(Vec::new())
    }
}

impl Focus {
    /// The branches that are asked about, and the others.
    fn split(&self, branches: Vec<Branch>, has_labels: bool) -> Result<(Vec<Branch>, Vec<Branch>)> {
        let distance = |branch: &Branch, column: u32| {
            let places = branch.tests.iter().chain([&branch.position]);
            places.map(|it| it.column.abs_diff(column)).min()
        };
        let is_on = |branch: &Branch, line| {
            branch.tests.iter().chain([&branch.position]).any(|it| it.line == line)
        };
        let wanted: Vec<_> = match self {
            Self::All => return Ok((branches, Vec::new())),
            &Self::Line(line, column) if !has_labels => {
                let on_line = branches.iter().filter(|it| is_on(it, line));
                match column {
                    Some(column) => {
                        on_line.min_by_key(|it| distance(it, column)).into_iter().collect()
                    }
                    None => on_line.collect(),
                }
            }
            Self::Line(number, _) => {
                branches.iter().filter(|it| it.block == number.to_string()).collect()
            }
            Self::Block(label) => branches.iter().filter(|it| it.block == *label).collect(),
        };
        let wanted: FxHashSet<_> = wanted.iter().map(|branch| branch.position).collect();
        if wanted.is_empty() {
            return Err(self.nothing_there(&branches, has_labels));
        }
        Ok(branches.into_iter().partition(|branch| wanted.contains(&branch.position)))
    }

    fn nothing_there(&self, branches: &[Branch], has_labels: bool) -> Error {
        let labels =
            branches.iter().filter(|it| it.kind != Kind::Added).map(|it| it.block.as_str());
        match self {
            &Self::Line(line, _) if !has_labels => {
                let lines = branches.iter().map(|branch| branch.position.line);
                let nearest = [
                    lines.clone().filter(|&it| it < line).max(),
                    lines.filter(|&it| it > line).min(),
                ];
                let nearest: Vec<_> =
                    nearest.iter().flatten().map(|it| format!("line {it}")).collect();
                Error::new(format!("line {line} has no branch, and no jump in the assembly")).with_remedy(match nearest.is_empty() {
                    true => "no function with code has one; an unused `static` function or a template has no code".to_owned(),
                    false => format!("the nearest are on {}", nearest.join(" and ")),
                })
            }
            Self::Line(number, _) => {
                Error::unknown("block that branches", &number.to_string(), labels)
            }
            Self::Block(label) => Error::unknown("block that branches", label, labels),
            Self::All => Error::new("there is no branch"),
        }
    }
}

/// Gives IR without debug info some, and returns the text that it points into.
fn add_locations(loaded: &mut input::Input) -> Result<Option<String>> {
    let module = &loaded.module;
    if module.text().contains("\n!llvm.dbg.cu = ") {
        return Ok(None);
    }
    let (text, located) = (module.text().to_owned(), locations::with_own_lines(module));
    loaded.module = Module::parse(module.name(), located)?;
    Ok(Some(text))
}

/// The file that was compiled, as the debug info spells it. For IR it is that of the first unit.
fn main_file(loaded: &input::Input, functions: &[Function]) -> String {
    let facts = loaded.module.facts();
    let files: IndexSet<_> =
        functions.iter().filter_map(|f| facts.file_of_scope(f.subprogram()?)).collect();
    let compiled = loaded.build.as_ref().and_then(|build| build.file.as_ref());
    let unit = (0..)
        .map_while(|node| Some((node, facts.node(node)?)))
        .find(|it| it.1.contains("!DICompileUnit("));
    let unit = unit.and_then(|(node, _)| facts.file_of_scope(node)).unwrap_or_default();
    let is_it = |file: &&String| match compiled {
        Some(compiled) => Path::new(file).canonicalize().is_ok_and(|it| it == *compiled),
        // rustc adds `/@/` and a name to that of its unit.
        None => {
            Path::new(file).file_name()
                == Path::new(unit.split("/@/").next().unwrap_or(&unit)).file_name()
        }
    };
    let fallback = || compiled.map(|it| it.display().to_string()).or(files.first().cloned());
    files.iter().find(is_it).cloned().or_else(fallback).unwrap_or(unit.clone())
}

/// The function whose code is on `line`.
fn owner(atlas: &Atlas, functions: &[Function], line: u32) -> Option<String> {
    let start = |f: &Function| {
        let node = f.subprogram()?;
        let (file, line) =
            (f.facts().file_of_scope(node)?.into(), f.facts().numeric_field(node, "line")?);
        atlas
            .position(&crate::text::listing::SourceLine { file, line, column: 0 })
            .map(|it| it.line)
    };
    let earlier = functions.iter().filter_map(|f| Some((start(f).filter(|&it| it <= line)?, f)));
    earlier.max_by_key(|(start, _)| *start).map(|(_, f)| f.name())
}

fn calls(f: &Function, callee: &str) -> bool {
    let mut callees =
        f.blocks().flat_map(|block| f.insts(block)).filter_map(|it| f[it].call()?.function());
    callees.any(|it| it.name.text() == callee)
}
