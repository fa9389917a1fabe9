//! A `getelementptr` is free if a load or store could compute the address by itself.

use std::fmt::Display;

use super::{BASIC, CostModel, Costs, FREE};
use crate::analysis::pointers::Step;
use crate::analysis::prelude::*;

/// `global + offset + index * scale`, or with a register in place of the global.
#[derive(Clone, Copy)]
struct Address {
    global: Option<&'static Global>,
    offset: i64,
    scale: u64,
}

impl Costs<'_> {
    pub(super) fn address(self, source: Type, operands: &[Value], result: Value) -> u32 {
        let is_free = self.addressing_mode(source, operands).is_some_and(|address| {
            let Address { global, offset, scale } = address;
            if operands.len() == 1 || !self.target.is_known() {
                return global.is_none() && offset == 0 && scale <= 1;
            }
            let accessed = self.accessed_type(result).or_else(|| pointee(source, operands));
            accessed.is_some_and(|ty| self.can_address(address, ty))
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
        // An offset wraps round as the pointer does.
        let width = self.f.facts().layout().pointer_width(self.f.type_of(operands[0])).min(64);
        let offset = Int::from_signed(width, address.offset.into()).signed() as i64;
        Some(Address { offset, ..address })
    }

    /// What the only user of `address` loads or stores.
    fn accessed_type(self, address: Value) -> Option<Type> {
        let mut users = self.f.users(address);
        let only = users.next().filter(|&first| users.all(|user| user == first))?;
        let user = Some(&self.f[only]).filter(|_| self.model == CostModel::Tables)?;
        match user.op {
            Op::Load(_) | Op::Other(AtomicRmw, _) => Some(user.ty),
            Op::Store(_) => Some(self.f.type_of(user.operands[0])),
            Op::Other(CmpXchg, _) => user.ty.member(0),
            _ => None,
        }
    }

    /// LLVM's `isLegalAddressingMode`, for an access to a `ty`.
    fn can_address(self, address: Address, ty: Type) -> bool {
        let Address { global, offset, scale } = address;
        let base = global.map_or("register", |it| if it.is_local() { "local" } else { "global" });
        let layout = self.f.facts().layout();
        let ty = if ty.is_ptr() { Type::Int(layout.pointer_width(ty)) } else { ty };
        let size = layout.store_size(ty).unwrap_or(0);

        let is_free =
            |mode: &str| self.target.cost(&format!("getelementptr {base} {mode}"), ty) == FREE;
        let and_offset = if offset == 0 { "" } else { " offset" };
        let can_index = |scale: &dyn Display| is_free(&format!("index {scale}{and_offset}"));
        let has_mode = match scale {
            0 => is_free("offset"),
            _ if scale == size && can_index(&"size") => true,
            16.. if scale.is_power_of_two() => can_index(&"power"),
            _ => can_index(&scale),
        };
        let (way, distance) = (if offset < 0 { "down" } else { "up" }, offset.unsigned_abs());
        let reaches = |(unit, bytes): (&str, u64)| {
            let reach = self.target.fact(&format!("reach {base} {way}{unit}"), ty);
            distance.is_multiple_of(bytes) && distance <= bytes.saturating_mul(reach.into())
        };
        has_mode && [("", 1), (" words", 4), (" elements", size)].into_iter().any(reaches)
    }
}

/// The type of what a `getelementptr` points at.
fn pointee(source: Type, operands: &[Value]) -> Option<Type> {
    let field = |index: &Value| index.as_int().map_or(0, |int| int.unsigned() as usize);
    operands[2..].iter().try_fold(source, |outer, index| outer.member(field(index)))
}
