//! LLVM's `simplifyUncondBranch`.

use crate::driver::stage::{Stage, Trial, stage};
use crate::rules::jump::*;
use crate::rules::switch::FoldCompareIntoSwitch;

pub const LLVM22: &[Stage] = &[
    stage!(BypassEmptyBlock, BypassEmptyBlockPartly => NextBlock),
    stage!(FoldCompareIntoSwitch => RestartIfInvited),
    stage!(MergeIdenticalLandingPads => NextBlock),
];

pub const LLVM9: &[Stage] = &[
    stage!(BypassEmptyBlock => NextBlock),
    stage!(FoldCompareIntoSwitch => RestartIfInvited),
    stage!(MergeIdenticalLandingPads => NextBlock),
    stage!(FoldCompareIntoPhi => RestartIfInvited).tried(Trial::Repeatedly),
];

pub const BASIC: &[Stage] = &[stage!(BypassEmptyBlock => NextBlock)];

pub const DIALECT_22: Dialect = Dialect { limits_phi_growth: true, protects_loop_metadata: true };

pub const DIALECT_9: Dialect = Dialect { limits_phi_growth: false, protects_loop_metadata: false };
