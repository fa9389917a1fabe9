//! Every path from the entry to a use passes the definition. Code that no path reaches is exempt.

use petgraph::algo::astar;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

use super::Finding;
use super::blocks::Body;
use super::names::{Definition, shown};
use crate::graph::{self, Dominators, Plain};
use crate::text::listing::FaultKind;

/// In one function. Each takes a search of the whole graph.
const MOST_PATHS: usize = 100;
/// Of a longer path a message leaves out the middle.
const MOST_BLOCKS_NAMED: usize = 10;

/// The graph of the blocks, with one more node on the normal edge of each `invoke`, since its
/// result exists only there.
struct Flow {
    graph: Plain,
    dominators: Dominators<usize>,
    /// For a block that ends in an `invoke`: that node, and the block that it leads to.
    normal_edges: FxHashMap<usize, (usize, Option<usize>)>,
}

impl Flow {
    fn of(body: &Body) -> Self {
        let mut successors: Vec<Vec<_>> =
            (0..body.blocks.len()).map(|block| body.successors(block).collect()).collect();
        let mut normal_edges = FxHashMap::default();
        for (number, block) in body.blocks.iter().enumerate() {
            let Some(invoke) = block.terminator().filter(|it| it.opcode() == "invoke") else {
                continue;
            };
            let normal = invoke.targets().next().and_then(|name| body.block_named(name));
            let node = successors.len();
            successors[number].splice(..usize::from(normal.is_some()), [node]);
            successors.push(Vec::from_iter(normal));
            normal_edges.insert(number, (node, normal));
        }
        let graph = graph::plain(successors);
        Self { dominators: Dominators::new(&graph, 0), graph, normal_edges }
    }

    /// The shortest one from the entry, given that `avoided` does not dominate `goal`.
    fn path(&self, goal: usize, avoided: usize) -> Vec<usize> {
        let too_far = u64::from(u32::MAX);
        let cost = |target| if target == avoided { too_far } else { 1 };
        let found = astar(&self.graph, 0, |it| it == goal, |edge| cost(edge.target()), |_| 0);
        found.map(|(_, path)| path).unwrap_or_default()
    }
}

pub fn check<'t>(body: &Body<'_, 't>) -> Vec<Finding<'t>> {
    if body.has_duplicate_labels() {
        return Vec::new();
    }
    let (flow, mut findings) = (Flow::of(body), Vec::new());
    for (site, instruction) in body.instructions() {
        let entries = instruction.phi_entries().unwrap_or_default();
        let incoming = entries.iter().filter_map(|entry| {
            let from = body.block_named(entry.block)?;
            Some((entry.value?.strip_prefix('%')?, Some(from)))
        });
        for (name, from) in instruction.uses().map(|name| (name, None)).chain(incoming) {
            let with_path = findings.len() < MOST_PATHS;
            findings.extend(check_use(body, &flow, Use { name, site, from }, with_path));
        }
    }
    findings
}

struct Use<'t> {
    name: &'t str,
    site: (usize, usize),
    /// A phi uses its value on the edge from this block.
    from: Option<usize>,
}

fn check_use<'t>(body: &Body, flow: &Flow, it: Use<'t>, with_path: bool) -> Option<Finding<'t>> {
    let Use { name, site, from } = it;
    let &[Definition::Instruction((home, position), at)] = body.definitions(name) else {
        return None;
    };
    let needed_in = from.unwrap_or(site.0);
    flow.dominators.contains(needed_in).then_some(())?;
    let (value, line) = (shown(name), body.source.line(at));
    let finding = |message| Finding::new(FaultKind::NotDominated, site, name, message);
    if from.is_none() && home == site.0 && position >= site.1 {
        return Some(finding(match position == site.1 {
            true => format!("%{value} is used in its own definition, which only a phi may do"),
            false => {
                format!("%{value} does not dominate this use: it is defined later, on line {line}")
            }
        }));
    }
    let is_invoke = body.blocks[home].instructions[position].opcode() == "invoke";
    let normal_edge = flow.normal_edges.get(&home).filter(|_| is_invoke);
    let node = normal_edge.map_or(home, |edge| edge.0);
    let is_on_normal_edge =
        from == Some(home) && normal_edge.is_some_and(|it| it.1 == Some(site.0));
    if is_on_normal_edge
        || flow.dominators.dominates(node, needed_in)
        // An entry for a block that is no predecessor is a fault of its own.
        || from.is_some_and(|from| body.successors(from).all(|to| to != site.0))
    {
        return None;
    }
    let mut path = if with_path { flow.path(needed_in, node) } else { Vec::new() };
    path.retain(|&node| node < body.blocks.len());
    path.extend(from.filter(|_| with_path).map(|_| site.0));
    let home = &body.blocks[home].label;
    let missed = match normal_edge {
        Some(_) => format!("the normal edge of its `invoke` in %{home}, on line {line}"),
        None if from.is_some() && path.last().is_some_and(|&it| body.blocks[it].label == *home) => {
            format!("its definition, on line {line}, until after the phi")
        }
        None => format!("its definition in %{home}, on line {line}"),
    };
    let message =
        format!("%{value} does not dominate this use: {} misses {missed}", in_words(body, &path));
    Some(Finding { path, ..finding(message) })
}

fn in_words(body: &Body, path: &[usize]) -> String {
    let mut names = Vec::from_iter(path.iter().map(|&it| format!("%{}", body.blocks[it].label)));
    if names.len() > MOST_BLOCKS_NAMED {
        names.splice(MOST_BLOCKS_NAMED / 2..=names.len() - MOST_BLOCKS_NAMED / 2, ["…".to_owned()]);
    }
    if path.is_empty() { "a path".to_owned() } else { format!("the path {}", names.join(" → ")) }
}
