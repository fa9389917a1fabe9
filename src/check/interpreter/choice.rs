//! Computing with values that are not settled: `undef`, `freeze`, and what follows from them.

use smallvec::SmallVec;

use super::machine::Machine;
use super::memory::ObjectId;
use super::value::{Marks, Origin, Scalar, mask};
use super::{Going, Stop};

/// What a run takes for `undef` at each use, and for `freeze` of `undef` or poison.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Choice {
    #[default]
    Zeros,
    Ones,
    /// Different each time, from a seed.
    Random(u64),
    /// These for the `freeze`s that have a choice, in the order in which they run. Then zeros.
    Frozen(Vec<u128>),
    /// One of a series of runs that tries every result of each narrow `freeze`, so that within the
    /// run those results count as certain. These are the first ones, by number.
    Case(Vec<u32>),
}

/// Up to so many loose bits, every combination is tried.
const FEW_BITS: u32 = 8;

#[derive(Debug)]
pub struct Chooser<'a> {
    choice: &'a Choice,
    pub draws: u64,
    freezes: usize,
    /// In a [`Choice::Case`]: how many results each narrow `freeze` could have had.
    pub cases: Vec<u32>,
}

impl<'a> Chooser<'a> {
    pub fn new(choice: &'a Choice) -> Self {
        Self { choice, draws: 0, freezes: 0, cases: Vec::new() }
    }

    fn draw(&mut self) -> u128 {
        self.draws += 1;
        match *self.choice {
            Choice::Ones => u128::MAX,
            Choice::Random(seed) => {
                fastrand::Rng::with_seed(seed.rotate_left(32) ^ self.draws).u128(..)
            }
            _ => 0,
        }
    }

    /// What one use sees.
    pub fn used(&mut self, scalar: Scalar) -> Scalar {
        Scalar { bits: with(scalar.bits, scalar.undef, self.draw()), ..scalar }
    }

    pub fn freeze(&mut self, scalar: Scalar, width: u32) -> Scalar {
        let free = if scalar.is_poison() { mask(width) } else { scalar.undef };
        let mut loose = if scalar.may_be_poison() { mask(width) } else { scalar.loose };
        let picked = match self.choice {
            _ if free == 0 => 0,
            Choice::Case(numbers) if free == loose && free.count_ones() <= FEW_BITS => {
                let number = numbers.get(self.cases.len()).copied().unwrap_or(0);
                self.cases.push(1 << free.count_ones());
                loose = 0;
                subsets(free).nth(number as usize).unwrap_or(0)
            }
            Choice::Frozen(values) => {
                self.freezes += 1;
                values.get(self.freezes - 1).copied().unwrap_or(0)
            }
            _ => self.draw(),
        };
        Scalar { loose, object: scalar.object, ..Scalar::exact(with(scalar.bits, free, picked)) }
    }
}

/// `bits`, but with those of `other` at `places`.
fn with(bits: u128, places: u128, other: u128) -> u128 {
    bits & !places | other & places
}

fn subsets(set: u128) -> impl Iterator<Item = u128> {
    std::iter::successors(Some(0), move |&last| (last != set).then(|| last.wrapping_sub(set) & set))
}

/// Why an operation on plain bits has no result.
#[derive(Debug, Clone, Copy)]
pub enum Fault {
    Poison(&'static str),
    Undefined(&'static str),
}

pub type Computed = Result<u128, Fault>;

/// What an operation knows of how unsettled operands affect its result.
#[derive(Debug, Clone, Copy, Default)]
pub struct Spread {
    /// No other bits can change.
    pub loose: u128,
    /// These are sure to be free.
    pub undef: u128,
    pub may_be_poison: bool,
    pub may_be_undefined: bool,
}

impl Spread {
    pub fn anywhere(width: u32, may_be_poison: bool) -> Self {
        Self { loose: mask(width), may_be_poison, ..Self::default() }
    }
}

type Operands = SmallVec<[u128; 3]>;

/// Every way to take one candidate for each operand.
fn combinations(operands: &[Scalar], candidates: impl Fn(Scalar) -> Vec<u128>) -> Vec<Operands> {
    operands.iter().fold(vec![Operands::new()], |starts, &operand| {
        let ends = candidates(operand);
        let extended = |start: &Operands, end| start.iter().copied().chain([end]).collect();
        starts.iter().flat_map(|start| ends.iter().map(move |&end| extended(start, end))).collect()
    })
}

/// The values of an `undef` at which operations tend to change their minds.
fn telling_values(operand: Scalar, all: &[Scalar]) -> Vec<u128> {
    let Some(top) = operand.undef.checked_ilog2().map(|place| 1 << place) else {
        return vec![operand.bits];
    };
    let lowest = 1 << operand.undef.trailing_zeros();
    let near = [operand.bits ^ lowest, operand.bits ^ top];
    let fills = [0, u128::MAX, top, !top].into_iter().chain(near);
    let fills = fills.chain(all.iter().map(|other| other.bits));
    fills.map(|fill| with(operand.bits, operand.undef, fill)).collect()
}

impl Machine<'_> {
    /// Lifts an operation on plain bits to operands that may be poison, `undef` or loose.
    pub(super) fn compute(
        &mut self,
        operands: &[Scalar],
        spread: impl FnOnce() -> Spread,
        operation: impl Fn(&[u128]) -> Computed,
    ) -> Going<Scalar> {
        let (mut result, mut bits, mut loose_count) = (Scalar::default(), [0; 3], 0);
        for (operand, seat) in operands.iter().zip(&mut bits) {
            if operand.is_poison() {
                return Ok(*operand);
            }
            *seat = operand.bits;
            result.marks |= operand.marks;
            result.origin = result.origin.or(operand.origin);
            loose_count += operand.loose.count_ones();
        }
        result.bits = match operation(&bits) {
            Ok(bits) => bits,
            Err(fault) => return self.fail(fault, result.origin),
        };
        if loose_count == 0 {
            return Ok(result);
        }
        self.spend(16)?;
        let mut spread = spread();
        // If `undef` can make the operation fail, it does: that is the most that it allows.
        for sample in combinations(operands, |operand| telling_values(operand, operands)) {
            match operation(&sample).map(|other| other ^ result.bits) {
                Err(fault) => return self.fail(fault, result.origin),
                Ok(change) if spread.undef == 0 && change.is_power_of_two() => {
                    spread.undef = change;
                }
                Ok(_) => {}
            }
        }
        if loose_count <= FEW_BITS {
            spread = Spread { undef: spread.undef, ..tried(operands, result.bits, operation) };
        }
        if spread.may_be_undefined {
            self.doubt("whether an operation is defined");
        }
        result.marks.set(Marks::MAYBE_POISON, result.may_be_poison() || spread.may_be_poison);
        Ok(Scalar { undef: spread.undef, loose: spread.loose | spread.undef, ..result }.tidied())
    }

    fn fail(&mut self, fault: Fault, blamed: Origin) -> Going<Scalar> {
        match fault {
            Fault::Poison(why) => Ok(Scalar::poison(self.origin(why))),
            Fault::Undefined(what) => Err(Stop::Undefined(what.into(), blamed)),
        }
    }

    pub(super) fn select(&mut self, condition: Scalar, arms: [Scalar; 2], width: u32) -> Scalar {
        let [mut taken, other] = if condition.bits == 1 { arms } else { [arms[1], arms[0]] };
        if condition.is_poison() {
            return condition;
        }
        if taken.is_poison() || condition.is_certain() {
            return taken;
        }
        if condition.undef != 0 && other.is_poison() {
            return other;
        }
        if condition.loose != 0 {
            let change = taken.bits ^ other.bits;
            let is_plain = taken.object == ObjectId::NONE && other.object == ObjectId::NONE;
            if condition.undef != 0 && taken.undef == 0 && is_plain && change.is_power_of_two() {
                taken.undef = change;
            }
            let is_same = change == 0 && taken.object == other.object;
            taken.loose |= other.loose | if is_plain || is_same { change } else { mask(width) };
            taken.marks |= other.marks & Marks::MAYBE_UNDEF;
            taken.marks.set(Marks::MAYBE_POISON, taken.may_be_poison() || other.may_be_poison());
        }
        taken.marks |= condition.marks;
        Scalar { origin: taken.origin.or(condition.origin), ..taken }.tidied()
    }
}

/// The exact spread, from every value that the operands might have.
fn tried(operands: &[Scalar], result: u128, operation: impl Fn(&[u128]) -> Computed) -> Spread {
    let values = |of: Scalar| subsets(of.loose).map(|flipped| of.bits ^ flipped).collect();
    let mut spread = Spread::default();
    for sample in combinations(operands, values) {
        match operation(&sample) {
            Ok(other) => spread.loose |= other ^ result,
            Err(Fault::Poison(_)) => spread.may_be_poison = true,
            Err(Fault::Undefined(_)) => spread.may_be_undefined = true,
        }
    }
    spread
}
