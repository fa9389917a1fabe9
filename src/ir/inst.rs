//! An instruction, apart from its place in a function.

use std::sync::Arc;

use smallvec::SmallVec;

use super::phi::Sources;
use super::{Attachments, BlockId, Call, Flags, Metadata, Name, Op, Type, Value};

/// One instruction. A terminator's targets are not here but in the function's graph.
#[derive(Debug, Clone)]
#[repr(C)] // What matchers read most shares a cache line.
pub struct Inst {
    pub op: Op,
    pub operands: SmallVec<[Value; 2]>,
    /// The type of the result.
    pub ty: Type,
    pub flags: Flags,
    pub name: Name,
    pub metadata: Attachments,
    /// For a phi: the block that each operand comes from.
    pub(super) sources: Sources,
}

impl Inst {
    pub fn new(op: Op, ty: Type, operands: impl IntoIterator<Item = Value>) -> Self {
        Self {
            op,
            ty,
            name: Name::None,
            flags: Flags::empty(),
            operands: operands.into_iter().collect(),
            metadata: Attachments::default(),
            sources: Sources::default(),
        }
    }

    /// An instruction without a result, such as a store or most terminators.
    pub fn void(op: Op, operands: impl IntoIterator<Item = Value>) -> Self {
        Self::new(op, Type::Void, operands)
    }

    pub fn phi(ty: Type, entries: impl IntoIterator<Item = (Value, BlockId)>) -> Self {
        let mut phi = Self::new(Op::Phi, ty, []);
        for (value, block) in entries {
            phi.operands.push(value);
            phi.sources.push(block);
        }
        phi
    }

    /// A name that is taken gets a numeric suffix when the instruction is inserted.
    pub fn named(mut self, name: &str) -> Self {
        self.name = name.into();
        self
    }

    pub fn with_flags(mut self, flags: Flags) -> Self {
        self.flags = flags;
        self
    }

    pub fn with_metadata(mut self, metadata: Attachments) -> Self {
        self.metadata = metadata;
        self
    }

    /// With the debug location of `other`.
    pub fn located_like(mut self, other: &Self) -> Self {
        self.metadata.set("dbg", other.location().cloned());
        self
    }

    pub fn location(&self) -> Option<&Metadata> {
        self.metadata.get("dbg")
    }

    pub fn is_phi(&self) -> bool {
        matches!(self.op, Op::Phi)
    }

    pub fn call(&self) -> Option<Call<'_>> {
        Some(Call { site: self.op.call_site()?, operands: &self.operands })
    }

    /// Whether this calls `llvm.NAME`.
    pub fn is_intrinsic(&self, name: &str) -> bool {
        self.call().is_some_and(|call| call.is_intrinsic(name))
    }

    /// Whether this is a call that has the attribute, or whose callee has.
    #[inline]
    pub fn has_attr(&self, name: &str) -> bool {
        self.call().is_some_and(|call| call.has_attr(name))
    }

    /// The same in all but name, flags and metadata.
    pub fn is_identical_when_defined(&self, other: &Self) -> bool {
        self.op == other.op
            && self.ty == other.ty
            && self.operands == other.operands
            && self.sources.blocks() == other.sources.blocks()
    }

    /// The same in all but name and metadata.
    pub fn is_identical(&self, other: &Self) -> bool {
        self.flags == other.flags && self.is_identical_when_defined(other)
    }
}

/// A debug record, such as `#dbg_value(…)`. It stands before an instruction.
///
/// Its values are not uses: they keep nothing alive, and become poison when their definition goes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Record {
    /// LLVM's text, with an [`Op::HOLE`] for each value.
    pub template: Arc<str>,
    pub values: SmallVec<[Value; 1]>,
}

impl Record {
    pub fn without_location(&self) -> &str {
        self.template.rsplit_once(", ").map_or("", |(start, _)| start)
    }
}
