//! The argument of the `captures` attribute: what a callee may keep of a pointer.

use std::fmt::{self, Display};

use crate::ir::{Metadata, ModuleFacts};

/// Each includes the next if it has that one's bit.
const COMPONENTS: [(&str, u8); 4] = [
    ("address", 0b0011),
    ("address_is_null", 0b0001),
    ("provenance", 0b1100),
    ("read_provenance", 0b0100),
];

/// A set of the components of a pointer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Components(u8);

impl Components {
    pub const ALL: Self = Self(0b1111);

    /// A name that is not understood may stand for anything.
    pub fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let bits =
            |name| COMPONENTS.iter().find(|row| row.0 == name).map_or(Self::ALL.0, |row| row.1);
        Self(names.into_iter().filter(|name| *name != "none").fold(0, |all, name| all | bits(name)))
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn names(self) -> Vec<&'static str> {
        let widest = |pair: &[(&'static str, u8)]| {
            pair.iter().find(|row| self.0 & row.1 == row.1).map(|row| row.0)
        };
        COMPONENTS.chunks(2).filter_map(widest).collect()
    }

    /// Whether they allow the memory to be accessed. An address alone does not.
    pub fn has_provenance(self) -> bool {
        self.0 & 0b1100 != 0
    }
}

impl Display for Components {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == 0 { out.write_str("none") } else { out.write_str(&self.names().join(", ")) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Captures {
    /// What may leave the callee in its result.
    pub returned: Components,
    /// What may leave it in any other way.
    pub otherwise: Components,
}

impl Captures {
    /// `address, ret: address, provenance`
    pub fn parse(argument: &str) -> Self {
        let (otherwise, returned) = argument.split_once("ret: ").unwrap_or((argument, argument));
        let [returned, otherwise] =
            [returned, otherwise].map(|list| Components::named(list.split_terminator(", ")));
        Self { returned, otherwise }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            returned: self.returned.union(other.returned),
            otherwise: self.otherwise.union(other.otherwise),
        }
    }
}

impl Display for Captures {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { returned, otherwise } = *self;
        match otherwise {
            _ if returned == otherwise => otherwise.fmt(out),
            Components(0) => write!(out, "ret: {returned}"),
            _ => write!(out, "{otherwise}, ret: {returned}"),
        }
    }
}

/// What a store keeps of a pointer, by its `!captures`.
pub fn captured_by(facts: &ModuleFacts, node: &Metadata) -> Option<Components> {
    let members = facts.members_of(node)?;
    Some(Components::named(members.into_iter().map(|name| name.trim_matches(['!', '"']))))
}
