//! Back edges, found as LLVM's `FindFunctionBackedges` finds them.
//!
//! A depth-first walk from the entry keeps the path to the current block on a stack. An edge to a
//! block that is still on that stack closes a cycle: it is a back edge, and its target a loop header.
//!
//! ```text
//!   entry ──▶ head ──▶ body ──▶ latch        stack: entry head body latch
//!              ▲                  │
//!              └──────────────────┘          head is on the stack
//! ```

use crate::ir::{BlockId, Function};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BackEdge {
    pub from: BlockId,
    pub to: BlockId,
}

/// What the walk does next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Enter(BlockId),
    /// An edge to a block on the stack.
    Back(BackEdge),
    /// An edge to a block that has been entered and left.
    Skip(BlockId),
    Leave(BlockId),
}

#[derive(Clone, Copy)]
enum Mark {
    Unseen,
    OnStack,
    Done,
}

/// Walks the reachable blocks depth first, taking each block's edges in slot order.
pub fn walk(f: &Function, mut report: impl FnMut(Move)) {
    let mut marks = vec![Mark::Unseen; f.block_id_bound()];
    let mut stack = Vec::with_capacity(f.block_count());
    stack.push((f.entry(), f.successors(f.entry())));
    marks[f.entry().index()] = Mark::OnStack;
    report(Move::Enter(f.entry()));
    while let Some((block, untaken)) = stack.last_mut() {
        let block = *block;
        let Some(target) = untaken.next() else {
            marks[block.index()] = Mark::Done;
            stack.pop();
            report(Move::Leave(block));
            continue;
        };
        report(match marks[target.index()] {
            Mark::Unseen => {
                marks[target.index()] = Mark::OnStack;
                stack.push((target, f.successors(target)));
                Move::Enter(target)
            }
            Mark::OnStack => Move::Back(BackEdge { from: block, to: target }),
            Mark::Done => Move::Skip(target),
        });
    }
}

pub fn back_edges(f: &Function) -> Vec<BackEdge> {
    let mut edges = Vec::new();
    walk(f, |step| {
        if let Move::Back(edge) = step {
            edges.push(edge);
        }
    });
    edges
}

/// The blocks that no path from the entry reaches, in layout order.
pub fn unreachable_blocks(f: &Function) -> Vec<BlockId> {
    let mut reached = vec![false; f.block_id_bound()];
    walk(f, |step| {
        if let Move::Enter(block) = step {
            reached[block.index()] = true;
        }
    });
    f.blocks().filter(|block| !reached[block.index()]).collect()
}
