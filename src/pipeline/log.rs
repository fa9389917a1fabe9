//! Reads `opt`'s running commentary: which pass starts, on what, and at which place of the plan.
//!
//! Up to three lines announce a run, and only the last always comes:
//!
//! ```text
//! BISECT: running pass (7) sroa on f           the name, unless the pass cannot be skipped
//!  Running pass 9 SROAPass on f                the dump's number, if the function is not filtered out
//! Running pass: SROAPass on f (53 instructions)
//! ```

use super::history::Run;
use super::plan::{Cursor, Level, Place, Plan};

pub const FLAGS: [&str; 2] = ["-print-pass-numbers", "-debug-pass-manager=verbose"];
/// Makes `opt` name the passes that it could skip, and skips none.
pub const NAME_PASSES: &str = "-opt-bisect-limit=-1";

/// Classes that only run other passes or manage analyses.
const MACHINERY: [&str; 9] = [
    "PassManager<",
    "ExtraLoopPassManager<",
    "ExtraFunctionPassManager<",
    "DevirtSCCRepeatedPass",
    "ModuleInlinerWrapperPass",
    "CoroConditionalWrapper",
    "RequireAnalysisPass<",
    "InvalidateAnalysisPass<",
    "VerifierPass",
];
const ABOUT_ANALYSES: [&str; 3] =
    ["Running analysis: ", "Invalidating analysis: ", "Clearing all analysis results for: "];

pub enum Entry {
    /// A pass starts. The one before it has ended.
    Run(Run),
    /// Machinery starts, with this dump before it.
    Machinery {
        dump: usize,
        level: Level,
    },
    Nothing,
    /// The line is not part of the commentary.
    Other,
}

/// What a pass runs on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Unit {
    pub level: Level,
    /// For a function or a loop.
    pub function: Option<String>,
    /// A loop's header as it is printed, if it has a plain name.
    pub header: Option<String>,
}

pub struct Log<'a> {
    plan: &'a Plan,
    cursor: Cursor<'a>,
    name: Option<String>,
    dump: Option<usize>,
    pub runs: usize,
    /// That of the latest run.
    pub unit: Unit,
    /// How many passes have started that `-opt-bisect-limit` counts.
    pub skippable_runs: usize,
}

impl<'a> Log<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let (cursor, unit) = (Cursor::new(plan), Unit::read("[module]"));
        Self { plan, cursor, name: None, dump: None, runs: 0, unit, skippable_runs: 0 }
    }

    pub fn read(&mut self, line: &str) -> Entry {
        if let Some(rest) = line.strip_prefix("BISECT: ") {
            self.skippable_runs += usize::from(rest.starts_with("running"));
            let name = rest.split_once(") ").and_then(|(_, rest)| rest.split(" on ").next());
            self.name = name.map(without_anonymous_namespace);
        } else if let Some(rest) = line.strip_prefix(" Running pass ") {
            self.dump = rest.split(' ').next().and_then(|number| number.parse().ok());
        } else if let Some(rest) = line.strip_prefix("Running pass: ") {
            return self.start(rest);
        } else if let Some(rest) = line.strip_prefix("Skipping pass: ") {
            self.start(rest);
        } else if !ABOUT_ANALYSES.iter().any(|start| line.starts_with(start))
            && !line.ends_with(" due to optnone attribute")
        {
            return Entry::Other;
        }
        Entry::Nothing
    }

    fn start(&mut self, text: &str) -> Entry {
        let (name, dump) = (self.name.take(), self.dump.take());
        let (class, unit) = text.split_once(" on ").unwrap_or((text, ""));
        let (title, unit) = (without_anonymous_namespace(class), Unit::read(unit));
        let level = unit.level;
        if title.ends_with("PassAdaptor") {
            self.cursor.enter(level);
            return Entry::Nothing;
        }
        if is_machinery(&title) {
            return dump.map_or(Entry::Nothing, |dump| Entry::Machinery { dump, level });
        }
        let place = self.locate(name.as_deref(), &title, level);
        let (name, label, options) = match place.map(|at| &self.plan.places[at]) {
            Some(place) => (place.name.clone(), place.label.clone(), place.options.clone()),
            None => name.map_or((title.clone(), title.clone(), String::new()), |it| {
                (it.clone(), it, String::new())
            }),
        };
        (self.runs, self.unit) = (self.runs + 1, unit);
        let number = self.runs;
        Entry::Run(Run {
            number,
            place,
            name,
            label,
            title,
            options,
            level,
            loop_header: None,
            dump,
        })
    }

    fn locate(&mut self, name: Option<&str>, title: &str, level: Level) -> Option<usize> {
        let could_be = |place: &Place| place.does_work() && place.level == level;
        if let Some(name) = name {
            return self.cursor.advance(|it| could_be(it) && (it.name == name || it.title == name));
        }
        // `AlwaysInlinerPass` is `always-inline`; a class that is unlike its name is simply next.
        let class = title.to_lowercase();
        let is_alike =
            |it: &Place| it.title == title || class.starts_with(&it.name.replace('-', ""));
        self.cursor
            .advance(|it| could_be(it) && is_alike(it))
            .or_else(|| self.cursor.advance(could_be))
    }
}

pub fn is_machinery(class: &str) -> bool {
    class.contains("PassAdaptor") || MACHINERY.iter().any(|start| class.starts_with(start))
}

impl Unit {
    /// Reads `[module]`, `(f, g) (2 nodes)`, `f (53 instructions)` or `loop %l in function f`.
    /// A name may look like any of these, so the end decides. A skipped pass's unit has no count.
    fn read(text: &str) -> Self {
        let (name, count) = text.rsplit_once(" (").unwrap_or((text, ""));
        let counts = |what| count.trim_end_matches([')', 's']).ends_with(what);
        let in_loop = text.strip_prefix("loop %").and_then(|it| it.split_once(" in function "));
        let (level, function, header) = match in_loop {
            _ if counts(" instruction") => (Level::Function, Some(name), None),
            Some((header, function)) => (Level::Loop, Some(function), Some(header)),
            None if text == "[module]" => (Level::Module, None, None),
            None if text.starts_with('(') => (Level::Cgscc, None, None),
            None => (Level::Function, Some(text), None),
        };
        let is_plain = |name: &&str| {
            !name.starts_with(|c: char| c.is_ascii_digit())
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte))
        };
        let [function, header] = [function, header.filter(is_plain)].map(|it| it.map(Into::into));
        Self { level, function, header }
    }
}

/// Whether the line says that the empty analysis of a unit is gone, or the unit itself.
pub fn tells_of_a_loss(line: &str, level: Level) -> bool {
    let analysis = if level == Level::Loop { "NoOpLoopAnalysis" } else { "NoOpFunctionAnalysis" };
    line.starts_with(ABOUT_ANALYSES[2])
        || line.strip_prefix(ABOUT_ANALYSES[1]).is_some_and(|it| it.starts_with(analysis))
}

/// The class of a plugin's pass is often in one, whose brackets would read as part of a pipeline.
pub fn without_anonymous_namespace(text: &str) -> String {
    text.replace("(anonymous namespace)::", "").replace("{anonymous}::", "")
}
