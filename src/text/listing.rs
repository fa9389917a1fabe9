//! A function as blocks of text joined by edges: all that pictures, pages and diffs know of code.
//!
//! Our own IR, `opt`'s dumps and machine code all become listings.

/// One function at one moment.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Listing {
    /// The symbol, without its `@`.
    pub name: String,
    /// In layout order, the entry first.
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Block {
    /// The same in every listing of one history, and never given to another block.
    pub id: u32,
    /// Without its `%`.
    pub label: String,
    pub lines: Vec<Line>,
    /// The branch weight of each edge, or none at all.
    pub weights: Vec<u32>,
    /// Only where someone asked `opt` for it.
    pub frequency: Option<BlockFrequency>,
    /// One per successor slot, in the terminator's order.
    pub edges: Vec<Edge>,
    pub ends_in_unreachable: bool,
    pub marks: Marks,
}

/// What is wrong with a block. Only text that LLVM has not checked has any.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Marks {
    pub faults: Vec<Fault>,
    /// The positions of its edges that lie on the path of any block's fault.
    pub on_path: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Fault {
    pub kind: FaultKind,
    /// The label of its block.
    pub block: String,
    /// The position of the instruction in its block. None for the label.
    pub instruction: Option<usize>,
    /// In the text, from 1.
    pub line: usize,
    pub column: usize,
    pub message: String,
    /// The labels on a way from the entry to a use that misses the definition.
    pub path: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FaultKind {
    MissingTerminator,
    CodeAfterTerminator,
    DuplicateLabel,
    UndefinedLabel,
    BranchToEntry,
    DuplicateValue,
    UndefinedValue,
    MisplacedPhi,
    PhiMismatch,
    NotDominated,
}

impl FaultKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::MissingTerminator => "no terminator",
            Self::CodeAfterTerminator => "after terminator",
            Self::DuplicateLabel => "duplicate label",
            Self::UndefinedLabel => "undefined label",
            Self::BranchToEntry => "branch to entry",
            Self::DuplicateValue => "duplicate value",
            Self::UndefinedValue => "undefined value",
            Self::MisplacedPhi => "misplaced phi",
            Self::PhiMismatch => "phi mismatch",
            Self::NotDominated => "use not dominated",
        }
    }
}

impl Listing {
    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.blocks.iter().flat_map(|block| &block.marks.faults)
    }
}

/// One instruction or debug record, on one line.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Line {
    pub code: String,
    /// What LLVM prints after the code, such as `, !dbg !12`.
    pub metadata: String,
    pub is_debug_record: bool,
    pub source: Option<SourceLine>,
    /// Its source line as a picture shows it, if that is wanted.
    pub quote: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BlockFrequency {
    /// Runs of the block for each run of the entry.
    pub relative: f64,
    /// Runs in all, where the function has a profile.
    pub count: Option<u64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SourceLine {
    /// The path that the debug info gives, with its directory.
    pub file: std::sync::Arc<str>,
    pub line: u32,
    pub column: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Edge {
    /// The [`Block::id`] of the target.
    pub to: u32,
    pub kind: EdgeKind,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum EdgeKind {
    Jump,
    True,
    False,
    Default,
    /// With the case's value.
    Case(String),
    /// Where an `invoke` or `callbr` goes on.
    Normal,
    Unwind,
    /// A possible target of `indirectbr` or `callbr`.
    Indirect,
    /// A handler of `catchswitch`.
    Handler,
}
