//! Where two results for one function part.

use serde::Serialize;

use super::form::{Block, Form};
use crate::text::diff::{Alignment, Item};
use crate::text::locals;

/// A run of blocks that the two results do not share.
#[derive(Debug, Clone, Serialize)]
pub struct Difference {
    /// The blocks' names in `opt`'s result, each with its `%`.
    pub opt_blocks: Vec<String>,
    pub our_blocks: Vec<String>,
    /// Their labels and instructions, as a diff.
    pub lines: Vec<Line>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Line {
    pub side: Side,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Both,
    Opt,
    Ours,
}

/// What of a line of the form is compared.
type Key = fn(&str) -> String;

pub fn between(by_opt: &Form, ours: &Form) -> Vec<Difference> {
    let [mut by_opt, mut ours] = [by_opt, ours].map(|form| form.blocks.iter().collect::<Vec<_>>());
    // One extra instruction or block renumbers all that follow it, so look first without numbers.
    // Only if that finds nothing is the difference in which value or block is meant.
    let depth_first = differences(&by_opt, &ours, without_locals);
    if depth_first.is_empty() {
        return differences(&by_opt, &ours, str::to_owned);
    }
    // One edge more can also upset the depth-first order, so the printed order may say it shorter.
    by_opt.sort_by_key(|block| block.position);
    ours.sort_by_key(|block| block.position);
    let as_printed = differences(&by_opt, &ours, without_locals);
    let length = |found: &Vec<Difference>| found.iter().map(|it| it.lines.len()).sum::<usize>();
    std::cmp::min_by_key(as_printed, depth_first, length)
}

fn without_locals(line: &str) -> String {
    let text = locals(line).map(|(text, _)| text);
    if line.contains(" = phi ") {
        // The entries were sorted by their numbers.
        let mut characters: Vec<char> = text.flat_map(str::chars).collect();
        characters.sort_unstable();
        return characters.into_iter().collect();
    }
    text.collect()
}

fn differences(by_opt: &[&Block], ours: &[&Block], key: Key) -> Vec<Difference> {
    let keys = |blocks: &[&Block]| -> Vec<Vec<String>> {
        blocks.iter().map(|block| block.code.iter().map(|line| key(line)).collect()).collect()
    };
    let names = |blocks: &[&Block]| blocks.iter().map(|block| block.name.clone()).collect();
    let runs = Alignment::shortest(&keys(by_opt), &keys(ours)).runs();
    let differences = runs.filter(|run| !run.is_same).map(|run| {
        let (by_opt, ours) = (&by_opt[run.old], &ours[run.new]);
        let [(opt_keys, opt_text), (our_keys, our_text)] = [by_opt, ours].map(|it| lines(it, key));
        let lines = line_diff([&opt_keys, &our_keys], [&opt_text, &our_text]);
        Difference { opt_blocks: names(by_opt), our_blocks: names(ours), lines }
    });
    differences.collect()
}

/// Compares the keys, and shows the lines that they stand for. `opt`'s come first.
pub fn line_diff(keys: [&[String]; 2], [by_opt, ours]: [&[String]; 2]) -> Vec<Line> {
    let line = |item| match item {
        Item::Kept(at, _) => Line { side: Side::Both, text: by_opt[at].clone() },
        Item::Removed(at) => Line { side: Side::Opt, text: by_opt[at].clone() },
        Item::Added(at) => Line { side: Side::Ours, text: ours[at].clone() },
    };
    Alignment::shortest(keys[0], keys[1]).items().into_iter().map(line).collect()
}

/// The key and the text of each label and instruction. All labels have the same key.
fn lines(blocks: &[&Block], key: Key) -> (Vec<String>, Vec<String>) {
    let of_block = |block: &&Block| {
        let label = (String::new(), format!("{}:", &block.name[1..]));
        let code = block.code.iter().zip(&block.text);
        let code = code.map(|(code, text)| (key(code), format!("  {text}")));
        std::iter::once(label).chain(code).collect::<Vec<_>>()
    };
    blocks.iter().flat_map(of_block).unzip()
}
