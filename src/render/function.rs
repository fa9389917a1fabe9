//! The pictures that users of the library get.

use super::picture::{Detail, Picture};
use super::sheet::Sheet;
use crate::Function;

impl Function {
    /// The function's graph under a heading, laid out without Graphviz.
    pub fn to_svg(&self, heading: &str) -> String {
        Sheet::new(&[self.picture(heading)]).svg()
    }

    /// The same picture, for Graphviz to lay out.
    pub fn to_dot(&self, heading: &str) -> String {
        super::dot::of(&[self.picture(heading)], false)
    }

    fn picture(&self, heading: &str) -> Picture {
        Picture::of(&self.listing(), heading, Detail::default())
    }
}
