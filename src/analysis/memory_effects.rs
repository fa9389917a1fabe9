//! The argument of the `memory` attribute: how a function may touch each kind of memory.

use std::fmt::{self, Display};

use crate::ir::Attrs;

/// The last stands for all other memory, and is written without a name.
const LOCATIONS: [&str; 6] =
    ["argmem", "inaccessiblemem", "errnomem", "target_mem0", "target_mem1", ""];
/// Each at the index whose bits say "reads" and "writes".
const ACCESSES: [&str; 4] = ["none", "read", "write", "readwrite"];

/// Two bits for each location.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MemoryEffects(u16);

impl MemoryEffects {
    pub const NONE: Self = Self(0);
    pub const READ: Self = Self(0b01_01_01_01_01_01);
    pub const WRITE: Self = Self(Self::READ.0 << 1);
    pub const ANY: Self = Self::READ.union(Self::WRITE);

    /// Without the attribute, or with one that is not understood, anything may happen.
    pub fn of(attrs: Attrs) -> Self {
        attrs.get("memory").and_then(Self::parse).unwrap_or(Self::ANY)
    }

    /// `read, argmem: readwrite`
    pub fn parse(argument: &str) -> Option<Self> {
        argument.split(", ").try_fold(Self::NONE, |so_far, item| {
            let (location, access) = item.split_once(": ").unwrap_or(("", item));
            let access = ACCESSES.iter().position(|known| *known == access)? as u16;
            let shift = 2 * LOCATIONS.iter().position(|known| *known == location)?;
            Some(match location {
                "" => Self(access * Self::READ.0),
                _ => Self(so_far.0 & !(0b11 << shift) | access << shift),
            })
        })
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn reads(self) -> bool {
        self.intersection(Self::READ) != Self::NONE
    }

    pub fn writes(self) -> bool {
        self.intersection(Self::WRITE) != Self::NONE
    }
}

impl Display for MemoryEffects {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let access = |at: usize| ACCESSES[usize::from(self.0 >> (2 * at) & 0b11)];
        let usual = access(LOCATIONS.len() - 1);
        let exceptions = (0..LOCATIONS.len()).filter(|&at| access(at) != usual);
        let mut items: Vec<_> =
            exceptions.map(|at| format!("{}: {}", LOCATIONS[at], access(at))).collect();
        if usual != "none" || items.is_empty() {
            items.insert(0, usual.to_owned());
        }
        out.write_str(&items.join(", "))
    }
}
