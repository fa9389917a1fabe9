//! One test binary for everything that runs `cfglens` as a user would, one module per subject.

mod diff;

mod pipeline;
mod bad_input;

mod compare;

mod examples;

mod generated;

mod help;
mod cases;
mod pipeline;

mod explain;

mod limits;

mod rules;

mod support;

mod view;
mod targets;

mod tools;
mod draw;

mod layout;
