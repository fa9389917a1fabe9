//! Looking into the module's metadata nodes.

use std::ops::Range;

use super::name::unescape;

use super::{Attachments, Int, Location, Metadata, ModuleFacts, Weights};
use crate::text::{Cursor, split_unquoted};

/// The attachments that can be read by themselves. Others, such as `!tbaa`, lead into large graphs.
const SELF_CONTAINED: [&str; 8] = [
    "prof",
    "range",
    "llvm.loop",
    "irr_loop",
    "fpmath",
    "align",
    "dereferenceable",
    "dereferenceable_or_null",
];
/// Nodes may form cycles, so only this many of those within an attachment are spelled out.
const MOST_INNER_NODES: usize = 16;

impl ModuleFacts {
    /// What follows `!N = `.
    pub fn node(&self, number: u32) -> Option<&str> {
        Some(self.slice(self.nodes.get(number as usize)?).split_once('=')?.1.trim_ascii_start())
    }

    /// LLVM prints the nodes in order, numbered from zero.
    pub(super) fn index_nodes(&self) -> Vec<Range<usize>> {
        let (text, mut start) = (self.text().as_bytes(), self.metadata_start);
        let ends = memchr::memchr_iter(b'\n', &text[start..]).map(|end| self.metadata_start + end);
        let lines = ends.map(|end| std::mem::replace(&mut start, end + 1)..end);
        lines.filter(|line| matches!(text[line.clone()], [b'!', b'0'..=b'9', ..])).collect()
    }

    /// The members of a node of the form `!{a, b}`, as printed.
    pub fn members(&self, number: u32) -> Option<impl Iterator<Item = &str> + Clone> {
        members_in(self.node(number)?)
    }

    /// The same, of a node that may also be written in place.
    pub fn members_of<'a>(&'a self, metadata: &'a Metadata) -> Option<Vec<&'a str>> {
        let text = match metadata {
            Metadata::Node(number) => self.node(*number)?,
            Metadata::Inline(text) => text,
            _ => return None,
        };
        Some(members_in(text)?.collect())
    }

    /// The value of `name: value` in a node of debug info, without any quotes or `!`.
    pub fn field(&self, number: u32, name: &str) -> Option<&str> {
        let mut text = Cursor::new(self.node(number)?);
        while let Some(next) = text.peek() {
            let word = if next == b'"' { text.quoted().ok()? } else { text.word() };
            if word == name && text.eat(": ") {
                text.eat("!");
                return Some(text.name().ok()?.trim_matches('"'));
            }
            if word.is_empty() {
                text.skip_char();
            }
        }
        None
    }

    pub fn numeric_field(&self, number: u32, name: &str) -> Option<u32> {
        self.field(number, name)?.parse().ok()
    }

    /// The value of an entry of `!llvm.module.flags`, such as `i32 1`.
    pub fn module_flag(&self, name: &str) -> Option<&str> {
        let metadata = &self.text()[self.metadata_start..];
        let mut named = metadata.lines().take_while(|line| !line.is_empty());
        let flags = named.find_map(|line| line.strip_prefix("!llvm.module.flags = "))?;
        flags.split(['!', '{', '}', ',']).find_map(|number| {
            let mut flag = self.members(number.parse().ok()?)?;
            (flag.nth(1)?.trim_matches(['!', '"']) == name).then(|| flag.next())?
        })
    }

    /// Of `!prof`.
    pub fn weights(&self, metadata: &Metadata) -> Option<Weights> {
        let node = match metadata {
            Metadata::Weights(weights) => return Some(Weights::clone(weights)),
            Metadata::Node(node) => *node,
            _ => return None,
        };
        let mut members = self.members(node)?.peekable();
        members.next_if_eq(&"!\"branch_weights\"")?;
        let expected = members.next_if_eq(&"!\"expected\"").is_some();
        let counts = members.map(|member| Some(integer(member)?.unsigned() as u32));
        Some(Weights { counts: counts.collect::<Option<_>>()?, expected })
    }

    /// Of `!range`.
    pub fn ranges(&self, metadata: &Metadata) -> Option<Vec<(Int, Int)>> {
        match metadata {
            Metadata::Ranges(ranges) => Some(ranges.to_vec()),
            Metadata::Node(node) => {
                let bounds: Vec<_> = self.members(*node)?.map(integer).collect::<Option<_>>()?;
                Some(bounds.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect())
            }
            _ => None,
        }
    }

    /// Of `!dbg`.
    pub fn location(&self, metadata: &Metadata) -> Option<Location> {
        match *metadata {
            Metadata::Location(ref location) => Some(Location::clone(location)),
            Metadata::Node(node) => Some(Location {
                line: self.numeric_field(node, "line")?,
                column: self.numeric_field(node, "column").unwrap_or(0),
                scope: self.numeric_field(node, "scope")?,
                inlined_at: self.numeric_field(node, "inlinedAt").map(Metadata::Node),
                is_implicit: self.field(node, "isImplicitCode").is_some(),
                atom: self
                    .numeric_field(node, "atomRank")
                    .zip(self.field(node, "atomGroup").and_then(|group| group.parse().ok())),
            }),
            _ => None,
        }
    }

    /// The attachments as LLVM prints them, but with what a node holds in place of its number.
    pub fn spelled_out(&self, attachments: &Attachments) -> String {
        let spell = |(kind, metadata): (&str, &Metadata)| match *metadata {
            Metadata::Node(node) if SELF_CONTAINED.contains(&kind) => {
                format!(", !{kind} {}", self.contents(node, &mut { MOST_INNER_NODES }))
            }
            _ => format!(", !{kind} {metadata}"),
        };
        attachments.iter().map(spell).collect()
    }

    /// Leaves out a loop's reference to itself, and its debug locations.
    fn contents(&self, node: u32, allowance: &mut usize) -> String {
        let Some(members) = self.members(node) else { return format!("!{node}") };
        let members = members.filter_map(|member| {
            match member.strip_prefix('!').and_then(|number| number.parse().ok()) {
                Some(inner) if inner == node || self.members(inner).is_none() => None,
                Some(inner) if *allowance > 0 => {
                    *allowance -= 1;
                    Some(self.contents(inner, allowance))
                }
                _ => Some(member.to_owned()),
            }
        });
        format!("!{{{}}}", members.collect::<Vec<_>>().join(", "))
    }

    /// The path of the source file that a scope is in.
    pub fn file_of_scope(&self, scope: u32) -> Option<String> {
        let file = self.numeric_field(scope, "file")?;
        let directory = unescape(self.field(file, "directory").unwrap_or(""));
        let path = std::path::Path::new(&directory).join(unescape(self.field(file, "filename")?));
        Some(path.to_string_lossy().into_owned())
    }
}

fn members_in(node: &str) -> Option<impl Iterator<Item = &str> + Clone> {
    let list =
        node.strip_prefix("distinct ").unwrap_or(node).strip_prefix("!{")?.strip_suffix('}')?;
    Some(split_unquoted(list, ',').map(str::trim_start).filter(|member| !member.is_empty()))
}

/// `i32 -1`
fn integer(member: &str) -> Option<Int> {
    let (width, value) = member.strip_prefix('i')?.split_once(' ')?;
    let width = width.parse().ok().filter(|width| (1..=Int::MAX_WIDTH).contains(width))?;
    let value = value.parse().ok().or_else(|| value.parse::<bool>().ok().map(i128::from))?;
    Some(Int::from_signed(width, value))
}
