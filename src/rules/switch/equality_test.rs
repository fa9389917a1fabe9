//! Terminators that compare one value with constants: switches, and branches on `==` or `!=`.
//!
//! Reading both as a list of cases and a default lets the rules treat them alike.

use crate::rules::prelude::*;

/// Merging copies a switch into each predecessor, so its edges in times its edges out are limited.
const MOST_EDGES: usize = 128;

#[derive(Clone, Copy)]
pub struct EqualityTest {
    pub block: BlockId,
    /// The value that is tested: an integer or a pointer.
    pub compared: Value,
    form: Form,
}

#[derive(Clone, Copy)]
enum Form {
    Switch,
    /// The edge in `slot` is taken if the compared value is `constant`.
    Branch {
        compare: InstId,
        constant: Int,
        slot: usize,
    },
}

impl EqualityTest {
    pub fn at(f: &Function, block: BlockId) -> Option<Self> {
        let (tested, form) = match f.switch(block) {
            Some((tested, _)) if f.type_of(tested).int_width()? <= Int::MAX_WIDTH => {
                (tested, Form::Switch)
            }
            _ => {
                let (condition, _) = f.branch(block)?;
                let (predicate, tested, constant) = comparison(f, condition)?;
                let slot = [Predicate::Eq, Predicate::Ne].iter().position(|p| *p == predicate)?;
                (tested, Form::Branch { compare: condition.as_inst()?, constant, slot })
            }
        };
        let pointer = pattern::cast(f, tested, CastOp::PtrToInt).filter(|&pointer| {
            address_width(f, f.type_of(pointer)).map(Type::Int) == Some(f.type_of(tested))
        });
        Some(Self { block, compared: pointer.unwrap_or(tested), form })
    }

    /// Whether the two are tests of one value, in different blocks.
    pub fn repeats(self, other: Self) -> bool {
        self.compared == other.compared && self.block != other.block
    }

    /// Whether it pays to take the test apart. A compare with other uses would stay all the same.
    pub fn check_worth_folding(self, f: &Function) -> Verdict<()> {
        let (incoming, outgoing) = (f.incoming_count(self.block), f.successor_count(self.block));
        if let Form::Branch { compare, .. } = self.form {
            profit!(f.use_count(compare) == 1, "{} has other uses than its branch", compare);
        }
        profit!(
            !self.is_switch() || incoming < MOST_EDGES / outgoing,
            "the switch in {} is too large, with {} edges out and {} in",
            self.block,
            outgoing,
            incoming
        );
        Ok(())
    }

    pub fn is_switch(self) -> bool {
        matches!(self.form, Form::Switch)
    }

    /// The first instruction of the block that is no part of the test.
    pub fn other_code(self, f: &Function) -> Option<InstId> {
        let is_part = |inst: InstId| match self.form {
            Form::Branch { compare, .. } if compare == inst => true,
            _ => f[inst].op.is_terminator() || f[inst].is_intrinsic("pseudoprobe"),
        };
        f.insts(self.block).find(|&inst| !is_part(inst))
    }

    /// Where all values go that have no case.
    pub fn default(self, f: &Function) -> BlockId {
        match self.form {
            Form::Switch => f.successor(self.block, 0),
            Form::Branch { slot, .. } => f.successor(self.block, 1 - slot),
        }
    }

    pub fn cases(self, f: &Function) -> Vec<(Int, BlockId)> {
        match self.form {
            Form::Switch => {
                let cases = f.cases(self.block);
                cases.filter_map(|(value, target)| Some((value.as_int()?, target))).collect()
            }
            Form::Branch { constant, slot, .. } => vec![(constant, f.successor(self.block, slot))],
        }
    }

    /// The weight of the default, then that of each case.
    pub fn weights(self, f: &Function) -> Option<Vec<u64>> {
        let mut weights = branch_weights(f, self.block)?;
        if let Form::Branch { slot: 0, .. } = self.form {
            weights.reverse();
        }
        Some(weights)
    }
}

/// Reads `condition` as `compared PREDICATE constant`. A constant pointer counts as its address,
/// and `trunc nuw %x to i1` as `%x != 0`.
pub fn comparison(f: &Function, condition: Value) -> Option<(Predicate, Value, Int)> {
    if let Some(compare) = pattern::compare(f, condition) {
        let constant = compare.right.as_int().or_else(|| address(f, compare.right))?;
        return Some((compare.predicate, compare.left, constant));
    }
    let compared = pattern::truth_of(f, condition)?;
    let width = f.type_of(compared).small_int_width()?;
    Some((Predicate::Ne, compared, Int::new(width, 0)))
}

/// The number that `null` or `inttoptr (N)` stands for.
fn address(f: &Function, pointer: Value) -> Option<Int> {
    let constant = pointer.as_const()?;
    let width = address_width(f, constant.ty())?;
    match constant {
        Constant::Zero(_) => Some(Int::new(width, 0)),
        Constant::Expression { text, parts, .. } if text.starts_with("inttoptr") => {
            Some(Int::new(width, parts.first()?.as_int()?.unsigned()))
        }
        _ => None,
    }
}

/// `None` for all but pointers whose address stays the same, which a garbage collector's may not.
fn address_width(f: &Function, ty: Type) -> Option<u32> {
    let layout = f.facts().layout();
    let width = (ty.is_ptr() && !layout.is_non_integral(ty)).then(|| layout.pointer_width(ty));
    width.filter(|&width| width <= Int::MAX_WIDTH)
}

/// `compared` as something that the terminator of `block` can switch on.
pub fn as_integer(f: &mut Function, block: BlockId, compared: Value) -> Value {
    let Some(width) = address_width(f, f.type_of(compared)) else { return compared };
    Builder::before_terminator(f, block).cast(
        CastOp::PtrToInt,
        compared,
        Type::Int(width),
        "magicptr",
    )
}

/// Replaces the terminator of `block` by a switch. Phis are left to the caller.
pub fn set_switch(
    f: &mut Function,
    block: BlockId,
    compared: Value,
    default: BlockId,
    cases: impl Iterator<Item = (Int, BlockId)> + Clone,
) -> InstId {
    let operands = std::iter::once(compared).chain(cases.clone().map(|(value, _)| value.into()));
    let switch = Inst::void(Op::Switch, operands).located_like(&f[f.terminator(block)]);
    f.replace_terminator(block, switch, std::iter::once(default).chain(cases.map(|case| case.1)))
}
