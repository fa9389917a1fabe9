//! The search for inputs on which the two versions differ. Only the interpreter's word counts.
//!
//! Guesses come first, since they are cheap and easy to read. Then paths are followed from the
//! entry with loops unrolled a few times, and the solver is asked for inputs that make one fail.

use indexmap::IndexMap;

use super::path::{Choices, Cuts, Effort, End, Path, Reader, SOURCE, Side};
use super::solver::Solver;
use super::term::Term;
use super::trial::{Guesser, Trial, is_external};
use super::value::{Parts, Val, int_width};
use super::variables::{self, Variables};
use crate::check::interpreter::{Comparison, Finding, Program, judge_any_choice};
use crate::ir::{BlockId, Function, InstId, Int, Op, Type, Value};

const GUESSES: usize = 120;
/// The interpreter's steps, over all guesses of one kind.
const MOST_STEPS: u64 = 60_000;
const FUEL: u32 = 20_000;
/// In a larger function, a few forks from the entry reach too little to be worth the time.
const MOST_BLOCKS: usize = 100;
/// The solver looks at paths with so many forks, in turn.
const DEPTHS: [usize; 3] = [4, 10, 24];
const MOST_EXAMPLES: usize = 24;
const MOST_SIMPLIFICATIONS: usize = 60;
/// How far into the object behind an argument the solver's values are written.
const LARGEST_OBJECT: usize = 256;

#[derive(Debug, Clone)]
pub struct Counterexample {
    pub trial: Trial,
    /// The names of the parameters, without `%`.
    pub parameters: Vec<String>,
    pub runs: Comparison,
}

impl serde::Serialize for Counterexample {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { trial: Trial { args, returns, globals }, parameters, runs } = self;
        let (sentence, before, after) = (runs.finding.in_words().1, &runs.before, &runs.after);
        crate::json::object! { parameters, args, returns, globals, sentence, before, after }
            .serialize(serializer)
    }
}

struct Search<'f> {
    f: [&'f Function; 2],
    programs: [Program; 2],
    steps: u64,
}

pub fn search(f: [&Function; 2], solver: &mut Solver) -> Option<Counterexample> {
    let mut search = Search { f, programs: f.map(Program::new), steps: 0 };
    let mut guesser = Guesser::new(f, 1);
    let found = search.guess(&mut guesser, 0).or_else(|| search.solve(solver));
    let mut found = found.or_else(|| search.guess(&mut guesser, 4))?;
    let mut budget = 0..MOST_SIMPLIFICATIONS;
    loop {
        let simpler =
            found.trial.simpler().zip(budget.by_ref()).find_map(|(it, _)| search.confirm(it));
        let Some(simpler) = simpler else { return Some(found) };
        found = simpler;
    }
}

impl Search<'_> {
    fn confirm(&mut self, trial: Trial) -> Option<Counterexample> {
        let [before, after] = &self.programs;
        let runs = judge_any_choice(before, after, &trial.setup(self.f[SOURCE])?);
        self.steps += runs.before.steps + runs.after.steps;
        let parameters = self.f[SOURCE].arguments().iter().map(|it| it.name.readable()).collect();
        matches!(runs.finding, Finding::Wrong(_)).then_some(Counterexample {
            trial,
            parameters,
            runs,
        })
    }

    fn guess(&mut self, guesser: &mut Guesser, rarity: usize) -> Option<Counterexample> {
        (guesser.rarity, self.steps) = (rarity, 0);
        (0..GUESSES)
            .find_map(|_| (self.steps < MOST_STEPS).then(|| self.confirm(guesser.next()))?)
    }

    fn solve(&mut self, solver: &mut Solver) -> Option<Counterexample> {
        if self.f[SOURCE].block_count() > MOST_BLOCKS {
            return None;
        }
        let effort = Effort { premises: true, thaws: false, prunes: true };
        let (entries, mut tried) = (self.f.map(Function::entry), Vec::new());
        let uncut = Uncut(self.f.map(variables::find));
        for depth in DEPTHS {
            let mut choices = Choices::with_fuel(FUEL);
            choices.most_forks = Some(depth);
            while choices.fuel > 0 && tried.len() < MOST_EXAMPLES && solver.is_available() {
                let mut path = Path::new(self.f, entries, (&uncut, effort), solver, &mut choices);
                if let Err(End::Failed(_)) = path.enter().and_then(|()| path.run_to_cuts())
                    && let Some(trial) = path.example().filter(|it| !tried.contains(it))
                {
                    tried.push(trial.clone());
                    if let found @ Some(_) = self.confirm(trial) {
                        return found;
                    }
                }
                if !choices.advance() {
                    break;
                }
            }
        }
        None
    }
}

struct Uncut([Variables; 2]);

impl Cuts for Uncut {
    fn stops(&self, _: Side, _: BlockId, _: BlockId) -> bool {
        false
    }

    fn counterpart(&self, _: &Path, _: Value, _: Reader) -> Option<Value> {
        None
    }

    fn is_variable(&self, side: Side, id: InstId) -> bool {
        self.0[side].contains(&id)
    }

    fn shares_ids(&self) -> bool {
        false
    }
}

/// The solver's choice for each value: its bits, and whether it is poison or `undef`.
type Model = IndexMap<Val, [u128; 3]>;

impl Path<'_, '_> {
    /// Inputs that lead along this path, which has failed. They are well defined if they can be.
    fn example(&mut self) -> Option<Trial> {
        let f = self.f[SOURCE];
        let arguments: Vec<_> =
            (0..f.arguments().len()).map(|at| self.passed(at)).collect::<Option<_>>()?;
        let loads = self.accesses.iter().filter(|it| matches!(it.inst.op, Op::Load(_)));
        let loads: Vec<_> = loads.map(|it| (it.pointer, it.value)).collect();
        let results = self.answers.iter().filter_map(|&(_, result, _)| result);
        let inputs = arguments.iter().copied().chain(results).chain(loads.iter().map(|it| it.1));
        let inputs: Vec<_> = inputs.collect();
        let model = self.model(&inputs, loads.iter().map(|it| it.0))?;
        let args = arguments.iter().map(|&it| match model[&it] {
            [address, 0, 0] if address != 0 && self.v[it].ty.is_ptr() => {
                self.object(&model, it, &loads)
            }
            _ => self.spell(&model, it),
        });
        Some(Trial {
            args: args.collect(),
            returns: self.returns(&model),
            globals: self.globals(&model, &loads),
        })
    }

    fn model(&mut self, inputs: &[Val], pointers: impl Iterator<Item = Val>) -> Option<Model> {
        let values: Vec<_> = inputs.iter().copied().chain(pointers).collect();
        let terms = |parts: &Parts| [parts.bits, parts.poison, parts.undef];
        let wanted: Vec<Term> = values.iter().flat_map(|&it| terms(&self.v[it])).collect();
        let flaws: Vec<_> =
            inputs.iter().flat_map(|&it| [self.v[it].poison, self.v[it].undef]).collect();
        let (is_flawed, is_fine) = (self.v.t.any(flaws), self.v.t.not(self.violation));
        let numbers = [self.v.t.neither(is_flawed, is_fine), self.violation]
            .into_iter()
            .find_map(|goal| self.solver.example(&self.v.t, goal, &wanted))?;
        Some(values.into_iter().zip(numbers.as_chunks().0.iter().copied()).collect())
    }

    fn spell(&self, model: &Model, value: Val) -> String {
        match (model[&value], self.v[value].ty) {
            ([_, 1, _], _) => "poison".into(),
            ([_, _, 1], _) => "undef".into(),
            ([bits, ..], ty) if int_width(ty).is_some() => {
                Int::new(self.v.width(ty), bits).to_string()
            }
            ([address, ..], Type::Ptr(_)) if address != 0 => format!("i8[0; {LARGEST_OBJECT}]"),
            _ => "zeroinitializer".into(),
        }
    }

    /// The bytes that the path has found behind a pointer.
    fn object(&self, model: &Model, base: Val, loads: &[(Val, Val)]) -> String {
        let mut bytes = vec![0_u8; LARGEST_OBJECT / 8];
        for &(pointer, value) in
            loads.iter().rev().filter(|it| self.v[it.0].origin == self.v[base].origin)
        {
            let size = int_width(self.v[value].ty).unwrap_or(0).div_ceil(8) as usize;
            let offset = usize::try_from(model[&pointer][0].wrapping_sub(model[&base][0]));
            let Some(offset) = offset.ok().filter(|&it| it < LARGEST_OBJECT) else { continue };
            bytes.resize(bytes.len().max(offset + 16), 0);
            bytes[offset..][..size].copy_from_slice(&model[&value][0].to_le_bytes()[..size]);
            if self.v.layout.is_big_endian() {
                bytes[offset..][..size].reverse();
            }
        }
        format!("i8{bytes:?}")
    }

    fn returns(&self, model: &Model) -> Vec<String> {
        let mut by_callee = IndexMap::<_, Vec<_>>::new();
        for &(callee, result, throws) in
            self.answers.iter().filter(|it| is_external(self.f[SOURCE], it.0))
        {
            let result = result.map_or_else(|| "void".into(), |it| self.spell(model, it));
            by_callee.entry(callee.name.readable()).or_default().push(if throws {
                "throw".into()
            } else {
                result
            });
        }
        by_callee
            .into_iter()
            .map(|(name, answers)| format!("{name}={}", answers.join(",")))
            .collect()
    }

    /// The first value that the path has read from each variable that holds just one.
    fn globals(&self, model: &Model, loads: &[(Val, Val)]) -> Vec<String> {
        let variable = |(&(_, name), &address): (&(Side, Value), &Val)| {
            let global = name.as_global().filter(|it| !it.keywords.has("constant"))?;
            let &(_, value) = loads.iter().find(|it| it.0 == address)?;
            let is_whole = matches!(global.kind, crate::ir::GlobalKind::Variable { contents, .. } if contents == self.v[value].ty);
            is_whole.then(|| format!("{}={}", global.name.readable(), self.spell(model, value)))
        };
        let mut globals: Vec<_> = self.inputs.iter().filter_map(variable).collect();
        globals.sort();
        globals
    }
}
