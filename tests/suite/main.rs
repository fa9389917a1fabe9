//! One test binary for everything that runs `cfglens` as a user would, one module per subject.

mod bad_input;
mod cases;
mod chains;
mod compare;
mod dialects;
mod diff;
mod draw;
mod examples;
mod explain;
mod generated;
mod guards;
mod help;
mod layout;
mod limits;
mod motion;
mod outputs;
mod pipeline;
mod quoting;
mod rules;
mod smoke;
mod support;
mod switches;
mod targets;
mod terminal;
mod tools;
mod view;
