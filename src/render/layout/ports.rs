//! Where arcs leave and enter blocks: wherever that saves a bend.

use std::collections::BTreeSet;

use super::{Columns, Flow, Link};

/// No arc is closer than this to a corner, or to another arc or its label.
const CLEARANCE: i32 = 14;
/// From a port to its label, both to the right and down.
pub const LABEL_INSET: i32 = 3;

pub struct Ports {
    /// The x at which each arc leaves its source.
    pub start: Vec<i32>,
    /// The x at which it enters its target.
    pub end: Vec<i32>,
}

/// The width of a block that has room for these edges and their labels.
pub fn width_needed(links: &[Link]) -> i32 {
    let needs = || links.iter().map(|link| link.label.width + CLEARANCE);
    // Either of two edges must be able to leave from the very middle.
    let around_middle = needs().max().filter(|_| links.len() > 1).map_or(0, |most| 2 * most);
    needs().sum::<i32>().max(around_middle) + 2 * CLEARANCE
}

/// The stretch of a node's top or bottom side that arcs may use.
#[derive(Clone, Copy)]
struct Span {
    low: i32,
    high: i32,
}

impl Span {
    fn of(node: usize, flow: &Flow, columns: &Columns) -> Self {
        let (centre, node) = (columns.node[node], &flow.nodes[node]);
        let reach = if node.is_label { 0 } else { (node.size.width / 2 - CLEARANCE).max(0) };
        Self { low: centre - reach, high: centre + reach }
    }

    fn holds(self, x: i32) -> bool {
        (self.low..=self.high).contains(&x)
    }

    fn middle(self) -> i32 {
        self.low + (self.high - self.low) / 2
    }
}

impl Ports {
    pub fn new(flow: &Flow, columns: &Columns) -> Self {
        let mut ports = Self { start: vec![0; flow.arcs.len()], end: vec![0; flow.arcs.len()] };
        (0..flow.root).for_each(|node| ports.place_starts(node, flow, columns));
        (0..flow.root).for_each(|node| ports.place_ends(node, flow, columns));
        ports
    }

    fn place_starts(&mut self, node: usize, flow: &Flow, columns: &Columns) {
        let source = &flow.nodes[node];
        let arcs = source.outgoing.iter().copied().filter(|&arc| flow.arcs[arc].is_visible);
        if source.fans_out || source.is_label {
            return arcs.for_each(|arc| self.start[arc] = columns.node[node]);
        }
        let span = Span::of(node, flow, columns);
        let heading = |arc: usize| {
            columns.lane[arc].unwrap_or_else(|| {
                let target = Span::of(flow.arcs[arc].link.to, flow, columns);
                let shared =
                    Span { low: span.low.max(target.low), high: span.high.min(target.high) };
                if shared.low <= shared.high { shared.middle() } else { target.middle() }
            })
        };
        // Sorted by where they are heading, a block's own edges never cross.
        let mut arcs: Vec<_> = arcs.map(|arc| (heading(arc), arc)).collect();
        arcs.sort_unstable();
        let share = (span.high - span.low) / arcs.len().max(1) as i32;
        for (slot, &(heading, arc)) in (0..).zip(&arcs) {
            let spread = span.low + share * slot + share / 2;
            self.start[arc] = if span.holds(heading) { heading } else { spread };
        }

        // Arcs give way outwards, which keeps the main path straight; then all come back inside.
        let needs = |arc: usize| flow.arcs[arc].link.label.width + CLEARANCE;
        for pair in arcs.windows(2).rev().filter(|pair| pair[0].0 < span.middle()) {
            let (arc, next) = (pair[0].1, pair[1].1);
            self.start[arc] = self.start[arc].min(self.start[next] - needs(arc));
        }
        let mut free_from = span.low;
        for &(_, arc) in &arcs {
            self.start[arc] = self.start[arc].max(free_from);
            free_from = self.start[arc] + needs(arc);
        }
        let mut free_to = span.high + 2 * CLEARANCE - LABEL_INSET;
        for &(_, arc) in arcs.iter().rev() {
            self.start[arc] = self.start[arc].min(free_to - needs(arc)).min(span.high);
            free_to = self.start[arc];
        }
    }

    /// Arcs from right above drop straight in. The others join the nearest of their style.
    fn place_ends(&mut self, node: usize, flow: &Flow, columns: &Columns) {
        let span = Span::of(node, flow, columns);
        let mut taken = BTreeSet::new();
        let mut by_style = BTreeSet::new();
        let mut from_the_side = Vec::new();
        for &index in flow.nodes[node].incoming.iter().filter(|&&arc| flow.arcs[arc].is_visible) {
            let arc = &flow.arcs[index];
            let (style, x) = (arc.link.style, columns.lane[index].unwrap_or(self.start[index]));
            if span.holds(x) && !arc.goes_up {
                self.end[index] = x;
                taken.insert(x);
                by_style.insert((false, style, x));
            } else {
                from_the_side.push((arc.goes_up, style, x, index));
            }
        }
        from_the_side.sort_unstable();
        for (goes_up, style, x, index) in from_the_side {
            let is_left = x < span.middle();
            let mut alike = by_style.range((goes_up, style, i32::MIN)..=(goes_up, style, i32::MAX));
            let nearest = if is_left { alike.next() } else { alike.next_back() };
            self.end[index] = match (nearest, taken.first().zip(taken.last())) {
                (Some(&(_, _, port)), _) => port,
                (None, None) => span.middle(),
                (None, Some((&first, &last))) => new_port(span, first, last, is_left),
            };
            taken.insert(self.end[index]);
            by_style.insert((goes_up, style, self.end[index]));
        }
    }
}

/// A place outside the ports from `first` to `last`, on the wanted side if there is room.
fn new_port(span: Span, first: i32, last: i32, on_left: bool) -> i32 {
    let left = (first - 2 * CLEARANCE).max(span.low);
    let right = (last + 2 * CLEARANCE).min(span.high);
    let (fits_left, fits_right) = (first - left >= CLEARANCE, right - last >= CLEARANCE);
    match (fits_left, fits_right) {
        (true, true) if on_left => left,
        (_, true) => right,
        (true, false) => left,
        (false, false) => i32::midpoint(first, last),
    }
}
