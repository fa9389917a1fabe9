//! The prover's verdicts in words.

use super::{DIM, RULE, Style, WARNING, count, runs, title};
use crate::check::proofs::{FunctionProof, StepProof};
use crate::check::prover::{Counterexample, Verdict};
use crate::terminal::{GREEN, RED, printable};

/// A line for each function that has changed, with the details of all that is not proved.
pub fn proofs(functions: &[FunctionProof]) -> String {
    let mut text = String::new();
    for FunctionProof { name, verdict, steps } in functions {
        match steps.as_deref() {
            Some([]) => {}
            Some(steps) => {
                text += &format!(
                    "{}: {}\n",
                    title(name),
                    tally(steps.iter().map(|it| &it.verdict), "step")
                );
                text.extend(
                    steps.iter().filter(|it| it.verdict.gravity() > 0).map(|it| step(name, it)),
                );
            }
            None => text += &format!("{}: {}", title(name), in_full(name, verdict, "  ")),
        }
    }
    let steps: Vec<_> = functions.iter().flat_map(|it| it.steps.iter().flatten()).collect();
    let total = match functions.iter().any(|it| it.steps.is_none()) {
        true => tally(functions.iter().map(|it| &it.verdict), "function"),
        false if steps.is_empty() => {
            return "No step was taken, so there is nothing to prove.\n".into();
        }
        false => tally(steps.iter().map(|it| &it.verdict), "step"),
    };
    if functions.len() > 1 { format!("{}\n\nIn all: {total}\n", text.trim_end()) } else { text }
}

fn style(verdict: &Verdict) -> Style {
    [GREEN, WARNING, RED.bold()][verdict.gravity()]
}

/// "5 steps: 4 proved, 1 refuted"
fn tally<'v>(verdicts: impl Iterator<Item = &'v Verdict>, noun: &str) -> String {
    let mut verdicts: Vec<_> = verdicts.collect();
    verdicts.sort_by_key(|it| it.gravity());
    let groups: Vec<_> = verdicts.chunk_by(|a, b| a.gravity() == b.gravity()).collect();
    let word = |it: &Verdict| format!("{}{}{:#}", style(it), it.word(), style(it));
    let all = count(verdicts.len(), noun);
    if let [group] = groups[..] {
        return format!("{all} {}", word(group[0]));
    }
    let parts: Vec<_> =
        groups.iter().map(|group| format!("{} {}", group.len(), word(group[0]))).collect();
    format!("{all}, {}", parts.join(", "))
}

fn step(
    function: &str,
    StepProof { number, rule, verdict, unsound, forced }: &StepProof,
) -> String {
    let mark = match (forced, unsound) {
        (true, _) => " (forced)",
        (_, Some(_)) => " (unsound, as in LLVM)",
        _ => "",
    };
    format!(
        "{number:>3}. {RULE}{rule}{RULE:#}{DIM}{mark}{DIM:#}: {}",
        in_full(function, verdict, "     ")
    )
}

/// The verdict, and on further lines what a counterexample shows.
pub(super) fn in_full(function: &str, verdict: &Verdict, indent: &str) -> String {
    let word = format!("{}{}{:#}", style(verdict), verdict.word(), style(verdict));
    match verdict {
        Verdict::Proved => format!("{word}\n"),
        Verdict::Unknown { cause } => format!("{word}: {}\n", printable(&cause.to_string())),
        Verdict::Refuted { counterexample } => {
            let shown = runs(function, &counterexample.runs);
            let lines = shown
                .lines()
                .filter(|line| !line.is_empty())
                .map(|line| format!("{indent}{line}\n"));
            format!("{word} {}\n{}", printable(&inputs(counterexample)), lines.collect::<String>())
        }
    }
}

/// "by %a = 9, %b = 0"
pub fn inputs(Counterexample { trial, parameters, .. }: &Counterexample) -> String {
    let arguments =
        parameters.iter().zip(&trial.args).map(|(name, value)| format!("%{name} = {value}"));
    let outside = |text: &String, verb| format!("@{}", text.replacen('=', verb, 1));
    let globals = trial.globals.iter().map(|it| outside(it, " = "));
    let returns = trial.returns.iter().map(|it| outside(it, " answering "));
    let all: Vec<_> = arguments.chain(globals).chain(returns).collect();
    if all.is_empty() { "with no input".into() } else { format!("by {}", all.join(", ")) }
}
