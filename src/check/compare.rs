//! Running the real `opt` beside our rules.
//!
//! Any comparison has three modules: the input, `opt`'s result, and ours.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::check::parity::{self, Agreement, FunctionParity, Totals};
use crate::input::{self, Loader};
use crate::module::Replacement;
use crate::text::listing::Listing;
use crate::tools::{Opt, SimplifyCfg};
use crate::{Error, Function, Module, Result, Simplifier};

const JSON_VERSION: u32 = 1;

/// The real `opt`, asked to do what a [`Simplifier`] does.
pub struct Oracle<'a> {
    pub opt: Opt,
    pub simplifier: &'a Simplifier,
}

/// How some functions of one module compare.
pub struct Judgement {
    /// One for each function.
    pub verdicts: Vec<FunctionParity>,
    pub by_opt: Module,
    /// The functions' positions in it.
    chosen: Vec<usize>,
}

impl Judgement {
    /// What `opt` made of each function.
    pub fn listings(&self) -> Result<Vec<Listing>> {
        self.by_opt.map_functions(&self.chosen, |f| Ok(f.listing()))
    }
}

impl Simplifier {
    /// How each of `functions`, lifted from `module` and then changed, compares with what the real
    /// `opt` makes of it with these options.
    ///
    /// ```
    /// use cfglens::{Agreement, Module, Profile, Simplifier};
    ///
    /// let module = Module::load("examples/all-four.ll")?;
    /// let simplifier = Simplifier::new(Profile::Llvm22);
    /// let trace = simplifier.trace(module.function("find")?)?;
    /// let agreements = simplifier.compare_with_opt(&module, [trace.after()])?;
    /// assert_eq!(agreements, [Agreement::SameIr]);
    /// # Ok::<(), cfglens::Error>(())
    /// ```
    pub fn compare_with_opt<'f>(
        &self,
        module: &Module,
        functions: impl IntoIterator<Item = &'f Function>,
    ) -> Result<Vec<Agreement>> {
        let judgement =
            Oracle { opt: Opt::find(None)?, simplifier: self }.compare(module, functions)?;
        Ok(judgement.verdicts.iter().map(|it| it.agreement).collect())
    }
}

impl Oracle<'_> {
    /// Compares functions that were lifted from `module` and then simplified.
    pub fn compare<'f>(
        &self,
        module: &Module,
        functions: impl IntoIterator<Item = &'f Function>,
    ) -> Result<Judgement> {
        let positions: FxHashMap<_, _> =
            module.definitions().iter().map(|it| &it.name).zip(0..).collect();
        let (mut chosen, mut ours) = (Vec::new(), Vec::new());
        for f in functions {
            let stranger =
                || Error::new(format!("{} has no function @{}", module.name(), f.name()));
            chosen.push(*positions.get(&f.global().name).ok_or_else(stranger)?);
            ours.push(Replacement::of(f));
        }
        self.compare_printed(module, chosen, &ours)
    }

    /// The same for the `chosen` functions, of which those that changed are printed in `ours`.
    pub fn compare_printed(
        &self,
        module: &Module,
        chosen: Vec<usize>,
        ours: &[Replacement],
    ) -> Result<Judgement> {
        let by_opt = self.run(module)?;
        let verdicts = verdicts([module, &by_opt, &read_back(module, ours)?], &chosen);
        Ok(Judgement { verdicts, by_opt, chosen })
    }

    /// Why our result may differ from this `opt`'s without being wrong.
    pub fn expected_difference(&self) -> Result<Option<String>> {
        let held_back = "a difference is expected: opt has no way to hold rules back as asked";
        let (profile, version) = (self.simplifier.profile_name(), self.opt.version()?);
        Ok(parity::expected_difference(profile, version)
            .or_else(|| self.simplifier.holds_rules_back().then(|| held_back.to_owned()))
            .or_else(|| {
                self.simplifier
                    .forced_rules()
                    .first()
                    .map(|rule| format!("a difference is expected: opt has no way to force {rule}"))
            }))
    }

    fn run(&self, input: &Module) -> Result<Module> {
        let given = self.simplifier.given();
        let pass = SimplifyCfg {
            options: given.options.join(";"),
            thresholds: given.thresholds.clone(),
            respect_optnone: self.simplifier.skips_optnone(),
        };
        let bitcode = self.opt.simplifycfg(input.source(), &pass);
        let result = bitcode.and_then(|bitcode| Module::parse("opt's result", bitcode));
        let result = result.map_err(|error| error.about(input.name()))?;
        // Functions are paired by position.
        let [given, returned] =
            [input, &result].map(|it| it.definitions().iter().map(|it| &it.name));
        if given.eq(returned) {
            return Ok(result);
        }
        let error =
            Error::new(format!("`{}` gave back a module with other functions", self.opt.tool()));
        Err(error.about(input.name()).with_remedy("it must run only the passes that it is given"))
    }

    /// Simplifies and compares the modules in files and folders. One that fails does not stop the rest.
    pub fn compare_files(&self, inputs: &[PathBuf], loader: &Loader) -> Result<Report> {
        let (opt, expected_difference) = (self.opt.version()?, self.expected_difference()?);
        let paths =
            inputs.iter().map(|it| input::files_in(it)).collect::<Result<Vec<_>>>()?.concat();
        let check = |path: &PathBuf| {
            let result = self.compare_file(path, loader, paths.len() > 1);
            let (functions, error) = result.unwrap_or_else(|error| (Vec::new(), Some(error)));
            FileReport { file: path.display().to_string(), functions, error }
        };
        let files: Vec<_> = paths.par_iter().with_max_len(1).map(check).collect();
        let is_void = files.iter().all(|it| it.functions.is_empty() && it.error.is_none());
        if is_void && !loader.functions.is_empty() {
            let patterns = loader.functions.join("` or `");
            let error = Error::new(format!("no function in these files matches `{patterns}`"));
            return Err(error.with_remedy("`cfglens info FILE` lists a file's functions"));
        }
        let totals = files.iter().flat_map(|it| &it.functions).collect();
        let profile = self.simplifier.profile_name();
        Ok(Report { version: JSON_VERSION, profile, opt, expected_difference, totals, files })
    }

    /// A file's verdicts, and the fault if our side failed on a module that `opt` could simplify.
    fn compare_file(
        &self,
        path: &Path,
        loader: &Loader,
        is_one_of_many: bool,
    ) -> Result<(Vec<FunctionParity>, Option<Error>)> {
        let (module, chosen) = match is_one_of_many {
            true => loader.load_any(path).map(|input| (input.module, input.chosen))?,
            false => {
                let input = loader.open(path)?;
                let chosen = input.select(loader.functions)?;
                (input.module, chosen)
            }
        };
        if chosen.is_empty() {
            return Ok((Vec::new(), None));
        }
        let by_opt = self.run(&module)?;
        let changed = module.map_functions(&chosen, |mut f| {
            Ok((self.simplifier.run(&mut f)?.steps() > 0).then(|| Replacement::of(&f)))
        });
        let ours =
            changed.and_then(|it| read_back(&module, &Vec::from_iter(it.into_iter().flatten())));
        let mut verdicts = verdicts([&module, &by_opt, ours.as_ref().unwrap_or(&module)], &chosen);
        if ours.is_err() {
            // A failure must not lift the score.
            verdicts
                .iter_mut()
                .filter(|it| it.agreement != Agreement::Unchanged)
                .for_each(FunctionParity::fail);
        }
        Ok((verdicts, ours.err()))
    }
}

/// Our result as LLVM reads it back, which also verifies it.
fn read_back(input: &Module, changed: &[Replacement]) -> Result<Module> {
    let result = Module::parse("the result", input.pieces(changed).concat());
    result.map_err(|error| Error::internal(error).about(input.name()))
}

fn verdicts(modules: [&Module; 3], chosen: &[usize]) -> Vec<FunctionParity> {
    let [input, by_opt, ours] = modules.map(|module| module.text().as_bytes());
    let all = parity::compare(input, by_opt, ours);
    chosen.iter().map(|&index| all[index].clone()).collect()
}

/// How the modules in some files compare.
#[derive(Serialize)]
pub struct Report {
    version: u32,
    profile: &'static str,
    opt: u32,
    /// Why a difference is no fault, where it is not.
    pub expected_difference: Option<String>,
    pub totals: Totals,
    pub files: Vec<FileReport>,
}

#[derive(Serialize)]
pub struct FileReport {
    pub file: String,
    pub functions: Vec<FunctionParity>,
    #[serde(serialize_with = "as_message")]
    pub error: Option<Error>,
}

fn as_message<S: serde::Serializer>(error: &Option<Error>, to: S) -> Result<S::Ok, S::Error> {
    error.as_ref().map(Error::to_string).serialize(to)
}
