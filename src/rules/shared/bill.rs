//! What a cost is made of, for a refusal.

use crate::rules::prelude::*;

const MOST_ITEMS: usize = 12;

/// Such as `4 for %q (sdiv) + 1 for %sum (add)`, the dearest first. What is free is left out.
pub fn itemised(
    f: &Function,
    items: impl Iterator<Item = (InstId, u64)>,
    cx: &Context,
) -> Sentence {
    let mut items: Vec<_> =
        items.take_while(|_| cx.wants_reasons()).filter(|it| it.1 > 0).collect();
    items.sort_by_key(|&(_, cost)| std::cmp::Reverse(cost));
    let (named, others) = items.split_at(items.len().min(MOST_ITEMS));
    let named = named.iter().map(|&(inst, cost)| match f[inst].ty {
        Type::Void => sentence!("{} for {}", cost, inst),
        _ => sentence!("{} for {} ({})", cost, Value::Inst(inst), f[inst].op.keyword()),
    });
    let rest: u64 = others.iter().map(|it| it.1).sum();
    let rest = (rest > 0).then(|| sentence!("{} for {} more", rest, others.len()));
    let sum = named.chain(rest).reduce(|sum, item| sentence!("{} + {}", sum, item));
    sum.unwrap_or_else(|| sentence!("nothing"))
}
