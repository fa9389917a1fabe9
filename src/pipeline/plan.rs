//! A pipeline as a tree of places, each with a name of its own, and which place a run belongs to.

use rustc_hash::FxHashMap;

use crate::{Error, Result};

/// What a pass is run on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Module,
    /// A cycle of the call graph, which is most often a single function.
    Cgscc,
    Function,
    Loop,
    MachineFunction,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Pass,
    /// Not written in the pipeline: a loop adaptor runs it before its own passes.
    Implied,
    /// Runs its children on each smaller unit, as `function(…)` does.
    Adaptor,
    /// Runs its children on its own unit, as `devirt<4>(…)` does.
    Group,
}

#[derive(Debug, Clone)]
pub struct Place {
    pub name: String,
    /// The text between the angle brackets.
    pub options: String,
    /// What `--until` accepts: the name, and a number where there are several of that name.
    pub label: String,
    /// How LLVM's dumps call the pass, where that is known before it runs.
    pub title: String,
    pub level: Level,
    pub role: Role,
    pub depth: usize,
    /// The nearest adaptor around it.
    pub adaptor: Option<usize>,
}

impl Place {
    pub fn new(name: &str, level: Level, role: Role, depth: usize) -> Self {
        let [options, label, title] = Default::default();
        Self { name: name.to_owned(), options, label, title, level, role, depth, adaptor: None }
    }

    /// As `-passes` spells it.
    pub fn written(&self) -> String {
        match self.options.as_str() {
            "" => self.name.clone(),
            options => format!("{}<{options}>", self.name),
        }
    }

    /// Whether it is a pass that could change code.
    pub fn does_work(&self) -> bool {
        matches!(self.role, Role::Pass | Role::Implied)
            && !matches!(self.name.as_str(), "require" | "invalidate" | "verify")
    }
}

/// The places of `opt`'s pipeline in the order written, then those of `llc`'s.
#[derive(Debug, Default)]
pub struct Plan {
    pub places: Vec<Place>,
    /// How many of them are `opt`'s.
    pub in_opt: usize,
}

impl Plan {
    pub fn new(opt: Vec<Place>, llc: Vec<Place>) -> Self {
        let in_opt = opt.len();
        let mut places = [opt, llc].concat();
        let mut by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (at, place) in places.iter().enumerate().filter(|(_, place)| place.does_work()) {
            by_name.entry(place.name.clone()).or_default().push(at);
        }
        for (name, namesakes) in by_name {
            for (number, &at) in (1..).zip(&namesakes) {
                let is_alone = namesakes.len() == 1;
                places[at].label = if is_alone { name.clone() } else { format!("{name}:{number}") };
            }
        }
        Self { places, in_opt }
    }

    /// The place that `PASS` or `PASS:N` stands for. Without a number it is the first.
    pub fn find(&self, label: &str) -> Result<usize> {
        let numbered = label.rsplit_once(':').and_then(|(name, n)| Some((name, n.parse().ok()?)));
        let (name, number): (&str, usize) = numbered.unwrap_or((label, 1));
        let passes = || self.places.iter().enumerate().filter(|(_, place)| place.does_work());
        let namesakes: Vec<_> = passes().filter(|(_, place)| place.name == name).collect();
        match (number.checked_sub(1).and_then(|index| namesakes.get(index)), namesakes.last()) {
            (Some(&(at, _)), _) => Ok(at),
            (None, Some((_, last))) => Err(Error::new(format!("the pipeline has no `{label}`"))
                .with_remedy(format!("numbers start at 1, and the last is `{}`", last.label))),
            (None, None) => {
                Err(Error::unknown("pass of the pipeline", name, passes().map(|it| &*it.1.name)))
            }
        }
    }

    /// The text of the pipeline that ends with the pass at `last`.
    pub fn text_until(&self, last: usize) -> String {
        self.text(0..last + 1, |_| "")
    }

    /// The text of some places, which include the brackets around each, with what goes `before` each.
    pub fn text(
        &self,
        places: impl Iterator<Item = usize>,
        before: impl Fn(&Place) -> &'static str,
    ) -> String {
        let (mut text, mut depth) = (String::new(), 0);
        for place in places.map(|at| &self.places[at]).filter(|it| it.role != Role::Implied) {
            text += &")".repeat(depth - place.depth);

            if !(text.is_empty() || text.ends_with('(')) {
                text.push(',');
            }
            text.extend([before(place), &place.written()]);
            depth = place.depth;
            if place.role != Role::Pass {
                text.push('(');
                depth += 1;
            }
        }
        text + &")".repeat(depth)
    }
}

/// Reads what `opt -print-pipeline-passes` prints.
pub fn read_places(text: &str) -> Vec<Place> {
    let mut places: Vec<Place> = Vec::new();
    // For each open bracket: the adaptor and the level of what stands in it.
    let mut open: Vec<(Option<usize>, Level)> = Vec::new();
    for (word, separator) in words(text.trim()) {
        let (adaptor, level) = open.last().copied().unwrap_or((None, Level::Module));
        let (name, options) = word.split_once('<').unwrap_or((word, ""));
        let inner = match name {
            "cgscc" => Some(Level::Cgscc),
            "function" | "machine-function" => Some(Level::Function),
            "loop" | "loop-mssa" => Some(Level::Loop),
            _ => None,
        };
        let role = match (separator, inner) {
            ('(', Some(_)) => Role::Adaptor,
            ('(', None) => Role::Group,
            _ => Role::Pass,
        };
        if !name.is_empty() || role == Role::Group {
            let options = options.strip_suffix('>').unwrap_or(options).to_owned();
            places.push(Place { options, adaptor, ..Place::new(name, level, role, open.len()) });
        }
        match (separator, inner) {
            ('(', Some(inner)) => {
                let adaptor = Some(places.len() - 1);
                open.push((adaptor, inner));
                for name in ["loop-simplify", "lcssa"].iter().filter(|_| inner == Level::Loop) {
                    places.push(Place {
                        adaptor,
                        ..Place::new(name, level, Role::Implied, open.len())
                    });
                }
            }
            ('(', None) => open.push((adaptor, level)),
            (')', _) => _ = open.pop(),
            _ => {}
        }
    }
    places
}

/// The text between commas and round brackets, outside angle brackets, and what ends each piece.
fn words(text: &str) -> impl Iterator<Item = (&str, char)> {
    let (mut start, mut angles) = (0, 0_usize);
    text.char_indices().chain([(text.len(), ',')]).filter_map(move |(at, character)| {
        match character {
            '<' => angles += 1,
            '>' => angles = angles.saturating_sub(1),
            ',' | '(' | ')' if angles == 0 => {
                return Some((&text[std::mem::replace(&mut start, at + 1)..at], character));
            }
            _ => {}
        }
        None
    })
}

/// Follows a run of `opt` through the tree. `opt` says which pass starts, but not where it stands.
pub struct Cursor<'a> {
    places: &'a [Place],
    at: Option<usize>,
}

impl<'a> Cursor<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { places: &plan.places[..plan.in_opt], at: None }
    }

    /// Moves into the adaptor that starts now.
    pub fn enter(&mut self, level: Level) {
        let is_here = |place: &Place| place.role == Role::Adaptor && place.level == level;
        if level == Level::Module {
            // The inliner ends with an adaptor that is not printed, and must not be taken for the next.
            let mut later = self.places[self.at.map_or(0, |at| at + 1)..].iter();
            let next = later.find(|it| it.level == level && (is_here(it) || it.does_work()));
            if !next.is_some_and(is_here) || self.is_in_unused_adaptor() {
                return;
            }
        }
        self.advance(is_here);
    }

    fn is_in_unused_adaptor(&self) -> bool {
        self.at.is_some_and(|at| {
            let mut inside = self.places.iter().filter(|place| place.adaptor == Some(at));
            self.places[at].level == Level::Module && inside.any(Place::does_work)
        })
    }

    /// Moves to the nearest place that `fits`: onwards in this adaptor, from its start again for
    /// the next unit, or else in the adaptor around it.
    pub fn advance(&mut self, fits: impl Fn(&Place) -> bool) -> Option<usize> {
        let places = self.places;
        let mut next = self.at.map_or(0, |at| at + 1);
        let mut adaptor = self.at.and_then(|at| match places[at].role {
            Role::Adaptor => Some(at),
            _ => places[at].adaptor,
        });
        loop {
            let again = adaptor.map_or(next, |start| start + 1)..next;
            let again = again.filter(|&at| places[at].role != Role::Implied);
            let mut candidates = (next..places.len()).chain(again);
            if let Some(at) =
                candidates.find(|&at| places[at].adaptor == adaptor && fits(&places[at]))
            {
                self.at = Some(at);
                return self.at;
            }
            next = adaptor? + 1;
            adaptor = places[next - 1].adaptor;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a,cgscc(devirt<4>(b,function<x>(c<1;(2,>,loop(d),lcssa,c))),function(c)";

    fn plan() -> Plan {
        Plan::new(read_places(TEXT), Vec::new())
    }

    #[test]
    fn a_pipeline_can_be_cut_after_any_pass() {
        let plan = plan();
        assert_eq!(plan.text_until(plan.find("c:3").unwrap()), TEXT);
        assert_eq!(plan.text_until(plan.find("b").unwrap()), "a,cgscc(devirt<4>(b))");
        assert_eq!(plan.find("c:4").unwrap_err().to_string(), "the pipeline has no `c:4`");
    }

    #[test]
    fn a_bracket_without_a_name_is_a_group() {
        let plan = Plan::new(read_places("a,((b),c)"), Vec::new());
        assert_eq!(plan.text_until(plan.find("b").unwrap()), "a,((b))");
    }

    #[test]
    fn runs_find_their_places_when_passes_repeat() {
        let plan = plan();
        let mut cursor = Cursor::new(&plan);
        let visit = "b function c loop loop-simplify lcssa d d lcssa c";
        let labels: Vec<_> = format!("a cgscc {visit} {visit}")
            .split(' ')
            .map(|name| &*plan.places[cursor.advance(|place| place.name == name).unwrap()].label)
            .filter(|label| !label.is_empty())
            .collect();
        let visit = "b c:1 loop-simplify lcssa:1 d d lcssa:2 c:2";
        assert_eq!(labels.join(" "), format!("a {visit} {visit}"));
    }
}
