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

pub const FLAGS: [&str; 3] =
    ["-opt-bisect-limit=-1", "-print-pass-numbers", "-debug-pass-manager=verbose"];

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

pub struct Log<'a> {
    plan: &'a Plan,
    cursor: Cursor<'a>,
    name: Option<String>,
    dump: Option<usize>,
    pub runs: usize,
    /// How many passes have started that `-opt-bisect-limit` counts.
    pub skippable_runs: usize,
}

impl<'a> Log<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, cursor: Cursor::new(plan), name: None, dump: None, runs: 0, skippable_runs: 0 }
    }

    pub fn read(&mut self, line: &str) -> Entry {
        if let Some(rest) = line.strip_prefix("BISECT: running pass (") {
            self.skippable_runs += 1;
            let name = rest.split_once(") ").and_then(|(_, rest)| rest.split(" on ").next());
            self.name = name.map(without_anonymous_namespace);
        } else if let Some(rest) = line.strip_prefix(" Running pass ") {
            self.dump = rest.split(' ').next().and_then(|number| number.parse().ok());
        } else if let Some(rest) = line.strip_prefix("Running pass: ") {
            return self.start(rest);
        } else if let Some(rest) = line.strip_prefix("Skipping pass: ") {
            self.start(rest);
        } else if !ABOUT_ANALYSES.iter().any(|start| line.starts_with(start)) {
            return Entry::Other;
        }
        Entry::Nothing
    }

    fn start(&mut self, text: &str) -> Entry {
        let (name, dump) = (self.name.take(), self.dump.take());
        let (class, unit) = text.split_once(" on ").unwrap_or((text, ""));
        let (title, level) = (without_anonymous_namespace(class), level_of(unit));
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
        self.runs += 1;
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

fn level_of(unit: &str) -> Level {
    match unit {
        "[module]" => Level::Module,
        _ if unit.starts_with('(') => Level::Cgscc,
        _ if unit.starts_with("loop %") => Level::Loop,
        _ => Level::Function,
    }
}

/// The class of a plugin's pass is often in one, whose brackets would read as part of a pipeline.
pub fn without_anonymous_namespace(text: &str) -> String {
    text.replace("(anonymous namespace)::", "").replace("{anonymous}::", "")
}
