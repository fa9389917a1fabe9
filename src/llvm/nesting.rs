//! LLVM's parser has no limit on nesting: brackets overflow its stack, and a long chain of named
//! types takes it quadratic time. So the limit is checked here first.

use memchr::{memchr, memchr_iter, memmem, memrchr};
use petgraph::graphmap::DiGraphMap;
use rustc_hash::FxHashMap;

use crate::ir::DEEPEST_NESTING;
use crate::{Error, Result};

/// LLVM is quick with this many named types, however they nest, and our reader has the last word.
const FEW_TYPES: usize = 4000;

pub fn check(name: &str, text: &[u8]) -> Result<()> {
    let refuse = |what, position| {
        let line = 1 + memchr_iter(b'\n', &text[..position]).count();
        Err(Error::new(format!(
            "{name}:{line}: {what} are nested more than {DEEPEST_NESTING} deep, which is the limit"
        )))
    };
    if may_be_too_deep(text)
        && let Some(position) = bracket_too_deep(text)
    {
        return refuse("brackets", position);
    }
    named_type_too_deep(text).map_or(Ok(()), |position| refuse("types", position))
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

fn bracket_too_deep(text: &[u8]) -> Option<usize> {
    let (mut depth, mut skipping_to) = (0_usize, None);
    text.iter().position(|&byte| {
        match (skipping_to, byte) {
            (Some(end), _) => skipping_to = Some(end).filter(|_| byte != end),
            (None, b'"') => skipping_to = Some(b'"'),
            (None, b';') => skipping_to = Some(b'\n'),
            (None, _) => {
                depth = (depth + usize::from(opens(byte))).saturating_sub(closes(byte).into())
            }
        }
        depth > DEEPEST_NESTING
    })
}

/// Where a type is defined that has too many levels of named types inside it.
fn named_type_too_deep(text: &[u8]) -> Option<usize> {
    let definitions: Vec<usize> = memmem::find_iter(text, b" = type ").collect();
    if definitions.len() <= FEW_TYPES {
        return None;
    }
    // A definition is read no further than its line, nor than its neighbours.
    let bounds: Vec<usize> = [&[0], &definitions[..], &[text.len()]].concat();
    let (mut positions, mut bodies) = (FxHashMap::default(), Vec::new());
    for window in bounds.windows(3) {
        let (before, after) = (&text[window[0]..window[1]], &text[window[1]..window[2]]);
        let head = &before[memrchr(b'\n', before).unwrap_or(0)..];
        positions.extend(type_names(head).map(|name| (name, window[1])));
        bodies.push((window[1], &after[..memchr(b'\n', after).unwrap_or(after.len())]));
    }
    let mut holders = DiGraphMap::<usize, ()>::new();
    for (outer, body) in bodies {
        let inner = type_names(body).filter_map(|name| positions.get(name));
        holders.extend(inner.map(|&inner| (inner, outer)));
    }
    // A cycle is LLVM's to report.
    let innermost_first = petgraph::algo::toposort(&holders, None).ok()?;
    let mut depths = FxHashMap::<usize, usize>::default();
    innermost_first.into_iter().find(|&inner| {
        let depth = depths.get(&inner).copied().unwrap_or(1);
        for outer in holders.neighbors(inner) {
            let known = depths.entry(outer).or_default();
            *known = (depth + 1).max(*known);
        }
        depth > DEEPEST_NESTING
    })
}

/// What follows each `%`: a quoted name or a word.
fn type_names(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'%').skip(1).filter_map(|rest| match rest {
        [b'"', quoted @ ..] => quoted.split(|&byte| byte == b'"').next(),
        _ => rest.split(|&byte| byte.is_ascii_whitespace() || byte == b',' || closes(byte)).next(),
    })
}
