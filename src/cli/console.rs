//! Results go to standard output, notes and errors to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

pub use crate::render::text::count;
use crate::{Error, Result};

/// Prints text for people. Its colours are dropped unless it goes to a terminal that wants them.
pub fn print(text: impl Display) -> Result<()> {
    anstream::stdout().write_all(text.to_string().as_bytes()).map_err(Error::stdout)
}

/// Prints a module or JSON exactly as it is.
pub fn print_raw(bytes: &[u8]) -> Result<()> {
    print_pieces(&[bytes])
}

/// The same for bytes that are not in one place.
pub fn print_pieces(pieces: &[&[u8]]) -> Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = pieces.iter().try_for_each(|piece| out.write_all(piece));
    written.and_then(|()| out.flush()).map_err(Error::stdout)
}

/// JSON with a final newline, indented if people are likely to read it.
pub fn json(value: &impl serde::Serialize, indented: bool) -> Vec<u8> {
    let json = if indented { serde_json::to_vec_pretty(value) } else { serde_json::to_vec(value) };
    let mut json = json.expect("our reports have only strings for keys");
    json.push(b'\n');
    json
}

pub fn note(text: impl Display) {
    labelled("note", AnsiColor::Cyan, text);
}

pub fn report(error: &Error) {
    labelled("error", AnsiColor::Red, error);
    if let Some(remedy) = error.remedy() {
        labelled("help", AnsiColor::Green, remedy);
    }
}

/// Prints a line to standard error, without a label.
pub fn aside(text: impl Display) {
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{text}");
}

fn labelled(label: &str, color: AnsiColor, text: impl Display) {
    let style = Style::new().bold().fg_color(Some(color.into()));
    aside(format_args!("{style}{label}:{style:#} {text}"));
}
