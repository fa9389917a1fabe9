//! The kinds that a block belongs to. They rule out most rules before their matchers run.

use crate::ir::{BlockId, Function, Op};

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy)]
    pub struct BlockKind: u16 {
        const SWITCH = 1 << 0;
        const INDIRECTBR = 1 << 1;
        const INVOKE = 1 << 2;
        const CATCHSWITCH = 1 << 3;
        const UNREACHABLE = 1 << 4;
        const BRANCH_ON_CONSTANT = 1 << 5;
        const BRANCH_TO_ONE_BLOCK = 1 << 6;
        const ONE_EDGE_IN = 1 << 7;
        const TWO_EDGES_IN = 1 << 8;
        const PHIS = 1 << 9;
        /// Nothing stands between the phis and the terminator.
        const EMPTY = 1 << 10;
        const ANY_BLOCK = 1 << 11;
    }
}

impl BlockKind {
    pub fn of(f: &Function, block: BlockId) -> Self {
        let mut kind = match f.terminator_op(block) {
            Op::Branch => Self::of_branch(f, block),
            Op::Unreachable => Self::UNREACHABLE,
            Op::Switch => Self::SWITCH,
            Op::IndirectBr => Self::INDIRECTBR,
            Op::Invoke(_) => Self::INVOKE,
            Op::CatchSwitch { .. } => Self::CATCHSWITCH,
            _ => Self::empty(),
        };
        kind.set(Self::ONE_EDGE_IN, f.incoming_count(block) == 1);
        kind.set(Self::TWO_EDGES_IN, f.incoming_count(block) == 2);
        kind.set(Self::PHIS, f.has_phis(block));
        kind.set(Self::EMPTY, f.is_empty(block));
        kind | Self::ANY_BLOCK
    }

    fn of_branch(f: &Function, block: BlockId) -> Self {
        let mut kind = Self::empty();
        if let Some((condition, [yes, no])) = f.branch(block) {
            kind.set(Self::BRANCH_ON_CONSTANT, condition.as_const().is_some());
            kind.set(Self::BRANCH_TO_ONE_BLOCK, yes == no);
        }
        kind
    }
}
