//! The state of a run, and its loop: one instruction after another, with a stack of frames.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::choice::{Choice, Chooser};
use super::memory::{Memory, ObjectId, State};
use super::promises::Permissions;
use super::record::{End, Place, Record, Run, Source};
use super::value::{Datum, Origin, Scalar};
use super::{Going, Program, Setup, Stop, undefined, unmodelled};
use crate::ir::{BlockId, Function, Global, InstId, Name, Op, Type, Value};

/// One call of a function of the module.
pub(super) struct Frame {
    pub function: Arc<Function>,
    pub arguments: Vec<Datum>,
    /// By the id of the instruction.
    pub results: Vec<Datum>,
    pub at: InstId,
    pub allocas: Vec<ObjectId>,
    pub permissions: Permissions,
}

pub(super) struct Machine<'a> {
    pub program: &'a Program,
    pub setup: &'a Setup,
    pub chooser: Chooser<'a>,
    pub pointer_width: u32,
    pub memory: Memory,
    pub frames: Vec<Frame>,
    pub record: Record,
    /// Those of the outermost call.
    pub arguments: Vec<Datum>,
    pub is_admitting_arguments: bool,
    /// The address of each global and `blockaddress` that has been named, and for code the way back.
    pub globals: FxHashMap<Value, Scalar>,
    pub code: FxHashMap<ObjectId, Value>,
    pub uninitialised: Vec<(&'static Global, Type, ObjectId)>,
    pub is_initialising: bool,
    /// How often each external function has been called.
    pub calls: FxHashMap<Name, usize>,
    /// The type of the latest exception, and what the `landingpad` that it reached yields.
    pub thrown: Option<Name>,
    pub landed: Datum,
    /// The types of exceptions, by the number that `llvm.eh.typeid.for` gives them, less one.
    pub type_ids: IndexSet<Option<Name>, FxBuildHasher>,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program, setup: &'a Setup, choice: &'a Choice) -> Self {
        let pointer_width = program.main.facts().layout().pointer_width(Type::Ptr(0)).clamp(8, 128);
        Self {
            program,
            setup,
            chooser: Chooser::new(choice),
            pointer_width,
            memory: Memory::new(pointer_width, setup.limits.memory),
            frames: Vec::new(),
            record: Record::default(),
            arguments: Vec::new(),
            is_admitting_arguments: true,
            globals: FxHashMap::default(),
            code: FxHashMap::default(),
            uninitialised: Vec::new(),
            is_initialising: false,
            calls: FxHashMap::default(),
            thrown: None,
            landed: Datum::void(),
            type_ids: IndexSet::default(),
        }
    }

    pub fn run(mut self) -> Run {
        let end = self.run_to_end().unwrap_or_else(|stop| End::Stopped(stop, self.place()));
        let last_writes = self.take_writes();
        Run {
            function: self.program.main.clone(),
            end,
            last_writes,
            record: self.record,
            memory: self.memory,
            has_chosen: self.chooser.draws > 0,
            cases: self.chooser.cases,
        }
    }

    fn run_to_end(&mut self) -> Going<End> {
        self.start()?;
        loop {
            self.spend(1)?;
            if let Some(end) = self.step()? {
                return Ok(end);
            }
        }
    }

    fn step(&mut self) -> Going<Option<End>> {
        let (f, id) = (self.frame().function.clone(), self.frame().at);
        let (inst, block) = (&f[id], f.block_of(id));
        match inst.op {
            Op::Call(_) | Op::Invoke(_) => return self.call(&f, inst),
            Op::Ret => return self.leave(inst.operands.first().copied()),
            Op::Resume => return self.resume(),
            Op::Unreachable => return undefined("it reaches `unreachable`"),
            Op::Jump => self.jump(f.successor(block, 0))?,
            Op::Branch | Op::Switch => {
                let condition = self.operand(inst.operands[0])?.scalar();
                let condition = self.exposed(condition, self.width(f.type_of(inst.operands[0]))?);
                let bits = self.settled(condition, "the condition of the branch")?;
                let is_case = |case: &Value| case.int_bits() == Some(bits);
                let slot = match inst.op {
                    Op::Branch => usize::from(bits == 0),
                    _ => inst.operands[1..].iter().position(is_case).map_or(0, |case| case + 1),
                };
                self.spend(inst.operands.len() as u64 / 64)?;
                self.jump(f.successor(block, slot))?;
            }
            Op::IndirectBr => {
                let address = self.operand(inst.operands[0])?.scalar();
                let target = self.code_at(address)?.and_then(|code| f.addressed_block(code));
                match target.filter(|&target| f.successors(block).any(|listed| listed == target)) {
                    Some(target) => self.jump(target)?,
                    None => return undefined("it jumps to an address that it does not list"),
                }
            }
            op if op.is_terminator() => return unmodelled(format!("`{}`", op.keyword())),
            _ => {
                let result = self.evaluate(&f, inst)?;
                self.proceed(result)?;
            }
        }
        Ok(None)
    }

    /// Ends the current instruction, which has given `result`.
    pub fn proceed(&mut self, result: Datum) -> Going<()> {
        let frame = self.frame_mut();
        frame.results[frame.at.index()] = result;
        match frame.function.next_inst(frame.at) {
            Some(next) => frame.at = next,
            None => {
                let normal = frame.function.successor(frame.function.block_of(frame.at), 0);
                self.jump(normal)?;
            }
        }
        Ok(())
    }

    pub fn jump(&mut self, target: BlockId) -> Going<()> {
        let f = self.frame().function.clone();
        let from = f.block_of(self.frame().at);
        if self.frames.len() == 1 {
            self.record.path.push(target);
        }
        // All phis read before any is written.
        let mut arrivals = SmallVec::<[_; 4]>::new();
        for phi in f.phis(target) {
            self.frame_mut().at = phi;
            let datum = self.operand(f.incoming_value(phi, from))?;
            arrivals.push((phi, self.with_float_flags(datum, &f[phi])?));
        }
        self.spend(arrivals.len() as u64)?;
        let frame = self.frame_mut();
        arrivals.into_iter().for_each(|(phi, datum)| frame.results[phi.index()] = datum);
        frame.at = f.first_non_phi(target);
        Ok(())
    }

    pub fn operand(&mut self, value: Value) -> Going<Datum> {
        let datum = match value {
            Value::Inst(inst) => self.frame().results[inst.index()].clone(),
            Value::Arg(index) => self.frame().arguments[index as usize].clone(),
            Value::Const(constant) => self.constant(value, constant.as_ref())?,
        };
        Ok(match datum {
            Datum::One(scalar) if scalar.undef != 0 => self.chooser.used(scalar).into(),
            other => other,
        })
    }

    /// The bits of a value that must be neither poison nor `undef`.
    pub fn settled(&mut self, scalar: Scalar, role: &'static str) -> Going<u128> {
        if let Some(flaw) = scalar.flaw() {
            return Err(Stop::Undefined(format!("{role} is {flaw}"), scalar.origin));
        }
        self.rely_on(scalar, role);
        Ok(scalar.bits)
    }

    /// The function or `blockaddress` that a pointer stands for.
    pub fn code_at(&mut self, pointer: Scalar) -> Going<Option<Value>> {
        self.settled(pointer, "the address of the code")?;
        if pointer.object == ObjectId::NONE && pointer.bits != 0 {
            return unmodelled(format!("the code at address {:#x}", pointer.bits));
        }
        Ok(self.code.get(&pointer.object).copied().filter(|_| self.memory.offset(pointer) == 0))
    }

    /// Makes a new object part of the current frame.
    pub fn adopt(&mut self, object: ObjectId) {
        let Frame { function: f, at, allocas, .. } = self.frame_mut();
        allocas.push(object);
        if f.users(*at).any(|user| f[user].is_intrinsic("lifetime.start")) {
            self.memory[object].state = State::Dormant;
        }
    }

    pub fn spend(&mut self, steps: u64) -> Going<()> {
        self.record.steps += steps;
        match self.setup.limits.steps {
            most if self.record.steps > most => {
                Err(Stop::Limit(format!("it has not ended after {most} steps")))
            }
            _ => Ok(()),
        }
    }

    pub fn frame(&self) -> &Frame {
        self.frames.last().expect("instructions run in a frame")
    }

    pub fn frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("instructions run in a frame")
    }

    pub fn function(&self) -> &Function {
        self.frames.last().map_or(&self.program.main, |frame| &frame.function)
    }

    pub fn is_null_valid(&self) -> bool {
        self.function().attrs().has("null_pointer_is_valid")
    }

    pub fn place(&self) -> Option<Place> {
        self.frames.last().map(|frame| Place { function: frame.function.clone(), inst: frame.at })
    }

    /// The current instruction, as the source of some poison or `undef`.
    pub fn origin(&mut self, why: &'static str) -> Origin {
        let source =
            self.place().map_or_else(|| Source::Outside(why.into()), |at| Source::Inst(at, why));
        self.record.origin(source)
    }

    pub fn origin_outside(&mut self, label: &str) -> Origin {
        self.record.origin(Source::Outside(label.into()))
    }
}
