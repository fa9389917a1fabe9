//! The text of the source lines that debug info points to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::trust::{BUDGET, Omission, Trust};
use super::{Cause, Page, Remark, Timeline};
use crate::files;
use crate::json::object;
use crate::terminal::printable;
use crate::text::listing::{Listing, SourceLine};

/// Generated code can have a whole program on one line.
const MOST_LETTERS: usize = 200;

/// Just the lines that one page, or one command, shows.
#[derive(Default)]
pub struct Sources {
    texts: FxHashMap<String, FxHashMap<u32, String>>,
    /// The files that are not quoted, for each reason.
    pub left_out: BTreeMap<Omission, Vec<String>>,
}

impl Sources {
    pub fn of(page: &Page, trust: &Trust) -> Self {
        Self::read(Wanted::by(page), trust)
    }

    pub fn of_lines<'a>(lines: impl Iterator<Item = &'a SourceLine>, trust: &Trust) -> Self {
        let mut wanted = Wanted::default();
        wanted.add_lines(lines);
        Self::read(wanted, trust)
    }

    /// Has one file in memory at a time.
    fn read(wanted: Wanted, trust: &Trust) -> Self {
        let (mut sources, mut budget) = (Self::default(), BUDGET);
        for (file, numbers) in wanted.0 {
            match trust.read(file, &mut budget) {
                Ok(bytes) => _ = sources.texts.insert(file.to_owned(), lines(&bytes, &numbers)),
                Err(why) => sources.left_out.entry(why).or_default().push(file.to_owned()),
            }
        }
        sources
    }

    /// Such as `gcd.c:4  while (b) {`, or only the place if the file was left out.
    pub fn cite(&self, SourceLine { file, line, .. }: &SourceLine) -> String {
        let name = Path::new(&**file).file_name().unwrap_or_default().display();
        let text = self.texts.get(&**file).and_then(|lines| lines.get(line));
        let text = text.map(|text| format!("  {}", text.replace('\t', " "))).unwrap_or_default();
        printable(&format!("{name}:{line}{text}"))
    }

    /// Has each line of `listing` carry its source line.
    pub fn add_to(&self, listing: &mut Listing) {
        for line in listing.blocks.iter_mut().flat_map(|block| &mut block.lines) {
            line.quote = line.source.as_ref().map(|source| self.cite(source));
        }
    }

    /// The text is missing if the file was left out.
    pub(super) fn quote(&self, file: &str, line: u32) -> impl Serialize {
        object! { file, line, text: self.texts.get(file).and_then(|lines| lines.get(&line)) }
    }
}

fn lines(bytes: &[u8], numbers: &BTreeSet<u32>) -> FxHashMap<u32, String> {
    let bytes = files::without_byte_order_mark(bytes);
    let all = (1..=numbers.last().copied().unwrap_or(0)).zip(bytes.split(|&byte| byte == b'\n'));
    let text = |line| String::from_utf8_lossy(line).trim().chars().take(MOST_LETTERS).collect();
    all.filter(|(number, _)| numbers.contains(number))
        .map(|(number, line)| (number, text(line)))
        .collect()
}

/// The numbers of the lines that are wanted of each file.
#[derive(Default)]
struct Wanted<'a>(BTreeMap<&'a str, BTreeSet<u32>>);

impl<'a> Wanted<'a> {
    fn by(page: &'a Page) -> Self {
        let mut wanted = Self::default();
        for function in &page.functions {
            wanted.add_timeline(&function.timeline);
            wanted.add_remarks(&function.remarks);
            let by_opt = function.by_opt.iter().flat_map(|it| &it.listing.blocks);
            wanted.add_lines(by_opt.flat_map(|block| &block.lines).flat_map(|it| &it.source));
        }
        wanted
    }

    fn add_timeline(&mut self, timeline: &'a Timeline) {
        timeline.lines.places.iter().for_each(|(file, line)| self.add(file, *line));
        for frame in &timeline.frames {
            if let Cause::Pass(pass) = &frame.cause {
                self.add_remarks(&pass.remarks);
                pass.steps.iter().for_each(|steps| self.add_timeline(steps));
            }
        }
    }

    fn add_remarks(&mut self, remarks: &'a [Remark]) {
        self.add_lines(remarks.iter().flat_map(|it| &it.source));
    }

    fn add_lines(&mut self, lines: impl Iterator<Item = &'a SourceLine>) {
        lines.for_each(|it| self.add(&it.file, it.line));
    }

    fn add(&mut self, file: &'a str, line: u32) {
        self.0.entry(file).or_default().insert(line);
    }
}
