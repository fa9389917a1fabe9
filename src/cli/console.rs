//! All that reaches a terminal passes through here: results on standard output, notes and errors
//! on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

pub use crate::render::text::count;
use crate::terminal::{CYAN, GREEN, RED, Style, harmless};
use crate::{Error, Result};

/// Prints text for people. Its colours are dropped unless it goes to a terminal that wants them.
pub fn print(text: impl Display) -> Result<()> {
    anstream::stdout().write_all(harmless(&text.to_string()).as_bytes()).map_err(Error::stdout)
}

/// Prints a module or JSON.
pub fn print_raw(bytes: &[u8]) -> Result<()> {
    write_data(io::stdout().lock(), |out| out.write_all(bytes)).map_err(Error::stdout)
}

/// Writes what `fill` makes exactly as it is, unless `out` is a terminal.
pub fn write_data(
    mut out: impl Write + IsTerminal,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if out.is_terminal() {
        let mut data = Vec::new();
        fill(&mut data)?;
        out.write_all(harmless(&String::from_utf8_lossy(&data)).as_bytes())?;
        return out.flush();
    }
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    fill(&mut out).and_then(|()| out.flush())
}

/// JSON with a final newline, indented if people are likely to read it.
pub fn json(value: &impl serde::Serialize, indented: bool) -> Vec<u8> {
    let json = if indented { serde_json::to_vec_pretty(value) } else { serde_json::to_vec(value) };
    let mut json = json.expect("our reports have only strings for keys");
    json.push(b'\n');
    json
}

pub fn note(text: impl Display) {
    labelled("note", CYAN, text);
}

pub fn error(text: impl Display) {
    labelled("error", RED, text);
}

pub fn report(failure: &Error) {
    error(failure);
    if let Some(remedy) = failure.remedy() {
        labelled("help", GREEN, remedy);
    }
}

/// Prints a line to standard error, without a label.
pub fn aside(text: impl Display) {
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{}", harmless(&text.to_string()));
}

fn labelled(label: &str, color: Style, text: impl Display) {
    let style = color.bold();
    aside(format_args!("{style}{label}:{style:#} {text}"));
}
