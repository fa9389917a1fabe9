//! The interactive page: one HTML file that holds its own script, style and data.
//!
//! A [`Page`] lists functions, each with a [`Timeline`] of frames. Here every frame is laid out and
//! packed; the script, in `web/`, only replays what it is given.

mod cards;
mod data;
mod file;
mod layouts;
mod lines;
mod model;
mod sources;
mod steps;
mod timeline;
mod titles;
mod trust;

pub use model::{
    Cause, Descent, Function, Note, OptResult, Page, Pass, Refusal, Remark, Step, Way,
};
pub use sources::Sources;
pub use timeline::Timeline;
pub use trust::{Omission, Trust};
