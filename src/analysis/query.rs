//! The setting in which a question about values is asked.

use super::cost::CostModel;

use crate::ir::{Function, InstId};

/// How many definitions deep LLVM's analyses look.
pub(super) const MAX_DEPTH: u32 = 6;

/// A phi with more entries is taken to be anything, so that no question costs more than a constant.
pub(super) const WIDEST_PHI: usize = 1024;

/// What the analyses can work out. LLVM's have grown over time, so a profile chooses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Precision {
    pub costs: CostModel,
    /// One condition settles another also through `not`, selects, `trunc nuw`, float compares,
    /// ranges and more facts of arithmetic. Without this, only integer compares with any constant
    /// on the right do, alone or in a known `and` or `or`.
    pub implies_widely: bool,
    /// The condition of a select, or of the branch into a block, tells something of values there.
    pub learns_from_conditions: bool,
    /// Poison is told apart from `undef`, and a broken `!range` or `!nonnull` gives poison.
    pub knows_poison: bool,
    /// Pointers had types: a cast between them is not idle, and each is aligned for its type.
    pub has_typed_pointers: bool,
    /// What a call promises of the pointer it returns counts even where the call is not close by.
    pub trusts_distant_calls: bool,
    /// An instruction whose bits are all known simplifies to a constant.
    pub folds_known_bits: bool,
}

impl Precision {
    pub const LLVM22: Self = Self {
        costs: CostModel::Tables,
        implies_widely: true,
        learns_from_conditions: true,
        knows_poison: true,
        has_typed_pointers: false,
        trusts_distant_calls: false,
        folds_known_bits: false,
    };

    pub const LLVM9: Self = Self {
        costs: CostModel::Coarse,
        implies_widely: false,
        learns_from_conditions: false,
        knows_poison: false,
        has_typed_pointers: true,
        trusts_distant_calls: true,
        folds_known_bits: true,
    };
}

/// Asks about the values of one function. Each analysis adds its methods in its own file.
#[derive(Debug, Clone, Copy)]
pub struct Query<'f> {
    pub(super) f: &'f Function,
    pub(super) precision: Precision,
    /// Where the answer has to hold. With none it holds wherever the value is defined.
    pub(super) context: Option<InstId>,
    pub(super) depth: u32,
}

impl<'f> Query<'f> {
    pub fn new(f: &'f Function, precision: Precision) -> Self {
        Self { f, precision, context: None, depth: 0 }
    }

    /// For answers that need only hold just before `inst`, so that assumptions above it count.
    pub fn at(self, inst: InstId) -> Self {
        Self { context: Some(inst), ..self }
    }

    /// For a question about an operand, unless that is too deep.
    pub(super) fn deeper(self) -> Option<Self> {
        (self.depth < MAX_DEPTH).then_some(Self { depth: self.depth + 1, ..self })
    }

    /// For a question that may look at one more definition, but no further.
    pub(super) fn shallow(self) -> Self {
        Self { depth: self.depth.max(MAX_DEPTH - 1), ..self }
    }
}
