//! The line above a dump, in each form that LLVM has given it.
//!
//! ```text
//! ; *** IR Dump After LICMPass on loop %for.body in function f ***
//! *** IR Dump After SROAPass on f omitted because no change ***
//! *** IR Dump Before InlinerPass *** (scc: (f, g))
//! # *** IR Dump After Tail Duplication (tailduplication) ***:
//! ```

use crate::input::log::banner_text;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// No pass is named: the code is shown as it stands.
    Between,
    Before,
    After,
    /// After a pass that is said to have changed nothing.
    Unchanged,
    /// After a pass whose dump the user asked to leave out.
    Filtered,
}

/// What a pass ran on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unit {
    /// Only the dump tells.
    Unnamed,
    Module,
    Cgscc(Vec<String>),
    Function(String),
    Loop {
        header: Option<String>,
        function: Option<String>,
    },
}

#[derive(Debug, Clone)]
pub struct Banner {
    pub moment: Moment,
    /// The class of the pass, or under the old pass manager its description.
    pub title: String,
    /// The old pass manager gives this too, in later versions, for the passes that have one.
    pub name: Option<String>,
    pub unit: Unit,
}

impl Banner {
    pub const BETWEEN: Self =
        Self { moment: Moment::Between, title: String::new(), name: None, unit: Unit::Module };

    pub fn read(line: &str) -> Option<Self> {
        let (text, suffix) = banner_text(line)?.split_once(" ***")?;
        let text = super::log::without_anonymous_namespace(text);
        let (moment, text) = match text.strip_prefix("Dump Before ") {
            Some(text) => (Moment::Before, text),
            None => match after(&text) {
                Some(found) => found,
                None => return Some(Self::BETWEEN),
            },
        };
        let (pass, unit) = split_at_unit(text.trim_end_matches(" (invalidated)"));
        let named = pass.strip_suffix(')').and_then(|pass| pass.rsplit_once(" ("));
        // A description may end in brackets of its own, as in `… (post inlining)`.
        let named = named.filter(|(_, name)| !name.contains(' '));
        let (title, name) = named.map_or((pass, None), |(title, name)| (title, Some(name)));
        let unit = unit.map(Unit::read).or_else(|| Unit::in_brackets(suffix));
        let unit = unit.unwrap_or(Unit::Unnamed);
        Some(Self { moment, title: title.to_owned(), name: name.map(str::to_owned), unit })
    }
}

fn after(text: &str) -> Option<(Moment, &str)> {
    if let Some(pass) = text.strip_prefix("Pass ") {
        return Some((Moment::After, pass.strip_suffix(" invalidated")?));
    }
    let text = text.strip_prefix("Dump After ").or_else(|| text.strip_prefix("Deleted After "))?;
    let unchanged =
        text.strip_suffix(" omitted because no change").map(|it| (Moment::Unchanged, it));
    let filtered = text.strip_suffix(" filtered out").map(|it| (Moment::Filtered, it));
    unchanged.or(filtered).or(Some((Moment::After, text)))
}

/// A description is English, and may have an "on" of its own.
fn split_at_unit(text: &str) -> (&str, Option<&str>) {
    match (text.split_once(" on "), text.split_once(") on ")) {
        (Some((class, unit)), _) if !class.contains(' ') || class.ends_with('>') => {
            (class, Some(unit))
        }
        (_, Some((pass, unit))) => (&text[..=pass.len()], Some(unit)),
        (Some((pass, unit)), _) if !unit.contains(' ') => (pass, Some(unit)),
        _ => (text, None),
    }
}

impl Unit {
    fn read(text: &str) -> Self {
        if text == "[module]" {
            Self::Module
        } else if let Some(names) = text.strip_prefix('(').and_then(|it| it.strip_suffix(')')) {
            Self::Cgscc(names.split(", ").map(str::to_owned).collect())
        } else if let Some(rest) = text.strip_prefix("loop %") {
            let (header, function) = rest.split_once(" in function ").unzip();
            let header = header.filter(|it| !it.starts_with('<')).map(str::to_owned);
            Self::Loop { header, function: function.map(str::to_owned) }
        } else if let Some((_, blocks)) = text.split_once(" containing: %") {
            Self::Loop { header: blocks.split('<').next().map(str::to_owned), function: None }
        } else {
            Self::Function(text.to_owned())
        }
    }

    /// Reads ` (function: f)`, ` (loop: %header)` or ` (scc: (f, g))`.
    pub fn in_brackets(text: &str) -> Option<Self> {
        let (kind, name) = text.strip_prefix(" (")?.strip_suffix(')')?.split_once(": ")?;
        match kind {
            "function" => Some(Self::Function(name.to_owned())),
            "scc" => Some(Self::read(name)),
            "loop" => {
                Some(Self::Loop { header: name.strip_prefix('%').map(Into::into), function: None })
            }
            _ => None,
        }
    }
}
