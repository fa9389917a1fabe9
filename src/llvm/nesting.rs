//! LLVM's parser has no limit on nesting: brackets overflow its stack, and a long chain of named
//! types takes it quadratic time. So the limit is checked here first.

use memchr::{memchr, memmem};
use petgraph::graphmap::DiGraphMap;
use rustc_hash::FxHashMap;

use crate::text::{DEEPEST_NESTING, Kind, tokens_of};
use crate::{Error, Result};

/// LLVM is quick with this many named types, however they nest, and our reader has the last word.
const FEW_TYPES: usize = 4000;

pub fn check(name: &str, text: &[u8]) -> Result<()> {
    let refuse = |what, line| {
        Err(Error::new(format!(
            "{name}:{line}: {what} are nested more than {DEEPEST_NESTING} deep, which is the limit"
        )))
    };
    if may_be_too_deep(text)
        && let Some(line) = bracket_too_deep(&String::from_utf8_lossy(text))
    {
        return refuse("brackets", line);
    }
    named_type_too_deep(text).map_or(Ok(()), |line| refuse("types", line))
}

fn opens(byte: u8) -> bool {
    (byte == b'(') | (byte == b'[') | (byte == b'{') | (byte == b'<')
}

fn closes(byte: u8) -> bool {
    (byte == b')') | (byte == b']') | (byte == b'}') | (byte == b'>')
}

/// A quick count that knows nothing of strings and comments, and clears nearly every file.
fn may_be_too_deep(text: &[u8]) -> bool {
    let mut depth = 0_usize;
    text.chunks(128).any(|chunk| {
        let count = |is_bracket: fn(u8) -> bool| {
            usize::from(chunk.iter().fold(0_u8, |sum, &byte| sum + u8::from(is_bracket(byte))))
        };
        let deepest = depth + count(opens);
        depth = deepest.saturating_sub(count(closes));
        deepest > DEEPEST_NESTING
    })
}

/// The line of the first bracket beyond the limit.
fn bracket_too_deep(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let bracket = tokens_of(text, &[Kind::Punctuation, Kind::Comment]).find(|token| {
        let byte = token.text.as_bytes()[0];
        depth = (depth + usize::from(opens(byte))).saturating_sub(closes(byte).into());
        depth > DEEPEST_NESTING
    })?;
    Some(text[..bracket.span.end].lines().count())
}

/// The line that defines a type with too many levels of named types inside it.
fn named_type_too_deep(text: &[u8]) -> Option<usize> {
    let last = memmem::find_iter(text, b" = type ").skip(FEW_TYPES).last()?;
    let end = memchr(b'\n', &text[last..]).map_or(text.len(), |length| last + length);
    let text = String::from_utf8_lossy(&text[..end]);
    let (mut holders, mut lines) = (DiGraphMap::<&str, ()>::new(), FxHashMap::default());
    for (line, number) in text.lines().zip(1..) {
        // A definition is read no further than its line, nor than the next one.
        let mut outer = None;
        for local in tokens_of(line, &[Kind::Local]) {
            let name = local.name().trim_matches('"');
            if line[local.span.end..].trim_start().starts_with("= type ") {
                outer = Some(name);
                lines.insert(name, number);
            } else {
                holders.extend(outer.map(|outer| (name, outer)));
            }
        }
    }
    // A cycle is LLVM's to report.
    let innermost_first = petgraph::algo::toposort(&holders, None).ok()?;
    let mut depths = FxHashMap::<&str, usize>::default();
    let too_deep = innermost_first.into_iter().find(|&inner| {
        let depth = depths.get(&inner).copied().unwrap_or(1);
        for outer in holders.neighbors(inner) {
            let known = depths.entry(outer).or_default();
            *known = (depth + 1).max(*known);
        }
        depth > DEEPEST_NESTING
    })?;
    lines.get(too_deep).copied()
}
