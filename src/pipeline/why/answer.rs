//! What became of each branch of a source file.

use crate::ir::InstId;
use crate::rules::Part;
use crate::text::listing::{Listing, SourceLine};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

pub struct Answer {
    /// The source file, as the debug info names it.
    pub file: String,
    /// For IR without debug info: its text, to which all positions then refer.
    pub ir: Option<String>,
    /// Such as `default<O2>, then llc`.
    pub pipeline: String,
    /// Where rules were held back, such as `without if-to-select`.
    pub experiment: Option<String>,
    pub branches: Vec<Branch>,
    /// Whether the passes on IR were watched. If not, the events are only those of the back end.
    pub has_whole_story: bool,
    /// The jumps in the branches' functions that LLVM has left without a line.
    pub stray_jumps: usize,
    /// The functions that hold a copy of a branch, as the back end gets them.
    pub graphs: Vec<Listing>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An `if`, `?:`, `&&` or `||`.
    Test,
    /// The test that decides whether its loop goes on.
    LoopTest,
    Switch,
    /// The front end has made it a select.
    Select,
    /// No branch in the source, but a jump in the assembly.
    Added,
}

/// All the front end's branches at one position. It may give several of a condition the same.
pub struct Branch {
    pub position: Position,
    /// The positions of the instructions that compute its condition.
    pub tests: Vec<Position>,
    pub kind: Kind,
    /// It is the test of a loop that has several entries.
    pub(super) is_in_irreducible_cycle: bool,
    /// The symbol of the function that it is written in.
    pub function: String,
    /// The label of its block there.
    pub block: String,
    /// Each instruction that it is in the module as loaded, with the number of its function.
    pub(super) sites: Vec<(usize, InstId)>,
    pub fate: Fate,
    /// The fate in a sentence.
    pub summary: String,
    pub copies: Vec<Copy>,
    pub events: Vec<Event>,
    /// None if none were tried.
    pub remedies: Option<Vec<Remedy>>,
}

/// From the most telling to the least. A branch has the first that one of its copies has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    /// A select that the back end has made a jump again.
    SelectToJump,
    JumpTable,
    Table,
    /// Only of a branch: it has several copies that jump.
    Duplicated,
    Jump,
    Select,
    Merged,
    /// LLVM has dropped the position, so it cannot be followed.
    Lost,
    Removed,
}

/// What is left of a branch in one function, or in one call that was inlined there.
pub struct Copy {
    /// The symbol of the function that holds it.
    pub holder: String,
    pub call_line: Option<u32>,
    pub fate: Fate,
    pub jumps: usize,
    pub moves: usize,
    /// Its instructions in the assembly. Of many, only the jumps and moves, each after the one before it.
    pub code: Vec<String>,
    /// How often it runs for each call of the holder, or in all if there is a profile.
    pub heat: f64,
    /// Why it jumps, if it does.
    pub reason: Option<Reason>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reason {
    pub sentence: String,
    /// The part of a rule that refused, if that is the reason.
    pub part: Option<Part>,
    /// The instruction that stands in the way.
    pub culprit: Option<SourceLine>,
    pub(super) is_near_miss: bool,
    /// The flags of LLVM's that would lift the refusal.
    pub(super) flags: Vec<String>,
    /// For a load that may fault: the parameter that it goes through, how far, and its alignment.
    pub(super) access: Option<(String, u64, u64)>,
}

/// One run of a pass that changed the branch, or remarked on it.
pub struct Event {
    pub pass: String,
    /// The symbol of the function that it ran on.
    pub function: String,
    /// Such as "1 branch → 1 select". Empty if the pass only remarked.
    pub change: String,
    /// Our rules and their sentences, within a run of `simplifycfg`.
    pub steps: Vec<(&'static str, String)>,
    pub remarks: Vec<String>,
    pub(super) before: Marks,
    pub(super) after: Marks,
    pub(super) is_in_back_end: bool,
    /// The pass has inlined the branch's own function.
    pub(super) inlines_it: bool,
    /// The pass has left a new branch or select without a position.
    pub(super) drops_a_position: bool,
}

/// How much code has a branch's position.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Marks {
    pub branches: usize,
    pub switches: usize,
    pub selects: usize,
}

/// A change that was tried, and gave another number of jumps.
pub struct Remedy {
    /// What to write in the source, or what the flag does.
    pub change: String,
    /// For the compiler's command line.
    pub flag: Option<String>,
    pub jumps: usize,
    pub moves: usize,
}

impl Branch {
    pub fn jumps(&self) -> usize {
        self.copies.iter().map(|copy| copy.jumps).sum()
    }

    pub fn moves(&self) -> usize {
        self.copies.iter().map(|copy| copy.moves).sum()
    }

    pub fn heat(&self) -> f64 {
        self.copies.iter().fold(0.0, |heat, copy| heat + copy.heat)
    }

    /// That of the first copy that jumps.
    pub fn reason(&self) -> Option<&Reason> {
        self.copies.iter().find_map(|copy| copy.reason.as_ref())
    }
}

impl Marks {
    pub fn jumps(self) -> usize {
        self.branches + self.switches
    }
}

impl Fate {
    pub fn words(self) -> &'static str {
        match self {
            Self::SelectToJump => "select, then jump",
            Self::JumpTable => "jump table",
            Self::Table => "table",
            Self::Duplicated => "duplicated",
            Self::Jump => "jump",
            Self::Select => "select",
            Self::Merged => "merged",
            Self::Lost => "cannot tell",
            Self::Removed => "removed",
        }
    }
}
