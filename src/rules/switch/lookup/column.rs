//! The four ways to store the constants for one phi, cheapest first, and the code that reads each.

use crate::rules::prelude::*;

/// The `flags` are what the arithmetic on the row may promise.
pub enum Column {
    /// All rows have the same.
    SingleValue(Value),
    /// `start + row * step`
    LinearMap { start: Int, step: Int, flags: Flags },
    /// The entries side by side in one integer, the first lowest.
    Bitmap { bits: Int, entry_width: u32, flags: Flags },
    /// A constant global, in memory.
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
            return Self::SingleValue(first);
        }
        let filled = entries.iter().map(|&entry| if entry.is_poison() { filler } else { entry });
        let numbers: Option<Vec<_>> = filled.map(Value::as_int).collect();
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
        let flags = if last.is_some() { Flags::NSW } else { Flags::empty() };
        is_even.then_some(Self::LinearMap { start, step, flags })
    }

    fn bitmap(f: &Function, entries: &[Value]) -> Option<Self> {
        let ty = f.type_of(entries[0]);
        let entry_width = ty.int_width().filter(|_| fits_register(f, ty, entries.len() as u128))?;
        let numbers = entries.iter().map(|entry| entry.as_int().map_or(0, Int::unsigned));
        let bits = numbers.rev().fold(0, |bits, number| bits << entry_width | number);
        let bits = Int::new(entry_width * entries.len() as u32, bits);
        Some(Self::Bitmap { bits, entry_width, flags: Flags::NUW | Flags::NSW })
    }

    pub fn describe(&self) -> Sentence {
        match *self {
            Self::SingleValue(value) => sentence!("always {}", value),
            Self::LinearMap { start, step, .. } => {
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

    /// Writes the code that gives the entry in `row`.
    pub fn read(&self, code: &mut Builder, row: Value) -> Value {
        use BinaryOp::{Add, LShr, Mul};
        match *self {
            Self::SingleValue(value) => value,
            Self::LinearMap { start, step, flags } => {
                let mut result = code.resize(row, Type::Int(start.width()), "switch.idx.cast");
                if step.unsigned() != 1 {
                    result = code.flagged(Mul, flags, [result, step.into()], "switch.idx.mult");
                }
                if !start.is_zero() {
                    result = code.flagged(Add, flags, [result, start.into()], "switch.offset");
                }
                result
            }
            Self::Bitmap { bits, entry_width, flags } => {
                let row = code.resize(row, Type::Int(bits.width()), "switch.cast");
                let stride = bits.with_bits(entry_width.into()).into();
                let distance = code.flagged(Mul, flags, [row, stride], "switch.shiftamt");
                let shifted = code.binary(LShr, bits.into(), distance, "switch.downshift");
                code.resize(shifted, Type::Int(entry_width), "switch.masked")
            }
            Self::Array(ref entries) => load(code, entries, |code| indices(code, row, entries)),
        }
    }
}

/// Adds a global array of `entries`, and loads the one at `indices`.
pub fn load(
    code: &mut Builder,
    entries: &[Value],
    indices: impl FnOnce(&mut Builder) -> [Value; 2],
) -> Value {
    let f = &mut *code.f;
    let ty = f.type_of(entries[0]);
    let (array, layout) = (Type::array(ty, entries.len() as u64), f.facts().layout());
    let (space, align) = (layout.globals_space(), layout.align(ty));
    let place = if space == 0 { String::new() } else { format!("addrspace({space}) ") };
    let listed = Value::typed_list(entries).expect("a table holds constants");
    let name = f.vacant_global_name("switch.table.");
    let definition =
        format!("@{name} = private unnamed_addr {place}constant {array} [{listed}], align {align}");
    let table = f.add_global(name, definition);

    let [zero, index] = indices(code);
    let gep = Inst::new(Op::Gep(array), code.f.type_of(table), [table, zero, index]);
    let address = code.build(gep.with_flags(Flags::INBOUNDS).named("switch.gep"));
    code.build(Inst::new(Op::Load(Access::simple(align)), ty, [address]).named("switch.load"))
}

/// The indices of `row` in the array, at the width of a pointer.
fn indices(code: &mut Builder, row: Value, entries: &[Value]) -> [Value; 2] {
    let layout = code.f.facts().layout();
    let width = layout.index_width(Type::Ptr(layout.globals_space()));
    let (row_width, may_look_negative) = width_and_top_bit(code.f, row, entries);
    let index = if row_width < width && !may_look_negative {
        code.build(
            Inst::new(Op::Cast(CastOp::ZExt), Type::Int(width), [row]).with_flags(Flags::NNEG),
        )
    } else {
        code.resize(row, Type::Int(width), "")
    };
    [Value::int(width, 0), index]
}

/// The width of `row`, and whether its top bit may be set, which an index would take for a sign.
pub fn width_and_top_bit(f: &Function, row: Value, entries: &[Value]) -> (u32, bool) {
    let width = f.type_of(row).int_width().expect("a switch is on an integer");
    (width, (entries.len() - 1).checked_shr(width - 1).is_some_and(|high| high > 0))
}
