//! The constants that a switch picks, where all its edges only lead to the phis of one block.
//!
//! ```text
//!   switch %x: 1 → join, 2 → arm, …        arm:   %y = mul %x, 10
//!   join:  phi [7, switch], [%y, arm]             br join
//! ```
//!
//! The case for 1 has the *result* 7, and that for 2 has 20. An edge may lead through one block on
//! its way to the *join*, LLVM's common destination, if all the code there folds to constants.

use super::prelude::*;

/// A constant for each phi of the join.
pub type Row = SmallVec<[Value; 2]>;

/// A switch whose first case leads to the phis of `join`, with nothing to do on the way.
#[derive(Clone, Copy)]
pub struct CaseResults {
    pub switch: SwitchInst,
    pub join: BlockId,
}

impl CaseResults {
    pub fn at(f: &Function, block: BlockId) -> Verdict<Self> {
        let switch = SwitchInst::at(f, block)?;
        let (value, target) = switch.cases(f).next().shape()?;
        let join = Walk::along(f, switch, Some(value), target).end;
        shape!(f.has_phis(join));
        Ok(Self { switch, join })
    }

    /// What a case gives, or with `None` the default.
    pub fn row(self, f: &Function, case: Option<(Int, BlockId)>) -> Verdict<Row> {
        let (value, target) = (case.map(|it| it.0), case.map_or(self.switch.default, |it| it.1));
        let walk = Walk::along(f, self.switch, value, target);
        let way = || match value {
            Some(value) => sentence!("the case for {}", value),
            None => sentence!("the default"),
        };
        if let Some(inst) = walk.obstacle.filter(|_| walk.end != self.join) {
            refuse!(Shape, "{} does more than pick a constant: {} holds {}", way(), target, inst);
        }
        shape!(
            walk.end == self.join,
            "{} leads to {}, and not to {} as the first case does",
            way(),
            walk.end,
            self.join
        );
        let result = |phi: InstId| {
            let input = f.incoming_value(phi, walk.last_source);
            let Some(constant) = walk.constant(input) else {
                let phi = Value::Inst(phi);
                refuse!(Shape, "{} gives the phi {} no constant, but {}", way(), phi, input);
            };
            // A table is filled once, but a thread-local variable has another address in each thread.
            safety!(
                is_known_at_link_time(constant),
                "{} gives {}, which a table could not hold",
                way(),
                constant
            );
            Ok(constant)
        };
        f.phis(self.join).map(result).collect()
    }
}

/// One edge of the switch, followed through a block whose code is all constant on that edge.
struct Walk {
    end: BlockId,
    /// The block from which `end` is entered.
    last_source: BlockId,
    /// What stopped the walk at the edge's own target.
    obstacle: Option<InstId>,
    condition: (Value, Option<Int>),
    folded: FxHashMap<InstId, Value>,
}

impl Walk {
    fn along(f: &Function, switch: SwitchInst, value: Option<Int>, target: BlockId) -> Self {
        let (condition, folded) = ((switch.condition, value), FxHashMap::default());
        let mut walk =
            Self { end: target, last_source: switch.block, obstacle: None, condition, folded };
        for inst in f.insts(target) {
            if f[inst].op == Op::Jump {
                (walk.end, walk.last_source) = (f.successor(target, 0), target);
            } else if let Some(constant) = walk.fold(f, inst)
// If another block used the instruction, this one could not be skipped.
&& f.uses(inst).all(|used| f.block_of_use(used) == target)
            {
                walk.folded.insert(inst, constant);
            } else {
                walk.obstacle = Some(inst);
                break;
            }
        }
        walk
    }

    fn constant(&self, value: Value) -> Option<Value> {
        match self.condition {
            _ if value.is_constant() => Some(value),
            (condition, known) if condition == value => known.map(Value::from),
            _ => self.folded.get(&value.as_inst()?).copied(),
        }
    }

    fn fold(&self, f: &Function, inst: InstId) -> Option<Value> {
        let Inst { op, operands, .. } = &f[inst];
        match op {
            _ if f[inst].is_phi() || op.is_terminator() => None,
            Op::Select => {
                self.constant(operands[if self.constant(operands[0])?.as_bool()? { 1 } else { 2 }])
            }
            _ => {
                let constants: Option<Row> = operands.iter().map(|&it| self.constant(it)).collect();
                fold::constant(f, &Inst::new(*op, f[inst].ty, constants?).with_flags(f[inst].flags))
            }
        }
    }
}

/// A number, or an address that is the same for all threads and needs no code to work out.
fn is_known_at_link_time(mut value: Value) -> bool {
    loop {
        match value.as_const() {
            Some(Constant::Expression { text, parts, .. }) if is_offset_in_bounds(text, parts) => {
                value = parts[0]
            }
            Some(Constant::Global(global)) => {
                return !global.keywords.has("thread_local") && !global.keywords.has("dllimport");
            }
            Some(Constant::Zero(ty)) => return ty.is_ptr(),
            Some(Constant::Int(_) | Constant::Number { .. }) => return true,

            _ => return value.is_undefined(),
        }
    }
}

fn is_offset_in_bounds(text: &str, parts: &[Value]) -> bool {
    let keeps_object =
        text.starts_with("getelementptr inbounds") || text.starts_with("addrspacecast");
    keeps_object && !parts.is_empty() && parts[1..].iter().all(|index| index.as_int().is_some())
}
