//! `--force`: a rule fires although guards for safety or profit refuse.
//!
//! The guards are lifted one at a time, so the step can name just those that stood in the way. A
//! rewrite relies on its guards, so it is first tried on a copy.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::error::catching_panics;
use crate::ir::{BlockId, Function, Printer};
use crate::rules::{About, Context, Lifted, Miss, Refusal, Rule};
use crate::{Error, Result};

/// More forced steps of one rule at one block are taken for a loop, such as peeling trip after trip.
const MOST_AT_ONE_BLOCK: usize = 8;

/// What the user has asked for.
#[derive(Debug, Clone)]
pub struct Forcing {
    pub rules: Vec<&'static str>,
    /// Has LLVM verify a function. It knows more conditions than our own verifier.
    pub verify: fn(&Function) -> Result<()>,
    /// Tells the user of a rule that was not forced.
    pub note: fn(String),
}

/// What one run has forced so far.
#[derive(Default)]
pub struct Forced {
    counts: FxHashMap<(&'static str, BlockId), usize>,
    /// How many more steps may be forced. It is set at the first.
    allowance: Option<usize>,
    /// A hash of the function as it was before each forced step.
    states: FxHashSet<u64>,
    /// Those that LLVM has rejected, since the sweep keeps coming back.
    rejected: FxHashMap<u64, Error>,
    /// The latest reason for not forcing a rule at a block.
    declined: Vec<(&'static str, BlockId, String)>,
}

impl Forced {
    /// The refusals to lift, if the rule then matches, and its rewrite can be carried out.
    pub fn plan<R: Rule>(
        &mut self,
        forcing: &Forcing,
        f: &Function,
        block: BlockId,
        cx: &Context,
    ) -> Option<Vec<Refusal>> {
        let (rule, mut refusals) = (R::ABOUT.name, Vec::new());
        self.declined.retain(|&(other, place, _)| (other, place) != (rule, block));
        let trial = || Ok(rehearse::<R>(f, block, cx, &mut refusals));
        let checked = match catching_panics(trial, || rule) {
            Ok(Ok(None)) => return None,
            Ok(Ok(Some(copy))) => self.admit(forcing, R::ABOUT, block, [f, &copy]),
            Ok(Err(why)) => Err(why),
            Err(_) => Err(Error::new("its rewrite cannot do without that")),
        };
        let Err(why) = checked else { return Some(refusals) };
        let (label, reason) = (f.label(block), refusals.last()?.reason.spell(f));
        let note =
            format!("@{}: {rule} is not forced at %{label}, where {reason}: {why}", f.name());
        self.declined.push((rule, block, note));
        None
    }

    fn admit(
        &mut self,
        forcing: &Forcing,
        rule: &About,
        block: BlockId,
        [before, after]: [&Function; 2],
    ) -> Result<()> {
        let [old, new] = [before, after]
            .map(|f| FxBuildHasher.hash_one(Printer::renumbering(f).function().take()));
        let allowance = self.allowance.get_or_insert(before.inst_id_bound() + before.edge_count());
        let count = self.counts.entry((rule.name, block)).or_default();
        if old == new {
            return Err(Error::new("it would change nothing"));
        } else if self.states.contains(&old) || *count == MOST_AT_ONE_BLOCK || *allowance == 0 {
            return Err(Error::new("it would fire again and again"));
        } else if let Some(known) = self.rejected.get(&new) {
            return Err(known.clone());
        } else if let Err(error) = (forcing.verify)(after) {
            return Err(self.rejected.entry(new).or_insert(invalid(&error.to_string())).clone());
        }
        (*count, *allowance) = (*count + 1, *allowance - 1);
        self.states.insert(old);
        Ok(())
    }

    /// Says why the rules were not forced at the blocks that are left.
    pub fn finish(self, forcing: &Forcing, f: &Function) {
        let left = self.declined.into_iter().filter(|&(_, block, _)| f.has_block(block));
        left.for_each(|(.., note)| (forcing.note)(note));
    }
}

fn invalid(complaint: &str) -> Error {
    let first = complaint.lines().next().unwrap_or("");
    let first = first.split_once("not valid IR: ").map_or(first, |(_, cause)| cause);
    Error::new(format!("the result would not be valid IR ({first})"))
}

/// A copy of `f` as the forced rule leaves it, if the rule matches.
fn rehearse<R: Rule>(
    f: &Function,
    block: BlockId,
    cx: &Context,
    refusals: &mut Vec<Refusal>,
) -> Result<Option<Function>> {
    let Some(found) = lift_guards::<R>(f, block, cx, refusals)? else { return Ok(None) };
    let (_lifted, mut copy) = (Lifted::new(refusals), f.clone());
    // These rely on the guards too, and must not panic later.
    let _ = (found.explain(f).spell(f), found.unsoundness(f), found.reshaped_blocks(f));
    found.rewrite(&mut copy, cx);
    copy.verify().map_err(|complaint| invalid(&complaint))?;
    Ok(Some(copy))
}

/// Asks the matcher again and again, each time without the guard that refused last.
fn lift_guards<R: Rule>(
    f: &Function,
    block: BlockId,
    cx: &Context,
    refusals: &mut Vec<Refusal>,
) -> Result<Option<R>> {
    loop {
        let _lifted = Lifted::new(refusals);
        match R::find(f, block, &cx.asking_why_not()) {
            Ok(found) => return Ok((!refusals.is_empty()).then_some(found)),
            Err(Miss::Refused(refusal)) if refusal.is_for_safety_or_profit() => {
                let words = refusal.reason.words();
                let is_lifted = refusals.iter().any(|earlier| earlier.reason.words() == words);
                refusals.push(refusal);
                if is_lifted {
                    return Err(Error::new("its rewrite cannot do without that"));
                }
            }
            Err(_) => return Ok(None),
        }
    }
}
