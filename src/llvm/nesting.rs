//! LLVM's parser recurses once per bracket, without a limit. So the limit is checked here first.

use crate::ir::DEEPEST_NESTING;
use crate::{Error, Result};

pub fn check(name: &str, text: &[u8]) -> Result<()> {
    match may_be_too_deep(text).then(|| line_too_deep(text)).flatten() {
        None => Ok(()),
        Some(line) => Err(Error::new(format!(
            "{name}:{line}: brackets are nested more than {DEEPEST_NESTING} deep, which is the limit"
        ))),
    }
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

fn line_too_deep(text: &[u8]) -> Option<usize> {
    let (mut depth, mut skipping_to) = (0_usize, None);
    let position = text.iter().position(|&byte| {
        match (skipping_to, byte) {
            (Some(end), _) => skipping_to = Some(end).filter(|_| byte != end),
            (None, b'"') => skipping_to = Some(b'"'),
            (None, b';') => skipping_to = Some(b'\n'),
            (None, _) => {
                depth = (depth + usize::from(opens(byte))).saturating_sub(closes(byte).into())
            }
        }
        depth > DEEPEST_NESTING
    })?;
    Some(1 + memchr::memchr_iter(b'\n', &text[..position]).count())
}
