//! The `!tbaa` tag of one access that replaces two.
//!
//! A tag is `!{base type, accessed type, offset}`. A type is its name, then the type and offset of
//! each field. A scalar type has its parent as its one field, and the root has only a name.

use std::iter::successors;

use crate::ir::{Metadata, ModuleFacts};

/// Type hierarchies are a few levels deep.
const DEEPEST: usize = 32;

#[derive(Clone, Copy)]
struct Tag<'a> {
    node: &'a Metadata,
    base: &'a str,
    accessed: &'a str,
    offset: u64,
}

/// A tag that aliases all that either of the two does.
pub fn most_generic(facts: &ModuleFacts, a: &Metadata, b: &Metadata) -> Option<Metadata> {
    let (a, b) = (tag(facts, a)?, tag(facts, b)?);
    let ancestors =
        |ty| successors(Some(ty), |&ty: &&str| Some(field_at(facts, ty, 0)?.0)).take(DEEPEST);
    let common =
        ancestors(a.accessed).find(|&ty| ancestors(b.accessed).any(|other| other == ty))?;
    let as_part_of = |whole: Tag, part: Tag| {
        if whole.base == common {
            return Some(None);
        }
        let path =
            successors(Some((whole.base, whole.offset)), |&(ty, at)| field_at(facts, ty, at));
        let (ty, offset) = path.take(DEEPEST).find(|&(ty, _)| ty == part.base)?;
        let overlaps = offset == part.offset || ty == whole.accessed || ty == part.accessed;
        Some(overlaps.then(|| part.node.clone()))
    };
    // An access to the root would say nothing.
    let whole_scalar =
        || field_at(facts, common, 0).map(|_| Metadata::tuple(&[common, common, "i64 0"]));
    as_part_of(a, b).or_else(|| as_part_of(b, a)).flatten().or_else(whole_scalar)
}

/// `None` for the newer format, whose types start with their parent.
fn tag<'a>(facts: &'a ModuleFacts, node: &'a Metadata) -> Option<Tag<'a>> {
    let [base, accessed, offset, ..] = facts.members_of(node)?[..] else { return None };
    let is_named = members(facts, accessed)?.first()?.starts_with("!\"");
    is_named.then_some(Tag { node, base, accessed, offset: number(offset)? })
}

/// The type of the field that holds `offset`, and the offset into that.
fn field_at<'a>(facts: &'a ModuleFacts, ty: &str, offset: u64) -> Option<(&'a str, u64)> {
    let members = members(facts, ty)?;
    let mut fields = members.get(1..)?.chunks(2).rev();
    fields.find_map(|field| {
        let start = field.get(1).map_or(Some(0), |start| number(start))?;
        Some((field[0], offset.checked_sub(start)?))
    })
}

fn members<'a>(facts: &'a ModuleFacts, node: &str) -> Option<Vec<&'a str>> {
    Some(facts.members(node.strip_prefix('!')?.parse().ok()?)?.collect())
}

fn number(member: &str) -> Option<u64> {
    member.split_once(' ')?.1.parse().ok()
}
