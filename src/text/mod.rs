//! The shape of printed IR and machine code, with no idea of what it means.
//!
//! From small to large:
//! - [`tokens`] are the words and signs of a text, and a [`Cursor`] reads them where the grammar is known.
//! - [`statements`] are the labels and instructions of a body, and an [`Instruction`] names its successors.
//! - [`entities`] are the top level of a module, and its [`functions`] have blocks.
//! - [`written`] reads functions whose lines and spaces are not as LLVM prints them.
//! - A [`listing`] is a function as a graph of lines, which is all that pictures know of code.
//!
//! The text need not be valid. Only a cursor ever fails, and nothing here panics. Results are slices
//! of the text wherever they can be, and [`span_in`] tells where they lie.

pub mod assembly;
mod builder;
mod cursor;
mod demangled;
pub mod diff;
mod dump;
mod function;
mod instruction;
mod labels;
pub mod listing;
mod machine;
pub mod mentions;
mod token;
pub mod written;

use std::ops::Range;

pub use cursor::{Cursor, DEEPEST_NESTING, Read, Unreadable};
pub use demangled::{demangled, nested_at_most};
pub use dump::without_references;
pub use function::{Entity, FunctionText, assignment, entities, functions};
pub use instruction::{Instruction, Statement, statements, targets};
pub use labels::{incoming_values, only_labels_differ, without_labels};
pub use machine::{MachineFunction, machine_function};
pub use token::{
    Kind, find_unquoted, first, is_number, locals, rewrite, split_unquoted, symbol, tokens,
    tokens_of, unescaped_bytes,
};

/// The bytes of `whole` that `part`, a slice of it, takes up.
pub fn span_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// A copy of `text` with other text in the place of some spans, which come in order.
pub fn spliced<'a>(
    text: &str,
    changes: impl Iterator<Item = (Range<usize>, &'a String)>,
) -> String {
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for (span, new) in changes {
        out.extend([&text[copied..span.start], new]);
        copied = span.end;
    }
    out + &text[copied..]
}

/// The slice of `whole` from the start of its slice `first` to the end of its slice `last`.
fn spanning<'t>(whole: &'t str, first: &str, last: &str) -> &'t str {
    &whole[span_in(whole, first).start..span_in(whole, last).end]
}

/// What lies between the line feeds. It is much quicker than `str::lines`.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

#[cfg(test)]
mod tests;
