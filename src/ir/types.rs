//! LLVM's types. Compound ones are interned, so every type is `Copy` and compares in one step.

use std::fmt::{self, Display};

use internment::Intern;
use smallvec::SmallVec;

use super::Int;
use super::op::keywords;
/// Stands in for what a paste does not say of a type. It is read as opaque, whatever its body.
pub const UNKNOWN_TYPE: &str = "%cfglens.unknown";

/// The type of a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    /// With its width.
    Int(u32),
    Float(FloatType),
    /// With its address space.
    Ptr(u32),
    Token,
    Metadata,
    Vector(Intern<Sequence>),
    Array(Intern<Sequence>),
    Struct(Intern<Struct>),
    /// A type that rules need not look into, such as `x86_amx` or `target("…")`, as printed.
    Other(Intern<String>),
}

keywords!(FloatType {
    Half "half", BFloat "bfloat", Float "float", Double "double",
    X86Fp80 "x86_fp80", Fp128 "fp128", PpcFp128 "ppc_fp128",
});

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Sequence {
    pub element: Type,
    pub len: u64,
    /// For vectors: the length is a multiple of `vscale`.
    pub scalable: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Struct {
    /// The name with its `%`, or the braces and all between them.
    pub spelling: String,
    pub fields: Vec<Type>,
    pub packed: bool,
    depth: usize,
}

/// The type of a function, or of a call. The two need not agree.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub result: Type,
    pub params: SmallVec<[Type; 4]>,
    pub is_variadic: bool,
}

impl Type {
    pub const BOOL: Self = Self::Int(1);

    pub fn array(element: Self, len: u64) -> Self {
        Self::Array(Intern::new(Sequence { element, len, scalable: false }))
    }

    pub fn vector(element: Self, len: u64) -> Self {
        Self::Vector(Intern::new(Sequence { element, len, scalable: false }))
    }

    pub fn structure(spelling: String, fields: Vec<Self>, packed: bool) -> Self {
        let depth = 1 + fields.iter().map(|field| field.depth()).max().unwrap_or(0);
        Self::Struct(Intern::new(Struct { spelling, fields, packed, depth }))
    }

    /// How many levels of types lie inside this one.
    pub fn depth(self) -> usize {
        match self {
            Self::Vector(sequence) | Self::Array(sequence) => 1 + sequence.element.depth(),
            Self::Struct(record) => record.depth,
            _ => 0,
        }
    }

    pub fn int_width(self) -> Option<u32> {
        if let Self::Int(width) = self { Some(width) } else { None }
    }

    /// The same, if an [`Int`] can hold a value of the type.
    pub fn small_int_width(self) -> Option<u32> {
        self.int_width().filter(|&width| width <= Int::MAX_WIDTH)
    }

    pub fn is_ptr(self) -> bool {
        matches!(self, Self::Ptr(_))
    }

    pub fn is_vector(self) -> bool {
        matches!(self, Self::Vector(_))
    }

    /// The name in `target("NAME", …)`.
    pub fn target_name(self) -> Option<&'static str> {
        let Self::Other(text) = self else { return None };
        text.as_ref().strip_prefix("target(\"")?.split('"').next()
    }

    /// Whether the place that a value comes from must be plain to see, so no phi or select may
    /// stand in between.
    pub fn is_token_like(self) -> bool {
        self == Self::Token || self.target_name().is_some_and(|name| name.starts_with("dx."))
    }

    /// A vector's element, or the type itself.
    pub fn scalar(self) -> Self {
        if let Self::Vector(vector) = self { vector.element } else { self }
    }

    /// `scalar`, in a vector of this length if this is a vector.
    pub fn with_scalar(self, scalar: Self) -> Self {
        match self {
            Self::Vector(vector) => {
                Self::Vector(Intern::new(Sequence { element: scalar, ..*vector }))
            }
            _ => scalar,
        }
    }

    /// The type of a field or an element.
    pub fn member(self, index: usize) -> Option<Self> {
        match self {
            Self::Vector(sequence) | Self::Array(sequence) => Some(sequence.element),
            Self::Struct(record) => record.fields.get(index).copied(),
            _ => None,
        }
    }
}

impl FloatType {
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => out.write_str("void"),
            Self::Int(width) => write!(out, "i{width}"),
            Self::Float(float) => out.write_str(float.keyword()),
            Self::Ptr(0) => out.write_str("ptr"),
            Self::Ptr(space) => write!(out, "ptr addrspace({space})"),
            Self::Token => out.write_str("token"),
            Self::Metadata => out.write_str("metadata"),
            Self::Vector(v) if v.scalable => write!(out, "<vscale x {} x {}>", v.len, v.element),
            Self::Vector(v) => write!(out, "<{} x {}>", v.len, v.element),
            Self::Array(array) => write!(out, "[{} x {}]", array.len, array.element),
            Self::Struct(record) => out.write_str(&record.spelling),
            Self::Other(text) => out.write_str(text),
        }
    }
}
