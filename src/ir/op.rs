//! What an instruction does, apart from its operands.

use internment::Intern;

use super::{CallSite, Type};

/// An operation. Two instructions with equal operations differ only in operands and flags.
///
/// Operands and successor slots are in LLVM's order, given here where it is not obvious.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    Binary(BinaryOp),
    FNeg,
    Cast(CastOp),
    ICmp(Predicate),
    /// With its predicate, such as `olt`.
    FCmp(&'static str),
    Select,
    Phi,
    Freeze,
    /// `getelementptr`, with its source element type.
    Gep(Type),
    /// The one operand is the number of elements. `marks` holds `inalloca` and `swifterror`.
    Alloca {
        contents: Type,
        align: u64,
        marks: super::Attrs,
    },
    Load(Access),
    /// Operands: the value, then the address.
    Store(Access),
    ExtractValue(Intern<Vec<u32>>),
    InsertValue(Intern<Vec<u32>>),
    /// Operands: the arguments, the bundles' operands, then the callee.
    Call(Intern<CallSite>),
    /// What rules need not look into: LLVM's own text, with a [`Op::HOLE`] for each operand.
    Other(OtherOp, Intern<String>),

    Ret,
    /// An unconditional `br`.
    Jump,
    /// A conditional `br`. Slots: true, false.
    Branch,
    /// Slot 0 is the default and operand 0 the condition; after that, operand `i` leads to slot `i`.
    Switch,
    IndirectBr,
    /// Slots: normal, unwind.
    Invoke(Intern<CallSite>),
    /// Slots: the fall-through, then the indirect targets.
    CallBr(Intern<CallSite>),
    Resume,
    Unreachable,
    /// One slot, or none if it unwinds to the caller.
    CleanupRet,
    CatchRet,
    /// Slots: the unwind target if there is one, then the handlers.
    CatchSwitch {
        has_unwind_target: bool,
    },
}

impl Op {
    pub const HOLE: char = '\0';

    pub fn is_terminator(self) -> bool {
        use Op::*;
        matches!(self, Ret | Jump | Branch | Switch | IndirectBr | Invoke(_) | CallBr(_) | Resume)
            || matches!(self, Unreachable | CleanupRet | CatchRet | CatchSwitch { .. })
    }

    /// Whether it starts a block that only unwind edges, or a `catchswitch`, may enter.
    pub fn is_pad(self) -> bool {
        use OtherOp::*;
        matches!(
            self,
            Self::Other(LandingPad | CatchPad | CleanupPad, _) | Self::CatchSwitch { .. }
        )
    }

    /// Whether it only works out a value from its operands. A division may still trap.
    pub fn is_computation(self) -> bool {
        use Op::*;
        use OtherOp::{ExtractElement, InsertElement, ShuffleVector};
        matches!(self, Binary(_) | FNeg | Cast(_) | ICmp(_) | FCmp(_) | Select | Freeze | Gep(_))
            || matches!(self, ExtractValue(_) | InsertValue(_))
            || matches!(self, Other(ExtractElement | InsertElement | ShuffleVector, _))
    }

    pub fn is(self, other: OtherOp) -> bool {
        matches!(self, Self::Other(op, _) if op == other)
    }

    pub fn call_site(self) -> Option<&'static CallSite> {
        match self {
            Self::Call(site) | Self::Invoke(site) | Self::CallBr(site) => Some(site.as_ref()),
            _ => None,
        }
    }

    /// The same kind of call with other attributes.
    pub fn with_call_site(self, site: CallSite) -> Self {
        match self {
            Self::Invoke(_) => Self::Invoke(Intern::new(site)),
            Self::CallBr(_) => Self::CallBr(Intern::new(site)),
            _ => Self::Call(Intern::new(site)),
        }
    }

    pub fn keyword(self) -> &'static str {
        match self {
            Self::Binary(op) => op.keyword(),
            Self::Cast(op) => op.keyword(),
            Self::Other(op, _) => op.keyword(),
            Self::FNeg => "fneg",
            Self::ICmp(_) => "icmp",
            Self::FCmp(_) => "fcmp",
            Self::Select => "select",
            Self::Phi => "phi",
            Self::Freeze => "freeze",
            Self::Gep(_) => "getelementptr",
            Self::Alloca { .. } => "alloca",
            Self::Load(_) => "load",
            Self::Store(_) => "store",
            Self::ExtractValue(_) => "extractvalue",
            Self::InsertValue(_) => "insertvalue",
            Self::Call(_) => "call",
            Self::Ret => "ret",
            Self::Jump | Self::Branch => "br",
            Self::Switch => "switch",
            Self::IndirectBr => "indirectbr",
            Self::Invoke(_) => "invoke",
            Self::CallBr(_) => "callbr",
            Self::Resume => "resume",
            Self::Unreachable => "unreachable",
            Self::CleanupRet => "cleanupret",
            Self::CatchRet => "catchret",
            Self::CatchSwitch { .. } => "catchswitch",
        }
    }
}

/// How a load or store touches memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Access {
    pub align: u64,
    pub volatile: bool,
    /// The scope and ordering of an atomic access, as printed.
    pub atomic: Option<Intern<String>>,
}

impl Access {
    pub fn simple(align: u64) -> Self {
        Self { align, volatile: false, atomic: None }
    }

    pub fn is_simple(self) -> bool {
        !self.volatile && self.atomic.is_none()
    }

    /// Simple, or atomic with no ordering.
    pub fn is_unordered(self) -> bool {
        !self.volatile && self.atomic.is_none_or(|ordering| ordering.ends_with("unordered"))
    }
}

/// An enum whose variants are LLVM keywords.
macro_rules! keywords {
    ($(#[$about:meta])* $name:ident { $($variant:ident $keyword:literal),* $(,)? }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum $name { $(#[doc = concat!("`", $keyword, "`")] $variant),* }

        impl $name {
            /// The word that stands for it in IR.
            pub fn keyword(self) -> &'static str {
                match self { $(Self::$variant => $keyword),* }
            }

            pub(super) fn from_keyword(word: &str) -> Option<Self> {
                match word { $($keyword => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

pub(super) use keywords;

keywords!(BinaryOp {
    Add "add", Sub "sub", Mul "mul", UDiv "udiv", SDiv "sdiv", URem "urem", SRem "srem",
    Shl "shl", LShr "lshr", AShr "ashr", And "and", Or "or", Xor "xor",
    FAdd "fadd", FSub "fsub", FMul "fmul", FDiv "fdiv", FRem "frem",
});

keywords!(CastOp {
    Trunc "trunc", ZExt "zext", SExt "sext", FpTrunc "fptrunc", FpExt "fpext",
    FpToUi "fptoui", FpToSi "fptosi", UiToFp "uitofp", SiToFp "sitofp",
    PtrToInt "ptrtoint", PtrToAddr "ptrtoaddr", IntToPtr "inttoptr",
    BitCast "bitcast", AddrSpaceCast "addrspacecast",
});

keywords!(OtherOp {
    ExtractElement "extractelement", InsertElement "insertelement", ShuffleVector "shufflevector",
    Fence "fence", CmpXchg "cmpxchg", AtomicRmw "atomicrmw", VaArg "va_arg",
    LandingPad "landingpad", CatchPad "catchpad", CleanupPad "cleanuppad",
});

keywords!(
    /// What an `icmp` tests.
    Predicate {
        Eq "eq", Ne "ne", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule",
        Sgt "sgt", Sge "sge", Slt "slt", Sle "sle",
    }
);

impl BinaryOp {
    pub fn is_commutative(self) -> bool {
        matches!(
            self,
            Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor | Self::FAdd | Self::FMul
        )
    }
}

impl Predicate {
    /// The predicate that is true exactly when this one is false.
    pub fn inverse(self) -> Self {
        use Predicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The predicate that says the same of the operands in the other order.
    pub fn swapped(self) -> Self {
        use Predicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    /// `eq` or `ne`.
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    /// Whether it reads its operands as signed numbers.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Sgt | Self::Sge | Self::Slt | Self::Sle)
    }
}

/// The predicates of `fcmp`. Each is as far from the start as its inverse is from the end.
pub const FLOAT_PREDICATES: [&str; 16] = [
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult",
    "ule", "une", "true",
];

impl Op {
    /// The compare with the opposite result.
    pub fn inverse_compare(self) -> Option<Self> {
        match self {
            Self::ICmp(predicate) => Some(Self::ICmp(predicate.inverse())),
            Self::FCmp(predicate) => {
                let position = FLOAT_PREDICATES.iter().position(|known| *known == predicate)?;
                Some(Self::FCmp(FLOAT_PREDICATES[FLOAT_PREDICATES.len() - 1 - position]))
            }
            _ => None,
        }
    }
}

bitflags::bitflags! {
    /// Promises about an instruction's operands. Dropping one is always sound.
    ///
    /// They are named after their keywords, and stand in printing order: each hides the later
    /// ones that it implies.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        const FAST = (1 << 7) - 1;
        const REASSOC = 1 << 0;
        const NNAN = 1 << 1;
        const NINF = 1 << 2;
        const NSZ = 1 << 3;
        const ARCP = 1 << 4;
        const CONTRACT = 1 << 5;
        const AFN = 1 << 6;
        const INBOUNDS = 1 << 8 | Self::NUSW.bits();
        const NUSW = 1 << 7;
        const NUW = 1 << 9;
        const NSW = 1 << 10;
        const EXACT = 1 << 11;
        const DISJOINT = 1 << 12;
        const NNEG = 1 << 13;
        const SAMESIGN = 1 << 14;
    }
}

impl Flags {
    pub(super) fn from_keyword(word: &str) -> Option<Self> {
        let mut named = <Self as bitflags::Flags>::FLAGS.iter();
        named.find(|flag| flag.name().eq_ignore_ascii_case(word)).map(|flag| *flag.value())
    }
}
