//! Inputs to try, written as `cfglens run` takes them, and a seeded supply of likely ones.

use indexmap::IndexSet;

use crate::check::interpreter::{Limits, Setup};
use crate::ir::{Function, Global, GlobalKind, Int, Op, Type, Value};

const LIMITS: Limits = Limits { steps: 10_000, depth: 64, memory: 4 << 20 };
/// How many numbers a pointer argument points to.
const ELEMENTS: u64 = 8;
const ANSWERS_PER_CALLEE: usize = 3;
const MOST_MEMBERS: u64 = 16;

#[derive(Debug, Clone, Default, PartialEq, serde::Serialize)]
pub struct Trial {
    pub args: Vec<String>,
    /// Each is `CALLEE=VALUE,…`.
    pub returns: Vec<String>,
    /// Each is `VARIABLE=VALUE`.
    pub globals: Vec<String>,
}

impl Trial {
    pub(super) fn setup(&self, f: &Function) -> Option<Setup> {
        Setup::parse(f, &self.args.join(","), &self.returns, &self.globals, LIMITS).ok()
    }

    /// Those that differ from this one in one place, and are easier to read.
    pub(super) fn simpler(&self) -> impl Iterator<Item = Self> {
        let with = |change: &dyn Fn(&mut Self)| {
            let mut other = self.clone();
            change(&mut other);
            other
        };
        let returns = (0..self.returns.len()).map(move |at| with(&|it| _ = it.returns.remove(at)));
        let globals = (0..self.globals.len()).map(move |at| with(&|it| _ = it.globals.remove(at)));
        let args = (0..self.args.len()).flat_map(move |at| {
            let plainer = ["null", "0", "1", "2", "3", "[0; 16]"]
                .into_iter()
                .take_while(move |it| *it != self.args[at]);
            plainer.map(move |text| with(&|it| it.args[at] = text.into()))
        });
        returns.chain(globals).chain(args)
    }
}

/// Makes trials from the numbers that the two versions mention, and their neighbours.
pub struct Guesser<'f> {
    f: &'f Function,
    numbers: Vec<i128>,
    outside: Vec<&'static Global>,
    catches: bool,
    state: u64,
    /// One value in so many is poison or `undef`; none if zero.
    pub rarity: usize,
}

/// Whether a trial can say what calls of this function return.
pub fn is_external(f: &Function, global: &Global) -> bool {
    matches!(global.kind, GlobalKind::Function { .. })
        && f.facts().has_global(&global.name)
        && f.facts().definition(&global.name).is_none()
        && !global.name.text().starts_with("llvm.")
        && !global.name.text().contains('=')
}

impl<'f> Guesser<'f> {
    pub fn new(f: [&'f Function; 2], seed: u64) -> Self {
        let insts = f.iter().flat_map(|f| f.blocks().flat_map(|it| f.insts(it)).map(|it| &f[it]));
        let operands: IndexSet<Value> =
            insts.clone().flat_map(|it| it.operands.iter().copied()).collect();
        let numbers = operands.iter().filter_map(|it| it.as_int()).map(Int::signed).chain([0]);
        let is_settable = |global: &&Global| match global.kind {
            GlobalKind::Variable { .. } => {
                !global.keywords.has("constant") && f[0].facts().has_global(&global.name)
            }
            _ => is_external(f[0], global),
        };
        Self {
            f: f[0],
            numbers: numbers.collect(),
            outside: operands.iter().filter_map(|it| it.as_global()).filter(is_settable).collect(),
            catches: insts.clone().any(|it| matches!(it.op, Op::Invoke(_))),
            state: seed,
            rarity: 0,
        }
    }

    /// Knuth's linear congruential generator, of which the high bits are the good ones.
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % bound
    }

    pub fn next(&mut self) -> Trial {
        let mut trial = Trial::default();
        for (index, argument) in self.f.arguments().iter().enumerate() {
            let earlier = self.f.arguments()[..index].iter().rfind(|it| it.ty == argument.ty);
            trial.args.push(match earlier.filter(|_| argument.ty.is_ptr() && self.below(4) == 0) {
                Some(earlier) => format!("%{}", earlier.name),
                None => self.value(argument.ty).unwrap_or_else(|| "zeroinitializer".into()),
            });
        }
        for global in self.outside.clone() {
            let name = global.name.readable();
            match &global.kind {
                GlobalKind::Variable { contents, .. } => {
                    trial.globals.extend(self.value(*contents).map(|it| format!("{name}={it}")));
                }
                GlobalKind::Function { ty, attrs, .. } => {
                    let answers = (0..ANSWERS_PER_CALLEE)
                        .map(|_| self.answer(ty.result, !attrs.has("nounwind")));
                    let answers: Option<Vec<_>> = answers.collect();
                    let answers = answers.filter(|all| all.iter().any(|it| it != "void"));
                    trial.returns.extend(answers.map(|all| format!("{name}={}", all.join(","))));
                }
                _ => {}
            }
        }
        trial
    }

    fn answer(&mut self, ty: Type, may_throw: bool) -> Option<String> {
        match ty {
            _ if may_throw && self.catches && self.below(5) == 0 => Some("throw".into()),
            Type::Void => Some("void".into()),
            _ => self.value(ty),
        }
    }

    fn value(&mut self, ty: Type) -> Option<String> {
        const FLOATS: [&str; 8] = ["0.0", "1.0", "-1.0", "-0.0", "0.5", "1e30", "inf", "nan"];
        if self.rarity > 0 && self.below(self.rarity) == 0 {
            return Some(["poison", "undef"][self.below(2)].into());
        }
        Some(match ty {
            Type::Int(width) => self.integer(width.min(Int::MAX_WIDTH)).to_string(),
            Type::Float(_) => FLOATS[self.below(FLOATS.len())].into(),
            Type::Ptr(_) => match self.below(8) {
                0 => "null".into(),
                1 if self.below(2) == 0 => "i8[0; 64]+1".into(),
                1 => format!("i8[{}]", self.integer(8)),
                2 => "i8[0; 1024]".into(),
                _ => format!("i32{}", self.list(Type::Int(32), ELEMENTS)?),
            },
            Type::Array(it) | Type::Vector(it) if it.len <= MOST_MEMBERS => {
                self.list(it.element, it.len)?
            }
            _ => return None,
        })
    }

    fn list(&mut self, element: Type, len: u64) -> Option<String> {
        let members: Option<Vec<_>> = (0..len).map(|_| self.value(element)).collect();
        Some(format!("[{}]", members?.join(", ")))
    }

    fn integer(&mut self, width: u32) -> Int {
        let mentioned = self.below(self.numbers.len());
        let (mentioned, least) = (self.numbers[mentioned], Int::signed_min(width).signed());
        let number = match self.below(10) {
            0..3 => self.below(8) as i128 - 2,
            3..6 => mentioned,
            6 | 7 => mentioned.wrapping_add([1, -1][self.below(2)]),
            8 => [least, !least, width.into()][self.below(3)],
            _ => self.below(1 << 31) as i128 - (1 << 30),
        };
        Int::from_signed(width, number)
    }
}
