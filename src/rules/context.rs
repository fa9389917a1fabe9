//! All that a rule may know besides the function.

use super::{Options, Refusal, Remedy, Switch, Threshold, Thresholds, Verdict};
use crate::analysis::cost::Costs;
use crate::analysis::{Precision, Query};
use crate::ir::{BlockId, EditingStyle, Function};

/// How a version of LLVM edits and analyses. Rules pass it on, and never ask which it is.
#[derive(Debug)]
pub struct Dialect {
    pub editing: EditingStyle,
    pub precision: Precision,
}

/// What the user and the profile have chosen.
#[derive(Debug, Clone)]
pub struct Settings {
    pub dialect: &'static Dialect,
    pub options: Options,
    pub thresholds: Thresholds,
}

/// The targets of back edges when the sweep began. As in LLVM, the set is not kept up to date.
#[derive(Debug, Clone, Default)]
pub struct LoopHeaders(Vec<bool>);

impl FromIterator<BlockId> for LoopHeaders {
    fn from_iter<I: IntoIterator<Item = BlockId>>(headers: I) -> Self {
        let mut table = Vec::new();
        for header in headers {
            table.resize(table.len().max(header.index() + 1), false);
            table[header.index()] = true;
        }
        Self(table)
    }
}

/// The options and limits under which a rule is tried.
#[derive(Debug, Clone, Copy)]
pub struct Context<'a> {
    pub(crate) dialect: &'static Dialect,
    settings: &'a Settings,
    loop_headers: &'a LoopHeaders,
    predecessor: Option<BlockId>,
    wants_reasons: bool,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        settings: &'a Settings,
        loop_headers: &'a LoopHeaders,
        predecessor: Option<BlockId>,
    ) -> Self {
        Self {
            dialect: settings.dialect,
            settings,
            loop_headers,
            predecessor,
            wants_reasons: false,
        }
    }

    pub(crate) fn asking_why_not(self) -> Self {
        Self { wants_reasons: true, ..self }
    }

    /// Whether anyone will read a refusal. If not, a matcher need not search for a better one.
    pub(crate) fn wants_reasons(&self) -> bool {
        self.wants_reasons
    }

    pub(crate) fn is_on(&self, switch: Switch) -> bool {
        self.settings.options.has(switch)
    }

    pub(crate) fn limit(&self, threshold: Threshold) -> u64 {
        self.settings.thresholds.get(threshold)
    }

    /// Refuses if `amount` is over a limit, and names the limit as the remedy. `refuse` gets its value.
    pub(crate) fn check_limit(
        &self,
        amount: u64,
        limit: Threshold,
        refuse: impl FnOnce(u64) -> Refusal,
    ) -> Verdict<()> {
        let most = self.limit(limit);
        if amount <= most {
            Ok(())
        } else {
            refuse(most).unless(Remedy::Raise(limit, amount)).unless_forced()
        }
    }

    /// For questions about values, with the precision that the profile gives the analyses.
    pub(crate) fn query<'f>(&self, f: &'f Function) -> Query<'f> {
        Query::new(f, self.dialect.precision)
    }

    pub(crate) fn costs<'f>(&self, f: &'f Function) -> Costs<'f> {
        Costs::new(f, self.dialect.precision.costs)
    }

    /// Whether a back edge led to the block when the sweep began.
    pub fn is_loop_header(&self, block: BlockId) -> bool {
        self.loop_headers.0.get(block.index()) == Some(&true)
    }

    /// For a rule that is tried against each predecessor in turn: the one whose turn it is.
    pub(crate) fn predecessor(&self) -> Option<BlockId> {
        self.predecessor
    }
}
