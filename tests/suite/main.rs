//! One test binary for everything that runs `cfglens` as a user would, one module per subject.

mod diff;

mod bad_input;
mod pipeline;

mod compare;

mod examples;

mod generated;

mod cases;
mod help;

mod explain;

mod limits;

mod motion;

mod rules;

mod smoke;

mod support;
mod switches;

mod targets;
mod view;

mod dialects;
mod draw;
mod tools;

mod layout;
