//! Why a block survived: the same matchers are asked again, and their refusals are put into words.

use super::Simplifier;
use super::plain_reason::plain_reason;
use super::run::branching_predecessors;
use super::stage::{AnyRule, Stage, Trial};
use crate::graph::back_edges;
use crate::ir::{BlockId, Function};
use crate::rules::motion::If;
use crate::rules::{Context, LoopHeaders, Miss, Remedy, Settings, Switch, Threshold};
use crate::trace::{Obstacle, Survivor};

/// A join with very many predecessors gives the same few reasons over and over.
const MOST_PREDECESSORS_ASKED: usize = 4;

/// Answers "why not?" for the blocks of a function that has been simplified.
struct Inquiry<'a> {
    simplifier: &'a Simplifier,
    f: &'a Function,
    loop_headers: LoopHeaders,
}

impl Simplifier {
    /// The rules that nearly fire at `block`, each with what stops it.
    ///
    /// ```
    /// use cfglens::{Module, Part, Profile, Simplifier};
    ///
    /// let f = Module::parse("ratio.ll", "
    ///     define i32 @ratio(i32 %a, i32 %b, i1 %c) {
    ///     entry:  br i1 %c, label %divide, label %done
    ///     divide: %q = sdiv i32 %a, %b
    ///             br label %done
    ///     done:   %r = phi i32 [%q, %divide], [0, %entry]
    ///             ret i32 %r
    ///     }")?.function("ratio")?;
    /// let obstacle = &Simplifier::new(Profile::Llvm22).why_not(&f, f.entry())[0];
    /// assert_eq!((obstacle.rule.name, obstacle.part), ("if-to-select", Some(Part::Safety)));
    /// assert!(obstacle.reason.contains("the divisor may be zero"));
    /// # Ok::<(), cfglens::Error>(())
    /// ```
    pub fn why_not(&self, f: &Function, block: BlockId) -> Vec<Obstacle> {
        self.survivors(f, [block]).remove(0).obstacles
    }

    /// Why each of `blocks` is still in `f`, a function that has been simplified.
    pub(crate) fn survivors(
        &self,
        f: &Function,
        blocks: impl IntoIterator<Item = BlockId>,
    ) -> Vec<Survivor> {
        let loop_headers = back_edges(f, f.entry()).iter().map(|edge| edge.to).collect();
        let inquiry = Inquiry { simplifier: self, f, loop_headers };
        let cx = Context::new(&self.settings, &inquiry.loop_headers, None);
        let ask = |block| {
            let obstacles = inquiry.obstacles(block);
            let plain_reason = obstacles.is_empty().then(|| plain_reason(f, block, &cx).spell(f));
            Survivor { block, obstacles, plain_reason }
        };
        blocks.into_iter().map(ask).collect()
    }
}

impl Inquiry<'_> {
    /// What stands in the way of removing the block or its branch.
    fn obstacles(&self, block: BlockId) -> Vec<Obstacle> {
        let tables = self.simplifier.tables;
        let once = if block == self.f.entry() { tables.merge_exits } else { &[] };
        let own_terminator = tables.for_terminator(self.f.terminator_op(block));
        let sections = [
            once,
            tables.on_reaching,
            tables.every_block,
            own_terminator,
            &self.simplifier.own_stages,
        ];
        let join = If::below(self.f, block).map(|fork| fork.join);
        let mut obstacles = Vec::new();
        for stage in sections.into_iter().flatten() {
            let site = if stage.works_from_join { join } else { Some(block) };
            obstacles.extend(site.into_iter().flat_map(|site| self.ask_stage(stage, site)));
        }
        let mut said = rustc_hash::FxHashSet::default();
        obstacles.retain(|obstacle| said.insert((obstacle.rule.name, obstacle.reason.clone())));
        obstacles
    }

    fn ask_stage(&self, stage: &Stage, block: BlockId) -> Vec<Obstacle> {
        let predecessors = match stage.trial {
            Trial::PerPredecessor => {
                branching_predecessors(self.f, block).into_iter().map(Some).collect()
            }
            _ => vec![None],
        };
        let ask_each = |predecessor| {
            stage.rules.iter().filter_map(move |rule| self.ask(stage, rule, block, predecessor))
        };
        predecessors.into_iter().take(MOST_PREDECESSORS_ASKED).flat_map(ask_each).collect()
    }

    fn ask(
        &self,
        stage: &Stage,
        rule: &AnyRule,
        block: BlockId,
        predecessor: Option<BlockId>,
    ) -> Option<Obstacle> {
        let Self { simplifier, f, .. } = *self;
        let options = simplifier.settings.options;
        let closed_gates: Vec<_> =
            stage.needs.iter().filter(|&switch| !options.has(switch)).collect();
        let settings =
            Settings { options: options.union(stage.needs), ..simplifier.settings.clone() };
        let cx = Context::new(&settings, &self.loop_headers, predecessor).asking_why_not();

        let (part, (reason, remedy)) = match (rule.probe)(f, block, &cx) {
            Err(Miss::OtherShape) => return None,
            // A rule that is off, and would not fire if it were on, did not nearly fire.
            Err(Miss::Refused(_)) if !closed_gates.is_empty() => return None,
            Err(Miss::Refused(refusal)) => {
                let remedy = refusal.remedy.and_then(|remedy| self.arguments_for(remedy));
                (refusal.part(), (refusal.reason.spell(f), remedy))
            }
            Ok(reshaped) => (None, self.why_held_back(stage, rule, &closed_gates, &reshaped)),
        };
        Some(Obstacle { rule: rule.about, reason, part, remedy })
    }

    /// For a rule that matches.
    fn why_held_back(
        &self,
        stage: &Stage,
        rule: &AnyRule,
        closed_gates: &[Switch],
        reshaped: &[BlockId],
    ) -> (String, Option<String>) {
        let Self { simplifier, f, .. } = *self;
        if let Some(call) = simplifier.barrier_in(f, reshaped) {
            let reason = crate::sentence!(
                "{} keeps its boundaries, since {} is a barrier",
                f.block_of(call),
                call
            );
            return (reason.spell(f), None);
        }
        if !closed_gates.is_empty() {
            let names: Vec<_> = closed_gates.iter().map(|switch| switch.name()).collect();
            let remedy = format!("--options '{}'", names.join(";"));
            return (format!("needs `{}`", names.join("` and `")), Some(remedy));
        }
        let reason = if stage.hides_branches && f.attrs().has("optforfuzzing") {
            "the function is `optforfuzzing`"
        } else if !simplifier.is_chosen(rule.about) {
            "left out by `--only` or `--skip`"
        } else if simplifier.stop_after.is_some() {
            "would fire, but for `--stop-after`"
        } else {
            "would fire in a second run: the pass had stopped looking by the time it applied"
        };
        (reason.to_owned(), None)
    }

    fn arguments_for(&self, remedy: Remedy) -> Option<String> {
        let is_adjustable = |switch| self.simplifier.tables.adjustable.has(switch);
        match remedy {
            Remedy::Enable(switch) => {
                is_adjustable(switch).then(|| format!("--options {}", switch.name()))
            }
            Remedy::Disable(switch) => {
                is_adjustable(switch).then(|| format!("--options no-{}", switch.name()))
            }
            Remedy::Raise(limit @ Threshold::BonusInsts, value) => {
                Some(format!("--options {}={value}", limit.name()))
            }
            Remedy::Raise(limit, value) => Some(format!("--threshold {}={value}", limit.name())),
        }
    }
}
