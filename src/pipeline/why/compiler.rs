//! Whole runs of `opt` and `llc` that nobody watches.

use super::reason::Stage;
use crate::pipeline::llc::CodeGenerator;
use crate::pipeline::opt::Optimizer;
use crate::pipeline::plan::Place;
use crate::pipeline::{Input, Pipeline, Plan, steps};
use crate::text::assembly::ARCHITECTURES;
use crate::tools::Scratch;
use crate::{Error, Module, Profile, Result, Simplifier, files, input};

/// A pass that does nothing, after which the module can be dumped.
const MARKER: &str = "no-op-module";

pub struct Compiler {
    pub input: Input,
    pub optimizer: Optimizer,
    pub generator: CodeGenerator,
}

impl Compiler {
    /// Has `llc` do as a compiler's driver would have it.
    pub fn of(pipeline: &mut Pipeline, module: &Module) -> Result<Self> {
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
        let generator =
            CodeGenerator { llc: generator.llc.clone(), arguments: generator.arguments.clone() };
        Ok(Self { input: pipeline.input.clone(), optimizer, generator })
    }

    /// The optimised module and its assembly. `flags` go to both tools.
    pub fn compile(&self, changed: Option<&Input>, flags: &[String]) -> Result<(Vec<u8>, String)> {
        let mut optimizer = self.optimizer.clone();
        optimizer.arguments.extend_from_slice(flags);
        let bitcode = optimizer.result(&optimizer.passes, changed.unwrap_or(&self.input), false)?;
        let arguments = [&self.generator.arguments, flags].concat();
        let generator = CodeGenerator { llc: self.generator.llc.clone(), arguments };
        let assembly = generator.result(&Input::Bytes(bitcode.clone()), false, None)?;
        Ok((bitcode, String::from_utf8_lossy(&assembly).into_owned()))
    }

    /// The module before each run of `simplifycfg` that all functions reach together. The runs
    /// among the inliner's passes have no such moment, and would each need a dump of their own.
    pub fn stages(&self, plan: &Plan) -> Result<Vec<Stage>> {
        let is_cut = |place: &Place| {
            let adaptor = place.adaptor.map(|it| plan.places[it].name.as_str());
            place.name == "simplifycfg" && place.depth == 1 && adaptor == Some("function")
        };
        let mut runs = Vec::from_iter((0..plan.in_opt).filter(|&at| is_cut(&plan.places[at])));
        // Until `sroa` has run, each variable is a load, and that is all that the rules would see.
        let sroa = plan.find("sroa").unwrap_or(0);
        runs.retain(|&at| at >= sroa);
        let like_opt = |rules: &Simplifier, at: usize, module| {
            let place = &plan.places[at];
            let simplifier = steps::like_opt(rules, &place.options, &self.optimizer.thresholds)?;
            Ok(Stage { label: place.label.clone(), simplifier, module })
        };
        let Some(&last) = runs.last() else { return Ok(Vec::new()) };
        if let Some(held_back) = &self.optimizer.held_back {
            // An experiment is many runs of `opt`, so only its last moment is asked for.
            let module = self.optimizer.result(&plan.text_until(last), &self.input, false)?;
            return Ok(vec![like_opt(
                &held_back.rules,
                last,
                Module::parse("the experiment", module)?,
            )?]);
        }
        let scratch = Scratch::new()?;
        let mut optimizer = self.optimizer.clone();
        optimizer.arguments.extend([
            format!("-print-after={MARKER}"),
            format!("-ir-dump-directory={}", scratch.path().display()),
            "-preserve-ll-uselistorder".to_owned(),
        ]);

        let pieces = [0].into_iter().chain(runs.iter().copied()).zip(runs.iter().copied());
        let piece = |(start, end): (usize, usize)| {
            // Each but the first starts within the `function(…)` that the one before has closed.
            let adaptor = plan.places[start].adaptor;
            let end = end - usize::from(plan.places[end].adaptor == Some(end - 1));
            plan.text(adaptor.into_iter().chain(start..end), |_| "")
        };
        let passes =
            pieces.map(piece).flat_map(|it| [it, MARKER.to_owned()]).filter(|it| !it.is_empty());
        optimizer.result(&passes.collect::<Vec<_>>().join(","), &self.input, false)?;

        // The name of each dump starts with the number of its pass.
        let mut dumps: Vec<_> = scratch.path().read_dir().into_iter().flatten().flatten().collect();
        dumps.sort_by_key(|it| {
            it.file_name().to_string_lossy().split('-').next().and_then(|it| it.parse::<u64>().ok())
        });
        let stage = |(dump, at): (&std::fs::DirEntry, usize)| {
            let name = format!("the module before {}", plan.places[at].label);
            like_opt(
                &Simplifier::new(Profile::default()),
                at,
                Module::parse(&name, files::read(&dump.path())?)?,
            )
        };
        dumps.iter().zip(runs).map(stage).collect()
    }
}
