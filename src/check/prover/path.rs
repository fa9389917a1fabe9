//! One path through both versions of a function, from a cut to the next.
//!
//! The source runs first, and whatever would be undefined in it is assumed not to happen. It waits
//! at each effect that may never return, since undefined behaviour after that excuses nothing before
//! it. The target follows, and must show that it is defined, and has the same effects.

use std::collections::VecDeque;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::Cause;
use super::effects::{Answer, Effect};
use super::memory::{Access, Store};
use super::pointers::Object;
use super::solver::Solver;
use super::term::{FALSE, Symbol, TRUE, Term};
use super::value::{Claim, Val, Values};
use crate::ir::{Attachments, BlockId, Flags, Function, InstId, Int, Value};

/// Which version. Both are used as indices.
pub type Side = usize;
pub const SOURCE: Side = 0;
pub const TARGET: Side = 1;

/// How often one path may go on past a cut.
const MOST_EXTENSIONS: u32 = 12;
/// How many of those are spent in looking for undefined behaviour that excuses a failure.
const MOST_LOOKS_AHEAD: u32 = 3;

/// Why a path ends.
#[derive(Debug)]
pub enum End {
    /// It is proved, or impossible, or undefined in the source.
    Done,
    Failed(Cause),
}

pub type Flow<T = ()> = Result<T, End>;

impl From<Cause> for End {
    fn from(cause: Cause) -> Self {
        Self::Failed(cause)
    }
}

/// Where paths stop, and how the values of the two versions are related where they start.
pub trait Cuts {
    fn stops(&self, side: Side, from: BlockId, to: BlockId) -> bool;

    /// A value of the source that the target's `value` refines where `path` starts.
    /// `reader` is the instruction that asks, with the number of the operand.
    fn counterpart(&self, path: &Path, value: Value, reader: Reader) -> Option<Value>;

    /// A value of the source that equals this one where `path` starts.
    fn representative(&self, value: InstId) -> Value {
        value.into()
    }

    /// Whether an `alloca` is followed as a value.
    fn is_variable(&self, _: Side, _: InstId) -> bool {
        false
    }

    /// Whether an id means the same block, instruction or metadata in both versions.
    fn shares_ids(&self) -> bool;
}

pub type Reader = Option<(InstId, usize)>;

/// How much is taken into account.
#[derive(Debug, Clone, Copy, Default)]
pub struct Effort {
    /// How the values at the start were computed, and which branches led there.
    pub premises: bool,
    /// A new `freeze` is taken to remove only poison, which shows that it refines its operand.
    pub thaws: bool,
    /// The solver is asked at each fork of the source, which keeps unrolled loops in bounds.
    pub prunes: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum State {
    Before(InstId),
    /// Just after the phis of this block.
    AtCut(BlockId),
    /// At an effect that the target has not matched yet.
    Waiting,
}

pub struct Cursor {
    pub start: BlockId,
    pub state: State,
    /// What has been computed on this path.
    pub values: IndexMap<InstId, Val, FxBuildHasher>,
    /// Names the memory as the last effect left it.
    pub epoch: u32,
    /// What has been written since.
    pub stores: Vec<Store>,
}

/// The way taken at each fork, with how many there are. It counts through all paths.
#[derive(Default)]
pub struct Choices {
    taken: Vec<(usize, usize)>,
    position: usize,
    /// How many instructions may still be run, on all paths together.
    pub fuel: u32,
    /// A path with more forks than this is dropped, so a proof must not set it.
    pub most_forks: Option<usize>,
}

impl Choices {
    pub fn with_fuel(fuel: u32) -> Self {
        Self { fuel, ..Self::default() }
    }

    /// Moves on to the next path, if there is one.
    pub fn advance(&mut self) -> bool {
        self.position = 0;
        while let Some((way, ways)) = self.taken.pop() {
            if way + 1 < ways {
                self.taken.push((way + 1, ways));
                return true;
            }
        }
        false
    }
}

pub struct Path<'a, 'z> {
    pub f: [&'a Function; 2],
    pub v: Values<'a>,
    pub cuts: &'a dyn Cuts,
    pub effort: Effort,
    pub solver: &'a mut Solver<'z>,
    choices: &'a mut Choices,
    pub sides: [Cursor; 2],
    /// The arguments, the constants, and what was computed before the start.
    pub inputs: FxHashMap<(Side, Value), Val>,
    /// The same operation on the same values gives the very same value, whatever was learned between.
    pub computed: FxHashMap<(Symbol, Flags, SmallVec<[Val; 3]>), Val>,
    /// The fast-math flags with which the source has computed these bits.
    pub relaxed: FxHashMap<Term, Vec<Flags>>,
    /// The source's `freeze`s that the target has not matched: each operand, and the result.
    pub frozen: Vec<(Val, Val)>,
    /// What the source has done, and the target not yet.
    pub effects: VecDeque<Effect<'a>>,
    /// The source's stores before those effects that the target has left out.
    pub owed: Vec<Store>,
    pub accesses: Vec<Access<'a>>,
    /// By origin.
    pub objects: FxHashMap<Term, Object>,
    /// The source's computations that carry metadata.
    pub annotated: Vec<(Val, Attachments)>,
    /// What the source's branches have promised of their loops.
    pub loop_promises: Vec<&'a str>,
    /// Numbers the ranges that have been promised.
    pub ranges: IndexSet<Vec<(Int, Int)>, FxBuildHasher>,
    pub answers: Vec<Answer>,
    /// How many edges have been taken.
    pub length: u32,
    /// What the target has yet to show.
    goals: Vec<(Claim, Cause)>,
    /// After a failure: what makes it happen, given the facts.
    pub violation: Term,
    extensions: u32,
}

impl<'a, 'z> Path<'a, 'z> {
    pub fn new(
        f: [&'a Function; 2],
        start: [BlockId; 2],
        (cuts, effort): (&'a dyn Cuts, Effort),
        solver: &'a mut Solver<'z>,
        choices: &'a mut Choices,
    ) -> Self {
        let sides = [SOURCE, TARGET].map(|side| Cursor {
            start: start[side],
            state: State::Before(f[side].first_non_phi(start[side])),
            values: IndexMap::default(),
            epoch: 0,
            stores: Vec::new(),
        });
        let v = Values::new(f[SOURCE].facts().layout());
        let (inputs, computed, relaxed, frozen, effects, owed, accesses, objects, goals) =
            Default::default();
        let (annotated, loop_promises, ranges, answers) = Default::default();
        #[rustfmt::skip]
        return Self {
            f, v, cuts, effort, solver, choices, sides, inputs, computed, relaxed, frozen, effects,
            owed, accesses, objects, annotated, loop_promises, ranges, answers, goals,
            length: 0, violation: TRUE, extensions: 0,
        };
    }

    /// Runs both sides until they are at cuts, with the same effects behind them.
    pub fn run_to_cuts(&mut self) -> Flow<[BlockId; 2]> {
        loop {
            self.run(SOURCE)?;
            self.run(TARGET)?;
            match [SOURCE, TARGET].map(|side| self.sides[side].state) {
                [State::AtCut(source), State::AtCut(target)]
                    if self.effects.iter().all(|effect| effect.is_optional) =>
                {
                    return Ok([source, target]);
                }
                _ if self.extend(TARGET) => {}
                _ => return self.fail(Cause::Effects),
            }
        }
    }

    pub fn run(&mut self, side: Side) -> Flow {
        while let State::Before(inst) = self.sides[side].state {
            self.spend(1)?;
            self.execute(side, inst)?;
        }
        Ok(())
    }

    pub fn spend(&mut self, fuel: u32) -> Flow {
        self.choices.fuel = self.choices.fuel.saturating_sub(fuel);
        if self.choices.fuel == 0 { Err(Cause::TooLarge.into()) } else { Ok(()) }
    }

    /// Lets a side go on past the cut where it stands. False if it cannot.
    pub fn extend(&mut self, side: Side) -> bool {
        let State::AtCut(block) = self.sides[side].state else { return false };
        if self.extensions >= MOST_EXTENSIONS {
            return false;
        }
        self.extensions += 1;
        self.sides[side].state = State::Before(self.f[side].first_non_phi(block));
        true
    }

    /// Runs the source on to its next cut, if it stands at one.
    pub fn pull_source(&mut self) -> Flow<bool> {
        let can = self.extend(SOURCE);
        self.run(SOURCE).map(|()| can)
    }

    /// Which of so many ways this path takes.
    pub fn choose(&mut self, ways: usize) -> Flow<usize> {
        let Choices { taken, position, most_forks, .. } = self.choices;
        if ways <= 1 {
            return if ways == 1 { Ok(0) } else { Err(End::Done) };
        } else if most_forks.is_some_and(|most| *position >= most) {
            return Err(End::Done);
        } else if *position == taken.len() {
            taken.push((0, ways));
        }
        let (way, ways_before) = taken[*position];
        assert_eq!(ways, ways_before, "a path forks alike each time it is run");
        *position += 1;
        Ok(way)
    }

    pub fn assume(&mut self, fact: Term) -> Flow {
        if self.v.t.assume(fact) { Ok(()) } else { Err(End::Done) }
    }

    /// The behaviour is undefined unless `condition` holds.
    pub fn demand(&mut self, side: Side, condition: Term, what: &'static str) -> Flow {
        match side {
            SOURCE => return self.assume(condition),
            _ => self.goal(condition.into(), Cause::Undefined(what)),
        }
        Ok(())
    }

    pub fn demand_well_defined(&mut self, side: Side, value: Val, what: &'static str) -> Flow {
        let is_well_defined = self.v.is_well_defined(value);
        self.demand(side, is_well_defined, what)
    }

    /// The behaviour is undefined if the truth value can be poison or true.
    pub fn demand_false(&mut self, side: Side, value: Val, what: &'static str) -> Flow {
        let can_differ =
            if side == SOURCE { self.v[value].undef } else { self.v.has_unseen_members(value) };
        let can_be_true = self.v.t.any([self.v[value].poison, self.v[value].bits, can_differ]);
        let is_false = self.v.t.not(can_be_true);
        self.demand(side, is_false, what)
    }

    pub fn goal(&mut self, claim: Claim, cause: Cause) {
        if claim.holds != TRUE {
            self.goals.push((claim, cause));
        }
    }

    /// Proves the goals, before the source does anything that may not return.
    pub fn settle(&mut self) -> Flow {
        while let Some((claim, cause)) = self.goals.pop() {
            if let Err(doubt) = self.prove(claim) {
                self.goals.push((claim, cause.clone()));
                return Err(doubt.unwrap_or(cause).into());
            }
        }
        Ok(())
    }

    /// The error is `None` if the solver has found values for which the claim is false.
    pub fn prove(&mut self, claim: Claim) -> Result<(), Option<Cause>> {
        if self.is_plain(claim) {
            return Ok(());
        }
        let violation = self.v.t.neither(claim.unless, claim.holds);
        self.violation = self.v.t.resolve(violation);
        match self.solver.is_possible(&self.v.t, self.violation) {
            Ok(false) => Ok(()),
            Ok(true) => Err(None),
            Err(cause) => Err(Some(cause)),
        }
    }

    /// Whether the claim can be shown without the solver.
    pub fn is_plain(&mut self, claim: Claim) -> bool {
        let premise = self.v.t.not(claim.unless);
        self.v.t.resolve(claim.holds) == TRUE || self.v.t.plainly_implies(premise, claim.holds)
    }

    pub fn holds(&mut self, claim: impl Into<Claim>) -> bool {
        self.prove(claim.into()).is_ok()
    }

    /// Ends a path on which the versions differ. That does no harm if the path is impossible, or
    /// if the source is about to be undefined.
    pub fn fail<T>(&mut self, cause: Cause) -> Flow<T> {
        let doubt = match self.prove(FALSE.into()) {
            Ok(()) => return Err(End::Done),
            Err(doubt) => doubt,
        };
        let facts = self.v.t.facts().len();
        for _ in 0..MOST_LOOKS_AHEAD {
            self.pull_source()?;
        }
        if self.v.t.facts().len() > facts && self.holds(FALSE) {
            return Err(End::Done);
        }
        Err(doubt.unwrap_or(cause).into())
    }

    /// Ends the path at cuts: memory must agree, and all goals hold.
    pub fn arrive(&mut self) -> Flow {
        let skipped = self.effects.iter().filter(|effect| effect.writes);
        let skipped = skipped.flat_map(|effect| &effect.stores);
        let stores = self.owed.iter().chain(skipped).chain(&self.sides[SOURCE].stores);
        let stores = [stores.copied().collect(), self.sides[TARGET].stores.clone()];
        let claims = self.same_stores(&stores[SOURCE], &stores[TARGET]);
        for claim in claims.unwrap_or_else(|| vec![FALSE.into()]) {
            self.prove(claim).map_err(|doubt| doubt.unwrap_or(Cause::Memory))?;
        }
        self.settle()
    }
}
