//! A function in a form that does not depend on its names or on the order of its blocks.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::printed::{self, Printed};
use crate::graph::{self, Move};
use crate::text::{self, Cursor, Instruction, Kind, locals, rewrite};

/// Blocks in depth-first order from the entry, then the unreachable ones.
pub struct Form {
    pub blocks: Vec<Block>,
}

pub struct Block {
    /// As printed, with its `%`.
    pub name: String,
    /// Its place in the printed function.
    pub position: usize,
    /// The instructions with their own names.
    pub text: Vec<String>,
    /// The same with blocks and values numbered in the form's order, and phi entries sorted.
    pub code: Vec<String>,
    successors: Vec<usize>,
}

/// What each local name is called in the form: `%b3` or `%v12`.
type Numbering<'a> = FxHashMap<&'a str, (char, usize)>;

impl Form {
    pub fn new(module: &Printed, function: &str) -> Self {
        let (header, mut blocks) = module.function(function);
        let arguments: Vec<_> = locals(header).map(|it| it.1).filter(|it| !it.is_empty()).collect();
        for (_, code) in &mut blocks {
            if let Some(switch) = code.last_mut().filter(|last| last.starts_with("switch ")) {
                *switch = with_sorted_cases(switch);
            }
        }

        let positions: FxHashMap<_, _> = blocks.iter().map(|it| it.0.as_str()).zip(0..).collect();
        let position = |name| positions.get(name).copied();
        let graph = graph::plain(blocks.iter().map(|it| targets(&it.1).filter_map(position)));
        let mut order = Vec::with_capacity(blocks.len());
        graph::walk(&graph, 0..blocks.len(), |step| {
            if let Move::Enter { node, .. } = step {
                order.push(&blocks[node]);
            }
        });

        let results = order.iter().flat_map(|(_, code)| code).filter_map(|line| result(line));
        let values = arguments.iter().copied().chain(results).zip((0..).map(|n| ('v', n)));
        let labels = order.iter().map(|(name, _)| name.as_str()).zip((0..).map(|n| ('b', n)));
        let numbering: Numbering = values.chain(labels).collect();

        let block = |(name, text): &&printed::Block| Block {
            name: name.clone(),
            position: positions[name.as_str()],
            text: text.clone(),
            code: text.iter().map(|line| with_sorted_entries(renamed(line, &numbering))).collect(),
            successors: targets(text).filter_map(|it| Some(numbering.get(it)?.1)).collect(),
        };
        Self { blocks: order.iter().map(block).collect() }
    }

    pub fn has_same_graph(&self, other: &Self) -> bool {
        self.blocks.iter().map(Block::node).eq(other.blocks.iter().map(Block::node))
    }

    pub fn has_same_code(&self, other: &Self) -> bool {
        self.blocks.iter().map(|it| &it.code).eq(other.blocks.iter().map(|it| &it.code))
    }
}

impl Block {
    /// The terminator's opcode and successors.
    fn node(&self) -> (&str, &[usize]) {
        let terminator = self.code.last().map_or("", String::as_str);
        (Instruction::new(terminator).opcode(), &self.successors)
    }
}

fn targets(code: &[String]) -> impl Iterator<Item = &str> {
    let terminator = code.last().map_or("", String::as_str);
    text::targets(terminator).map(|(_, name)| name)
}

/// The name that an instruction defines.
fn result(line: &str) -> Option<&str> {
    Instruction::new(line).result.map(|name| &line[..=name.len()])
}

fn renamed(line: &str, numbering: &Numbering) -> String {
    rewrite(line, &[Kind::Local], |out, local| match numbering.get(local.text) {
        Some((kind, number)) => _ = write!(out, "%{kind}{number}"),
        None => out.push_str(local.text),
    })
}

/// A switch with its cases in a fixed order, each followed by its weight if it has one.
fn with_sorted_cases(switch: &str) -> String {
    let (head, rest) = switch.split_once(" [").unwrap_or((switch, ""));
    let profile = rest.rsplit_once("!prof").map_or("", |(_, profile)| profile);
    let weights = profile.split("i32 ").skip(1).map(|it| Cursor::new(it).word());
    let mut weights = weights.map(|weight| format!(" ({weight})"));
    let mut sorted = format!("{head}{} [", weights.next().unwrap_or_default());
    let mut cases: Vec<_> = text::targets(rest)
        .map(|(value, target)| format!("{value}{target}{}", weights.next().unwrap_or_default()))
        .collect();
    cases.sort_unstable();
    sorted.extend(cases);
    sorted + " ]"
}

fn with_sorted_entries(line: String) -> String {
    let is_phi = Instruction::new(&line).opcode() == "phi";
    let Some((head, entries)) = line.split_once(" [ ").filter(|_| is_phi) else { return line };
    let entries = entries.rsplit_once(" ]").map_or(entries, |(entries, _)| entries);
    let mut entries: Vec<_> = entries.split(" ], [ ").collect();
    entries.sort_unstable();
    format!("{head} [ {} ]", entries.join(" ], [ "))
}
