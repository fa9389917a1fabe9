//! One test binary for everything that runs `cfglens` as a user would, one module per subject.

mod diff;

mod pipeline;

mod rules;

mod support;

mod view;
