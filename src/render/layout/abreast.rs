//! Versions of one graph side by side, with each block as high in one as in the others.
//!
//! ```text
//!     before   after
//!       A        A       B has become part of A. A may then reach down beside B,
//!       B        |       and C waits for whichever side is longer.
//!       C        C
//! ```
//!
//! Where blocks have changed places, as in a rotated loop, the one that moved furthest gives up.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::routes::Routes;
use super::{Columns, Flow, Layout, Node, Rows, Tree, lanes, narrow};

/// One graph, and for each node what it is known by in the others.
pub type Version = (Vec<Node>, Vec<u32>);

impl Layout {
    /// The layouts share their y, and the top of their bounds. No graph may be empty.
    pub fn abreast(versions: &[Version]) -> Vec<Self> {
        let flows = Vec::from_iter(versions.iter().map(|(nodes, _)| Flow::new(nodes)));
        let mut rows = Vec::from_iter(flows.iter().map(Rows::new));
        let levels = Levels::new(&rows, versions).settle();
        let mut next = levels.as_slice();
        let mut occupied = Vec::new();
        for (version, rows) in rows.iter_mut().enumerate() {
            let own = next.split_off(..rows.points()).expect("each point has a level");
            occupied.extend(rows.follow(own).into_iter().skip(1).map(|level| (level, version)));
        }
        occupied.sort_unstable();

        let routes = flows.iter().zip(&rows).map(|(flow, rows)| {
            let tree = Tree::new(flow, rows);
            let mut columns = Columns::new(flow, rows, &tree, &lanes::assign(flow, rows, &tree));
            narrow::close_voids(flow, rows, &tree, &mut columns);
            Routes::new(flow, rows, columns)
        });
        let routes = Vec::from_iter(routes);
        let mut tops = Vec::from_iter(routes.iter().map(|it| vec![-it.pitch(0)]));
        for level in occupied.chunk_by(|a, b| a.0 == b.0) {
            let free = |&(_, at): &(_, usize)| routes[at].next_top(&tops[at]);
            let top = level.iter().map(free).max().unwrap_or(0);
            level.iter().for_each(|&(_, at)| tops[at].push(top));
        }
        let parts = routes.into_iter().zip(tops).zip(versions);
        let mut layouts =
            Vec::from_iter(parts.map(|((it, tops), (nodes, _))| it.finish(nodes, &tops)));
        let top = layouts.iter().map(|it| it.bounds.top).min().unwrap_or(0);
        layouts.iter_mut().for_each(|it| it.bounds.top = top);
        layouts
    }
}

/// The [points](Rows::points) of all versions, placed in topological order. *Twins* are one block
/// in several versions, and are placed together.
struct Levels {
    points: Vec<Point>,
    /// Points with nothing left to wait for above them.
    ready: Vec<usize>,
}

#[derive(Clone, Default)]
struct Point {
    /// With the distance that they keep from this one.
    below: Vec<(usize, usize)>,
    above: Vec<usize>,
    twins: Vec<usize>,
    /// How many of those above are not placed yet.
    awaited: usize,
    level: usize,
    is_placed: bool,
}

impl Levels {
    fn new(rows: &[Rows], versions: &[Version]) -> Self {
        let (mut points, mut by_id) = (Vec::new(), FxHashMap::<_, Vec<usize>>::default());
        for (rows, (_, ids)) in rows.iter().zip(versions) {
            let first = points.len();
            points.resize(first + rows.points(), Point::default());
            for need in &rows.needs {
                let (above, below) = (first + need.above, first + need.below);
                points[above].below.push((below, need.distance));
                points[below].above.push(above);
                points[below].awaited += 1;
            }
            for (point, id) in (first..).zip(ids) {
                let twins = by_id.entry(id).or_default();
                twins.iter().for_each(|&twin| points[twin].twins.push(point));
                points[point].twins.clone_from(twins);
                twins.push(point);
            }
        }
        Self { ready: (0..points.len()).filter(|&at| points[at].awaited == 0).collect(), points }
    }

    fn settle(mut self) -> Vec<usize> {
        for point in 0..self.points.len() {
            self.place_what_is_ready();
            while !self.points[point].is_placed {
                self.separate(self.culprit(point));
                self.place_what_is_ready();
            }
        }
        self.points.iter().map(|it| it.level).collect()
    }

    fn place_what_is_ready(&mut self) {
        while let Some(point) = self.ready.pop() {
            let all = [&[point], self.points[point].twins.as_slice()].concat();
            if all.iter().any(|&it| self.points[it].is_placed || self.points[it].awaited > 0) {
                continue;
            }
            let level = all.iter().map(|&it| self.points[it].level).max().unwrap_or(0);
            for point in all {
                (self.points[point].level, self.points[point].is_placed) = (level, true);
                for (at, distance) in std::mem::take(&mut self.points[point].below) {
                    let below = &mut self.points[at];
                    below.level = below.level.max(level + distance);
                    below.awaited -= 1;
                    self.ready.extend((below.awaited == 0).then_some(at));
                }
            }
        }
    }

    /// `stuck` waits for points that wait for each other. Of those that wait only for a twin, this
    /// is the one whose twin has the longest way to go.
    fn culprit(&self, mut stuck: usize) -> usize {
        let mut path = IndexSet::new();
        let start = loop {
            if let (start, false) = path.insert_full(stuck) {
                break start;
            }
            let Point { above, twins, .. } = &self.points[stuck];
            let above = above.iter().find(|&&it| !self.points[it].is_placed);
            let twin = twins.iter().find(|&&it| self.points[it].awaited > 0);
            stuck = *above.or(twin).expect("it would have been placed");
        };
        let cycle = &path[start..];
        let is_ready = |&at: &usize| self.points[cycle[at % cycle.len()]].awaited == 0;
        let ready = Vec::from_iter((0..2 * cycle.len()).filter(is_ready));
        let longest = ready.windows(2).max_by_key(|pair| pair[1] - pair[0]);
        cycle[longest.expect("no single version has a cycle")[0] % cycle.len()]
    }

    fn separate(&mut self, point: usize) {
        self.ready.push(point);
        for twin in std::mem::take(&mut self.points[point].twins) {
            self.points[twin].twins.retain(|&it| it != point);
            self.ready.push(twin);
        }
    }
}
