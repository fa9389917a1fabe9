//! Tracks for the horizontal parts of edges, the height of everything, and the finished routes.

use std::collections::BTreeMap;

use super::ports::{LABEL_INSET, Ports};
use super::{Columns, Flow, Layout, Node, Point, Rect, Route, Rows, Size};

/// From a row down to the first track: room for the labels beside the ports.
const ABOVE_TRACKS: i32 = 22;
const TRACK_SPACING: i32 = 9;
/// From the last track down to the next row: room for arrowheads.
const BELOW_TRACKS: i32 = 12;

/// How a hop meets the rest of its edge. Tracks are handed out from the top in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    /// Into the lane that goes up.
    Upwards,
    /// One branch of a fan-out.
    Fork,
    Downwards,
    /// Out of the lane that goes up.
    Over,
}

/// The sideways move of an arc in the gap under a row.
struct Hop {
    arc: usize,
    gap: usize,
    turn: Turn,
    from: i32,
    to: i32,
    track: i32,
}

impl Hop {
    /// Hops with the same key share a line.
    fn net(&self) -> (usize, Turn, i32) {
        (self.gap, self.turn, if self.turn == Turn::Fork { self.from } else { self.to })
    }
}

/// All of a layout but the y of its rows.
pub struct Routes<'a> {
    flow: &'a Flow,
    rows: &'a Rows,
    columns: Columns,
    ports: Ports,
    hops: Vec<Hop>,
    /// Of each row: how tall it is, and how many tracks run under it.
    heights: Vec<i32>,
    tracks: Vec<i32>,
}

impl<'a> Routes<'a> {
    pub fn new(flow: &'a Flow, rows: &'a Rows, columns: Columns) -> Self {
        let ports = Ports::new(flow, &columns);
        let mut hops = hops(flow, rows, &columns, &ports);
        let mut by_net: Vec<&mut Hop> = hops.iter_mut().collect();
        by_net.sort_by_key(|hop| hop.net());
        let mut tracks = vec![0; rows.count];
        for gap in by_net.chunk_by_mut(|a, b| a.gap == b.gap) {
            tracks[gap[0].gap] = assign_tracks(gap);
        }
        let mut heights = vec![0; rows.count];
        for (node, &row) in flow.nodes.iter().zip(&rows.of) {
            heights[row] = node.size.height.max(heights[row]);
        }
        Self { flow, rows, columns, ports, hops, heights, tracks }
    }

    /// The least distance from the top of `row` to that of the next.
    pub fn pitch(&self, row: usize) -> i32 {
        self.heights[row] + ABOVE_TRACKS + self.tracks[row].max(1) * TRACK_SPACING + BELOW_TRACKS
    }

    /// The least y for the row after those that have these `tops`.
    pub fn next_top(&self, tops: &[i32]) -> i32 {
        tops.last().map_or(0, |top| top + self.pitch(tops.len() - 1))
    }

    pub fn finish(self, given: &[Node], tops: &[i32]) -> Layout {
        let Self { flow, rows, ref columns, ref ports, .. } = self;
        let boxes: Vec<Rect> = (flow.nodes.iter().zip(&columns.node).zip(&rows.of))
            .map(|((node, x), &row)| Rect::at(x - node.size.width / 2, tops[row], node.size))
            .collect();
        let mut lines: Vec<Vec<Point>> = (flow.arcs.iter().zip(&ports.start))
            .map(|(arc, &x)| vec![Point { x, y: boxes[arc.from].bottom }])
            .collect();
        for &Hop { arc, gap, turn, from, to, track } in &self.hops {
            // If there is room to spare, a back edge still hugs its header.
            let top = if turn == Turn::Over { tops[gap + 1] - self.pitch(gap) } else { tops[gap] };
            let y = top + self.heights[gap] + ABOVE_TRACKS + track * TRACK_SPACING;
            lines[arc].extend([Point { x: from, y }, Point { x: to, y }]);
        }
        assemble(given, flow, ports, boxes, lines)
    }
}

/// Every arc's hops, in the order in which it takes them.
fn hops(flow: &Flow, rows: &Rows, columns: &Columns, ports: &Ports) -> Vec<Hop> {
    let mut hops = Vec::new();
    for (index, arc) in flow.arcs.iter().enumerate().filter(|(_, arc)| arc.is_visible) {
        let (leaving, arriving) = match (arc.goes_up, flow.nodes[arc.from].fans_out) {
            (true, _) => (Turn::Upwards, Turn::Over),
            (false, true) => (Turn::Fork, Turn::Downwards),
            (false, false) => (Turn::Downwards, Turn::Downwards),
        };
        let (start, end) = (ports.start[index], ports.end[index]);
        let middle = columns.lane[index].unwrap_or(end);
        let first = (rows.of[arc.from], leaving, start, middle);
        for (gap, turn, from, to) in [first, (rows.of[arc.link.to] - 1, arriving, middle, end)] {
            if from != to {
                hops.push(Hop { arc: index, gap, turn, from, to, track: 0 });
            }
        }
    }
    hops
}

/// Stacks the nets of one gap so that few cross. Returns the number of tracks.
fn assign_tracks(gap: &mut [&mut Hop]) -> i32 {
    let mut nets: Vec<_> = (gap.chunk_by_mut(|a, b| a.net() == b.net()))
        .map(|net| {
            let ends = net.iter().flat_map(|hop| [hop.from, hop.to]);
            let (low, high) = ends.fold((i32::MAX, i32::MIN), |(l, h), x| (l.min(x), h.max(x)));
            (low, high, net)
        })
        .collect();
    // Of two that go the same way, the one that starts further along has to turn first.
    nets.sort_by_key(|(low, high, net)| match net[0].turn {
        turn @ (Turn::Upwards | Turn::Fork) => (turn, 0, high - low),
        turn @ Turn::Downwards if net[0].to == *high => (turn, 0, -low),
        turn @ Turn::Downwards if net[0].to == *low => (turn, 1, *high),
        turn @ (Turn::Downwards | Turn::Over) => (turn, 2, low - high),
    });
    // From each x onwards, the first free track.
    let mut skyline = BTreeMap::from([(i32::MIN, 0)]);
    let free_at = |skyline: &BTreeMap<i32, i32>, x| skyline.range(..=x).next_back().map(|s| *s.1);
    for (low, high, net) in nets {
        let (low, high) = (low - TRACK_SPACING / 2, high + TRACK_SPACING / 2);
        let beyond = free_at(&skyline, high).unwrap_or(0);
        let mut track = free_at(&skyline, low).unwrap_or(0);
        while let Some((&x, &free)) = skyline.range(low..high).next() {
            track = track.max(free);
            skyline.remove(&x);
        }
        skyline.extend([(low, track + 1), (high, beyond)]);
        net.iter_mut().for_each(|hop| hop.track = track);
    }
    skyline.into_values().max().unwrap_or(0)
}

/// Turns arcs back into the caller's links, joining the two on either side of a label node.
fn assemble(
    given: &[Node],
    flow: &Flow,
    ports: &Ports,
    mut boxes: Vec<Rect>,
    mut lines: Vec<Vec<Point>>,
) -> Layout {
    let mut route = |mut arc: usize| {
        let mut points = std::mem::take(&mut lines[arc]);
        let link = flow.arcs[arc].link;
        let mut label = Rect::at(points[0].x + LABEL_INSET, points[0].y + LABEL_INSET, link.label);
        if flow.nodes[link.to].is_label {
            (label, arc) = (boxes[link.to], flow.nodes[link.to].outgoing[0]);
            points.extend(&lines[arc][1..]);
        }
        points.push(Point { x: ports.end[arc], y: boxes[flow.arcs[arc].link.to].top });
        Route { points, label }
    };
    let routes: Vec<Vec<Route>> = (given.iter().zip(&flow.nodes))
        .map(|(node, own)| own.outgoing[..node.links.len()].iter().map(|&a| route(a)).collect())
        .collect();
    boxes.truncate(given.len());
    let corners = routes.iter().flatten().flat_map(|route| {
        route.points.iter().map(|at| Rect::at(at.x, at.y, Size::default())).chain([route.label])
    });
    let bounds = boxes.iter().copied().chain(corners).reduce(Rect::union).unwrap_or_default();
    Layout { blocks: boxes, routes, bounds }
}
