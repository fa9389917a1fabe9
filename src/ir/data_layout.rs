//! The sizes and alignments of types, as the module's `target datalayout` gives them.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::Type;

/// Sizes and alignments are in bytes, widths in bits. A type without a fixed size gives `None`.
#[derive(Debug, Default)]
pub struct DataLayout {
    /// By the letter of the kind of type, and its width.
    alignments: BTreeMap<(char, u64), Alignment>,
    /// By address space.
    pointers: BTreeMap<u32, Pointer>,
    is_stated: bool,
    big_endian: bool,
    globals_space: u32,
    legal_widths: Vec<u32>,
    non_integral_spaces: Vec<u32>,
    /// Structs can nest so that laying them out afresh would take exponential time.
    structs: RwLock<FxHashMap<Type, Option<Arc<StructLayout>>>>,
}

#[derive(Debug, Clone, Copy)]
struct Alignment {
    abi: u64,
    preferred: u64,
}

#[derive(Debug, Clone, Copy)]
struct Pointer {
    width: u32,
    align: Alignment,
    index_width: u32,
}

#[derive(Debug)]
struct StructLayout {
    offsets: Vec<u64>,
    size: u64,
    align: u64,
}

/// What holds unless the module says otherwise.
const DEFAULTS: &str = "p:64:64-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-a:0:64";

impl DataLayout {
    /// `text` has passed LLVM's own parser.
    pub fn parse(text: &str) -> Self {
        let mut layout = Self { is_stated: !text.is_empty(), ..Self::default() };
        DEFAULTS.split('-').chain(text.split('-')).for_each(|item| layout.read_item(item));
        layout
    }

    fn read_item(&mut self, item: &str) {
        let rest = item.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let letters = &item[..item.len() - rest.len()];
        let numbers: Vec<u32> = rest.split(':').map(|field| field.parse().unwrap_or(0)).collect();
        let bytes = |bits: u32| u64::from(bits / 8).max(1);
        let alignment = |at: usize| Alignment {
            abi: bytes(numbers[at]),
            preferred: bytes(*numbers.get(at + 1).unwrap_or(&numbers[at])),
        };
        match (letters.chars().next(), &numbers[..]) {
            (Some('G'), &[space]) => self.globals_space = space,
            (Some('E'), _) => self.big_endian = true,
            _ if letters == "ni" => self.non_integral_spaces.extend(&numbers[1..]),
            (Some('n'), _) => self.legal_widths = numbers,
            (Some('p'), &[space, width, _, ..]) => {
                let index_width = numbers.get(4).copied().unwrap_or(width);
                self.pointers.insert(space, Pointer { width, align: alignment(2), index_width });
                if letters != "p" {
                    self.non_integral_spaces.push(space);
                }
            }
            (Some(kind @ ('i' | 'f' | 'v' | 'a')), &[width, _, ..]) => {
                self.alignments.insert((kind, width.into()), alignment(1));
            }
            _ => {}
        }
    }

    /// False if these are only the defaults.
    pub fn is_stated(&self) -> bool {
        self.is_stated
    }

    pub fn is_big_endian(&self) -> bool {
        self.big_endian
    }

    /// The address space of global variables.
    pub fn globals_space(&self) -> u32 {
        self.globals_space
    }

    /// Whether the target has registers of just this width.
    pub fn is_legal_width(&self, width: u32) -> bool {
        self.legal_widths.contains(&width)
    }

    /// Whether some register holds this many bits.
    pub fn fits_in_register(&self, width: u64) -> bool {
        self.legal_widths.iter().any(|&legal| width <= legal.into())
    }

    fn pointer(&self, ty: Type) -> Pointer {
        let space = if let Type::Ptr(space) = ty.scalar() { space } else { 0 };
        *self.pointers.get(&space).unwrap_or_else(|| &self.pointers[&0])
    }

    pub fn pointer_width(&self, pointer: Type) -> u32 {
        self.pointer(pointer).width
    }

    /// The width in which offsets from such a pointer are computed.
    pub fn index_width(&self, pointer: Type) -> u32 {
        self.pointer(pointer).index_width
    }

    /// Whether this is a pointer that has no stable value as an integer.
    pub fn is_non_integral(&self, ty: Type) -> bool {
        matches!(ty.scalar(), Type::Ptr(space) if self.non_integral_spaces.contains(&space))
    }

    /// How many bits a value has.
    pub fn width(&self, ty: Type) -> Option<u64> {
        match ty {
            Type::Int(width) => Some(width.into()),
            Type::Float(float) => Some(float.bits().into()),
            Type::Ptr(_) => Some(self.pointer_width(ty).into()),
            Type::Vector(vector) if !vector.scalable => {
                self.width(vector.element)?.checked_mul(vector.len)
            }
            Type::Array(array) => {
                self.stride(array.element)?.checked_mul(array.len)?.checked_mul(8)
            }
            Type::Struct(_) => self.struct_layout(ty)?.size.checked_mul(8),
            _ => None,
        }
    }

    /// How many bytes a load or store touches.
    pub fn store_size(&self, ty: Type) -> Option<u64> {
        Some(self.width(ty)?.div_ceil(8))
    }

    /// The same, with the least size for a scalable vector.
    pub fn least_store_size(&self, ty: Type) -> Option<u64> {
        self.store_size(if let Type::Vector(v) = ty { Type::vector(v.element, v.len) } else { ty })
    }

    /// The distance between neighbours in an array: the size with its padding.
    pub fn stride(&self, ty: Type) -> Option<u64> {
        self.store_size(ty)?.checked_next_multiple_of(self.align(ty))
    }

    /// The alignment that the ABI demands.
    pub fn align(&self, ty: Type) -> u64 {
        self.alignment(ty, |alignment| alignment.abi)
    }

    /// The alignment that a global variable gets if it states none.
    pub fn preferred_align(&self, contents: Type) -> u64 {
        let least = if self.width(contents) > Some(128) { 16 } else { 1 };
        self.alignment(contents, |alignment| alignment.preferred).max(least)
    }

    fn alignment(&self, ty: Type, which: fn(&Alignment) -> u64) -> u64 {
        let listed_or_natural = |kind| {
            let width = self.width(ty).unwrap_or(8);
            let listed = self.alignments.get(&(kind, width)).map(which);
            listed.unwrap_or(width.div_ceil(8).next_power_of_two())
        };
        match ty {
            // An integer that is not listed aligns as the next wider one, or else as the widest.
            Type::Int(width) => {
                let mut listed = self.alignments.range(('i', 0)..=('i', u64::MAX));
                let wider = listed.clone().find(|((_, other), _)| *other >= width.into());
                wider.or_else(|| listed.next_back()).map_or(1, |(_, alignment)| which(alignment))
            }
            Type::Float(_) => listed_or_natural('f'),
            Type::Vector(_) => listed_or_natural('v'),
            Type::Ptr(_) => which(&self.pointer(ty).align),
            Type::Array(array) => self.alignment(array.element, which),
            Type::Struct(record) if !record.packed => {
                let least = self.alignments.get(&('a', 0)).map_or(1, which);
                self.struct_layout(ty).map_or(1, |layout| layout.align).max(least)
            }
            _ => 1,
        }
    }

    pub fn field_offset(&self, record: Type, field: usize) -> Option<u64> {
        self.struct_layout(record)?.offsets.get(field).copied()
    }

    fn struct_layout(&self, ty: Type) -> Option<Arc<StructLayout>> {
        if let Some(known) = self.structs.read().unwrap_or_else(PoisonError::into_inner).get(&ty) {
            return known.clone();
        }
        let layout = self.lay_out(ty).map(Arc::new);
        self.structs.write().unwrap_or_else(PoisonError::into_inner).insert(ty, layout.clone());
        layout
    }

    fn lay_out(&self, ty: Type) -> Option<StructLayout> {
        let Type::Struct(record) = ty else { return None };
        let (mut offsets, mut end, mut align) = (Vec::new(), 0_u64, 1);
        for &field in &record.fields {
            let field_align = if record.packed { 1 } else { self.align(field) };
            let offset = end.checked_next_multiple_of(field_align)?;
            offsets.push(offset);
            end = offset.checked_add(self.stride(field)?)?;
            align = align.max(field_align);
        }
        Some(StructLayout { offsets, size: end.checked_next_multiple_of(align)?, align })
    }
}
