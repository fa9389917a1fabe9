//! Proving two versions that share no ids.
//!
//! Each side is cut once in every loop. At the first arrival at a pair of cuts, it is assumed that
//! all values that agree there always do. Later arrivals strike out what is false, and the paths
//! from those cuts are followed again, until nothing changes. What is left is an invariant.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Cause;
use super::execute::is_computation;
use super::liveness::Liveness;
use super::path::{Choices, Cuts, Effort, End, Flow, Path, Reader, SOURCE, Side, TARGET};
use super::region::Set;
use super::solver::Solver;
use super::step::catch_up;
use super::term::{FALSE, Term};
use super::variables::{self, Variables};
use crate::graph::{Dominators, back_edges};
use crate::ir::{BlockId, Function, InstId, Op, Type, Value};

const FUEL: u32 = 1_000_000;
/// For the attempt without cuts, which only ends where loops have few trips.
const FUEL_TO_UNROLL: u32 = 20_000;
/// A larger function has too many paths to start without cuts at its joins.
const MOST_BLOCKS_UNCUT: usize = 40;
/// Of how many values the solver is asked whether a new one refines them.
const MOST_GUESSES: usize = 12;

/// Where the cuts are.
#[derive(Clone, Copy)]
enum Scheme {
    /// At loop headers, or on the sides so marked after a header's test, as in a rotated loop.
    Loops {
        after_test: [bool; 2],
    },
    /// Also at the joins that have the same name in both.
    Namesakes,
    Nowhere,
}

#[derive(Clone, Default, PartialEq)]
struct Invariant {
    /// For each of the source's unknown values, the first value or argument that equals it.
    representatives: IndexMap<InstId, Value, FxBuildHasher>,
    /// For each of the target's values, those of the source that it refines.
    counterparts: IndexMap<InstId, Vec<Value>, FxBuildHasher>,
    /// The source's truth values that are known, as in each copy of an unswitched loop.
    truths: Vec<(Value, bool)>,
}

struct Piece<'p> {
    cuts: &'p [FxHashSet<BlockId>; 2],
    variables: &'p [Variables; 2],
    invariant: Invariant,
}

struct Proof<'f> {
    f: [&'f Function; 2],
    effort: Effort,
    dominators: &'f Dominators<BlockId>,
    /// For each side, the block of the same name on the other.
    namesakes: [FxHashMap<BlockId, BlockId>; 2],
    /// For each side and cut, the values that matter there.
    states: [FxHashMap<BlockId, Vec<InstId>>; 2],
    invariants: FxHashMap<[BlockId; 2], Invariant>,
    pending: Set<[BlockId; 2]>,
}

pub fn prove(f: [&Function; 2], solver: &mut Solver) -> Result<(), Cause> {
    let dominators = Dominators::new(f[SOURCE], f[SOURCE].entry());
    let turns = [[false; 2], [true; 2], [true, false], [false, true]];
    let mut schemes = Vec::from(turns.map(|after_test| Scheme::Loops { after_test }));
    schemes
        .insert(if f[SOURCE].block_count() > MOST_BLOCKS_UNCUT { 0 } else { 4 }, Scheme::Namesakes);
    schemes.push(Scheme::Nowhere);
    let target = f[TARGET];
    let freezes =
        target.blocks().flat_map(|it| target.insts(it)).any(|it| target[it].op == Op::Freeze);
    let (mut tried, mut first_cause) = (Vec::new(), None);
    for scheme in schemes {
        let namesakes = [SOURCE, TARGET].map(|side| match scheme {
            Scheme::Namesakes => namesakes(f[side], f[1 - side]),
            _ => FxHashMap::default(),
        });
        let cuts = [SOURCE, TARGET].map(|side| cuts(f[side], side, scheme, &namesakes[side]));
        if tried.contains(&cuts) {
            continue;
        }
        for thaws in [false, true].into_iter().filter(|&thaws| freezes || !thaws) {
            let prunes = matches!(scheme, Scheme::Nowhere);
            let proof = Proof {
                f,
                effort: Effort { premises: true, thaws, prunes },
                dominators: &dominators,
                namesakes: namesakes.clone(),
                states: [SOURCE, TARGET].map(|side| states(f[side], &cuts[side])),
                invariants: FxHashMap::default(),
                pending: Set::default(),
            };
            solver.renew_questions();
            match proof.run(&cuts, solver) {
                Ok(()) => return Ok(()),
                Err(cause) => _ = first_cause.get_or_insert(cause),
            }
        }
        tried.push(cuts);
    }
    Err(first_cause.expect("some scheme has been tried"))
}

fn namesakes(f: &Function, other: &Function) -> FxHashMap<BlockId, BlockId> {
    let is_join = |f: &Function, block| f.incoming_count(block) > 1;
    let joins = other.blocks().filter(|&block| is_join(other, block));
    let joins: FxHashMap<_, _> = joins.map(|block| (other.block_name(block), block)).collect();
    let own = f.blocks().filter(|&block| is_join(f, block));
    own.filter_map(|block| Some((block, *joins.get(f.block_name(block))?))).collect()
}

fn cuts(
    f: &Function,
    side: Side,
    scheme: Scheme,
    namesakes: &FxHashMap<BlockId, BlockId>,
) -> FxHashSet<BlockId> {
    let edges = back_edges(f, f.entry());
    let headers = edges.iter().map(|edge| edge.to);
    match scheme {
        Scheme::Loops { after_test } if after_test[side] => {
            let latches = |header| edges.iter().filter(move |it| it.to == header).map(|it| it.from);
            headers.map(|it| body_after_test(f, it, latches(it).collect()).unwrap_or(it)).collect()
        }
        Scheme::Nowhere => FxHashSet::default(),
        _ => headers.chain(namesakes.keys().copied()).collect(),
    }
}

/// Where a loop goes on, if its header can also leave it.
fn body_after_test(f: &Function, header: BlockId, mut pending: Vec<BlockId>) -> Option<BlockId> {
    let mut members = FxHashSet::from_iter([header]);
    while let Some(block) = pending.pop() {
        pending.extend(members.insert(block).then(|| f.predecessors(block)).into_iter().flatten());
    }
    let (_, [yes, no]) = f.branch(header)?;
    (members.contains(&yes) != members.contains(&no))
        .then(|| if members.contains(&yes) { yes } else { no })
}

/// The values that are live at each cut, and those that they are computed from.
fn states(f: &Function, cuts: &FxHashSet<BlockId>) -> FxHashMap<BlockId, Vec<InstId>> {
    let mut states: FxHashMap<_, _> = cuts.iter().map(|&cut| (cut, Set::default())).collect();
    let liveness = Liveness::new(f);
    for inst in f.blocks().flat_map(|block| f.insts(block)).filter(|_| !cuts.is_empty()) {
        for block in liveness.range(inst) {
            states.entry(block).and_modify(|state| _ = state.insert(inst));
        }
    }
    let close = |(cut, mut state): (BlockId, Set<InstId>)| {
        let mut next = 0;
        while let Some(&inst) = state.get_index(next) {
            let operands = f[inst].operands.iter().filter(|_| is_computation(&f[inst]));
            state.extend(operands.filter_map(|operand| operand.as_inst()));
            next += 1;
        }
        (cut, state.into_iter().collect())
    };
    states.into_iter().map(close).collect()
}

impl Proof<'_> {
    fn run(mut self, cuts: &[FxHashSet<BlockId>; 2], solver: &mut Solver) -> Result<(), Cause> {
        let mut fuel = if self.effort.prunes { FUEL_TO_UNROLL } else { FUEL };
        let variables = self.f.map(variables::find);
        self.pending.insert(self.f.map(Function::entry));
        while let Some(start) = self.pending.shift_remove_index(0) {
            let piece = Piece {
                cuts,
                variables: &variables,
                invariant: self.invariants.get(&start).cloned().unwrap_or_default(),
            };
            let mut choices = Choices::with_fuel(fuel);
            loop {
                let mut path =
                    Path::new(self.f, start, (&piece, self.effort), solver, &mut choices);
                if let Err(End::Failed(cause)) = self.follow(&mut path, &piece.invariant) {
                    return Err(cause);
                } else if !choices.advance() {
                    break;
                }
            }
            fuel = choices.fuel;
        }
        Ok(())
    }

    fn follow(&mut self, path: &mut Path, invariant: &Invariant) -> Flow {
        for &(value, outcome) in &invariant.truths {
            let fact = path.is_surely(value, outcome)?;
            path.assume(fact)?;
        }
        path.assume_way_here(self.dominators)?;
        if path.sides[SOURCE].start == self.f[SOURCE].entry() {
            path.enter()?;
        }
        let mut second_chances = 0..2;
        loop {
            let at = path.run_to_cuts()?;
            let twins = [TARGET, SOURCE].map(|side| self.namesakes[side].get(&at[side]).copied());
            if let [Some(source), Some(target)] = twins
                && source != at[SOURCE]
                && catch_up(path, at, [source, target])
            {
                continue;
            }
            match path.arrive() {
                Ok(()) => return self.weaken(path, at),
                Err(End::Failed(_))
                    if second_chances.next().is_some()
                        && path.extend(SOURCE)
                        && path.extend(TARGET) => {}
                Err(End::Failed(cause)) => return path.fail(cause),
                done => return done,
            }
        }
    }

    /// Keeps of the invariant at these cuts what holds at the end of this path.
    fn weaken(&mut self, path: &mut Path, at: [BlockId; 2]) -> Flow {
        let old = self.invariants.get(&at);
        let mut new = Invariant::default();
        let state = &self.states[SOURCE][&at[SOURCE]];
        path.spend(state.len() as u32)?;
        let arguments = (0..self.f[SOURCE].arguments().len() as u32).map(Value::Arg);
        new.representatives = self.classes(path, state, old)?;
        let all: Vec<_> = state.iter().map(|&id| id.into()).chain(arguments).collect();
        let truths = all.iter().filter(|&&it| self.f[SOURCE].type_of(it) == Type::BOOL);
        for truth in truths.flat_map(|&it| [(it, false), (it, true)]) {
            let fact = path.is_surely(truth.0, truth.1)?;
            if old.is_none_or(|old| old.truths.contains(&truth)) && path.is_plain(fact.into()) {
                new.truths.push(truth);
            }
        }
        for &id in &self.states[TARGET][&at[TARGET]] {
            let guesses = old.map_or(&all, |old| &old.counterparts[&id]);
            new.counterparts.insert(id, self.refined_by(path, id, guesses, old.is_none())?);
        }
        // Reading the target's values may have added goals.
        path.settle()?;
        if old != Some(&new) && !path.holds(FALSE) {
            self.invariants.insert(at, new);
            self.pending.insert(at);
        }
        Ok(())
    }

    /// Splits the source's classes of equal values, where this path tells their members apart.
    fn classes(
        &self,
        path: &mut Path,
        state: &[InstId],
        old: Option<&Invariant>,
    ) -> Flow<IndexMap<InstId, Value, FxBuildHasher>> {
        let (mut leaders, mut classes) = (Vec::new(), IndexMap::default());
        for argument in (0..self.f[SOURCE].arguments().len() as u32).map(Value::Arg) {
            leaders.push((argument, path.read(SOURCE, argument, None)?, old.map(|_| argument)));
        }
        for &id in state.iter().filter(|&&id| !is_computation(&self.f[SOURCE][id])) {
            let value = path.read(SOURCE, id.into(), None)?;
            let class = old.map(|it| it.representatives[&id]);
            let equal =
                leaders.iter().find(|it| it.2 == class && path.are_plainly_equal(it.1, value));
            let leader = equal.map_or(id.into(), |it| it.0);
            leaders.extend((leader == id.into()).then_some((leader, value, class)));
            classes.insert(id, leader);
        }
        Ok(classes)
    }

    /// Those of the `guesses` that the target's value refines, the likeliest first.
    fn refined_by(
        &self,
        path: &mut Path,
        id: InstId,
        guesses: &[Value],
        is_first: bool,
    ) -> Flow<Vec<Value>> {
        let [source, target] = self.f;
        let value = path.read(TARGET, id.into(), None)?;
        let mut claims = Vec::new();
        for &guess in guesses {
            let held = guess.as_inst().map(|it| path.type_held(SOURCE, it));
            if held.unwrap_or_else(|| source.type_of(guess)) != path.v[value].ty {
                continue;
            }
            let old = path.read(SOURCE, guess, None)?;
            claims.push((guess, path.v.refines(old, value)));
        }
        if is_first {
            claims.sort_by_key(|&(guess, _)| source.name_of(guess) != target[id].name.text());
            let is_needless = is_computation(&target[id]);
            match claims.iter().any(|&(_, claim)| path.is_plain(claim)) || is_needless {
                true => claims.retain(|&(_, claim)| path.is_plain(claim)),
                false => claims.truncate(MOST_GUESSES),
            }
        }
        Ok(claims
            .into_iter()
            .filter(|&(_, claim)| path.holds(claim))
            .map(|(guess, _)| guess)
            .collect())
    }
}

impl Path<'_, '_> {
    /// That a truth value of the source is well defined, and has this outcome.
    fn is_surely(&mut self, value: Value, outcome: bool) -> Flow<Term> {
        let value = self.read(SOURCE, value, None)?;
        let is_so = self.v.t.is(self.v[value].bits, outcome.into());
        let is_well_defined = self.v.is_well_defined(value);
        Ok(self.v.t.and(is_so, is_well_defined))
    }

    /// The target reads the source's arguments, so its own attributes on them must ask no more.
    pub fn enter(&mut self) -> Flow {
        for (index, argument) in self.f[TARGET].arguments().iter().enumerate() {
            let old = self.read(SOURCE, Value::Arg(index as u32), None)?;
            let passed = self.passed(index).expect("it has just been read");
            let new = self.apply_attributes(TARGET, passed, &[argument.attrs])?;
            let claim = self.v.refines(old, new);
            self.goal(claim, Cause::NewClaim("attribute of an argument"));
        }
        Ok(())
    }
}

impl Cuts for Piece<'_> {
    fn stops(&self, side: Side, _: BlockId, to: BlockId) -> bool {
        self.cuts[side].contains(&to)
    }

    fn counterpart(&self, _: &Path, value: Value, _: Reader) -> Option<Value> {
        self.invariant.counterparts.get(&value.as_inst()?)?.first().copied()
    }

    fn representative(&self, value: InstId) -> Value {
        self.invariant.representatives.get(&value).copied().unwrap_or(value.into())
    }

    fn is_variable(&self, side: Side, id: InstId) -> bool {
        self.variables[side].contains(&id)
    }

    fn shares_ids(&self) -> bool {
        false
    }
}
