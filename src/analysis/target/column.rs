//! Tables list only some types. Each of those stands for the ones that are lowered like it.

use compact_str::{CompactString, format_compact};

use crate::ir::{DataLayout, FloatType, Type};

/// The widest vectors that are listed: in bits, and in lanes of `i1`.
const WIDEST_VECTOR: u64 = 512;
const WIDEST_MASK: u64 = 16;
/// Keeps the cost of an absurd vector within bounds.
const MOST_PARTS: u64 = 1 << 12;

pub struct Column {
    /// Such as `i32`, `f64` or `v4i32`.
    pub name: CompactString,
    pub is_vector: bool,
    /// How many values of the listed type make up the one asked for.
    pub parts: u32,
}

impl Column {
    pub fn of(ty: Type, layout: &DataLayout) -> Self {
        match ty {
            Type::Vector(vector) if vector.len > 1 => {
                Self::vector(vector.element, vector.len, layout)
            }
            _ => Self { name: scalar(ty.scalar(), layout), is_vector: false, parts: 1 },
        }
    }

    fn vector(element: Type, len: u64, layout: &DataLayout) -> Self {
        let (letter, bits) = match (element, layout.width(element).unwrap_or(64)) {
            (Type::Float(_), bits) => ('f', bits.clamp(32, 64)),
            (_, 1) => ('i', 1),
            (_, bits) => ('i', bits.next_power_of_two().clamp(8, 64)),
        };
        let len = len.next_power_of_two();
        let lanes = len.min(if bits == 1 { WIDEST_MASK } else { WIDEST_VECTOR / bits });
        let parts = (len / lanes).min(MOST_PARTS) as u32;
        Self { name: format_compact!("v{lanes}{letter}{bits}"), is_vector: true, parts }
    }
}

fn scalar(ty: Type, layout: &DataLayout) -> CompactString {
    match ty {
        Type::Int(1) => "i1".into(),
        Type::Int(2..8) => "i6".into(),
        Type::Int(129..) => "i256".into(),
        Type::Int(width) if width.is_power_of_two() => format_compact!("i{width}"),
        Type::Int(width) => format_compact!("i{}", width.next_power_of_two() / 4 * 3),
        Type::Float(FloatType::BFloat) => "bf16".into(),
        Type::Float(FloatType::PpcFp128) => "f80".into(),
        Type::Float(float) => format_compact!("f{}", float.bits()),
        Type::Ptr(_) => "ptr".into(),
        _ if layout.store_size(ty).is_some_and(u64::is_power_of_two) => "agg".into(),
        _ => "odd".into(),
    }
}
