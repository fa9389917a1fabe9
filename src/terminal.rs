//! Text that is safe to show. A name in a module may hold any bytes, and a terminal obeys some.

use std::fmt::{self, Display, Write};
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use anstyle::AnsiColor;

pub const PLAIN: Style = Style(anstyle::Style::new());
pub const BOLD: Style = PLAIN.bold();
pub const DIM: Style = Style(PLAIN.0.dimmed());
pub const RED: Style = Style(AnsiColor::Red.on_default());
pub const GREEN: Style = Style(AnsiColor::Green.on_default());
pub const YELLOW: Style = Style(AnsiColor::Yellow.on_default());
pub const CYAN: Style = Style(AnsiColor::Cyan.on_default());

/// Takes each note for the user as it arises. Only `cli` prints them.
pub type Notify<'a> = &'a (dyn Fn(String) + Sync);

/// Stands on both sides of our own escape sequences. It is random, so that no input can hold it.
static SEAL: LazyLock<String> =
    LazyLock::new(|| format!("\0{:016x}", RandomState::new().hash_one(())));

/// `{style}` starts it and `{style:#}` ends it, in text that will pass through [`harmless`].
#[derive(Clone, Copy)]
pub struct Style(anstyle::Style);

impl Style {
    pub const fn bold(self) -> Self {
        Self(self.0.bold())
    }
}

impl Display for Style {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&SEAL)?;
        self.0.fmt(out)?;
        out.write_str(&SEAL)
    }
}

/// Keeps lines, tabs and our own styles, and escapes all else that a terminal would obey.
pub fn harmless(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    let mut pieces = text.split(SEAL.as_str());
    while let Some(words) = pieces.next() {
        push_escaped(&mut shown, words, &['\n', '\t']);
        shown.extend(pieces.next());
    }
    shown
}

/// The same without our styles, for a page.
pub fn unstyled(text: &str) -> String {
    harmless(&text.split(SEAL.as_str()).step_by(2).collect::<String>())
}

/// For what must stay on one line, in a terminal or in a picture.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    push_escaped(&mut shown, text, &[]);
    shown
}

/// Escapes as LLVM does: `\1B`.
fn push_escaped(out: &mut String, text: &str, kept: &[char]) {
    for letter in text.chars() {
        if is_unprintable(letter) && !kept.contains(&letter) {
            letter.to_string().bytes().for_each(|byte| _ = write!(out, "\\{byte:02X}"));
        } else {
            out.push(letter);
        }
    }
}

fn is_unprintable(letter: char) -> bool {
    match letter {
        // These change the direction of text, or break the line.
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            true
        }
        // XML forbids these.
        '\u{fffe}' | '\u{ffff}' => true,
        _ => letter.is_control(),
    }
}

/// "1 block", "2 blocks"
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Columns of text, aligned on the left.
pub fn table(heads: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: Vec<Vec<String>> =
        std::iter::once(heads.iter().map(|&head| head.to_owned()).collect()).chain(rows).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..heads.len()).map(width).collect();
    let lines = rows.iter().enumerate().map(|(position, row)| {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:<width$}")).collect();
        let style = if position == 0 { BOLD } else { PLAIN };
        format!("{style}{}{style:#}\n", cells.join("  ").trim_end())
    });
    lines.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_escape_sequences_pass() {
        let name = "\x1b[1mgröße\r\u{9b}\u{202e}";
        assert_eq!(
            harmless(&format!("{BOLD}{name}{BOLD:#}\t{name}\n")),
            "\x1b[1m\\1B[1mgröße\\0D\\C2\\9B\\E2\\80\\AE\x1b[0m\t\\1B[1mgröße\\0D\\C2\\9B\\E2\\80\\AE\n"
        );
    }
}
