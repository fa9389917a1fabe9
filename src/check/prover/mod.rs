//! Proves that one version of a function refines another, or finds arguments that show it does not.
//!
//! It sees only the IR before and after, and shares no reasoning with the rules or their analyses.
//!
//! | Files | Their job |
//! |---|---|
//! | `step`, `region`, `pair`, `surroundings` | Where to cut the two versions, and what holds at the cuts. |
//! | `path`, `execute`, `effects`, `memory`, `variables`, `inputs` | Following one path through both. |
//! | `value`, `compute`, `intrinsics`, `pointers`, `claims`, `metadata` | What the IR means. |
//! | `term`, `algebra`, `solver` | Deciding formulas. |
//! | `refute`, `trial` | Counterexamples, which the interpreter must confirm. |

mod algebra;
mod claims;
mod compute;
mod effects;
mod execute;
mod inputs;
mod intrinsics;
mod liveness;
mod memory;
mod metadata;
mod pair;
mod path;
mod pointers;
mod refute;
mod region;
mod solver;
mod step;
mod surroundings;
mod term;
#[cfg(test)]
mod tests;
mod trial;
mod value;
mod variables;

pub use refute::Counterexample;

use region::Region;
use solver::Solver;

use crate::ir::{Edit, Function};
use crate::tools::z3::Z3;

/// How many questions the solver may be asked.
const QUESTIONS_FOR_STEP: u32 = 600;
const QUESTIONS_FOR_PAIR: u32 = 5000;
const QUESTIONS_TO_REFUTE: u32 = 400;

#[derive(Debug, Clone, serde::Serialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Verdict {
    /// For all inputs, and any number of trips round loops.
    Proved,
    Unknown {
        cause: Cause,
    },
    Refuted {
        counterexample: Box<Counterexample>,
    },
}

impl Verdict {
    pub fn word(&self) -> &'static str {
        ["proved", "unknown", "refuted"][self.gravity()]
    }

    /// From 0 for a proof to 2 for a refutation.
    pub fn gravity(&self) -> usize {
        match self {
            Self::Proved => 0,
            Self::Unknown { .. } => 1,
            Self::Refuted { .. } => 2,
        }
    }
}

/// Why there is no proof. That does not say that the rewrite is wrong.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("it needs the solver, and `z3` was not found")]
    NoSolver,
    #[error("the solver failed: {0}")]
    SolverFailed(String),
    #[error("the solver ran out of time")]
    TimeOut,
    #[error("there are too many paths to follow")]
    TooLarge,
    #[error("the prover does not model {0}")]
    Unmodelled(&'static str),
    #[error("{0} differ")]
    Differs(String),
    #[error("only one of the two modules defines it")]
    Unpaired,
    #[error("cannot justify a new or changed `{0}`")]
    NewClaim(&'static str),
    #[error("cannot show that the new version does not {0}")]
    Undefined(&'static str),
    #[error("cannot show that a load or store of the new version is safe")]
    Access,
    #[error("cannot show that both versions have the same effects in the same order")]
    Effects,
    #[error("cannot show that a call or another effect gets the same operands")]
    Operands,
    #[error("cannot show that both versions leave the same in memory")]
    Memory,
    #[error("cannot show that both versions give the same result")]
    Result,
    #[error("cannot show that a value that is used later stays the same")]
    Values,
    #[error("cannot find where the paths of the two versions meet again")]
    Paths,
}

impl serde::Serialize for Cause {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// It can be shared between threads, each of which gets a solver of its own.
pub struct Prover {
    z3: Option<Z3>,
}

impl Prover {
    /// Without Z3, only what needs no solver is proved.
    pub fn new(z3: Option<Z3>) -> Self {
        Self { z3 }
    }

    /// A verdict for each step, given the edits that lead from each version to the next.
    pub fn steps<'e>(
        &self,
        start: &Function,
        steps: impl IntoIterator<Item = &'e [Edit]>,
    ) -> Vec<Verdict> {
        let (mut versions, mut solver) = (None, Solver::new(self.z3.as_ref()));
        let judge = |edits: &[Edit]| {
            let (before, after) = versions.get_or_insert_with(|| (start.clone(), start.clone()));
            let touched = region::apply(after, edits);
            solver.start_afresh(QUESTIONS_FOR_STEP);
            let proof = step::prove(Region::new(before, after, &touched), &mut solver);
            let verdict = verdict(proof, [before, after], &mut solver);
            edits.iter().for_each(|edit| before.apply(edit.clone()));
            verdict
        };
        steps.into_iter().map(judge).collect()
    }

    /// For any two functions, of the same module or not. Callees of the same name count as the same.
    pub fn pair(&self, source: &Function, target: &Function) -> Verdict {
        let (f, mut solver) = ([source, target], Solver::new(self.z3.as_ref()));
        solver.start_afresh(QUESTIONS_FOR_PAIR);
        let proof = surroundings::check(f).and_then(|()| pair::prove(f, &mut solver));
        verdict(proof, f, &mut solver)
    }
}

fn verdict(proof: Result<(), Cause>, f: [&Function; 2], solver: &mut Solver) -> Verdict {
    let Err(cause) = proof else { return Verdict::Proved };
    solver.start_afresh(QUESTIONS_TO_REFUTE);
    match surroundings::have_same_type(f).then(|| refute::search(f, solver)).flatten() {
        Some(found) => Verdict::Refuted { counterexample: Box::new(found) },
        None => Verdict::Unknown { cause },
    }
}
