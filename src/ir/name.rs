//! The names of values, blocks and globals.

use std::fmt::{self, Display};

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashSet;

use crate::text::unescaped_bytes;

/// A name without its `%` or `@`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Name {
    /// An instruction without a result, or one that is yet to be given its number.
    #[default]
    None,
    /// An unnamed value. It keeps its number through all steps, and is renumbered on output.
    Number(u32),
    /// Without quotes, but with LLVM's `\XX` escapes, so it is ASCII whatever bytes it stands for.
    Text(CompactString),
}

impl Name {
    /// From the printed form, which may be quoted.
    pub fn parse(printed: &str) -> Self {
        match printed.strip_prefix('"') {
            Some(quoted) => Self::Text(quoted.strip_suffix('"').unwrap_or(quoted).into()),
            None => printed.parse().map_or_else(|_| Self::Text(printed.into()), Self::Number),
        }
    }

    /// Empty for an unnamed value.
    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    /// The text, if it can be printed without quotes.
    pub(super) fn bare(&self) -> Option<&str> {
        let Self::Text(text) = self else { return None };
        let is_plain = |byte: u8| {
            byte.is_ascii_alphanumeric() | (byte == b'-') | (byte == b'.') | (byte == b'_')
        };
        let all_plain = text.bytes().fold(true, |so_far, byte| so_far & is_plain(byte));
        (all_plain && !text.starts_with(|c: char| c.is_ascii_digit())).then_some(text)
    }

    /// For people: no quotes, and escapes resolved wherever they spell printable UTF-8.
    pub fn readable(&self) -> String {
        match self {
            Self::Text(text) => unescape(text),
            other => other.to_string(),
        }
    }
}

pub(super) fn unescape(text: &str) -> String {
    String::from_utf8(unescaped_bytes(text).collect())
        .ok()
        .filter(|plain| !plain.contains(char::is_control))
        .unwrap_or_else(|| text.into())
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        if text.is_empty() { Self::None } else { Self::Text(text.into()) }
    }
}

impl Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.bare()) {
            (_, Some(text)) => out.write_str(text),
            (Self::Text(text), None) => write!(out, "\"{text}\""),
            (Self::Number(number), None) => number.fmt(out),
            (Self::None, None) => Ok(()),
        }
    }
}

/// The names in use in one function.
#[derive(Debug, Clone, Default)]
pub(super) struct SymbolTable {
    /// Only names with one of the `initials`: indexing all would cost more than most runs do.
    taken: FxHashSet<CompactString>,
    /// One bit for each first character that a wanted name has had.
    initials: u128,
    last_suffix: u32,
}

fn initial(name: &str) -> u128 {
    name.bytes().next().map_or(0, |byte| 1 << (byte % 128))
}

impl SymbolTable {
    /// LLVM's parser cuts longer local names short, which could make two of them collide.
    const LONGEST_STEM: usize = 1000;

    /// `wanted`, with a numeric suffix if it is among the names `in_use`.
    pub fn vacant<'n>(&mut self, wanted: &str, in_use: impl Iterator<Item = &'n Name>) -> Name {
        let stem = if wanted.len() > Self::LONGEST_STEM { "tmp" } else { wanted };
        if self.initials & initial(stem) == 0 {
            self.initials |= initial(stem);
            let mut rivals = Vec::new();
            in_use.map(Name::text).for_each(|name| {
                if name.as_bytes().first() == stem.as_bytes().first() {
                    rivals.push(name.into());
                }
            });
            self.taken.extend(rivals);
        }
        let mut name = CompactString::from(stem);
        while self.taken.contains(&name) {
            self.last_suffix += 1;
            name = format_compact!("{stem}{}", self.last_suffix);
        }
        Name::Text(name)
    }

    pub fn take(&mut self, name: &Name) {
        if self.initials & initial(name.text()) != 0 {
            self.taken.insert(name.text().into());
        }
    }

    pub fn release(&mut self, name: &Name) {
        if self.initials & initial(name.text()) != 0 {
            self.taken.remove(name.text());
        }
    }
}
