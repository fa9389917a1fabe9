//! How two listings differ, once their blocks share ids.

use serde::Serialize;

use crate::text::listing::Block;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Size {
    pub blocks: usize,
    pub edges: usize,
    pub instructions: usize,
}

impl Size {
    pub fn of<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> Self {
        let mut size = Self { blocks: 0, edges: 0, instructions: 0 };
        for block in blocks {
            size.blocks += 1;
            size.edges += block.edges.len();
            size.instructions += block.lines.len();
        }
        size
    }
}

/// The most that changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    /// The blocks, or where they lead.
    Graph,
    /// Only the order of the blocks, and the code that follows from it.
    Order,
    Code,
    /// Only the signature, attributes, metadata or debug records.
    Attributes,
}

impl Change {
    pub fn between(before: &[&Block], after: &[&Block]) -> Self {
        let graph = |blocks: &[&Block]| {
            let edges = blocks.iter().flat_map(|from| {
                from.edges.iter().map(|edge| Some(edge.to)).chain([None]).map(|to| (from.id, to))
            });
            let mut edges: Vec<_> = edges.collect();
            edges.sort_unstable();
            edges
        };
        let pairs = || before.iter().zip(after);
        if graph(before) != graph(after) {
            Self::Graph
        } else if pairs().any(|(old, new)| old.id != new.id) {
            Self::Order
        } else if pairs().any(|(old, new)| !code(old).eq(code(new))) {
            Self::Code
        } else {
            Self::Attributes
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Graph => "graph",
            Self::Order => "block order",
            Self::Code => "code",
            Self::Attributes => "attributes",
        }
    }
}

fn code(block: &Block) -> impl Iterator<Item = &str> {
    block.lines.iter().map(|line| line.code.as_str())
}
