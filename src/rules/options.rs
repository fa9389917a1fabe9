//! The switches of `simplifycfg<…>`.

named! {
    /// An option that is on or off.
    #[expect(clippy::enum_variant_names, reason = "they are the names of opt's options")]
    Switch {
        ForwardSwitchCond "forward-switch-cond",
        SwitchRangeToIcmp "switch-range-to-icmp",
        SwitchToArithmetic "switch-to-arithmetic",
        SwitchToLookup "switch-to-lookup",
        KeepLoops "keep-loops",
        HoistCommonInsts "hoist-common-insts",
        HoistLoadsStoresWithCondFaulting "hoist-loads-stores-with-cond-faulting",
        SinkCommonInsts "sink-common-insts",
        SpeculateBlocks "speculate-blocks",
        SimplifyCondBranch "simplify-cond-branch",
        SpeculateUnpredictables "speculate-unpredictables",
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
        Switch::ALL.iter().copied().filter(move |&switch| self.has(switch))
    }
}
