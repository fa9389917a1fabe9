//! Attributes of functions, call sites and their parameters.

use std::fmt::{self, Display};

use internment::Intern;

/// Marks a list that stands in for attributes which a paste lacks.
pub const ASSUMED: &str = "\"cfglens-assumed\"";

/// One attribute as LLVM prints it: `nounwind`, `align 8`, `range(i8 0, 2)`, `"key"="value"`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Attr {
    text: Box<str>,
    name_len: usize,
}

impl Attr {
    pub fn new(text: &str) -> Self {
        let name_len = match text.strip_prefix('"') {
            Some(quoted) => quoted.find('"').map(|end| end + 2),
            None => text.find(['(', ' ', '=']),
        };
        Self { text: text.into(), name_len: name_len.unwrap_or(text.len()) }
    }

    /// The keyword. The name of a string attribute includes its quotes.
    pub fn name(&self) -> &str {
        &self.text[..self.name_len]
    }

    /// What follows the name, without its brackets or quotes.
    pub fn argument(&self) -> &str {
        let rest = &self.text[self.name_len..];
        match rest.strip_prefix('(') {
            Some(inner) => inner.strip_suffix(')').unwrap_or(inner),
            None => rest.trim_matches([' ', '=', '"']),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

/// An interned list of attributes, in LLVM's order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Attrs(Option<Intern<List>>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct List {
    attrs: Vec<Attr>,
    /// The [`sketch`]es of all names. Most questions are about an attribute that is not there.
    sketches: u128,
}

/// One bit for a name, which the compiler works out where the name is a literal.
#[inline]
fn sketch(name: &str) -> u128 {
    let last = name.bytes().last().unwrap_or(0);
    1 << ((name.len() * 13 + usize::from(last)) % 128)
}

impl Attrs {
    pub fn is_empty(self) -> bool {
        self.0.is_none()
    }

    pub fn iter(self) -> std::slice::Iter<'static, Attr> {
        self.0.map_or(&[][..], |list| &list.as_ref().attrs).iter()
    }

    #[inline]
    pub fn has(self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The argument of the attribute `name`, which is empty if it takes none.
    #[inline]
    pub fn get(self, name: &str) -> Option<&'static str> {
        self.0.filter(|list| list.sketches & sketch(name) != 0)?;
        self.iter()
            .find(|attr| attr.name_len == name.len() && attr.name() == name)
            .map(Attr::argument)
    }

    pub fn number(self, name: &str) -> Option<u64> {
        self.get(name)?.parse().ok()
    }

    pub fn filtered(self, keep: impl Fn(&Attr) -> bool) -> Self {
        self.iter().filter(|attr| keep(attr)).cloned().collect()
    }
}

impl FromIterator<Attr> for Attrs {
    fn from_iter<I: IntoIterator<Item = Attr>>(attrs: I) -> Self {
        let attrs: Vec<_> = attrs.into_iter().collect();
        let sketches = attrs.iter().fold(0, |all, attr| all | sketch(attr.name()));
        Self((!attrs.is_empty()).then(|| Intern::new(List { attrs, sketches })))
    }
}

/// Each attribute with a space before it.
impl Display for Attrs {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|attr| out.write_str(" ").and_then(|()| out.write_str(&attr.text)))
    }
}
