//! Optimisation remarks, from the YAML that `opt`, `llc` and `clang` write.

use saphyr_parser::{Event, Parser};

use crate::demangle::demangle;
use crate::text::listing::SourceLine;
use crate::{Error, Result};

#[derive(Clone)]
pub struct Remark {
    pub kind: RemarkKind,
    /// What the pass calls itself in remarks, which is not always its name in a pipeline.
    pub pass: String,
    /// The sort of remark, such as `PartialUnrolled`.
    pub name: String,
    pub function: String,
    pub source: Option<SourceLine>,
    /// The id of the block that it is about, where that is certain.
    pub block: Option<u32>,
    /// The pieces of the message, each with its key, such as `Callee`.
    pub arguments: Vec<(String, String)>,
}

#[derive(Clone, Copy)]
pub enum RemarkKind {
    Passed,
    Missed,
    Analysis,
}

impl RemarkKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Missed => "missed",
            Self::Analysis => "analysis",
        }
    }
}

impl Remark {
    /// The message as LLVM prints it.
    pub fn raw_message(&self) -> String {
        self.arguments.iter().map(|(_, value)| value.as_str()).collect()
    }

    /// The message with the functions in it demangled.
    pub fn message(&self) -> String {
        self.arguments.iter().map(|(_, value)| demangle(value)).collect()
    }

    pub fn is_on_a_loop(&self) -> bool {
        self.pass.starts_with("loop-") || self.name.starts_with("Loop") || self.name == "DontUnroll"
    }

    pub fn argument(&self, key: &str) -> Option<&str> {
        self.arguments.iter().find(|(other, _)| other == key).map(|(_, value)| value.as_str())
    }

    /// Takes in one value, under the keys that lead to it.
    fn set(&mut self, path: &[&str], value: &str) {
        match path {
            ["Pass"] => self.pass = value.to_owned(),
            ["Name"] => self.name = value.to_owned(),
            ["Function"] => self.function = value.to_owned(),
            ["DebugLoc", field] => {
                let unknown = || SourceLine { file: "".into(), line: 0, column: 0 };
                let source = self.source.get_or_insert_with(unknown);
                match *field {
                    "File" => source.file = value.into(),
                    "Line" => source.line = value.parse().unwrap_or(0),
                    "Column" => source.column = value.parse().unwrap_or(0),
                    _ => {}
                }
            }
            ["Args", key] => self.arguments.push(((*key).to_owned(), value.to_owned())),
            _ => {}
        }
    }
}

/// Reads a stream of YAML documents, one remark in each.
pub fn read(yaml: &[u8]) -> Result<Vec<Remark>> {
    let text = String::from_utf8_lossy(yaml);
    let mut remarks: Vec<Remark> = Vec::new();
    // The mappings and lists that are open, each mapping with the key whose value is being read.
    let mut open: Vec<Collection> = Vec::new();
    for event in Parser::new_from_str(&text) {
        let (event, span) =
            event.map_err(|cause| Error::new(format!("not valid YAML: {cause}")))?;
        let not_a_remark = || {
            Error::new(format!("line {}: this is not an optimisation remark", span.start.line()))
                .with_remedy("make the file with `clang -fsave-optimization-record`")
        };
        match (event, open.last_mut()) {
            (Event::MappingStart(_, tag), None) => {
                remarks.push(tag.and_then(|tag| blank(&tag.suffix)).ok_or_else(not_a_remark)?);
                open.push(Collection::Mapping(None));
            }
            (Event::Scalar(..) | Event::SequenceStart(..), None) => return Err(not_a_remark()),
            (Event::MappingStart(..), _) => open.push(Collection::Mapping(None)),
            (Event::SequenceStart(..), _) => open.push(Collection::List),
            (Event::Scalar(key, ..), Some(Collection::Mapping(slot @ None))) => *slot = Some(key),
            (Event::Scalar(value, ..), _) => {
                if let (Some(remark), ..=3) = (remarks.last_mut(), open.len()) {
                    let path: Vec<&str> = open.iter().filter_map(Collection::key).collect();
                    remark.set(&path, &value);
                }
                end_value(&mut open);
            }
            (Event::MappingEnd | Event::SequenceEnd, _) => {
                open.pop();
                end_value(&mut open);
            }
            _ => {}
        }
    }
    for remark in &mut remarks {
        remark.source.take_if(|source| source.line == 0);
    }
    Ok(remarks)
}

enum Collection<'a> {
    Mapping(Option<std::borrow::Cow<'a, str>>),
    List,
}

impl Collection<'_> {
    fn key(&self) -> Option<&str> {
        match self {
            Self::Mapping(key) => key.as_deref(),
            Self::List => None,
        }
    }
}

fn end_value(open: &mut [Collection]) {
    if let Some(Collection::Mapping(key)) = open.last_mut() {
        *key = None;
    }
}

fn blank(tag: &str) -> Option<Remark> {
    let kind = match tag {
        "Passed" => RemarkKind::Passed,
        "Missed" | "Failure" => RemarkKind::Missed,
        _ if tag.starts_with("Analysis") => RemarkKind::Analysis,
        _ => return None,
    };
    let [pass, name, function] = Default::default();
    Some(Remark { kind, pass, name, function, source: None, block: None, arguments: Vec::new() })
}

/// The start of a remark's message, from the line that announces it on standard error.
///
/// That line has no pass or function, but it comes between the passes, where the YAML does not.
pub fn announcement(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("remark: ").or_else(|| line.strip_prefix("warning: "))?;
    let after_number = |(at, _): &(usize, _)| rest[..*at].ends_with(|c: char| c.is_ascii_digit());
    rest.match_indices(": ").find(after_number).map(|(at, _)| &rest[at + 2..])
}

/// The flags that make a tool announce its remarks.
pub const ANNOUNCE: [&str; 3] = [
    "-pass-remarks=.",
    "-pass-remarks-missed=.",
    // All but `size-info`, which recounts the module after every pass.
    "-pass-remarks-analysis=^([^s]|s[^i]|si[^z])",
];

/// Those, and the flag that makes it write them to `file`.
pub fn flags(file: &std::path::Path) -> impl Iterator<Item = &std::ffi::OsStr> {
    ANNOUNCE
        .into_iter()
        .chain(["-pass-remarks-output"])
        .map(AsRef::as_ref)
        .chain([file.as_os_str()])
}

#[cfg(test)]
mod tests {
    use super::*;

    const YAML: &str = "--- !Missed
Pass: inline
Name: NoDefinition
DebugLoc: { File: 'a b.c', Line: 3, Column: 9 }
Function: f
Args:
  - Callee: g
    DebugLoc: { File: g.c, Line: 1, Column: 0 }
  - String: ' isn''t here'
...
";

    #[test]
    fn an_argument_s_location_is_not_the_remark_s() {
        let [remark] = &read(YAML.as_bytes()).unwrap()[..] else { panic!("one remark") };
        assert_eq!((&*remark.function, &*remark.message()), ("f", "g isn't here"));
        assert_eq!(remark.source, Some(SourceLine { file: "a b.c".into(), line: 3, column: 9 }));
    }

    #[test]
    fn other_yaml_is_refused_with_its_line() {
        let error = read(format!("{YAML}---\nname: x\n").as_bytes()).err().unwrap();
        assert_eq!(error.to_string(), "line 12: this is not an optimisation remark");
    }

    #[test]
    fn announcements_lose_their_location() {
        assert_eq!(announcement("remark: a: b.c:3:9: no: 1: never"), Some("no: 1: never"));
        assert_eq!(announcement("Running pass: SROAPass on f"), None);
    }
}
