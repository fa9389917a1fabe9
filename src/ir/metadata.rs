//! Metadata attached to instructions. What rules recompute has a structure; the rest is a reference.

use std::fmt::{self, Display};
use std::sync::Arc;

use smallvec::SmallVec;

use super::Int;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Metadata {
    /// `!N`, a node of the module. [`super::ModuleFacts`] reads weights, ranges and locations in it.
    Node(u32),
    Weights(Arc<Weights>),
    /// Half-open ranges, each of which may wrap round.
    Ranges(Arc<[(Int, Int)]>),
    Location(Arc<Location>),
    /// Any other node that is written in place, such as `!{}`.
    Inline(Arc<str>),
}

/// How often each successor slot is taken, or each arm of a select.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Weights {
    pub counts: Vec<u32>,
    /// They come from `__builtin_expect` rather than from a profile.
    pub expected: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    pub line: u32,
    pub column: u32,
    /// The node of the scope.
    pub scope: u32,
    /// The location of the call, in inlined code.
    pub inlined_at: Option<Metadata>,
    pub is_implicit: bool,
    /// The rank and the group by which a debugger picks the instructions to stop at.
    pub atom: Option<(u32, u64)>,
}

impl Metadata {
    /// `!{a, b}`
    pub fn tuple(members: &[&str]) -> Self {
        Self::Inline(format!("!{{{}}}", members.join(", ")).into())
    }
}

impl From<Weights> for Metadata {
    fn from(weights: Weights) -> Self {
        Self::Weights(Arc::new(weights))
    }
}

impl Display for Metadata {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Node(node) => write!(out, "!{node}"),
            Self::Inline(text) => out.write_str(text),
            Self::Weights(weights) => {
                out.write_str("!{!\"branch_weights\"")?;
                out.write_str(if weights.expected { ", !\"expected\"" } else { "" })?;
                weights
                    .counts
                    .iter()
                    .try_for_each(|&count| write!(out, ", i32 {}", count as i32))?;
                out.write_str("}")
            }
            Self::Ranges(ranges) => {
                let bounds = ranges.iter().flat_map(|&(low, high)| [low, high]);
                let bounds: Vec<_> =
                    bounds.map(|bound| format!("i{} {bound}", bound.width())).collect();
                write!(out, "!{{{}}}", bounds.join(", "))
            }
            Self::Location(location) => {
                let Location { line, column, scope, ref inlined_at, is_implicit, atom } =
                    **location;
                write!(out, "!DILocation(line: {line}, column: {column}, scope: !{scope}")?;
                inlined_at.iter().try_for_each(|call| write!(out, ", inlinedAt: {call}"))?;
                out.write_str(if is_implicit { ", isImplicitCode: true" } else { "" })?;
                atom.iter().try_for_each(|(rank, group)| {
                    write!(out, ", atomGroup: {group}, atomRank: {rank}")
                })?;
                out.write_str(")")
            }
        }
    }
}

/// An instruction's metadata by kind: `dbg`, `prof`, `llvm.loop` and so on.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Attachments(SmallVec<[(&'static str, Metadata); 1]>);

impl Attachments {
    pub fn get(&self, kind: &str) -> Option<&Metadata> {
        self.0.iter().find(|(other, _)| *other == kind).map(|(_, node)| node)
    }

    pub fn has(&self, kind: &str) -> bool {
        self.get(kind).is_some()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Metadata)> {
        self.0.iter().map(|(kind, node)| (*kind, node))
    }

    /// Attaches `node`, or with `None` removes what is there.
    pub fn set(&mut self, kind: &'static str, node: Option<Metadata>) {
        match (self.0.iter().position(|(other, _)| *other == kind), node) {
            (Some(at), Some(node)) => self.0[at].1 = node,
            (Some(at), None) => drop(self.0.remove(at)),
            (None, Some(node)) => {
                let before = self.0.iter().rposition(|(other, _)| rank(other) <= rank(kind));
                self.0.insert(before.map_or(0, |at| at + 1), (kind, node));
            }
            (None, None) => {}
        }
    }

    /// Only the attachments of these kinds.
    pub fn only(&self, kinds: &[&str]) -> Self {
        Self(self.0.iter().filter(|(kind, _)| kinds.contains(kind)).cloned().collect())
    }
}

/// LLVM prints its own kinds in this order, and any others after them.
fn rank(kind: &str) -> usize {
    #[rustfmt::skip]
    const KINDS: [&str; 47] = [
        "dbg", "tbaa", "prof", "fpmath", "range", "tbaa.struct", "invariant.load", "alias.scope",
        "noalias", "nontemporal", "llvm.mem.parallel_loop_access", "nonnull", "dereferenceable",
        "dereferenceable_or_null", "make.implicit", "unpredictable", "invariant.group", "align",
        "llvm.loop", "type", "section_prefix", "absolute_symbol", "associated", "callees",
        "irr_loop", "llvm.access.group", "callback", "llvm.preserve.access.index",
        "vcall_visibility", "noundef", "annotation", "nosanitize", "func_sanitize", "exclude",
        "memprof", "callsite", "kcfi_type", "pcsections", "DIAssignID", "coro.outside.frame",
        "mmra", "noalias.addrspace", "callee_type", "nofree", "captures", "alloc_token",
        "implicit.ref",
    ];
    KINDS.iter().position(|known| *known == kind).unwrap_or(KINDS.len())
}

/// Each attachment with a comma before it.
impl Display for Attachments {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(kind, node)| write!(out, ", !{kind} {node}"))
    }
}
