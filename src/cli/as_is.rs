//! `--as-is`, for the commands that only look.

use std::path::Path;

use super::console;
use super::input::InputArgs;
use super::pictures::{PROGRESS, PictureArgs, report};
use crate::Result;
use crate::input::AsIs;
use crate::output::as_is;
use crate::output::origin::Origin;
use crate::render::text::AsIsInfo;
use crate::text::listing::Listing;
use crate::text::without_references;

pub const HELP: &str = "Read broken or ancient IR from its text alone, and mark its faults";

/// The flags of `draw` and `view` that run a rule or a pass.
pub const NEED_VALID_IR: [&str; 12] = [
    "force",
    "stop_after_total",
    "like_run",
    "prepare",
    "with_opt",
    "profile",
    "options",
    "thresholds",
    "barriers",
    "only",
    "skip",
    "stop_after",
];

/// For clap's message on such a flag.
pub const WHY_NOT: &str =
    "no rule or pass runs on IR that is read as it is, since it may be invalid";

pub fn load(input: &InputArgs) -> Result<AsIs> {
    input.loading.loader().load_as_is([&input.path]).map(|[only]| only)
}

pub fn draw(input: &InputArgs, pictures: &PictureArgs, folder: &Path) -> Result<()> {
    let (loaded, outputs) = (load(input)?, input.loading.outputs([&input.path]));
    let origin = Origin::of(&input.path, || format!("{:?}", loaded.functions));
    let gallery = pictures.gallery(outputs, folder, origin, false)?;
    console::with_progress(PROGRESS, |bar| as_is::draw(&loaded, &gallery, bar))?;
    let print = |text| report(Some(folder), text);
    print(String::from_iter(loaded.listings().map(|it| AsIsInfo::of(it).to_string())))?;
    gallery.close(&console::note, |line| print(line + "\n")).map(drop)
}

/// Without the numbers of attribute groups and metadata, which mean nothing in another module.
pub fn comparable(input: &AsIs) -> Vec<Listing> {
    let mut listings = Vec::from_iter(input.listings().cloned());
    for line in listings.iter_mut().flat_map(|it| &mut it.blocks).flat_map(|it| &mut it.lines) {
        [line.code, line.metadata] = [&line.code, &line.metadata].map(|it| without_references(it));
    }
    listings
}
