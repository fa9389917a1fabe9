//! What an instruction can take as an operand.

use std::fmt::{self, Display};

use internment::Intern;

use super::{Global, InstId, Int, Name, Type};

/// An operand. Constants are interned, so equal values compare equal, as they do in LLVM.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// The result of an instruction.
    Inst(InstId),
    /// An argument of the function, by position.
    Arg(u32),
    /// Anything that is not local to the function.
    #[doc(hidden)]
    Const(Intern<Constant>),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Int(Int),
    /// `null`, `zeroinitializer` or `none`. Scalar numbers are never written this way.
    Zero(Type),
    Undef(Type),
    Poison(Type),
    Global(Global),
    /// `label` is the one in the input. [`super::Function::addressed_block`] finds the block.
    BlockAddress {
        ty: Type,
        function: Name,
        label: Name,
    },
    /// A floating-point number, or an integer too wide for [`Int`].
    Number {
        ty: Type,
        text: String,
    },
    /// A vector, array or struct. A splat has one part, and a string none.
    Aggregate {
        ty: Type,
        text: String,
        parts: Vec<Value>,
    },
    /// A constant expression. Its text starts with its opcode.
    Expression {
        ty: Type,
        text: String,
        parts: Vec<Value>,
    },
    InlineAsm(String),
    /// The argument of an intrinsic that takes metadata.
    Metadata(String),
}

impl Value {
    /// `true` or `false`.
    pub fn bool(value: bool) -> Self {
        Self::int(1, value.into())
    }

    /// The low `width` bits of `bits`. `width` is at most 128.
    pub fn int(width: u32, bits: u128) -> Self {
        Int::new(width, bits).into()
    }

    pub(crate) fn undef(ty: Type) -> Self {
        Constant::Undef(ty).into()
    }

    pub(crate) fn poison(ty: Type) -> Self {
        Constant::Poison(ty).into()
    }

    /// `i8 1, ptr null`, if all are constants.
    pub(crate) fn typed_list(values: &[Self]) -> Option<String> {
        let typed = |value: &Self| value.as_const().map(|part| format!("{} {part}", part.ty()));
        Some(values.iter().map(typed).collect::<Option<Vec<_>>>()?.join(", "))
    }

    /// The instruction that computes this value.
    pub fn as_inst(self) -> Option<InstId> {
        if let Self::Inst(inst) = self { Some(inst) } else { None }
    }

    pub(crate) fn as_const(self) -> Option<&'static Constant> {
        if let Self::Const(constant) = self { Some(constant.as_ref()) } else { None }
    }

    pub(crate) fn as_int(self) -> Option<Int> {
        if let Constant::Int(int) = self.as_const()? { Some(*int) } else { None }
    }

    /// The bits of an integer constant of at most 128 of them.
    pub fn int_bits(self) -> Option<u128> {
        self.as_int().map(Int::unsigned)
    }

    /// The value of a literal `true` or `false`.
    pub fn as_bool(self) -> Option<bool> {
        self.as_int().filter(|int| int.width() == 1).map(|int| !int.is_zero())
    }

    pub(crate) fn as_global(self) -> Option<&'static Global> {
        if let Constant::Global(global) = self.as_const()? { Some(global) } else { None }
    }

    /// Inline assembly and metadata are not constants, though they are not local either.
    pub fn is_constant(self) -> bool {
        !matches!(self.as_const(), None | Some(Constant::InlineAsm(_) | Constant::Metadata(_)))
    }

    /// `undef` or `poison`.
    pub fn is_undefined(self) -> bool {
        matches!(self.as_const(), Some(Constant::Undef(_) | Constant::Poison(_)))
    }

    /// `undef`, and not `poison`.
    pub(crate) fn is_undef(self) -> bool {
        matches!(self.as_const(), Some(Constant::Undef(_)))
    }

    pub(crate) fn is_poison(self) -> bool {
        matches!(self.as_const(), Some(Constant::Poison(_)))
    }

    /// An integer zero, `null` or `zeroinitializer`.
    pub(crate) fn is_zero(self) -> bool {
        matches!(self.as_const(), Some(Constant::Zero(_)))
            || self.as_int().is_some_and(Int::is_zero)
    }
}

impl Constant {
    /// The bytes of `c"…"`.
    pub fn string(&self) -> Option<Vec<u8>> {
        let Self::Aggregate { text, .. } = self else { return None };
        Some(crate::text::unescaped_bytes(text.strip_prefix("c\"")?.strip_suffix('"')?).collect())
    }

    pub fn ty(&self) -> Type {
        match self {
            Self::Int(int) => Type::Int(int.width()),
            Self::Global(global) => global.ty,
            Self::InlineAsm(_) => Type::Ptr(0),
            Self::Metadata(_) => Type::Metadata,
            Self::Zero(ty)
            | Self::Undef(ty)
            | Self::Poison(ty)
            | Self::BlockAddress { ty, .. }
            | Self::Number { ty, .. }
            | Self::Aggregate { ty, .. }
            | Self::Expression { ty, .. } => *ty,
        }
    }
}

impl Display for Constant {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(int) => int.fmt(out),
            Self::Zero(Type::Ptr(_)) => out.write_str("null"),
            Self::Zero(Type::Token) => out.write_str("none"),
            Self::Zero(_) => out.write_str("zeroinitializer"),
            Self::Undef(_) => out.write_str("undef"),
            Self::Poison(_) => out.write_str("poison"),
            Self::Global(global) => write!(out, "@{}", global.name),
            Self::BlockAddress { function, label, .. } => {
                write!(out, "blockaddress(@{function}, %{label})")
            }
            Self::Number { text, .. }
            | Self::Aggregate { text, .. }
            | Self::Expression { text, .. }
            | Self::InlineAsm(text)
            | Self::Metadata(text) => out.write_str(text),
        }
    }
}

impl From<Constant> for Value {
    fn from(constant: Constant) -> Self {
        Self::Const(Intern::new(constant))
    }
}

impl From<Int> for Value {
    fn from(int: Int) -> Self {
        Constant::Int(int).into()
    }
}

impl From<InstId> for Value {
    fn from(inst: InstId) -> Self {
        Self::Inst(inst)
    }
}
