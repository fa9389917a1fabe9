//! The four ways to store the constants for one phi, cheapest first, and the code that reads each.

use crate::ir::{BinaryOp, CastOp, Flags, Int};
use crate::rules::prelude::*;
use crate::rules::shared::builder::Builder;
use crate::rules::switch::LookupDialect;

pub enum Column {
    Uniform(Value),
    /// `start + row * step`
    Linear {
        start: Int,
        step: Int,
        may_overflow: bool,
    },
    /// The entries side by side in one integer, the first lowest.
    Bitmap {
        bits: Int,
        entry_width: u32,
    },
    Array(Vec<Value>),
}

/// Whether `len` integers of type `ty` fit side by side in a register.
pub fn fits_register(f: &Function, ty: Type, len: u128) -> bool {
    let bits = ty.int_width().map(|width| len.saturating_mul(width.into()));
    bits.is_some_and(|bits| {
        bits <= Int::MAX_WIDTH.into() && f.facts().layout().fits_in_register(bits as u64)
    })
}

impl Column {
    /// Poison may be read as anything. In the search for a formula, LLVM reads it as `filler`.
    pub fn holding(f: &Function, entries: Vec<Value>, filler: Value) -> Self {
        let mut defined = entries.iter().filter(|entry| !entry.is_poison());
        let first = *defined.next().unwrap_or(&filler);
        if defined.all(|&other| other == first) {
            return Self::Uniform(first);
        }
        let numbers: Option<Vec<_>> = entries
            .iter()
            .map(|&entry| if entry.is_poison() { filler } else { entry }.as_int())
            .collect();
        let linear = numbers.and_then(|numbers| Self::linear(&numbers));
        linear.or_else(|| Self::bitmap(f, &entries)).unwrap_or(Self::Array(entries))
    }

    fn linear(numbers: &[Int]) -> Option<Self> {
        let (start, step) = (numbers[0], numbers.get(1)?.wrapping_sub(numbers[0]));
        let fits = |number: &i128| Int::from_signed(start.width(), *number).signed() == *number;
        let last_row = Some(numbers.len() as i128 - 1).filter(fits);
        let rise = last_row.and_then(|row| row.checked_mul(step.signed())).filter(fits);
        let last = rise.and_then(|rise| rise.checked_add(start.signed())).filter(fits);
        let is_even = numbers.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) == step);
        is_even.then_some(Self::Linear { start, step, may_overflow: last.is_none() })
    }

    fn bitmap(f: &Function, entries: &[Value]) -> Option<Self> {
        let ty = f.type_of(entries[0]);
        let entry_width = ty.int_width().filter(|_| fits_register(f, ty, entries.len() as u128))?;
        let numbers = entries.iter().map(|entry| entry.as_int().map_or(0, Int::unsigned));
        let bits = numbers.rev().fold(0, |bits, number| bits << entry_width | number);
        Some(Self::Bitmap { bits: Int::new(entry_width * entries.len() as u32, bits), entry_width })
    }

    pub fn describe(&self) -> Sentence {
        match *self {
            Self::Uniform(value) => sentence!("always {}", value),
            Self::Linear { start, step, .. } => {
                sentence!("computed as {} plus {} per row", start, step)
            }
            Self::Bitmap { bits, .. } => {
                sentence!("shifted out of one {}", Type::Int(bits.width()))
            }
            Self::Array(ref entries) => {
                sentence!("loaded from an array of {} constants", entries.len())
            }
        }
    }

    /// Adds the code that gives the entry in `row` to the end of `block`.
    pub fn read(
        &self,
        f: &mut Function,
        block: BlockId,
        row: Value,
        dialect: &LookupDialect,
    ) -> Value {
        let promise = |flags| if dialect.flags_arithmetic { flags } else { Flags::empty() };
        let mut code = Builder::before_exit(f, block);
        match *self {
            Self::Uniform(value) => value,
            Self::Linear { start, step, may_overflow } => {
                let flags = promise(if may_overflow { Flags::empty() } else { Flags::NSW });
                let mut result = code.resize(row, Type::Int(start.width()), "switch.idx.cast");
                if step.unsigned() != 1 {
                    result =
                        code.flagged(BinaryOp::Mul, flags, result, step.into(), "switch.idx.mult");
                }
                if !start.is_zero() {
                    result =
                        code.flagged(BinaryOp::Add, flags, result, start.into(), "switch.offset");
                }
                result
            }
            Self::Bitmap { bits, entry_width } => {
                let (row, stride) = (
                    code.resize(row, Type::Int(bits.width()), "switch.cast"),
                    bits.with_bits(entry_width.into()),
                );
                let distance = code.flagged(
                    BinaryOp::Mul,
                    promise(Flags::NUW | Flags::NSW),
                    row,
                    stride.into(),
                    "switch.shiftamt",
                );
                let shifted =
                    code.binary(BinaryOp::LShr, bits.into(), distance, "switch.downshift");
                code.resize(shifted, Type::Int(entry_width), "switch.masked")
            }
            Self::Array(ref entries) => load(f, block, entries, row, dialect),
        }
    }
}

/// Adds a global array of `entries`, and loads the one in `row`.
fn load(
    f: &mut Function,
    block: BlockId,
    entries: &[Value],
    row: Value,
    dialect: &LookupDialect,
) -> Value {
    let ty = f.type_of(entries[0]);
    let (array, layout) = (Type::array(ty, entries.len() as u64), f.facts().layout());
    let space = layout.globals_space();
    let (align, index_width) = (layout.align(ty), layout.index_width(Type::Ptr(space)));
    let place = if space == 0 { String::new() } else { format!("addrspace({space}) ") };
    let listed: Vec<_> =
        entries.iter().filter_map(|entry| Some(format!("{ty} {}", entry.as_const()?))).collect();
    let name = f.vacant_global_name("switch.table.");
    let definition = format!(
        "@{name} = private unnamed_addr {place}constant {array} [{}], align {align}",
        listed.join(", ")
    );
    let table = f.add_global(name, definition);

    // An index is signed, so a row with its top bit set needs a wider type.
    let width = f.type_of(row).int_width().expect("a switch is on an integer");
    let may_look_negative = (entries.len() - 1).checked_shr(width - 1).is_some_and(|high| high > 0);
    let mut code = Builder::before_exit(f, block);
    let [zero, index] = if dialect.widens_index {
        let index = match width < index_width && !may_look_negative {
            true => code.build(
                Inst::new(Op::Cast(CastOp::ZExt), Type::Int(index_width), [row])
                    .with_flags(Flags::NNEG),
            ),
            false => code.resize(row, Type::Int(index_width), ""),
        };
        [Value::int(index_width, 0), index]
    } else {
        [
            Value::int(32, 0),
            code.resize(
                row,
                Type::Int(width + u32::from(may_look_negative)),
                "switch.tableidx.zext",
            ),
        ]
    };
    let address = code.element_address(array, &[table, zero, index], "switch.gep");
    code.load(ty, address, "switch.load")
}
