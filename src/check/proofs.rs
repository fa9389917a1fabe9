//! The prover's verdicts on whole traces and modules, as records.

use rayon::prelude::*;
use serde::Serialize;

use super::prover::{Cause, Prover, Verdict};
use crate::input::Input;
use crate::{Error, Result, Trace};

#[derive(Debug, Serialize)]
pub struct FunctionProof {
    pub name: String,
    /// Of a trace, that of the first of its worst steps.
    #[serde(flatten)]
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<StepProof>>,
}

#[derive(Debug, Serialize)]
pub struct StepProof {
    pub number: usize,
    pub rule: &'static str,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// What the step itself says may go wrong. The prover is not told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsound: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub forced: bool,
}

/// One for each step.
pub fn verdicts(prover: &Prover, trace: &Trace) -> Vec<Verdict> {
    prover.steps(trace.before(), trace.steps().iter().map(|step| step.edits()))
}

pub fn of_trace(prover: &Prover, trace: &Trace) -> FunctionProof {
    let verdicts = verdicts(prover, trace);
    let worst = verdicts.iter().rev().max_by_key(|verdict| verdict.gravity()).cloned();
    let steps =
        trace.steps().iter().zip(verdicts).zip(1..).map(|((step, verdict), number)| StepProof {
            number,
            rule: step.rule().name,
            verdict,
            unsound: step.unsoundness().map(str::to_owned),
            forced: !step.overridden().is_empty(),
        });
    let (name, verdict) = (trace.before().name(), worst.unwrap_or(Verdict::Proved));
    FunctionProof { name, verdict, steps: Some(steps.collect()) }
}

/// Each chosen function of `old` against the one of that name in `new`.
pub fn of_modules(prover: &Prover, [old, new]: &[Input; 2]) -> Result<Vec<FunctionProof>> {
    let positions = |input: &Input| -> rustc_hash::FxHashMap<_, _> {
        input.module.definitions().iter().map(|it| it.name.clone()).zip(0_usize..).collect()
    };
    let (in_old, in_new) = (positions(old), positions(new));
    let mut names: Vec<_> =
        old.chosen.iter().map(|&at| &old.module.definitions()[at].name).collect();
    if !names.iter().any(|name| in_new.contains_key(name)) {
        let (old, new) = (old.module.name(), new.module.name());
        let error = Error::new(format!("{old} and {new} define no function of the same name"));
        return Err(
            error.with_remedy("for @src and @tgt in one file, use `cfglens prove FILE --pair`")
        );
    }
    let added = new.chosen.iter().map(|&at| &new.module.definitions()[at].name);
    names.extend(added.filter(|name| !in_old.contains_key(name)));
    let proofs = names.into_par_iter().map(|name| {
        let verdict = match (in_old.get(name), in_new.get(name)) {
            (Some(&a), Some(&b)) => prover.pair(&old.module.lift(a)?, &new.module.lift(b)?),
            _ => Verdict::Unknown { cause: Cause::Unpaired },
        };
        Ok(FunctionProof { name: name.readable(), verdict, steps: None })
    });
    proofs.collect::<Vec<_>>().into_iter().collect()
}

/// Each chosen `@src…` against the `@tgt…` with the same ending.
pub fn of_named_pairs(prover: &Prover, input: &Input) -> Result<Vec<FunctionProof>> {
    let module = &input.module;
    let names: Vec<_> = module.definitions().iter().map(|it| it.name.readable()).collect();
    let sources = input.chosen.iter().filter_map(|&at| Some((at, names[at].strip_prefix("src")?)));
    let sources: Vec<_> = sources.collect();
    let lacks = |name: &str| {
        let error = Error::new(format!("{} defines no function @{name}", module.name()));
        error.with_remedy("--pair takes the old version from @src, and the new one from @tgt")
    };
    if sources.is_empty() {
        return Err(lacks("src"));
    }
    let proofs = sources.into_par_iter().map(|(source, ending)| {
        let wanted = format!("tgt{ending}");
        let target = names.iter().position(|name| *name == wanted).ok_or_else(|| lacks(&wanted))?;
        let verdict = prover.pair(&module.lift(source)?, &module.lift(target)?);
        Ok(FunctionProof { name: names[source].clone(), verdict, steps: None })
    });
    proofs.collect::<Vec<_>>().into_iter().collect()
}
