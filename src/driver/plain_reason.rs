//! What a block is there for, and why it stays when no rule even has its shape.

use crate::analysis::speculation::Hazard;
use crate::analysis::{Query, effects};
use crate::graph::{self, DepthFirst, Dominators, Nest};
use crate::ir::{BlockId, Function, InstId, Op};
use crate::rules::Sentence;
use crate::rules::motion::If;
use crate::sentence;
use crate::trace::Role;

/// How far into an arm its gravest hazard is looked for.
const LONGEST_SCAN: usize = 256;

/// How many calls may stand between the header of a loop and its test.
const MOST_INVOKES: usize = 8;

/// A function with its loops.
pub(super) struct Surroundings<'f> {
    f: &'f Function,
    query: Query<'f>,
    walk: DepthFirst,
    /// By index: the header of the innermost loop that a block is in, and of the loop around a header.
    innermost: Vec<Option<usize>>,
    enclosing: Vec<Option<usize>>,
    /// Those above count every cycle as a loop. These are only the natural loops.
    natural: Nest,
}

impl<'f> Surroundings<'f> {
    pub fn of(f: &'f Function, query: Query<'f>) -> Self {
        let mut successors = vec![Vec::new(); f.block_id_bound()];
        for block in f.blocks() {
            successors[block.index()].extend(f.successors(block).map(BlockId::index));
        }
        let graph = graph::plain(successors);
        let walk = DepthFirst::new(&graph, f.entry().index());
        let enclosing = graph::enclosing_headers(&graph, &walk);
        let mut innermost = enclosing.clone();
        for edge in graph::back_edges(f, f.entry()) {
            innermost[edge.to.index()] = Some(edge.to.index());
        }
        let natural = Nest::of_loops(&graph, &Dominators::new(&graph, f.entry().index()));
        Self { f, query, walk, innermost, enclosing, natural }
    }

    pub fn role(&self, block: BlockId) -> Role {
        let f = self.f;
        let goes_back = |to: BlockId| self.walk.is_back_edge(block.index(), to.index());
        // In C++ and Rust, the test follows the `invoke` of an iterator's method.
        let above = |&below: &BlockId| {
            f.single_predecessor(below).filter(|&it| matches!(f.terminator_op(it), Op::Invoke(_)))
        };
        let mut start = std::iter::successors(Some(block), above).take(MOST_INVOKES + 1);
        let is_header_or_latch =
            start.any(|it| self.is_header(it)) || f.successors(block).any(goes_back);
        match f.terminator_op(block) {
            Op::Branch if self.dead_end_below(block).is_some() => Role::Check,
            Op::Branch | Op::Switch if is_header_or_latch && self.exit(block).is_some() => {
                Role::LoopTest
            }
            Op::Branch => Role::Branch,
            Op::Switch => Role::Switch,
            _ => Role::Plain,
        }
    }

    fn is_header(&self, block: BlockId) -> bool {
        self.innermost[block.index()] == Some(block.index())
    }

    /// The header of the innermost loop of `block`, and a successor outside it that is no dead end.
    fn exit(&self, block: BlockId) -> Option<(BlockId, BlockId)> {
        let header = self.innermost[block.index()]?;
        let is_inside = |to: BlockId| {
            std::iter::successors(Some(to.index()), |&it| self.enclosing[it]).any(|it| it == header)
        };
        let exit = self.f.successors(block).find(|&to| !is_inside(to) && !self.is_dead_end(to))?;
        Some((BlockId(header as u32), exit))
    }

    fn is_dead_end(&self, block: BlockId) -> bool {
        let f = self.f;
        let is_invoke = matches!(f.terminator_op(block), Op::Invoke(_));
        f.terminator_op(if is_invoke { f.successor(block, 0) } else { block }) == Op::Unreachable
    }

    /// The successor that never returns, if the other may.
    fn dead_end_below(&self, block: BlockId) -> Option<BlockId> {
        let mut ends = self.f.successors(block).filter(|&arm| self.is_dead_end(arm));
        ends.next().filter(|_| ends.next().is_none())
    }

    pub fn reason(&self, block: BlockId) -> Sentence {
        let f = self.f;
        if self.role(block) != Role::Plain {
            let condition = f[f.terminator(block)].operands[0];
            return sentence!("{} is not known here, and {}", condition, self.choice(block));
        }
        let head = f.single_predecessor(block).filter(|&head| self.role(head) != Role::Plain);
        match (f.jump_target(block), f.successor_count(block), head) {
            (None, 1.., _) => {
                sentence!("its `{}` is needed as it is", f.terminator_op(block).keyword())
            }
            (_, _, Some(head)) => {
                let kind = f.terminator_op(head).keyword();
                sentence!("it runs only when the `{}` in {} says so, and that stays", kind, head)
            }
            (None, ..) if block == f.entry() => sentence!("it is all there is to the function"),
            (None, ..) => sentence!("it ends the function, and no predecessor leads only here"),
            (Some(target), ..) if f.incoming_count(target) == 1 => {
                sentence!("no rule that is on merges {} into it", target)
            }
            (Some(target), ..) if block == f.entry() && f.is_empty(block) => {
                sentence!(
                    "a function must start somewhere, and other blocks jump to {} too",
                    target
                )
            }
            (Some(target), ..) if f.is_empty(block) => {
                sentence!("no rule that is on leads its predecessors straight to {}", target)
            }
            (Some(target), ..) => {
                sentence!("it has code of its own, and other blocks lead to {} too", target)
            }
        }
    }

    /// What the condition of a branch or switch does.
    fn choice(&self, block: BlockId) -> Sentence {
        let f = self.f;
        let own_arms = || f.successors(block).filter(|&arm| f.single_predecessor(arm).is_some());
        let hazard = self
            .query
            .at(f.terminator(block))
            .gravest_hazard(own_arms().flat_map(|arm| self.code(arm)));
        let pinned = |(inst, hazard): (InstId, Hazard)| {
            sentence!("decides whether {} runs, where {} {}", f.block_of(inst), inst, hazard)
        };
        let is_effect = |it: &(InstId, Hazard)| {
            effects::has_side_effects(f, it.0) && !effects::is_hint(&f[it.0])
        };
        match (self.role(block), self.exit(block), self.dead_end_below(block)) {
            (Role::Check, _, Some(end)) => match self.query.gravest_hazard(self.code(end)) {
                Some((call, _)) => sentence!("guards {}, which never returns from {}", end, call),
                None => sentence!("guards {}, which never returns", end),
            },
            (Role::LoopTest | Role::Branch, Some((header, exit)), _)
                if self.natural.innermost(block.index()) != Some(header.index()) =>
            {
                sentence!("decides whether an irreducible cycle goes on, or is left for {}", exit)
            }
            (Role::LoopTest, Some((header, exit)), _) => sentence!(
                "steers a loop, which this pass never removes: {} {}, and can leave it for {}",
                block,
                if header == block {
                    sentence!("heads the loop")
                } else {
                    sentence!("holds the test of the loop at {}", header)
                },
                exit
            ),
            (Role::Branch, Some((header, exit)), _) => {
                sentence!("decides whether the loop at {} goes on, or is left for {}", header, exit)
            }
            (Role::Switch, ..) => hazard.map_or_else(
                || sentence!("no rule that is on can do without the switch on it"),
                pinned,
            ),
            _ => match If::below(f, block) {
                Some(fork) => hazard.map_or_else(
                    || sentence!("no rule that is on flattens the if that ends at {}", fork.join),
                    pinned,
                ),
                None => hazard.filter(is_effect).map_or_else(|| self.why_no_if(block), pinned),
            },
        }
    }

    /// With an `invoke`, which is a call too.
    fn code(&self, arm: BlockId) -> impl Iterator<Item = InstId> {
        let f = self.f;
        let invoke = Some(f.terminator(arm)).filter(|&inst| f[inst].call().is_some());
        f.body(arm).take(LONGEST_SCAN).chain(invoke)
    }

    /// How a branch differs from a triangle or diamond, which is what a select can replace.
    fn why_no_if(&self, block: BlockId) -> Sentence {
        let f = self.f;
        let [left, right] = [0, 1].map(|slot| f.successor(block, slot));
        let way = |arm: BlockId, other: BlockId| match (f.jump_target(arm), f.successor_count(arm))
        {
            _ if f.incoming_count(arm) > 1 && f.successors(other).any(|it| it == arm) => None,
            _ if f.incoming_count(arm) > 1 => {
                Some(sentence!("{} is entered from elsewhere too", arm))
            }
            (Some(target), _) => Some(sentence!("{} goes on to {}", arm, target)),
            (None, 0) => Some(sentence!("{} ends the function", arm)),
            (None, _) => {
                Some(sentence!("{} ends in a `{}` of its own", arm, f.terminator_op(arm).keyword()))
            }
        };
        let ways = [way(left, right), way(right, left)].into_iter().flatten();
        let ways = ways.reduce(|first, second| sentence!("{}, and {}", first, second));
        let ways = ways.unwrap_or_else(|| sentence!("{} and {} lead to each other", left, right));
        sentence!("its two ways do not meet at once, as a select would need: {}", ways)
    }
}
