//! From what the user asks for to a [`Pipeline`] that is ready to be watched.

use std::path::{Path, PathBuf};

use super::experiment::{Calls, Experiments, Requests, Unroll};
use super::{CodeGenerator, Input, Optimizer, Pipeline, Plan, Subjects, remarks};
use crate::input::{self, Loader};
use crate::tools::Program;
use crate::{Error, Module, Profile, Result, Simplifier, files};

const USUAL_LEVEL: char = '2';
/// Our steps load the module once per run. They are left out where functions × bytes is above this.
const SMALL_MODULE: usize = 4_000_000;

pub struct Request<'a> {
    pub path: &'a Path,
    pub loader: Loader<'a>,
    /// As for `opt -passes`.
    pub passes: Option<&'a str>,
    pub codegen: bool,
    /// The pass after which to stop, as `PASS[:N]`.
    pub until: Option<&'a str>,
    /// Whether the result will be asked for.
    pub emits: bool,
    /// Whether to redo `simplifycfg` with our rules. By default that is done where it is cheap.
    pub steps: Option<bool>,
    pub remark_files: &'a [PathBuf],
    pub plugins: &'a [PathBuf],
    pub thresholds: &'a [String],
    pub opt_args: &'a [String],
    pub llc_args: &'a [String],
    pub inline: &'a [Calls],
    pub no_inline: &'a [Calls],
    pub unroll: &'a [Unroll],
}

impl Request<'_> {
    /// Loads the module, and asks the tools for their passes.
    pub fn prepare(&self) -> Result<(Module, Pipeline)> {
        let mut outside_remarks = Vec::new();
        for path in self.remark_files {
            let read = remarks::read(&files::without_byte_order_mark(&files::read(path)?));
            outside_remarks.extend(read.map_err(|error| error.about(path.display()))?);
        }
        let loaded = self.load()?;
        let (input, experiments) = self.input(&loaded.module)?;
        let subjects = self.subjects(&loaded, experiments.as_ref());
        let optimizer = self.optimizer(&loaded, experiments.as_ref())?;
        let module = loaded.module;
        let llc = self.codegen.then(|| Program::Llc.find()).transpose()?;
        let generator = llc.map(|llc| CodeGenerator { llc, arguments: self.llc_args.to_vec() });

        let in_opt = optimizer.as_ref().map(|it| it.places(&input)).transpose()?;
        let in_llc = generator.as_ref().map(|it| it.places(&target_lines(&module))).transpose()?;
        let plan = Plan::new(in_opt.unwrap_or_default(), in_llc.unwrap_or_default());
        let until = self.until.map(|label| plan.find(label)).transpose()?;
        let pipeline = Pipeline {
            plan,
            input,
            optimizer,
            generator,
            until,
            subjects,
            experiments,
            outside_remarks,
        };
        Ok((module, pipeline))
    }

    /// Whether the experiments are all that is to happen.
    pub fn experiments_are_alone(&self) -> bool {
        self.passes.is_none() && !(self.inline.is_empty() && self.unroll.is_empty())
    }

    /// Source is compiled for the pipeline's level, with line tables unless they would be emitted.
    fn load(&self) -> Result<input::Input> {
        // At -O0 clang marks every function `noinline`, which only an experiment overrules.
        let usual_level = if self.experiments_are_alone() { '0' } else { USUAL_LEVEL };
        let with_line_tables =
            self.loader.with_line_tables || !self.emits || !self.unroll.is_empty();
        // Without its triple, `llc` would compile a module for this machine.
        let is_for_opt = !self.codegen;
        Loader { passes: self.passes, usual_level, with_line_tables, is_for_opt, ..self.loader }
            .load(self.path)
    }

    /// The module as the tools get it: with the experiments' marks, and without `optnone`.
    fn input(&self, module: &Module) -> Result<(Input, Option<Experiments>)> {
        let Self { path, loader, inline, no_inline, unroll, .. } = *self;
        let requests =
            Requests { inline, no_inline, unroll, are_alone: self.experiments_are_alone() };
        let (mut bytes, mut experiments) = (module.source().to_vec(), None);
        if inline.len() + no_inline.len() + unroll.len() > 0 {
            let (marks, text) =
                Experiments::mark(module, &requests).map_err(|it| it.about(module.name()))?;
            (bytes, experiments) = (text.into_bytes(), Some(marks));
        }
        if module.facts().any_function_has("optnone") && !loader.respect_optnone {
            let note = "ignoring `optnone`, which makes LLVM skip most passes (`--respect-optnone` keeps it)";
            (loader.note)(note.to_owned());
            bytes = loader.opt()?.without_optnone(&bytes)?;
        }
        // The file itself where it will do, because its name is part of the result.
        let is_plain_file =
            path.is_file() && !path.starts_with("/dev") && !path.starts_with("/proc");
        let input = match is_plain_file && files::read(path)? == bytes {
            true => Input::File(path.to_owned()),
            false => Input::Bytes(bytes),
        };
        Ok((input, experiments))
    }

    fn subjects(&self, loaded: &input::Input, experiments: Option<&Experiments>) -> Subjects {
        let module = &loaded.module;
        let (patterns, definitions) = (self.loader.functions, module.definitions());
        let concerned = experiments.filter(|_| self.experiments_are_alone() && patterns.is_empty());
        let chosen = loaded.chosen.iter().map(|&at| &definitions[at].name);
        let names = concerned
            .map_or_else(|| chosen.map(|it| it.readable()).collect(), Experiments::functions);
        let is_small = definitions.len() * module.text().len() <= SMALL_MODULE;
        let with_steps = self.steps.unwrap_or(is_small || !patterns.is_empty());
        let are_all =
            patterns.is_empty() && concerned.is_none() && loaded.chosen.len() == definitions.len();
        Subjects { names, are_all, in_module: definitions.len(), with_steps }
    }

    /// None where the module goes to `llc` as it is.
    fn optimizer(
        &self,
        loaded: &input::Input,
        experiments: Option<&Experiments>,
    ) -> Result<Option<Optimizer>> {
        let is_ready_for_llc = self.codegen && experiments.is_none() && loaded.build.is_none();
        let level = loaded.build.as_ref().map_or(USUAL_LEVEL, |build| build.level);
        let passes = match (experiments, self.passes) {
            (Some(experiments), _) if self.experiments_are_alone() => experiments.passes(),
            (_, Some(passes)) => passes.to_owned(),
            _ if !is_ready_for_llc => {
                if level == '0' {
                    let note = "the build does not optimise; `--passes 'default<O2>'` shows what -O2 would do";
                    (self.loader.note)(note.to_owned());
                }
                format!("default<O{level}>")
            }
            _ if self.plugins.is_empty() => return Ok(None),
            _ => {
                let error = Error::new("plugins are loaded by opt, which does not run here");
                return Err(error.with_remedy("add --passes"));
            }
        };
        if passes.trim().is_empty() {
            return Err(Error::new("there is no pass to run"));
        }
        // A bare file name would be looked for among the system's libraries.
        let locate =
            |path: &PathBuf| path.canonicalize().map_err(|cause| Error::io("load", path, &cause));
        let plugins = self.plugins.iter().map(locate).collect::<Result<_>>()?;
        let (thresholds, mut arguments) = (self.thresholds.to_vec(), loaded.profile_arguments());
        if !arguments.is_empty() && input::level_of(&passes).is_none() {
            let note = "the profile is not used: only a pipeline such as `default<O2>` applies it";
            (self.loader.note)(note.to_owned());
            arguments.clear();
        }
        arguments.extend_from_slice(self.opt_args);
        // Our steps must be able to follow, so a threshold that they lack is refused now.
        let simplifier = Simplifier::new(Profile::default());
        thresholds.iter().try_fold(simplifier, |it, limit| it.threshold(limit))?;
        Ok(Some(Optimizer { opt: self.loader.opt()?, passes, plugins, thresholds, arguments }))
    }
}

fn target_lines(module: &Module) -> String {
    let head = module.text().lines().take_while(|line| !line.starts_with("define "));
    head.filter(|line| line.starts_with("target ")).collect::<Vec<_>>().join("\n")
}
