//! Why a block stays when no rule even has its shape.

use crate::analysis::Query;
use crate::ir::{BlockId, Function};
use crate::rules::{Context, Sentence};
use crate::sentence;

/// How far into an arm its first pinned instruction is looked for.
const LONGEST_SCAN: usize = 64;

pub(super) fn plain_reason(f: &Function, block: BlockId, cx: &Context) -> Sentence {
    match (f.jump_target(block), f.successor_count(block)) {
        (_, 0) if block == f.entry() => sentence!("it is all there is to the function"),
        (_, 0) => sentence!("it ends the function, and no predecessor leads only here"),
        (Some(target), _) if block == f.entry() && f.is_empty(block) => {
            sentence!("a function must start somewhere, and other blocks jump to {} too", target)
        }
        (Some(target), _) => {
            sentence!("it has code of its own, and other blocks lead to {} too", target)
        }
        _ if f.branch(block).is_none() && f.switch(block).is_none() => {
            sentence!("its `{}` is needed as it is", f.terminator_op(block).keyword())
        }
        _ => why_it_chooses(f, block, cx),
    }
}

fn why_it_chooses(f: &Function, block: BlockId, cx: &Context) -> Sentence {
    let condition = f[f.terminator(block)].operands[0];
    let pinned = f
        .successors(block)
        .filter(|&arm| f.incoming_count(arm) == 1)
        .find_map(|arm| pinned_in(f, arm, cx.query(f)));
    let is_near_loop =
        cx.is_loop_header(block) || f.successors(block).any(|target| cx.is_loop_header(target));
    match pinned {
        Some(pinned) => {
            sentence!("{} is not known here, and decides whether {}", condition, pinned)
        }
        None if is_near_loop => sentence!(
            "{} is not known here, and steers a loop, which this pass never removes",
            condition
        ),
        None => {
            sentence!(
                "{} is not known here, and no rule of this profile fits the shape below",
                condition
            )
        }
    }
}

/// The first instruction of `arm` that may only run when the branch says so.
fn pinned_in(f: &Function, arm: BlockId, query: Query) -> Option<Sentence> {
    f.body(arm).take(LONGEST_SCAN).find_map(|inst| {
        Some(sentence!("{} runs, where {} {}", arm, inst, query.speculation_hazard(inst)?.words()))
    })
}
