//! What can be told of a block at a glance. It rules out most rules before their matchers run.

use crate::ir::{BlockId, Function, Op};

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy)]
    pub struct Glance: u16 {
        const BRANCH = 1 << 0;
        const SWITCH = 1 << 1;
        const INDIRECTBR = 1 << 2;
        const INVOKE = 1 << 3;
        const CATCHSWITCH = 1 << 4;
        const ONE_EDGE_IN = 1 << 5;
        const TWO_EDGES_IN = 1 << 6;
        const PHIS = 1 << 7;
        /// Nothing stands between the phis and the terminator.
        const EMPTY = 1 << 8;
    }
}

impl Glance {
    pub fn at(f: &Function, block: BlockId) -> Self {
        let mut glance = match f.exit(block) {
            Op::Branch => Self::BRANCH,
            Op::Switch => Self::SWITCH,
            Op::IndirectBr => Self::INDIRECTBR,
            Op::Invoke(_) => Self::INVOKE,
            Op::CatchSwitch { .. } => Self::CATCHSWITCH,
            _ => Self::empty(),
        };
        glance.set(Self::ONE_EDGE_IN, f.incoming_count(block) == 1);
        glance.set(Self::TWO_EDGES_IN, f.incoming_count(block) == 2);
        glance.set(Self::PHIS, f.has_phis(block));
        glance.set(Self::EMPTY, f.is_empty(block));
        glance
    }
}
