//! Whether the target's metadata promises no more than the source's.

use super::Cause;
use super::claims::is_modelled_metadata;
use super::path::{Flow, Path, SOURCE, Side};
use super::value::Val;
use crate::ir::{Attachments, Function, Inst, InstId, Metadata, ModuleFacts};

/// They promise nothing. `llvm.loop` can, and is looked at where branches are taken.
const HINTS: [&str; 16] = [
    "dbg",
    "prof",
    "unpredictable",
    "annotation",
    "DIAssignID",
    "llvm.loop",
    "irr_loop",
    "srcloc",
    "nosanitize",
    "nontemporal",
    "heapallocsite",
    "memprof",
    "callsite",
    "pcsections",
    "make.implicit",
    "inline_history",
];
const DEEPEST_NODE: u32 = 32;

/// `!{i64 8}`
pub fn number(facts: &ModuleFacts, node: &Metadata) -> Option<u64> {
    integer(facts.members_of(node)?.first()?)
}

fn integer(member: &str) -> Option<u64> {
    member.strip_prefix("i64 ")?.parse().ok()
}

fn reference(member: &str) -> Option<u32> {
    member.strip_prefix('!')?.parse().ok()
}

/// The members of the node that `member` refers to, or spells out.
fn members<'m>(facts: &'m ModuleFacts, member: &str) -> Vec<&'m str> {
    reference(member).and_then(|node| facts.members(node)).into_iter().flatten().collect()
}

pub fn promises(inst: &Inst) -> impl Iterator<Item = (&'static str, &Metadata)> {
    inst.metadata
        .iter()
        .filter(|(kind, _)| !HINTS.contains(kind) && !is_modelled_metadata(kind, inst))
}

/// A kind of metadata on the target's instruction that the source's attachments do not back.
pub fn new_claim(f: [&Function; 2], source: &Attachments, target: &Inst) -> Option<&'static str> {
    let modules = Modules(f.map(Function::facts));
    let is_backed = |kind, new| source.get(kind).is_some_and(|old| modules.implies(kind, old, new));
    promises(target).find(|&(kind, new)| !is_backed(kind, new)).map(|(kind, _)| kind)
}

struct Modules<'m>([&'m ModuleFacts; 2]);

impl Modules<'_> {
    fn implies(&self, kind: &str, old: &Metadata, new: &Metadata) -> bool {
        let [source, target] = self.0;
        if self.same(&old.to_string(), &new.to_string(), DEEPEST_NODE) {
            return true;
        }
        let Some((a, b)) = source.members_of(old).zip(target.members_of(new)) else { return false };
        let same = |x: &str, y: &str| self.same(x, y, DEEPEST_NODE);
        match kind {
            "dereferenceable" | "dereferenceable_or_null" => {
                number(target, new).is_some_and(|size| number(source, old) >= Some(size))
            }
            "noalias" => b.iter().all(|y| a.iter().any(|x| same(x, y))),
            // An access is apart from another if that excludes all its scopes of some domain.
            "alias.scope" => b.iter().all(|y| {
                let domain = members(target, y).get(1).copied().unwrap_or("");
                let is_in_domain =
                    |x: &&&str| members(source, x).get(1).is_some_and(|it| same(it, domain));
                let mut kin = a.iter().filter(is_in_domain).peekable();
                kin.peek().is_some() && kin.all(|x| b.iter().any(|y| same(x, y)))
            }),
            "tbaa" => self.is_wider_tag(&a, &b).is_some(),
            _ => false,
        }
    }

    /// Whether two members, one of each module, say the same.
    fn same(&self, a: &str, b: &str, depth: u32) -> bool {
        let [source, target] = self.0;
        let Some((x, y)) = reference(a).zip(reference(b)).filter(|_| !std::ptr::eq(source, target))
        else {
            return a == b;
        };
        let (a, b) = (members(source, a), members(target, b));
        let is_distinct = source.node(x).is_none_or(|text| !text.starts_with("!{"));
        if is_distinct || target.node(y).is_none_or(|text| !text.starts_with("!{")) {
            return x == y && source.node(x) == target.node(y);
        }
        depth > 0 && a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.same(a, b, depth - 1))
    }

    /// A tag is a base type, an access type and an offset. It gets wider on the way from the base
    /// type down to the member at the offset, and from there up through that type's parents.
    fn is_wider_tag(&self, old: &[&str], new: &[&str]) -> Option<()> {
        let (&[mut ty, access, offset], &[base, new_access, new_offset]) = (old, new) else {
            return None;
        };
        let (mut offset, same) = (integer(offset)?, |a, b| self.same(a, b, DEEPEST_NODE));
        let mut is_scalar = false;
        for _ in 0..DEEPEST_NODE {
            is_scalar |= ty == access;
            if same(ty, base) && Some(offset) == integer(new_offset) {
                return (same(access, new_access) || is_scalar && base == new_access).then_some(());
            }
            let node = members(self.0[SOURCE], ty);
            let fields = node.get(1..)?.chunks_exact(2);
            let mut fields = fields.filter_map(|field| Some((field[0], integer(field[1])?)));
            let (field, start) = fields.rfind(|&(_, start)| start <= offset)?;
            (ty, offset) = (field, offset - start);
        }
        None
    }
}

/// What a branch's `!llvm.loop` promises of its loop.
fn loop_promises<'f>(f: &'f Function, branch: &'f Inst) -> Vec<&'f str> {
    let hints = branch.metadata.get("llvm.loop").and_then(|node| f.facts().members_of(node));
    let names =
        hints.into_iter().flatten().filter_map(|hint| members(f.facts(), hint).first().copied());
    names
        .filter(|name| name.contains("mustprogress") || name.contains("parallel_accesses"))
        .collect()
}

impl Path<'_, '_> {
    /// The metadata of a computation must be on the source's too.
    pub fn check_metadata(&mut self, side: Side, inst: &Inst, result: Val) -> Flow {
        let Some((kind, _)) = promises(inst).next() else { return Ok(()) };
        if side == SOURCE {
            self.annotated.push((result, inst.metadata.clone()));
            return Ok(());
        }
        let backs =
            |(value, old): &(Val, _)| *value == result && new_claim(self.f, old, inst).is_none();
        if self.annotated.iter().any(backs) { Ok(()) } else { self.fail(Cause::NewClaim(kind)) }
    }

    /// A loop's promises stand on its latch. They may move to a branch that takes the latch's place.
    pub fn check_loop_promises(&mut self, side: Side, id: InstId) -> Flow {
        let [source, target] = self.f;
        let made = loop_promises(self.f[side], &self.f[side][id]);
        if side == SOURCE {
            self.loop_promises.extend(made);
            return Ok(());
        }
        let is_kept = |promise: &&str| {
            self.loop_promises.contains(promise)
                || promise.contains("mustprogress") && source.attrs().has("mustprogress")
        };
        if made.iter().all(is_kept) {
            return Ok(());
        }
        let (block, node) = (target.block_of(id), target[id].metadata.get("llvm.loop"));
        let is_shared = self.cuts.shares_ids() && source.has_block(block);
        let mut next =
            is_shared.then(|| source.successors(block).chain([block])).into_iter().flatten();
        if next.any(|latch| source[source.terminator(latch)].metadata.get("llvm.loop") == node) {
            return Ok(());
        }
        self.fail(Cause::NewClaim("llvm.loop"))
    }
}
