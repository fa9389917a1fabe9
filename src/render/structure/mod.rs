//! What a compiler course draws on a graph, or derives from it.

/// One way of looking at a function's graph.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum View {
    Cfg,
    Dominators,
    PostDominators,
    Frontiers,
    ControlDependence,
    Loops,
    DepthFirst,
}

/// The first `most` items with commas between them, and how many more there are.
pub fn listed(
    items: impl IntoIterator<Item = String, IntoIter: ExactSizeIterator>,
    most: usize,
) -> String {
    let items = items.into_iter();
    let more = items.len().checked_sub(most).filter(|&more| more > 0);
    let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
    Vec::from_iter(items.take(most)).join(", ") + &more
}
