//! What is true of an instruction that stands for two: the most that both of them claim.

pub mod attributes;
pub mod location;
pub mod metadata;
mod tbaa;
