//! Why a block survived: the same matchers are asked again, and their refusals are put into words.
//!
//! Not every refusal answers the question. Those that do are kept, and the nearest miss comes first.

use rustc_hash::FxHashSet;

use super::Simplifier;
use super::plain_reason::Surroundings;
use super::remedies::{self, Trials};
use super::run::branching_predecessors;
use super::stage::{AnyRule, Stage, Trial};
use crate::analysis::effects;
use crate::analysis::missing::lacks_callee;
use crate::graph::back_edges;
use crate::ir::{BlockId, Function, InstId, Op};
use crate::rules::branch::MergeConditions;
use crate::rules::motion::*;
use crate::rules::{
    About, Context, LoopHeaders, Miss, Part, Refusal, Remedy, Rule, Switch, Verdict,
};
use crate::rules::{block, function, switch, terminator};
use crate::trace::{Distance, Obstacle, Role, Survivor};

/// A join with very many predecessors gives the same few reasons over and over.
const MOST_PREDECESSORS_ASKED: usize = 4;
/// One limit may hide the next. This many are lifted in search of settings that work.
const MOST_LIMITS_LIFTED: usize = 32;

/// These leave the block and its branch in place, so what stops them is not why those stay.
const TIDYING: [&About; 12] = [
    SinkCommonCode::ABOUT,
    MergeCompatibleInvokes::ABOUT,
    HoistCommonCode::ABOUT,
    HoistCommonRecords::ABOUT,
    SimplifyIfPhi::ABOUT,
    block::MergeDuplicatePhis::ABOUT,
    function::UnifyFunctionExits::ABOUT,
    switch::ForwardSwitchValue::ABOUT,
    switch::CompressSwitchRange::ABOUT,
    switch::DropImpossibleCases::ABOUT,
    switch::MergeDuplicateSwitchArms::ABOUT,
    switch::StripSwitchUmin::ABOUT,
];
/// These would take the arms of an if along with its branch.
const FLATTENING: [&About; 4] =
    [IfToSelect::ABOUT, SpeculateBlock::ABOUT, SpeculateStore::ABOUT, PredicateLoadsStores::ABOUT];
/// For these, one store in an arm is part of the shape.
const MOVING_STORES: [&About; 3] =
    [SpeculateStore::ABOUT, PredicateLoadsStores::ABOUT, MergeConditionalStores::ABOUT];

fn is_among(rule: &About, rules: &[&About]) -> bool {
    rules.iter().any(|it| it.name == rule.name)
}

/// Answers "why not?" for the blocks of a function that has been simplified.
struct Inquiry<'a> {
    simplifier: &'a Simplifier,
    f: &'a Function,
    loop_headers: LoopHeaders,
    trials: Trials<'a>,
}

/// One question to one matcher.
#[derive(Clone, Copy)]
struct Question<'a> {
    stage: &'a Stage,
    rule: &'a AnyRule,
    site: BlockId,
    predecessor: Option<BlockId>,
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
        Inquiry::new(self, f).ask_all(block, |_| true)
    }

    /// Why each of `blocks` is still in `f`, a function that has been simplified.
    pub(crate) fn survivors(
        &self,
        f: &Function,
        blocks: impl IntoIterator<Item = BlockId>,
    ) -> Vec<Survivor> {
        let inquiry = Inquiry::new(self, f);
        let cx = Context::new(&self.settings, &inquiry.loop_headers, None);
        let surroundings = Surroundings::of(f, cx.query(f));
        let ask = |block| {
            let obstacles = inquiry.obstacles(block, &surroundings);
            let plain_reason = obstacles.is_empty().then(|| surroundings.reason(block).spell(f));
            Survivor { block, role: surroundings.role(block), obstacles, plain_reason }
        };
        blocks.into_iter().map(ask).collect()
    }
}

impl<'a> Inquiry<'a> {
    fn new(simplifier: &'a Simplifier, f: &'a Function) -> Self {
        let loop_headers = back_edges(f, f.entry()).iter().map(|edge| edge.to).collect();
        Self { simplifier, f, loop_headers, trials: Trials::new(simplifier, f) }
    }

    /// Whoever names a rule in `--only` wants to hear all that it has to say.
    fn is_named(&self, rule: &About) -> bool {
        self.simplifier.only.as_ref().is_some_and(|names| names.contains(&rule.name))
    }

    /// What stands in the way of removing the block or its branch.
    fn obstacles(&self, block: BlockId, surroundings: &Surroundings) -> Vec<Obstacle> {
        let is_loop_test = surroundings.role(block) == Role::LoopTest;
        let mut obstacles = self.ask_all(block, |_| true);
        obstacles.retain(|it| {
            // Code that cannot join the test above is why that one stays, and not this one.
            let is_of_upper_test =
                it.rule.name == MergeConditions::ABOUT.name && !it.is_near_miss();
            let is_beside_the_point = is_among(it.rule, &TIDYING) || is_of_upper_test;
            let is_only_held_back = it.part.is_none() && it.distance == Distance::Setting;
            self.is_named(it.rule)
                || it.remedy.is_some()
                || !is_beside_the_point && (!is_loop_test || is_only_held_back)
        });
        if self.simplifier.only.is_none() && !is_loop_test {
            let borrowed = self.of_neighbours(block, surroundings).into_iter();
            obstacles.extend(borrowed.map(|it| Obstacle { is_borrowed: true, ..it }));
        }
        obstacles.sort_by_key(|it| (it.distance, !is_among(it.rule, &FLATTENING)));
        let mut said = FxHashSet::default();
        obstacles.retain(|it| said.insert(it.reason.clone()) || self.is_named(it.rule));
        obstacles
    }

    /// An arm stays because its branch does, and the first test of `a && b` because of the second.
    fn of_neighbours(&self, block: BlockId, surroundings: &Surroundings) -> Vec<Obstacle> {
        let f = self.f;
        if let Some((_, [left, right])) = f.branch(block) {
            let is_second_test = |&(lower, shared): &(BlockId, BlockId)| {
                f.single_predecessor(lower).is_some()
                    && f.successors(lower).any(|target| target == shared)
                    && surroundings.role(lower) != Role::LoopTest
            };
            let lower = [(left, right), (right, left)].into_iter().filter(is_second_test);
            let merges = |rule: &About| rule.name == MergeConditions::ABOUT.name;
            return lower.flat_map(|(lower, _)| self.ask_all(lower, merges)).collect();
        }
        let fork = f.single_predecessor(block).and_then(|head| If::below(f, head));
        let fork = fork.filter(|fork| fork.arms().any(|arm| arm == block));
        fork.map_or(Vec::new(), |fork| self.ask_all(fork.head, |rule| is_among(rule, &FLATTENING)))
    }

    /// The answers of the `wanted` rules at `block`, the nearest miss first.
    fn ask_all(&self, block: BlockId, wanted: impl Fn(&About) -> bool) -> Vec<Obstacle> {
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
            let Some(site) = (if stage.works_from_join { join } else { Some(block) }) else {
                continue;
            };
            for predecessor in self.predecessors_to_ask(stage, site) {
                let rules = stage.rules.iter().filter(|rule| wanted(rule.about));
                let questions = rules.map(|rule| Question { stage, rule, site, predecessor });
                obstacles.extend(questions.filter_map(|question| self.ask(question, block)));
            }
        }
        let mut said = FxHashSet::default();
        obstacles.retain(|obstacle| said.insert((obstacle.rule.name, obstacle.reason.clone())));
        obstacles.sort_by_key(|it| it.distance);
        obstacles
    }

    fn predecessors_to_ask(&self, stage: &Stage, block: BlockId) -> Vec<Option<BlockId>> {
        if stage.trial != Trial::PerPredecessor {
            return vec![None];
        }
        let all = branching_predecessors(self.f, block).into_iter();
        all.take(MOST_PREDECESSORS_ASKED).map(Some).collect()
    }

    fn probe(&self, question: Question, remedies: &[Remedy]) -> Verdict<Vec<BlockId>> {
        let settings = remedies::applied(&self.simplifier.settings, remedies);
        let cx = Context::new(&settings, &self.loop_headers, question.predecessor);
        (question.rule.probe)(self.f, question.site, &cx.asking_why_not())
    }

    /// `block` is the one that was asked about.
    fn ask(&self, question: Question, block: BlockId) -> Option<Obstacle> {
        let (options, rule) = (self.simplifier.settings.options, question.rule.about);
        let closed = question.stage.needs.iter().filter(|&switch| !options.has(switch));
        let closed: Vec<_> = closed.collect();
        let opening: Vec<_> = closed.iter().copied().map(Remedy::Enable).collect();
        let helps =
            |remedies: &[Remedy]| self.is_named(rule) || self.trials.removes(remedies, block);

        let (part, reason, remedy, culprits) = match self.probe(question, &opening) {
            Err(Miss::OtherShape) => return None,
            // A rule that is off, and would not fire if it were on, did not nearly fire.
            Err(Miss::Refused(_)) if !closed.is_empty() => return None,
            Err(Miss::Refused(refusal)) => {
                let remedies = refusal.remedy.and_then(|first| self.remedies(question, first));
                let remedy = remedies.filter(|it| helps(it)).map(|it| remedies::arguments(&it));
                let (reason, culprits) = (self.spell(&refusal), refusal.reason.mentions(true).1);
                (refusal.part(), reason, remedy, culprits)
            }
            Ok(reshaped) => {
                let (reason, remedy) = self.why_held_back(question, &closed, &reshaped);
                if remedy.is_some() && !helps(&opening) {
                    return None;
                }
                (None, reason, remedy, Vec::new())
            }
        };
        let distance = match remedy {
            Some(_) => Distance::Setting,
            None => self.distance(question, part, culprits.first().copied()),
        };
        Some(Obstacle { rule, reason, part, remedy, culprits, distance, is_borrowed: false })
    }

    /// The settings, starting with `first`, under which a refusing matcher would match.
    fn remedies(&self, question: Question, first: Remedy) -> Option<Vec<Remedy>> {
        let (mut remedies, mut next) = (Vec::new(), first);
        for _ in 0..MOST_LIMITS_LIFTED {
            match next {
                Remedy::Raise(limit, _) => {
                    remedies.retain(|it| !matches!(*it, Remedy::Raise(old, _) if old == limit))
                }
                Remedy::Enable(switch) | Remedy::Disable(switch) => {
                    self.simplifier.tables.adjustable.has(switch).then_some(())?;
                }
            }
            remedies.push(next);
            next = match self.probe(question, &remedies) {
                Ok(_) => return Some(remedies),
                Err(Miss::Refused(refusal)) => refusal.remedy?,
                Err(Miss::OtherShape) => return None,
            };
        }
        None
    }

    fn distance(
        &self,
        question: Question,
        part: Option<Part>,
        culprit: Option<InstId>,
    ) -> Distance {
        let (f, rule) = (self.f, question.rule.about);
        let is_store = |&inst: &InstId| matches!(f[inst].op, Op::Store(_));
        let is_effect =
            |inst: InstId| match is_among(rule, &MOVING_STORES) && part == Some(Part::Safety) {
                // Anything but their one store comes on top of that.
                true => f.body(f.block_of(inst)).find(is_store) != Some(inst),
                false => effects::has_side_effects(f, inst) && !effects::is_hint(&f[inst]),
            };
        let has_outline_only = match part {
            // A join that many edges enter, and an `unreachable` that some terminator needs.
            Some(Part::Shape) => {
                is_among(rule, &[IfToSelect::ABOUT, terminator::CutEdgesToUnreachable::ABOUT])
            }
            _ => rule.name == MergeConditions::ABOUT.name && f.has_phis(question.site),
        };
        match part {
            None => Distance::Setting,
            _ if has_outline_only => Distance::Outline,
            _ if culprit.is_some_and(is_effect) => Distance::Effect,
            Some(Part::Profit) => Distance::Profit,
            Some(Part::Safety) => Distance::Safety,
            Some(Part::Shape) => Distance::Shape,
        }
    }

    /// A guard may speak of what a call does, where only its attributes are missing.
    fn spell(&self, refusal: &Refusal) -> String {
        let (f, reason) = (self.f, refusal.reason.spell(self.f));
        let (_, insts) = refusal.reason.mentions(true);
        let is_guess = refusal.part() == Some(Part::Safety)
            && insts.iter().any(|&inst| lacks_callee(&f[inst]));
        match is_guess && !reason.contains("the input lacks") {
            true => reason + " (the input lacks the callee's attributes, so it may do anything)",
            false => reason,
        }
    }

    /// For a rule that matches.
    fn why_held_back(
        &self,
        Question { stage, rule, .. }: Question,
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
}
