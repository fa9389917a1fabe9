//! The place in a file that a question is about.

use rustc_hash::FxHashSet;

use super::answer::{Branch, Kind};
use crate::{Error, Result};

/// Which branches are asked about.
#[derive(Debug, Clone, PartialEq)]
pub enum Focus {
    All,
    Line(u32, Option<u32>),
    /// In IR without debug info.
    Block(String),
}

impl Focus {
    /// The branches that are asked about.
    pub(super) fn narrow(
        &self,
        mut branches: Vec<Branch>,
        has_labels: bool,
    ) -> Result<Vec<Branch>> {
        let distance = |branch: &Branch, column: u32| {
            let places = branch.tests.iter().chain([&branch.position]);
            places.map(|it| it.column.abs_diff(column)).min()
        };
        let is_on = |branch: &Branch, line| {
            branch.tests.iter().chain([&branch.position]).any(|it| it.line == line)
        };
        let wanted: Vec<_> = match self {
            Self::All => return Ok(branches),
            &Self::Line(line, column) if !has_labels => {
                let on_line = branches.iter().filter(|it| is_on(it, line));
                match column {
                    Some(column) => {
                        on_line.min_by_key(|it| distance(it, column)).into_iter().collect()
                    }
                    None => on_line.collect(),
                }
            }
            Self::Line(number, _) => {
                branches.iter().filter(|it| it.block == number.to_string()).collect()
            }
            Self::Block(label) => branches.iter().filter(|it| it.block == *label).collect(),
        };
        let wanted: FxHashSet<_> = wanted.iter().map(|branch| branch.position).collect();
        if wanted.is_empty() {
            return Err(self.nothing_there(&branches, has_labels));
        }
        branches.retain(|branch| wanted.contains(&branch.position));
        Ok(branches)
    }

    fn nothing_there(&self, branches: &[Branch], has_labels: bool) -> Error {
        let labels =
            branches.iter().filter(|it| it.kind != Kind::Added).map(|it| it.block.as_str());
        match self {
            &Self::Line(line, _) if !has_labels => {
                let lines = branches.iter().map(|branch| branch.position.line);
                let nearest = [
                    lines.clone().filter(|&it| it < line).max(),
                    lines.filter(|&it| it > line).min(),
                ];
                let nearest: Vec<_> =
                    nearest.iter().flatten().map(|it| format!("line {it}")).collect();
                Error::new(format!("line {line} has no branch, and no jump in the assembly")).with_remedy(match nearest.is_empty() {
                    true => "no function with code has one; an unused `static` function or a template has no code".to_owned(),
                    false => format!("the nearest are on {}", nearest.join(" and ")),
                })
            }
            Self::Line(number, _) => {
                Error::unknown("block that branches", &number.to_string(), labels)
            }
            Self::Block(label) => Error::unknown("block that branches", label, labels),
            Self::All => Error::new("there is no branch"),
        }
    }
}
