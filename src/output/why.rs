//! The source that an answer of `why` may quote.

use std::path::{Path, PathBuf};

use crate::pipeline::why::answer::Answer;
use crate::render::page::Trust;
use crate::terminal::Notify;
use crate::{Module, files};

/// What to call the file, and its text. `input` is what was loaded as `module`, with its text if
/// that is source which came through a pipe.
pub fn source(
    answer: &Answer,
    (input, piped): (&Path, Option<&[u8]>),
    module: &Module,
    folders: &[PathBuf],
    note: Notify,
) -> (String, String) {
    if let Some(ir) = &answer.ir {
        return (module.name().to_owned(), ir.clone());
    }
    let text = |bytes| String::from_utf8_lossy(&files::without_byte_order_mark(bytes)).into_owned();
    // These are clang's and rustc's names for it. `#line` may have given another.
    let is_nameless = ["<stdin>", "<anon>"].iter().any(|name| answer.file.ends_with(name));
    if let Some(piped) = piped.filter(|_| is_nameless) {
        return (module.name().to_owned(), text(piped));
    }
    let compiled = input
        .canonicalize()
        .ok()
        .filter(|it| Path::new(&answer.file).canonicalize().is_ok_and(|file| file == *it));
    let name = if compiled.is_some() { module.name() } else { &answer.file }.to_owned();
    let trust = Trust::new(folders.iter().cloned().chain(compiled).collect(), module.facts());
    let mut budget = u64::MAX;
    let bytes = trust.read(&answer.file, &mut budget).unwrap_or_else(|why| {
        note(super::page::left_out("the answer", why, std::slice::from_ref(&answer.file)));
        Vec::new()
    });
    (name, text(&bytes))
}
