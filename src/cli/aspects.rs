//! The values of `--show`. The aliases are the names of `opt`'s printers, and those of textbooks.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::render::structure::Aspect;

impl ValueEnum for Aspect {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, aliases): (_, &[_]) = match self {
            Self::Cfg => ("cfg", &["graph"]),
            Self::Dominators => ("dominators", &["dom", "domtree", "dom-tree", "dominator-tree"]),
            Self::PostDominators => (
                "post-dominators",
                &[
                    "postdominators",
                    "pdom",
                    "postdom",
                    "post-dom",
                    "postdomtree",
                    "post-dominator-tree",
                ],
            ),
            Self::Frontiers => (
                "frontiers",
                &["df", "frontier", "domfrontier", "dominance-frontier", "dominance-frontiers"],
            ),
            Self::ControlDependence => {
                ("control-dependence", &["cdg", "control-dependences", "control-dependencies"])
            }
            Self::Loops => ("loops", &["loop-nest", "loop-tree", "cycles"]),
            Self::DepthFirst => ("dfs", &["depth-first", "edge-kinds"]),
        };
        Some(PossibleValue::new(name).aliases(aliases.iter().copied()))
    }
}
