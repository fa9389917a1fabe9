//! The real `opt`: any pipeline for `--prepare`, and its `simplifycfg` as the oracle.
//!
//! Modules go in as text or bitcode and come out as bitcode, which keeps the order of use lists.

use std::path::Path;

use super::{Job, Program, Tool};
use crate::llvm::linked_llvm;
use crate::{Error, Result};

/// From this version on the pass is called `simplifycfg` and takes its options in brackets.
const FIRST_WITH_PASS_OPTIONS: u32 = 13;
/// The options that `opt` 9 takes as flags.
const OLD_FLAGS: [&str; 4] =
    ["keep-loops", "forward-switch-cond", "switch-to-lookup", "sink-common-insts"];
/// With the pass `forceattrs`, this takes `optnone` off every function.
const REMOVE_OPTNONE: &str = "-force-remove-attribute=optnone";

#[derive(Debug, Clone)]
pub struct Opt {
    tool: Tool,
}

/// How the real pass is to be run.
#[derive(Debug, Clone, Default)]
pub struct SimplifyCfg {
    /// The text between the brackets of `simplifycfg<…>`.
    pub options: String,
    /// Hidden flags, each as `NAME=N`.
    pub thresholds: Vec<String>,
    pub respect_optnone: bool,
}

impl Opt {
    /// The `opt` that the user chose with `--opt`, or else the best on the machine.
    pub fn find(chosen: Option<&Path>) -> Result<Self> {
        let tool = chosen.map_or_else(|| Program::Opt.find(), |path| Program::Opt.at(path))?;
        Ok(Self { tool })
    }

    pub fn tool(&self) -> &Tool {
        &self.tool
    }

    /// LLVM's major version.
    pub fn version(&self) -> Result<u32> {
        self.tool.llvm_version().ok_or_else(|| {
            let path = self.tool.path().display();
            Error::new(format!("{path} is not LLVM's `opt`: `--version` names no LLVM version"))
        })
    }

    /// A run that reads `module` and writes bitcode, for the caller to add passes to.
    pub fn job(&self, module: &[u8]) -> Result<Job> {
        self.version()?;
        // By default `opt` merges the debug types of C++ and Rust as it reads them.
        Ok(self.tool.job().args(["-disable-debug-info-type-map", "-o", "-"]).input(module))
    }

    /// Whether it has a back end for `triple`. Without one it fails, or uses no target's costs.
    pub fn has_target(&self, triple: &str) -> Result<bool> {
        let said = self.job(format!("target triple = \"{triple}\"").as_bytes())?.output()?.stderr;
        let said = String::from_utf8_lossy(&said);
        let complaints = ["unrecognized architecture", "failed to create target machine"];
        Ok(!complaints.iter().any(|complaint| said.contains(complaint)))
    }

    /// Runs a pipeline in the syntax of `-passes`, on `optnone` functions too unless told otherwise.
    pub fn prepare(
        &self,
        module: &[u8],
        pipeline: &str,
        arguments: &[String],
        respect_optnone: bool,
    ) -> Result<Vec<u8>> {
        // A run of its own: a pipeline's first pass decides how `opt` nests the others.
        let copy = if respect_optnone { None } else { Some(self.without_optnone(module)?) };
        let job = self.job(copy.as_deref().unwrap_or(module))?;
        self.finish(job.arg(format!("-passes={pipeline}")).args(arguments))
    }

    /// A copy of `module` in which no function has `optnone`.
    pub fn without_optnone(&self, module: &[u8]) -> Result<Vec<u8>> {
        if self.version()? < FIRST_WITH_PASS_OPTIONS {
            // There `-passes` ignores the attribute anyway.
            return Ok(module.to_vec());
        }
        self.finish(self.job(module)?.args([REMOVE_OPTNONE, "-passes=forceattrs"]))
    }

    /// What the real pass makes of `module`. An old `opt` needs a module that is as old.
    pub fn simplifycfg(&self, module: &[u8], pass: &SimplifyCfg) -> Result<Vec<u8>> {
        let arguments = pass.arguments(self.version()?)?;
        self.finish(self.job(module)?.args(arguments))
    }

    /// The module that a job writes.
    pub fn finish(&self, job: Job) -> Result<Vec<u8>> {
        self.tool.product(self.run(job)?)
    }

    /// Runs a job, and where it fails names a version that does not match as the likely cause.
    pub(super) fn run(&self, job: Job) -> Result<Vec<u8>> {
        job.stdout().map_err(|error| match self.tool.llvm_version() {
            Some(major) if major < linked_llvm() => error.with_remedy(format!(
                "this `opt` is LLVM {major} and cannot read newer IR: give it a file made by LLVM \
                 {major}, or get opt {} with {}",
                linked_llvm(),
                Program::Opt.how_to_install()
            )),
            _ => error,
        })
    }
}

impl SimplifyCfg {
    /// The arguments that run this pass in the `opt` of an LLVM version.
    fn arguments(&self, version: u32) -> Result<Vec<String>> {
        let options = self.options.split(';').map(str::trim).filter(|option| !option.is_empty());
        let mut arguments: Vec<_> =
            self.thresholds.iter().map(|assignment| format!("-{assignment}")).collect();
        if version < FIRST_WITH_PASS_OPTIONS {
            for option in options {
                arguments.push(old_flag(option, version)?);
            }
            // Only the old pass manager skips `optnone` functions.
            let pass = if self.respect_optnone { "-simplifycfg" } else { "-passes=simplify-cfg" };
            arguments.push(pass.to_owned());
        } else {
            let pass = format!("function(simplifycfg<{}>)", options.collect::<Vec<_>>().join(";"));
            if self.respect_optnone {
                arguments.push(format!("-passes={pass}"));
            } else {
                arguments.extend([REMOVE_OPTNONE.to_owned(), format!("-passes=forceattrs,{pass}")]);
            }
        }
        Ok(last_of_each_flag(arguments))
    }
}

fn old_flag(option: &str, version: u32) -> Result<String> {
    let (name, on) = option.strip_prefix("no-").map_or((option, true), |name| (name, false));
    if OLD_FLAGS.contains(&name) {
        Ok(format!("-{name}={on}"))
    } else if option.starts_with("bonus-inst-threshold=") {
        Ok(format!("-{option}"))
    } else {
        Err(Error::new(format!("the simplifycfg of opt {version} has no option `{option}`"))
            .with_remedy(format!("it has bonus-inst-threshold=N, {}", OLD_FLAGS.join(", "))))
    }
}

/// An old `opt` refuses a flag that is given twice, where cfglens lets the last one count.
fn last_of_each_flag(arguments: Vec<String>) -> Vec<String> {
    let name = |argument: &str| argument.split('=').next().unwrap_or_default().to_owned();
    let by_name: indexmap::IndexMap<_, _> =
        arguments.into_iter().map(|argument| (name(&argument), argument)).collect();
    by_name.into_values().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pass(options: &str, respect_optnone: bool) -> SimplifyCfg {
        let thresholds = vec!["max-speculation-depth=3".to_owned()];
        SimplifyCfg { options: options.to_owned(), thresholds, respect_optnone }
    }

    #[test]
    fn options_go_in_brackets_for_22() {
        assert_eq!(
            pass("no-keep-loops; switch-to-lookup;", true).arguments(22).unwrap().join(" "),
            "-max-speculation-depth=3 -passes=function(simplifycfg<no-keep-loops;switch-to-lookup>)"
        );
    }

    #[test]
    fn options_become_flags_for_9() {
        let options = "keep-loops;no-keep-loops;bonus-inst-threshold=2";
        assert_eq!(
            pass(options, false).arguments(9).unwrap().join(" "),
            "-max-speculation-depth=3 -keep-loops=false -bonus-inst-threshold=2 -passes=simplify-cfg"
        );
        let error = pass("hoist-common-insts", false).arguments(9).unwrap_err();
        assert!(error.to_string().contains("has no option `hoist-common-insts`"));
    }
}
