//! Reading text whose grammar the caller knows, such as what LLVM prints. Spaces are significant.

use super::token::{IN_WORDS, STARTS};

/// Types and constants are read recursively. Real ones nest a few dozen levels at most.
pub const DEEPEST_NESTING: usize = 1000;

/// Text that LLVM's printer was not expected to write, with what stood there.
#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("cannot read this IR: `{0}`")]
    Syntax(String),
    #[error("a type or constant is nested more than {DEEPEST_NESTING} deep, which is the limit")]
    TooDeep,
}

pub type Read<T> = Result<T, Unreadable>;

#[derive(Debug, Clone, Copy)]
pub struct Cursor<'t> {
    pub rest: &'t str,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { rest: text }
    }

    /// The text between an earlier position and this one.
    pub fn since(self, start: Self) -> &'t str {
        &start.rest[..start.rest.len() - self.rest.len()]
    }

    #[cold]
    pub fn fail<T>(self) -> Read<T> {
        Err(Unreadable::Syntax(self.rest.lines().next().unwrap_or("").chars().take(80).collect()))
    }

    pub fn peek(self) -> Option<u8> {
        self.rest.bytes().next()
    }

    #[inline]
    pub fn at(self, text: &str) -> bool {
        self.rest.starts_with(text)
    }

    #[inline]
    pub fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    #[inline]
    pub fn expect(&mut self, text: &str) -> Read<()> {
        if self.eat(text) { Ok(()) } else { self.fail() }
    }

    pub fn skip_char(&mut self) {
        let mut chars = self.rest.chars();
        chars.next();
        self.rest = chars.as_str();
    }

    pub fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_ascii_start();
    }

    /// A keyword, a number or an unquoted name. It may be empty.
    pub fn word(&mut self) -> &'t str {
        // Most of the reader's time goes into finding where words end, hence the table.
        let len = self.rest.bytes().position(|byte| STARTS[usize::from(byte)] & IN_WORDS == 0);
        let (word, rest) = self.rest.split_at(len.unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }

    pub fn peek_word(mut self) -> &'t str {
        self.word()
    }

    pub fn number<N: std::str::FromStr>(&mut self) -> Read<N> {
        let start = *self;
        self.word().parse().or_else(|_| start.fail())
    }

    /// A string with its quotes. LLVM writes a quote inside one as `\22`.
    pub fn quoted(&mut self) -> Read<&'t str> {
        let start = *self;
        self.expect("\"")?;
        self.rest = self.rest.split_once('"').map_or_else(|| start.fail(), |(_, rest)| Ok(rest))?;
        Ok(self.since(start))
    }

    /// A name as printed, after its `%` or `@`.
    pub fn name(&mut self) -> Read<&'t str> {
        let name = if self.at("\"") { self.quoted()? } else { self.word() };
        if name.is_empty() { self.fail() } else { Ok(name) }
    }

    /// From an opening bracket of any kind to the one that closes it.
    pub fn bracketed(&mut self) -> Read<&'t str> {
        let (start, mut depth) = (*self, 0_usize);
        loop {
            match self.peek() {
                Some(b'"') if depth > 0 => {
                    self.quoted()?;
                    continue;
                }
                Some(b'(' | b'[' | b'{' | b'<') => depth += 1,
                Some(b')' | b']' | b'}' | b'>') if depth > 0 => depth -= 1,
                Some(_) if depth > 0 => {}
                _ => return start.fail(),
            }
            self.skip_char();
            if depth == 0 {
                return Ok(self.since(start));
            }
        }
    }

    /// One attribute, or any keyword with its argument.
    pub fn attribute(&mut self) -> Read<&'t str> {
        let start = *self;
        if self.name()? == "align" && self.eat(" ") {
            self.word();
        } else if self.eat("=") {
            self.name()?;
        } else if self.at("(") {
            self.bracketed()?;
        }
        Ok(self.since(start))
    }

    /// `!12`, `!"text"`, `!{…}` or `!DIExpression(…)`.
    pub fn metadata(&mut self) -> Read<&'t str> {
        let start = *self;
        self.expect("!")?;
        if self.at("\"") {
            self.quoted()?;
        } else if !self.word().starts_with(|c: char| c.is_ascii_digit()) {
            self.bracketed()?;
        }
        Ok(self.since(start))
    }
}
