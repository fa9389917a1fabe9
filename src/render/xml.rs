//! Text that stays text inside SVG and inside Graphviz's HTML-like labels.

use std::fmt::{self, Display};

/// For use between tags, not in an attribute.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut written = 0;
        for at in memchr::memchr3_iter(b'&', b'<', b'>', self.0.as_bytes()) {
            out.write_str(&self.0[written..at])?;
            out.write_str(match self.0.as_bytes()[at] {
                b'&' => "&amp;",
                b'<' => "&lt;",
                _ => "&gt;",
            })?;
            written = at + 1;
        }
        out.write_str(&self.0[written..])
    }
}
