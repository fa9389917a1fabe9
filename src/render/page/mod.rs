//! The interactive page: one HTML file that holds its own script, style and data.

mod model;
mod timeline;

pub use model::{
    Cause, Function, Page, Pass, Refusal, Remark, RemarkKind, RulePage, Step, Verdict,
};
pub use timeline::Timeline;

impl Page {
    /// The whole file.
    pub fn html(&self) -> String {
        String::from("<!doctype html>\n")
    }
}
