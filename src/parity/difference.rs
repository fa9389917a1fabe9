//! Where two results for one function part.

use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::form::{Block, Form};
use super::printed::locals;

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
    capture_diff_slices(Algorithm::Myers, &keys(by_opt), &keys(ours))
        .iter()
        .filter(|change| change.tag() != DiffTag::Equal)
        .map(|change| {
            let (by_opt, ours) = (&by_opt[change.old_range()], &ours[change.new_range()]);
            let lines = line_diff(by_opt, ours, key);
            Difference { opt_blocks: names(by_opt), our_blocks: names(ours), lines }
        })
        .collect()
}

fn line_diff(by_opt: &[&Block], ours: &[&Block], key: Key) -> Vec<Line> {
    let [(opt_keys, opt_text), (our_keys, our_text)] = [by_opt, ours].map(|it| lines(it, key));
    let mut lines = Vec::new();
    let mut add = |side, text: &[String]| {
        lines.extend(text.iter().map(|text| Line { side, text: text.clone() }));
    };
    for change in capture_diff_slices(Algorithm::Myers, &opt_keys, &our_keys) {
        if change.tag() == DiffTag::Equal {
            add(Side::Both, &opt_text[change.old_range()]);
        } else {
            add(Side::Opt, &opt_text[change.old_range()]);
            add(Side::Ours, &our_text[change.new_range()]);
        }
    }
    lines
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
