//! One test binary for everything that runs `cfglens` as a user would, one module per subject.

mod rules;

mod support;
