//! The numeric limits that decide a rule, under the names of `opt`'s hidden flags.

/// The enum, with the default of each limit after its flag.
macro_rules! thresholds {
    ($($variant:ident $name:literal $default:literal),* $(,)?) => {
        named! {
            /// A limit. Those that `opt` takes as true or false are 1 or 0.
            Threshold { $($variant $name,)* }
        }

        impl Default for Thresholds {
            fn default() -> Self {
                Self([$($default),*])
            }
        }
    };
}

thresholds! {
    BonusInsts "bonus-inst-threshold" 1,
    PhiFolding "phi-node-folding-threshold" 2,
    TwoEntryPhiFolding "two-entry-phi-node-folding-threshold" 4,
    SpeculateOneExpensiveInst "speculate-one-expensive-inst" 1,
    SpeculationDepth "max-speculation-depth" 10,
    HoistCommon "simplifycfg-hoist-common" 1,
    SinkCommon "simplifycfg-sink-common" 1,
    HoistCondStores "simplifycfg-hoist-cond-stores" 1,
    MergeCondStores "simplifycfg-merge-cond-stores" 1,
    MergeCondStoresAggressively "simplifycfg-merge-cond-stores-aggressively" 0,
    BranchFold "simplifycfg-branch-fold-threshold" 2,
    BranchFoldVectorMultiplier "simplifycfg-branch-fold-common-dest-vector-multiplier" 2,
    SmallBlockSize "simplifycfg-max-small-block-size" 10,
    JumpThreadingLiveBlocks "max-jump-threading-live-blocks" 24,
    HoistSkipLimit "simplifycfg-hoist-common-skip-limit" 20,
    CondFaultingAccesses "hoist-loads-stores-with-cond-faulting-threshold" 6,
    SwitchCasesPerResult "max-switch-cases-per-result" 16,
    PhiEntriesIncrease "max-phi-entries-increase-after-removing-empty-block" 1000,
    PredictableBranch "predictable-branch-threshold" 99,
    DuplicateReturns "simplifycfg-dup-ret" 0,
}

/// A value for each limit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Thresholds([u64; Threshold::ALL.len()]);

impl Thresholds {
    pub fn get(&self, threshold: Threshold) -> u64 {
        self.0[threshold as usize]
    }

    pub fn set(&mut self, threshold: Threshold, value: u64) {
        self.0[threshold as usize] = value;
    }
}
