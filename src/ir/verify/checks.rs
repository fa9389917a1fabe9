//! What must hold of one block, edge or instruction, apart from dominance.

use rustc_hash::FxHashSet;

use crate::ir::{BlockId, Function, Inst, InstId, Op, Slot, Type, Use, Value};

pub type Check = Result<(), &'static str>;

pub fn require(holds: bool, complaint: &'static str) -> Check {
    if holds { Ok(()) } else { Err(complaint) }
}

pub fn block(f: &Function, block: BlockId) -> Check {
    end(f, block)?;
    f.insts(block).try_for_each(|inst| place(f, inst))?;
    if block == f.entry() {
        entry(f)?;
    }
    (0..f.successor_count(block)).try_for_each(|index| edge(f, Slot { block, index }))
}

pub fn end(f: &Function, block: BlockId) -> Check {
    let last = f.insts(block).next_back();
    require(last.is_some_and(|last| f[last].op.is_terminator()), "has no terminator")
}

pub fn entry(f: &Function) -> Check {
    require(f.incoming_count(f.entry()) == 0, "is the entry, but has a predecessor")
}

/// Whether the instruction may follow the one above it.
pub fn place(f: &Function, inst: InstId) -> Check {
    let Some(above) = f.previous_inst(inst).map(|above| &f[above]) else { return Ok(()) };
    require(!above.op.is_terminator(), "has code below a terminator")?;
    require(above.is_phi() || !f[inst].is_phi(), "has a phi below other code")?;
    require(above.is_phi() || !f[inst].op.is_pad(), "has a pad below other code")
}

pub fn edge(f: &Function, Slot { block, index }: Slot) -> Check {
    let target = f.successor(block, index);
    require(f.has_block(target), "leads to a block that is gone")?;
    let unwinds = f.unwind_slot(block) == Some(index)
        || matches!(f.terminator_op(block), Op::CatchSwitch { .. });
    let first = f.insts(target).map(|inst| f[inst].op).find(|op| *op != Op::Phi);
    require(
        unwinds == first.is_some_and(Op::is_pad),
        "has a normal edge to a pad, or unwinds to a block that is none",
    )
}

pub fn inst(f: &Function, id: InstId) -> Check {
    let (inst, block) = (&f[id], f.block_of(id));
    let has_type = |values: &[Value], ty: Type| values.iter().all(|&value| f.type_of(value) == ty);
    let slots = f.successor_count(block);
    let fits = match inst.op {
        Op::Binary(_) => has_type(&inst.operands, inst.ty),
        Op::ICmp(_) | Op::FCmp(_) => has_type(&inst.operands, f.type_of(inst.operands[0])),
        Op::Select => {
            f.type_of(inst.operands[0]).scalar() == Type::BOOL
                && has_type(&inst.operands[1..], inst.ty)
        }
        Op::Phi => phi_entries(f, inst, block).map(|()| has_type(&inst.operands, inst.ty))?,
        Op::Jump => slots == 1,
        Op::Branch => slots == 2 && has_type(&inst.operands, Type::BOOL),
        Op::Switch => {
            let distinct: FxHashSet<_> = inst.operands[1..].iter().collect();
            require(distinct.len() == inst.operands.len() - 1, "repeats a case")?;
            slots == inst.operands.len() && has_type(&inst.operands, f.type_of(inst.operands[0]))
        }
        Op::Ret | Op::Resume | Op::Unreachable => slots == 0,
        _ => true,
    };
    require(fits, "has operands or targets that do not fit it")?;
    let arms = match inst.op {
        Op::Branch | Op::Switch | Op::IndirectBr => slots..=slots,
        Op::Select => 2..=2,
        Op::Call(_) => 1..=1,
        _ => 1..=slots.max(1),
    };
    require(
        f.weights(id).is_none_or(|weights| arms.contains(&weights.counts.len())),
        "has the wrong number of weights",
    )
}

fn phi_entries(f: &Function, phi: &Inst, block: BlockId) -> Check {
    let mut entries: Vec<_> = phi.entries().collect();
    let mut predecessors: Vec<_> = f.predecessors(block).collect();
    // Both tend to be a few sorted runs, which a stable sort only has to merge.
    entries.sort_by_key(|&(_, source)| source);
    predecessors.sort();
    let sources = entries.iter().map(|&(_, source)| source);
    require(sources.eq(predecessors), "does not have one entry per incoming edge")?;
    let is_consistent = entries.windows(2).all(|pair| pair[0].1 != pair[1].1 || pair[0] == pair[1]);
    require(is_consistent, "gets two values from one block")
}

/// One changed entry. If each agrees with the first and the next from its source, all of those agree.
pub fn phi_entry(f: &Function, Use { user, index }: Use) -> Check {
    let phi = &f[user];
    let (value, source) = (phi.operands[index], phi.incoming_block(index));
    require(f.type_of(value) == phi.ty, "has an entry of another type")?;
    let mut parallel =
        [0, index + 1].into_iter().filter_map(|at| phi.sources.first_from(source, at));
    require(parallel.all(|at| phi.operands[at] == value), "gets two values from one block")
}

pub fn use_list(f: &Function, def: InstId) -> Check {
    let is_current =
        |Use { user, index }| f.has_inst(user) && f[user].operands.get(index) == Some(&def.into());
    require(f.uses(def).all(is_current), "has a stale use")
}
