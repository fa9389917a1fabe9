//! The pictures and the page of functions as they are written.

use std::path::Path;

use indicatif::ProgressBar;

use super::gallery::{Gallery, View};
use crate::input::AsIs;
use crate::render::names::file_stems;
use crate::render::page::{Page, Sources, Timeline};
use crate::render::picture::Picture;
use crate::text::listing::Listing;
use crate::{Error, Result};

const HEADING: &str = "as written";

pub fn draw(input: &AsIs, gallery: &Gallery, progress: &ProgressBar) -> Result<()> {
    if !gallery.wants(View::Before) {
        let error =
            Error::new("no rule runs with --as-is, so there is only one picture of a function");
        return Err(error.with_remedy("leave out --only-picture"));
    }
    // All names take part, so that `-f` does not change a file's name.
    let stems = file_stems(&Vec::from_iter(input.functions.iter().map(|it| &it.name)));
    gallery.draw_each(&input.chosen, progress, |&at| {
        let picture = Picture::of(&input.functions[at], HEADING, gallery.detail());
        gallery.add(&format!("{}.as-is", gallery.stem(stems[at].clone())), &picture)
    })
}

pub fn page(input: &AsIs) -> String {
    let function = |listing: &Listing| {
        let mut timeline = Timeline::new("Input", listing);
        timeline.faults = Some(listing.faults().count());
        timeline.into()
    };
    let title = Path::new(&input.name).file_name().unwrap_or_default().display().to_string();
    let (subtitle, functions) = (HEADING.to_owned(), input.listings().map(function).collect());
    Page { title, subtitle, functions, ..Page::default() }.html(&Sources::default())
}
