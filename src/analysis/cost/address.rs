//! A `getelementptr` is free if a load or store could compute the address by itself.

use super::{BASIC, Costs, FREE};
use crate::analysis::pointers::{self, Step};
use crate::analysis::target::Machine;
use crate::ir::{Global, Op, Type, Value};

/// `global + offset + index * scale`, or with a register in place of the global.
struct Address {
    global: Option<&'static Global>,
    offset: i64,
    scale: u64,
}

impl Costs<'_> {
    pub(super) fn address(self, source: Type, operands: &[Value]) -> u32 {
        let is_free = self.addressing_mode(source, operands).is_some_and(|address| {
            let Address { global, offset, scale } = address;
            match self.target.machine {
                _ if operands.len() == 1 => global.is_none(),
                Machine::X86 => self.x86_can_address(&address),
                _ if global.is_some() => false,
                // An offset or an index, but not both.
                Machine::Other if scale == 0 => (-256..4096).contains(&offset),
                Machine::Other => offset == 0 && scale.is_power_of_two(),
                Machine::Unknown => offset == 0 && scale <= 1,
            }
        });
        if is_free { FREE } else { BASIC }
    }

    fn addressing_mode(self, source: Type, operands: &[Value]) -> Option<Address> {
        let global = pointers::strip_casts(self.f, operands[0]).as_global();
        let mut address = Address { global, offset: 0, scale: 0 };
        for step in pointers::steps(self.f, source, &operands[1..]) {
            match step? {
                Step::Bytes(bytes) => address.offset = address.offset.wrapping_add(bytes as i64),
                Step::Scaled(stride) if address.scale == 0 => address.scale = stride,
                Step::Scaled(_) => return None,
            }
        }
        Some(address)
    }

    fn x86_can_address(self, address: &Address) -> bool {
        /// How far past a symbol the small code model can reach.
        const SYMBOL_REACH: i64 = 16 << 20;
        let Address { global, offset, scale } = *address;
        let is_encodable = i32::try_from(offset).is_ok() && matches!(scale, 0 | 1 | 2 | 4 | 8);
        let Some(global) = global else { return is_encodable };

        let triple = self.f.facts().triple();
        let is_relative = self.target.register_width() == 64
            && ["apple", "windows"].iter().any(|system| triple.contains(system));
        let is_near = ["dso_local", "internal", "private", "hidden", "protected"]
            .iter()
            .any(|keyword| global.keywords.has(keyword));
        // With no base register, the index can take that place too.
        let scales = is_encodable || matches!(scale, 3 | 5 | 9) && i32::try_from(offset).is_ok();
        is_near && offset < SYMBOL_REACH && scales && (!is_relative || offset == 0 && scale <= 1)
    }

    /// A store to an indexed address takes two micro-operations.
    pub(super) fn x86_store(self, address: Value) -> u32 {
        let gep = self.f.def(address).filter(|inst| matches!(inst.op, Op::Gep(_)));
        let is_indexed =
            gep.is_some_and(|gep| gep.operands[1..].iter().any(|index| !index.is_constant()));
        BASIC + u32::from(is_indexed)
    }
}
