//! The paths of two runs, on pictures and on a page.

use super::gallery::{Gallery, View};
use crate::check::interpreter::{Comparison, Finding};
use crate::render::names::file_stems;
use crate::render::page::{self, Cause, Note, Page, Sources, Timeline};
use crate::render::picture::{Picture, shortened};
use crate::{Error, Function, Result};

/// Two versions of a function in which the same id means the same block, and a run of each.
pub struct Runs<'a> {
    pub versions: [&'a Function; 2],
    pub comparison: &'a Comparison,
    /// The call, such as `@f(9, 4)`.
    pub call: &'a str,
}

impl Runs<'_> {
    pub fn draw(&self, gallery: &Gallery) -> Result<()> {
        let stem = gallery.stem(file_stems(&[self.versions[0].name()]).remove(0));
        let sides = [("before", &self.comparison.before), ("after", &self.comparison.after)];
        let pictures = [0, 1].map(|side| {
            let (heading, run) = sides[side];
            let mut picture =
                Picture::of(&self.versions[side].listing(), heading, gallery.detail());
            picture.title = crate::terminal::printable(self.call);
            picture.with_path(run)
        });
        View::ALL.into_iter().filter(|&view| gallery.wants(view)).try_for_each(|view| match view {
            View::Pair => gallery.add_side_by_side(&format!("{stem}.run"), &pictures),
            View::Before => gallery.add(&format!("{stem}.run-before"), &pictures[0]),
            View::After => gallery.add(&format!("{stem}.run-after"), &pictures[1]),
            View::Diff if gallery.only().is_none() => Ok(()),
            View::Diff => Err(Error::new("two runs have no diff")
                .with_remedy("choose --only-picture pair, before or after")),
        })
    }

    pub fn page(&self) -> String {
        let Comparison { before, after, finding } = self.comparison;
        let title = |side, outcome: String| format!("{side}: {}", shortened(&outcome));
        let mut timeline =
            Timeline::new(&title("Before", before.outcome()), &self.versions[0].listing());
        timeline.add_path(before.trips());
        timeline.push(
            Cause::Snapshot { title: title("After", after.outcome()) },
            &self.versions[1].listing(),
        );
        timeline.add_path(after.trips());
        let sentence = finding.in_words().1.to_owned();
        let note = Some(Note { brief: "two runs", sentence: sentence.clone() });
        let (subtitle, warning) = match finding {
            Finding::Wrong(_) => ("after does what before could not".to_owned(), Some(sentence)),
            _ => (sentence, None),
        };
        let (title, functions) =
            (self.call.to_owned(), vec![page::Function { note, ..timeline.into() }]);
        Page { title, subtitle, warning, functions, ..Page::default() }.html(&Sources::default())
    }
}
