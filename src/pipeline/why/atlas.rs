//! The branches of a source file, and which of them a debug location belongs to.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;

use super::answer::{Branch, Fate, Kind, Position};
use crate::graph::{self, DepthFirst, Dominators};
use crate::ir::{BlockId, Function, InstId, Op, Type, Value};
use crate::text::listing::SourceLine;

pub struct Atlas {
    file: PathBuf,
    /// The branch at each position, or whose test is there.
    places: FxHashMap<Position, usize>,
}

impl Atlas {
    pub fn new(file: &str) -> Self {
        Self { file: plain(file), places: FxHashMap::default() }
    }

    /// Dumps and assembly leave out the folder that the compiler ran in.
    pub fn is_about(&self, file: &str) -> bool {
        self.file.ends_with(plain(file))
    }

    pub fn position(&self, source: &SourceLine) -> Option<Position> {
        let &SourceLine { line, column, .. } = source;
        self.is_about(&source.file).then_some(Position { line, column })
    }

    pub fn position_of(&self, f: &Function, inst: InstId) -> Option<Position> {
        self.position(&f.source_line(inst)?)
    }

    /// A position that is both a branch's and another's test is the branch's.
    pub fn chart(&mut self, branches: &[Branch]) {
        let numbered = || branches.iter().enumerate();
        let tests = numbered().flat_map(|(at, it)| it.tests.iter().map(move |&it| (it, at)));
        self.places = tests.chain(numbered().map(|(at, it)| (it.position, at))).collect();
    }

    /// The branch that is at `position`, or whose test is.
    pub fn branch_near(&self, position: Position) -> Option<usize> {
        self.places.get(&position).copied()
    }

    /// The function whose code is on `line`.
    pub fn owner(&self, functions: &[Function], line: u32) -> Option<String> {
        let start = |f: &Function| {
            let node = f.subprogram()?;
            let (file, line) =
                (f.facts().file_of_scope(node)?.into(), f.facts().numeric_field(node, "line")?);
            self.position(&SourceLine { file, line, column: 0 }).map(|it| it.line)
        };
        let earlier =
            functions.iter().filter_map(|f| Some((start(f).filter(|&it| it <= line)?, f)));
        earlier.max_by_key(|(start, _)| *start).map(|(_, f)| f.name())
    }

    /// The branches of the front end's functions, in the order of the file.
    pub fn branches_in(&self, functions: &[Function]) -> Vec<Branch> {
        let mut found = BTreeMap::new();
        for (index, f) in functions.iter().enumerate() {
            let loop_tests = loop_tests(f);
            for inst in f.blocks().flat_map(|block| f.insts(block)) {
                let kind = match f[inst].op {
                    Op::Branch | Op::Switch if loop_tests.contains_key(&f.block_of(inst)) => {
                        Kind::LoopTest
                    }
                    Op::Branch => Kind::Test,
                    // clang leaves a scope through a switch of its own.
                    Op::Switch if f.name_of(f[inst].operands[0]).starts_with("cleanup.dest") => {
                        continue;
                    }
                    Op::Switch | Op::IndirectBr => Kind::Switch,
                    _ if is_select(f, inst) => Kind::Select,
                    _ => continue,
                };
                let Some(position) = self.position_of(f, inst) else { continue };
                let new = || Branch::new(position, kind, f.name(), f.label(f.block_of(inst)));
                let branch = found.entry(position).or_insert_with(new);
                if kind == Kind::LoopTest {
                    branch.kind = kind;
                    branch.is_in_irreducible_cycle = !loop_tests[&f.block_of(inst)];
                }
                branch.sites.push((index, inst));
                let test = f[inst].operands[0]
                    .as_inst()
                    .filter(|&it| matches!(f[it].op, Op::ICmp(_) | Op::FCmp(_)));
                branch.tests.extend(test.and_then(|test| self.position_of(f, test)));
            }
        }
        found.into_values().collect()
    }
}

impl Branch {
    pub(super) fn new(position: Position, kind: Kind, function: String, block: String) -> Self {
        let (tests, sites, summary, copies, events, remedies) = Default::default();
        let fate = Fate::Removed;
        Self {
            position,
            tests,
            kind,
            is_in_irreducible_cycle: false,
            function,
            block,
            sites,
            fate,
            summary,
            copies,
            events,
            remedies,
        }
    }
}

fn plain(path: &str) -> PathBuf {
    Path::new(path).components().filter(|part| *part != Component::CurDir).collect()
}

/// A select of values, or an intrinsic that is one. `select %a, %b, false` is logic, and none.
pub fn is_select(f: &Function, inst: InstId) -> bool {
    let is_choice = |name: &str| {
        ["smin", "smax", "umin", "umax", "abs"].contains(&name.split('.').next().unwrap_or(name))
    };
    match f[inst].op {
        Op::Select => {
            f[inst].ty != Type::BOOL
                || !f[inst].operands[1..].iter().copied().any(Value::is_constant)
        }
        _ => {
            f[inst].call().and_then(|call| call.intrinsic()).is_some_and(is_choice)
                && f[inst].ty != Type::Void
        }
    }
}

/// The blocks that can leave a loop, and are its latch, the first to branch in it, or the end of a
/// short circuit that starts there. Each with whether that is a natural loop.
fn loop_tests(f: &Function) -> FxHashMap<BlockId, bool> {
    let successors =
        (0..f.block_id_bound() as u32).map(|it| f.successors(BlockId(it)).map(BlockId::index));
    let graph = graph::plain(successors);
    let walk = DepthFirst::new(&graph, f.entry().index());
    let enclosing = graph::enclosing_headers(&graph, &walk);
    let (dominators, mut tests) = (Dominators::new(f, f.entry()), FxHashMap::default());
    for edge in graph::back_edges(f, f.entry()) {
        let is_inside = |block: BlockId| {
            std::iter::successors(Some(block.index()), |&it| enclosing[it])
                .any(|it| it == edge.to.index())
        };
        let goes_straight = |&block: &BlockId| match f.terminator_op(block) {
            Op::Jump | Op::Invoke(_) => Some(f.successor(block, 0)),
            _ => None,
        };
        let first =
            std::iter::successors(Some(edge.to), goes_straight).take(f.block_count()).last();
        let joins = first.into_iter().flat_map(|first| f.successors(first));
        let joins =
            joins.filter(|&it| f.branch(it).is_some_and(|(test, _)| f.phi_in(test, it).is_some()));
        // Rust's `for` ends in a switch on an `Option`, whose default is never taken.
        let is_two_way = |block| {
            f.branch(block).is_some()
                || f.successor_count(block) == 3
                    && f.terminator_op(f.successor(block, 0)) == Op::Unreachable
        };
        let leaves = |&block: &BlockId| {
            is_two_way(block) && is_inside(block) && !f.successors(block).all(is_inside)
        };
        for test in first.into_iter().chain([edge.from]).chain(joins).filter(leaves) {
            *tests.entry(test).or_default() |= dominators.dominates(edge.to, edge.from);
        }
    }
    tests
}
