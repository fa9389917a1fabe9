//! Random programs on two three-bit arguments. Whatever is claimed must hold for every input.

use std::fmt::Write;

use fastrand::Rng;

use super::{INTEGER_OPS, PREDICATES, named};
use crate::analysis::sign_bits::significant_bits_of;
use crate::analysis::{Precision, Query, fold, poison};
use crate::ir::{BinaryOp, CastOp, Flags, Function, Inst, InstId, Int, Op, Type, Value};

const PROGRAMS: u64 = 800;
const LENGTH: usize = 9;

struct Generator {
    rng: Rng,
    /// The name and width of each value so far.
    values: Vec<(String, u32)>,
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn operand(&mut self, width: u32) -> String {
        let fitting: Vec<_> = self.values.iter().filter(|value| value.1 == width).collect();
        match self.rng.choice(fitting).filter(|_| self.rng.u8(..4) > 0) {
            Some((name, _)) => name.clone(),
            None => self.rng.u8(..1 << width).to_string(),
        }
    }

    fn binary(&mut self, width: u32) -> String {
        let op = self.pick(if width == 1 { &["and", "or", "xor"] } else { &INTEGER_OPS });
        let flag = self.pick(match op {
            "add" | "sub" | "mul" | "shl" => &["", "nuw", "nsw"],
            "udiv" | "sdiv" | "lshr" | "ashr" => &["", "exact"],
            "or" => &["", "disjoint"],
            _ => &[""],
        });
        format!("{op} {flag} i{width} {}, {}", self.operand(width), self.operand(width))
    }

    fn inst(&mut self) -> (String, u32) {
        let width = self.pick(&[1, 3, 3]);
        let [x, y, c, a, b] = [3, 3, 1, width, width].map(|width| self.operand(width));
        let text = match (self.rng.u8(..10), width) {
            (0, _) => format!("select i1 {c}, i{width} {a}, i{width} {b}"),
            (1, 1) => format!("trunc {} i3 {x} to i1", self.pick(&["", "nuw"])),
            (1, _) => format!("{} i1 {c} to i3", self.pick(&["zext", "sext"])),
            (2..8, 1) => {
                let flag = self.pick(&["", "", "", "samesign"]);
                format!("icmp {flag} {} i3 {x}, {y}", self.pick(&PREDICATES))
            }
            (2, _) => {
                let name = self.pick(&["umin", "umax", "smin", "smax"]);
                format!("call i3 @llvm.{name}(i3 {x}, i3 {y})")
            }
            (3, _) if self.rng.bool() => {
                let name = self.pick(&["ctlz", "cttz", "abs"]);
                format!("call i3 @llvm.{name}(i3 {x}, i1 {})", self.rng.bool())
            }
            _ => self.binary(width),
        };
        (text, width)
    }
}

fn programs() -> Vec<Function> {
    let mut text = String::new();
    for seed in 0..PROGRAMS {
        let values = vec![("%x".into(), 3), ("%y".into(), 3)];
        let mut generator = Generator { rng: Rng::with_seed(seed), values };
        writeln!(text, "define void @f{seed}(i3 noundef %x, i3 %y) {{").unwrap();
        for index in 0..LENGTH {
            let (inst, width) = generator.inst();
            writeln!(text, "  %v{index} = {inst}").unwrap();
            generator.values.push((format!("%v{index}"), width));
        }
        text.push_str("  ret void\n}\n");
    }
    crate::Module::parse("programs", text).unwrap().functions().unwrap()
}

/// Whether the flags of `inst` are wrong about these operands and this result.
fn breaks_promise(inst: &Inst, operands: &[Int], result: Int) -> bool {
    use BinaryOp::*;
    let (a, b) = (operands[0], *operands.last().unwrap());
    let exact = |read: fn(Int) -> i128| match inst.op {
        Op::Binary(Add) => read(a) + read(b) == read(result),
        Op::Binary(Sub) => read(a) - read(b) == read(result),
        Op::Binary(Mul) => read(a) * read(b) == read(result),
        Op::Binary(Shl) => read(a) << b.unsigned() == read(result),
        Op::Binary(UDiv | SDiv) => result.wrapping_mul(b) == a,
        Op::Binary(LShr | AShr) => result.with_bits(result.unsigned() << b.unsigned()) == a,
        Op::Binary(Or) => a.unsigned() & b.unsigned() == 0,
        Op::Cast(CastOp::Trunc) => read(a) == read(result),
        _ => (a.signed() < 0) == (b.signed() < 0),
    };
    let read = if inst.flags == Flags::NSW { Int::signed } else { |x: Int| x.unsigned() as i128 };
    !inst.flags.is_empty() && !exact(read)
}

/// The values of one run. `None` is poison.
struct Run {
    arguments: [Option<Int>; 2],
    results: Vec<Option<Int>>,
}

impl Run {
    /// `None` if the program has undefined behaviour.
    fn of(f: &Function, arguments: [Option<Int>; 2]) -> Option<Self> {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        let mut run = Self { arguments, results: Vec::new() };
        for inst in f.body(f.entry()).map(|inst| &f[inst]) {
            let is_division = matches!(inst.op, Op::Binary(UDiv | SDiv | URem | SRem));
            let is_signed = matches!(inst.op, Op::Binary(SDiv | SRem));
            let may_be_lowest = run.get(inst.operands[0]).is_none_or(|x| x == Int::signed_min(3));
            let traps = |by: Int| by.is_zero() || is_signed && by.is_all_ones() && may_be_lowest;
            if is_division && run.get(inst.operands[1]).is_none_or(traps) {
                return None;
            }
            run.results.push(run.evaluate(f, inst));
        }
        Some(run)
    }

    fn get(&self, value: impl Into<Value>) -> Option<Int> {
        match value.into() {
            Value::Arg(index) => self.arguments[index as usize],
            Value::Inst(inst) => self.results[inst.index()],
            constant => constant.as_int(),
        }
    }

    fn evaluate(&self, f: &Function, inst: &Inst) -> Option<Int> {
        if inst.op == Op::Select {
            return self
                .get(inst.operands[if self.get(inst.operands[0])?.is_zero() { 2 } else { 1 }]);
        }
        let (mut concrete, mut operands) = (inst.clone(), Vec::new());
        for operand in concrete.operands.iter_mut().filter(|operand| operand.as_global().is_none())
        {
            operands.push(self.get(*operand)?);
            *operand = self.get(*operand)?.into();
        }
        let result = fold::constant(f, &concrete).expect("integers fold").as_int()?;
        (!breaks_promise(inst, &operands, result)).then_some(result)
    }
}

fn runs(f: &Function) -> Vec<Run> {
    let ints = || (0..8).map(|bits| Some(Int::new(3, bits)));
    let inputs = ints().flat_map(|x| ints().chain([None]).map(move |y| [x, y]));
    inputs.filter_map(|arguments| Run::of(f, arguments)).collect()
}

/// How many claims were checked that were not trivial.
#[derive(Debug, Default)]
struct Claims {
    known_bits: usize,
    simplified: usize,
    implied: usize,
    poison: usize,
}

fn check_value(f: &Function, query: Query, inst: InstId, runs: &[Run], claims: &mut Claims) {
    let value = inst.into();
    let (bits, range) = (query.known_bits(value).unwrap(), query.range(value).unwrap());
    let (significant, is_nonzero) =
        (query.significant_bits(value).unwrap(), query.is_nonzero(value));
    let (simpler, is_never_poison) = (query.simplify(&f[inst]), poison::is_never_poison(f, value));
    let name = &f[inst].name;
    for run in runs {
        let Some(result) = run.get(inst) else {
            assert!(!is_never_poison, "%{name} can be poison in\n{f}");
            continue;
        };
        assert!(bits.allows(result), "%{name} has {bits:?} but can be {result} in\n{f}");
        assert!(range.contains(result), "%{name} has {range:?} but can be {result} in\n{f}");
        assert!(significant_bits_of(result) <= significant, "%{name} can be {result} in\n{f}");
        assert!(!is_nonzero || !result.is_zero(), "%{name} can be zero in\n{f}");
        let is_refined = simpler.is_none_or(|simpler| run.get(simpler) == Some(result));
        assert!(is_refined, "%{name} is not always {simpler:?} in\n{f}");
    }
    claims.known_bits += usize::from(bits.unknown_count() < bits.width);
    claims.simplified += usize::from(simpler.is_some());
}

fn check_pair(f: &Function, query: Query, [a, b]: [InstId; 2], runs: &[Run], claims: &mut Claims) {
    let names = || format!("%{} and %{} in\n{f}", f[a].name, f[b].name);
    if poison::implies_poison(f, a.into(), b.into()) {
        claims.poison += 1;
        assert!(runs.iter().all(|run| run.get(a).is_some() || run.get(b).is_none()), "{}", names());
    }
    for outcome in [false, true].into_iter().filter(|_| f[a].ty == Type::BOOL) {
        let Some(answer) = query.implied(a.into(), outcome, b.into()) else { continue };
        claims.implied += 1;
        let is = |run: &Run, inst, truth: bool| run.get(inst) == Some(Int::new(1, truth.into()));
        let is_refuted = runs.iter().any(|run| is(run, a, outcome) && is(run, b, !answer));
        assert!(!is_refuted, "{outcome} does not imply {answer} for {}", names());
    }
}

#[test]
fn every_claim_holds_for_every_input() {
    let mut claims = Claims::default();
    for f in programs() {
        let (runs, insts) = (runs(&f), f.body(f.entry()));
        for query in
            [Precision::LLVM22, Precision::LLVM9].map(|precision| Query::new(&f, precision))
        {
            for a in insts.clone() {
                check_value(&f, query, a, &runs, &mut claims);
                for b in insts.clone().filter(|&b| b != a) {
                    check_pair(&f, query, [a, b], &runs, &mut claims);
                }
            }
        }
    }
    let Claims { known_bits, simplified, implied, poison } = claims;
    assert!([known_bits, simplified, implied, poison].iter().all(|&n| n > 200), "{claims:?}");
}

#[test]
fn a_select_that_clamps_has_the_range_of_a_minimum_or_maximum() {
    for (predicate, limit) in PREDICATES.into_iter().flat_map(|p| (0..8).map(move |k| (p, k))) {
        let f = Function::parse(&format!(
            "define void @f(i3 noundef %x, i3 %y) {{
               %c = icmp {predicate} i3 %y, {limit}
               %turned = icmp {predicate} i3 {limit}, %y
               %kept = select i1 %c, i3 %y, i3 {limit}
               %replaced = select i1 %turned, i3 {limit}, i3 %y
               %other = select i1 %c, i3 %x, i3 {limit}
               ret void
             }}"
        ));
        let (query, runs) = (Query::new(&f, Precision::LLVM22), runs(&f));
        for inst in f.body(f.entry()) {
            check_value(&f, query, inst, &runs, &mut Claims::default());
        }
        if (predicate, limit) == ("slt", 2) {
            let len = |name| query.range(named(&f, name).into()).unwrap().len();
            assert_eq!(["kept", "replaced", "other"].map(len), [7, 7, 8]);
        }
    }
}
