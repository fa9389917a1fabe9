//! Reading the functions of a module that LLVM has loaded, verified and printed.
//!
//! Only LLVM's own printing is read here, never a user's file. Working on text lets functions be
//! lifted on any thread, and keeps the spelling of all that rules need not understand.

mod body;
mod call;

mod global;
mod inst;
mod operand;
mod types;

use rustc_hash::FxHashMap;

pub use global::{AddressMention, block_addresses};
pub use types::starts_type;

use super::{Attr, Attrs, BlockId, ModuleFacts, Type, Value};
use crate::text::{Cursor, DEEPEST_NESTING, Read, Unreadable};

/// Reads any number of functions of one module, and remembers what they have in common.
pub struct Reader<'m> {
    facts: &'m ModuleFacts,
    depth: usize,
    attrs: FxHashMap<&'m str, Attrs>,
    constants: FxHashMap<(Type, &'m str), Value>,
    locals: FxHashMap<&'m str, Value>,
    labels: FxHashMap<&'m str, BlockId>,
    /// The number of an unnamed entry block, whose label is not printed.
    entry_number: Option<u32>,
}

impl<'m> Reader<'m> {
    pub fn new(facts: &'m ModuleFacts) -> Self {
        let (attrs, constants, locals, labels) = Default::default();
        Self { facts, depth: 0, attrs, constants, locals, labels, entry_number: None }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth == DEEPEST_NESTING {
            return Err(Unreadable::TooDeep);
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Attributes, each after a space, up to the space before something that `ends` them.
    fn attrs_until(
        &mut self,
        text: &mut Cursor<'m>,
        ends: impl Fn(Cursor<'m>) -> bool,
    ) -> Read<Attrs> {
        let (start, mut ahead) = (*text, *text);
        while ahead.eat(" ") && !ends(ahead) {
            ahead.attribute()?;
            *text = ahead;
        }
        let list = text.since(start);
        if list.is_empty() {
            return Ok(Attrs::default());
        }
        if let Some(&known) = self.attrs.get(list) {
            return Ok(known);
        }
        let attrs = attribute_list(list)?;
        self.attrs.insert(list, attrs);
        Ok(attrs)
    }
}

/// Attributes with spaces between them.
pub(super) fn attribute_list(list: &str) -> Read<Attrs> {
    let mut text = Cursor::new(list);
    let attrs = std::iter::from_fn(|| {
        text.skip_blanks();
        text.peek().map(|_| text.attribute().map(as_on_a_call))
    });
    attrs.collect()
}

/// A group says `alignstack=16` where a call says `alignstack(16)`.
fn as_on_a_call(attr: &str) -> Attr {
    match attr.strip_prefix("alignstack=") {
        Some(bytes) => Attr::new(&format!("alignstack({bytes})")),
        None => Attr::new(attr),
    }
}
