//! Whether our results are right.

pub mod compare;
