//! The switches of `simplifycfg<…>`.

/// An option that is on or off.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "they are the names of opt's options")]
pub enum Switch {
    ForwardSwitchCond,
    SwitchRangeToIcmp,
    SwitchToArithmetic,
    SwitchToLookup,
    KeepLoops,
    HoistCommonInsts,
    HoistLoadsStoresWithCondFaulting,
    SinkCommonInsts,
    SpeculateBlocks,
    SimplifyCondBranch,
    SpeculateUnpredictables,
}

impl Switch {
    /// In the order of the variants.
    pub(crate) const ALL: [(Self, &'static str); 11] = [
        (Self::ForwardSwitchCond, "forward-switch-cond"),
        (Self::SwitchRangeToIcmp, "switch-range-to-icmp"),
        (Self::SwitchToArithmetic, "switch-to-arithmetic"),
        (Self::SwitchToLookup, "switch-to-lookup"),
        (Self::KeepLoops, "keep-loops"),
        (Self::HoistCommonInsts, "hoist-common-insts"),
        (Self::HoistLoadsStoresWithCondFaulting, "hoist-loads-stores-with-cond-faulting"),
        (Self::SinkCommonInsts, "sink-common-insts"),
        (Self::SpeculateBlocks, "speculate-blocks"),
        (Self::SimplifyCondBranch, "simplify-cond-branch"),
        (Self::SpeculateUnpredictables, "speculate-unpredictables"),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// A set of switches.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Options(u16);

impl Options {
    pub const ALL: Self = Self((1 << Switch::ALL.len()) - 1);

    pub const fn of(switches: &[Switch]) -> Self {
        match switches {
            [] => Self(0),
            [first, rest @ ..] => Self::of(rest).with(*first, true),
        }
    }

    pub const fn with(self, switch: Switch, on: bool) -> Self {
        let bit = 1 << switch as u16;
        Self(if on { self.0 | bit } else { self.0 & !bit })
    }

    pub fn has(self, switch: Switch) -> bool {
        self.with(switch, true) == self
    }

    pub fn includes(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = Switch> {
        Switch::ALL.into_iter().map(|(switch, _)| switch).filter(move |&switch| self.has(switch))
    }
}
