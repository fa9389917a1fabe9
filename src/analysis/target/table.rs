//! Reading the tables that `scripts/targets/measure.py` writes.
//!
//! ```text
//! [features]
//! sse2 popcnt                          those that some figure depends on
//!
//! [names]
//! +popcnt cpu=nehalem : popcnt         what these turn on; a name with `-` turns it off
//!
//! [scalars]                            and likewise [vectors]
//! llvm.ctpop, another row
//!   if popcnt: 2 i8 i16, 1 scalars     the first line that applies and has the type decides
//!   6 i8, 17 i16, = i1                 `=`: as if the row said nothing
//! ```

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::column::Column;

/// A bit for each of a table's features.
pub type Features = u64;

#[derive(Debug)]
pub struct Table {
    pub name: &'static str,
    /// How the names of its architectures start.
    families: &'static [&'static str],
    text: &'static str,
    index: OnceLock<Index>,
}

/// The first stands in for targets that have none.
static TABLES: [Table; 5] = [
    Table::new("AArch64", &["aarch64", "arm64"], include_str!("tables/aarch64.txt")),
    Table::new("ARM", &["arm", "thumb"], include_str!("tables/arm.txt")),
    Table::new("RISC-V", &["riscv"], include_str!("tables/riscv.txt")),
    Table::new("WebAssembly", &["wasm"], include_str!("tables/wasm.txt")),
    Table::new(
        "x86",
        &["x86", "amd64", "i386", "i486", "i586", "i686"],
        include_str!("tables/x86.txt"),
    ),
];

/// Where things are in the text. Figures are read only when they are asked for.
#[derive(Debug, Default)]
struct Index {
    features: Vec<&'static str>,
    /// The features that each name turns on or off.
    effects: FxHashMap<&'static str, &'static str>,
    /// The lines of each row, for scalars and for vectors.
    rows: [FxHashMap<&'static str, &'static str>; 2],
}

impl Table {
    const fn new(
        name: &'static str,
        families: &'static [&'static str],
        text: &'static str,
    ) -> Self {
        Self { name, families, text, index: OnceLock::new() }
    }

    /// The table for an architecture, or a stand-in. None if that names no machine.
    pub fn nearest(architecture: &str) -> Option<&'static Self> {
        let own = TABLES.iter().find(|table| table.is_for(architecture));
        (!matches!(architecture, "" | "unknown")).then(|| own.unwrap_or(&TABLES[0]))
    }

    pub fn is_for(&self, architecture: &str) -> bool {
        self.families.iter().any(|family| architecture.starts_with(family))
    }

    /// Whether this very architecture was measured, and not just its relatives.
    pub fn covers(&self, architecture: &str) -> bool {
        self.index().effects.contains_key(format!("triple={architecture}").as_str())
    }

    /// None at all, if no figure depends on it.
    pub fn feature(&self, name: &str) -> Features {
        self.index().features.iter().position(|known| *known == name).map_or(0, |at| 1 << at)
    }

    fn features(&self, names: &str) -> Features {
        names.split(' ').fold(0, |all, name| all | self.feature(name))
    }

    /// The features that a name, such as `cpu=haswell` or `-avx`, turns on or off.
    pub fn effect(&self, kind: &str, name: &str) -> Features {
        let key = compact_str::format_compact!("{kind}{name}");
        self.index().effects.get(key.as_str()).map_or(0, |names| self.features(names))
    }

    pub fn entry(&self, row: &str, column: &Column, features: Features) -> Option<u32> {
        let group = if column.is_vector { "vectors" } else { "scalars" };
        let lines = self.index().rows[usize::from(column.is_vector)].get(row)?.lines();
        let applying = lines.map(str::trim_start).filter_map(|line| {
            let Some(guarded) = line.strip_prefix("if ") else { return Some(line) };
            let (needs, entries) = guarded.split_once(": ")?;
            (self.features(needs) & !features == 0).then_some(entries)
        });
        let (figure, _) = applying
            .flat_map(|entries| entries.split(", "))
            .filter_map(|entry| entry.split_once(' '))
            .find(|(_, types)| types.split(' ').any(|ty| ty == column.name || ty == group))?;
        figure.parse().ok()
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::of(self.text))
    }
}

impl Index {
    fn of(text: &'static str) -> Self {
        let mut index = Self::default();
        for (title, body) in text.split("\n\n").filter_map(|section| section.split_once('\n')) {
            match title {
                "[features]" => index.features = body.split(' ').collect(),
                "[names]" => {
                    for (names, effect) in body.lines().filter_map(|line| line.split_once(" :")) {
                        index.effects.extend(names.split(' ').map(|name| (name, effect)));
                    }
                }
                _ => index.rows[usize::from(title == "[vectors]")] = rows(body),
            }
        }
        index
    }
}

/// Each name in a heading, with the indented lines under that.
fn rows(mut text: &'static str) -> FxHashMap<&'static str, &'static str> {
    let mut rows = FxHashMap::default();
    while let Some((heading, rest)) = text.split_once('\n') {
        let indented = rest.split_inclusive('\n').take_while(|line| line.starts_with(' '));
        let (lines, rest) = rest.split_at(indented.map(str::len).sum());
        rows.extend(heading.split(", ").map(|name| (name, lines)));
        text = rest;
    }
    rows
}
