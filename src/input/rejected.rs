//! Why LLVM rejected an input, in the terms of the user's text.

use std::fmt::Write;

use super::paste;
use crate::demangle::demangle;
use crate::faults::{self, Source, old_syntax};
use crate::terminal::{count, printable};
use crate::text::listing::FaultKind;
use crate::{Error, llvm};

const MOST_FAULTS_LISTED: usize = 5;
const LONGEST_QUOTE: usize = 160;
const AS_IS: &str =
    "`--as-is` on `draw`, `view`, `info` or `diff` shows the graph as it is written";

/// LLVM's parser names the place where it gave up, which may lie well after the fault, and its
/// verifier names no place at all. So what the text itself shows is said in place of the `error`.
pub fn explain(error: Error, name: &str, bytes: &[u8]) -> Error {
    if llvm::is_bitcode(bytes) || bytes.contains(&0) {
        return error;
    }
    let text = paste::tidied(bytes);
    let source = Source::new(&text);
    let stop = parser_stop(&error, name);
    // LLVM 22 takes a few of the old forms, and then they are not why it failed.
    let from_age = stop.as_ref().and_then(|_| age(name, &source));
    let from_text = from_age.or_else(|| listed_faults(name, &source));
    from_text.or_else(|| with_place(&error, stop?, &source)).unwrap_or(error)
}

/// The line in a message such as `a.ll:3:11: expected type`, and the length of `a.ll:3:11: `.
fn parser_stop(error: &Error, name: &str) -> Option<(usize, usize)> {
    let message = error.to_string();
    let (place, _) = message.strip_prefix(name)?.strip_prefix(':')?.split_once(": ")?;
    Some((place.split_once(':')?.0.parse().ok()?, name.len() + place.len() + ":: ".len()))
}

fn with_place(error: &Error, (line, prefix): (usize, usize), source: &Source) -> Option<Error> {
    let mut message = error.to_string();
    message.insert_str(prefix, &format!("{}: ", source.place_of_line(line)?));
    Some(Error::new(message).with_remedy(format!("{}; {AS_IS}", error.remedy()?)))
}

fn age(name: &str, source: &Source) -> Option<Error> {
    let (at, form) = old_syntax(source.text)?;
    let (line, column) = (source.line(at), source.column(at));
    let place = source.place_of_line(line).map(|it| format!("{it}: ")).unwrap_or_default();
    let error = Error::new(format!(
        "{name}:{line}:{column}: {place}this is the old syntax of LLVM 3.6 or earlier: {form}{}",
        quoted(source, line)
    ));
    Some(
        error.with_remedy(format!(
            "{AS_IS}; to run rules, make the file again with a newer compiler"
        )),
    )
}

fn listed_faults(name: &str, source: &Source) -> Option<Error> {
    let listings = faults::listings(source);
    let mut all: Vec<_> =
        listings.iter().flat_map(|it| it.faults().map(move |fault| (it, fault))).collect();
    // A fault in the graph is often the cause of those in phis and uses.
    all.sort_by_key(|(_, fault)| fault.kind > FaultKind::BranchToEntry);
    let mut message = String::new();
    for (listing, fault) in all.iter().take(MOST_FAULTS_LISTED) {
        let place = format!("in @{}, block %{}", demangle(&listing.name), fault.block);
        let sentence = printable(&format!("{place}: {}", fault.message));
        let (line, column) = (fault.line, fault.column);
        let _ = writeln!(message, "{name}:{line}:{column}: {sentence}{}", quoted(source, line));
    }
    if let more @ 1.. = all.len().saturating_sub(MOST_FAULTS_LISTED) {
        message += &format!("and {}", count(more, "more fault"));
    }
    let remedy = format!("{AS_IS}, with each fault marked");
    (!all.is_empty()).then(|| Error::new(message.trim_end()).with_remedy(remedy))
}

fn quoted(source: &Source, line: usize) -> String {
    let code: String = source.quote(line).chars().take(LONGEST_QUOTE).collect();
    format!("\n{line:>5} | {}", printable(&code))
}
