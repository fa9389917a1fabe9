//! All that reaches a terminal passes through here: results on standard output, notes and errors
//! on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};

use crate::output::write_data;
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

/// Prints JSON for people to read too.
pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value).expect("our reports have only strings for keys");
    print_raw((json + "\n").as_bytes())
}

/// Shows a bar in the form of `template` while `work` runs.
pub fn with_progress<T>(template: &str, work: impl FnOnce(&ProgressBar) -> T) -> T {
    let style = ProgressStyle::with_template(template).expect("a valid template");
    let bar = ProgressBar::no_length().with_style(style);
    let result = work(&bar);
    bar.finish_and_clear();
    result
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
