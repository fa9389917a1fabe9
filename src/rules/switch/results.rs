//! The constants that a switch picks, where all its edges only lead to the phis of one block.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::switch_inst::SwitchInst;
use crate::analysis::fold;
use crate::ir::{Constant, Int, Use};
use crate::rules::prelude::*;

/// A constant for each phi of the join.
pub type Row = SmallVec<[Value; 2]>;

/// A switch whose first case leads to the phis of `join`, with nothing to do on the way.
#[derive(Clone, Copy)]
pub struct Picker {
    pub switch: SwitchInst,
    pub join: BlockId,
}

impl Picker {
    pub fn at(f: &Function, block: BlockId) -> Verdict<Self> {
        let switch = SwitchInst::at(f, block)?;
        let (value, target) = switch.cases(f).next().shape()?;
        let join = Walk::along(f, switch, Some(value), target).end;
        shape!(f.has_phis(join));
        Ok(Self { switch, join })
    }

    /// What the case for `value` gives.
    pub fn row(self, f: &Function, value: Int, target: BlockId) -> Verdict<Row> {
        self.results(f, Some(value), target)
    }

    pub fn default_row(self, f: &Function) -> Verdict<Row> {
        self.results(f, None, self.switch.default)
    }

    fn results(self, f: &Function, value: Option<Int>, target: BlockId) -> Verdict<Row> {
        let walk = Walk::along(f, self.switch, value, target);
        let way = || {
            value.map_or_else(
                || sentence!("the default"),
                |value| sentence!("the case for {}", value),
            )
        };
        if walk.end != self.join {
            return match walk.obstacle {
                Some(inst) => {
                    refusal!("{} does more than pick a constant: {} holds {}", way(), target, inst)
                }
                None => refusal!(
                    "{} leads to {}, and not to {} as the first case does",
                    way(),
                    walk.end,
                    self.join
                ),
            }
            .into();
        }
        let result = |phi: InstId| {
            let input = f.incoming_value(phi, walk.last_source);
            let Some(constant) = walk.constant(input) else {
                return refusal!(
                    "{} gives the phi {} no constant, but {}",
                    way(),
                    Value::Inst(phi),
                    input
                )
                .into();
            };
            guard!(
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
    subject: (Value, Option<Int>),
    folded: FxHashMap<InstId, Value>,
}

impl Walk {
    fn along(f: &Function, switch: SwitchInst, value: Option<Int>, target: BlockId) -> Self {
        let (subject, folded) = ((switch.subject, value), FxHashMap::default());
        let mut walk =
            Self { end: target, last_source: switch.block, obstacle: None, subject, folded };
        for inst in f.insts(target) {
            if f[inst].op == Op::Jump {
                (walk.end, walk.last_source) = (f.successor(target, 0), target);
            } else if let Some(constant) =
                walk.fold(f, inst).filter(|_| is_used_only_locally(f, inst))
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
        match self.subject {
            _ if value.is_constant() => Some(value),
            (subject, known) if subject == value => known.map(Value::from),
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
                let operands: Option<Row> =
                    operands.iter().map(|&operand| self.constant(operand)).collect();
                fold::constant(f, &Inst::new(*op, f[inst].ty, operands?).with_flags(f[inst].flags))
            }
        }
    }
}

/// If anything else used the instruction, its block could not be skipped.
fn is_used_only_locally(f: &Function, inst: InstId) -> bool {
    let block_of_use = |Use { user, index }| {
        if f[user].is_phi() { f[user].incoming_block(index) } else { f.block_of(user) }
    };
    f.uses(inst).map(block_of_use).all(|block| block == f.block_of(inst))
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
            Some(
                Constant::Int(_)
                | Constant::Number { .. }
                | Constant::Undef(_)
                | Constant::Poison(_),
            ) => return true,
            _ => return false,
        }
    }
}

fn is_offset_in_bounds(text: &str, parts: &[Value]) -> bool {
    let keeps_object =
        text.starts_with("getelementptr inbounds") || text.starts_with("addrspacecast");
    keeps_object
        && parts
            .split_first()
            .is_some_and(|(_, indices)| indices.iter().all(|index| index.as_int().is_some()))
}
