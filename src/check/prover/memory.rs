//! Plain loads and stores.
//!
//! Memory is what the last effect left, which is unknown, and a list of the stores since. The target
//! may touch what the source touches between the same two effects, and read what is known to exist.

use smallvec::smallvec;

use super::Cause;
use super::metadata::{new_claim, promises};
use super::path::{Flow, Path, SOURCE, Side, TARGET};
use super::pointers::Storage;
use super::term::{FALSE, TRUE, Term};
use super::value::{Claim, Val};
use crate::ir::{Constant, Inst, Op, Type, Value};

const LONGEST_TABLE: usize = 1024;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Store {
    pub pointer: Val,
    pub value: Val,
}

/// A load or store that has happened on this path.
pub struct Access<'a> {
    pub side: Side,
    pub inst: &'a Inst,
    pub pointer: Val,
    pub value: Val,
    pub epoch: u32,
    /// For a load, the stores that it may have seen.
    after: Vec<Store>,
}

fn alignment(inst: &Inst) -> u64 {
    if let Op::Load(how) | Op::Store(how) = inst.op { how.align } else { 1 }
}

fn is_store(inst: &Inst) -> bool {
    matches!(inst.op, Op::Store(_))
}

impl<'a> Path<'a, '_> {
    pub fn load(&mut self, side: Side, inst: &'a Inst, pointer: Val) -> Flow<Val> {
        if side == SOURCE {
            self.assume_points_to_memory(pointer)?;
        }
        let after = self.stores_that_may_reach(side, pointer, inst.ty);
        let known = self.contents(side, pointer, inst.ty, &after, side == TARGET);
        let value = known.or_else(|| self.table_entry(side, pointer, inst.ty));
        let value = value.unwrap_or_else(|| match side {
            SOURCE => self.result_of(inst),
            _ => self.v.unknown(inst.ty),
        });
        self.touch(Access { side, inst, pointer, value, epoch: self.sides[side].epoch, after })?;
        self.receive_result(side, inst, value)
    }

    pub fn store(&mut self, side: Side, inst: &'a Inst, value: Val, pointer: Val) -> Flow {
        if side == SOURCE {
            self.assume_points_to_memory(pointer)?;
        }
        let (ty, epoch) = (self.v[value].ty, self.sides[side].epoch);
        self.touch(Access { side, inst, pointer, value, epoch, after: Vec::new() })?;
        let after = self.stores_that_may_reach(side, pointer, ty);
        // A store of what is there already needs no counterpart, unless the source's awaits one.
        let is_there = |it: &Access| {
            (it.side, it.epoch) == (SOURCE, epoch)
                && is_store(it.inst)
                && self.is_same_address(it.pointer, pointer)
        };
        if !self.accesses.iter().any(is_there)
            && let Some(old) = self.contents(side, pointer, ty, &after, false)
            && self.are_plainly_equal(old, value)
        {
            return Ok(());
        }
        let mut stores = std::mem::take(&mut self.sides[side].stores);
        stores.retain(|old| !self.is_same_place(*old, pointer, ty));
        stores.push(Store { pointer, value });
        self.sides[side].stores = stores;
        Ok(())
    }

    pub fn are_plainly_equal(&mut self, a: Val, b: Val) -> bool {
        a == b
            || self.v[a].ty == self.v[b].ty
                && [(a, b), (b, a)].into_iter().all(|(a, b)| {
                    let claim = self.v.refines(a, b);
                    self.is_plain(claim)
                })
    }

    /// Of pointers that are accessed, and so well defined. The target runs later and knows more, so
    /// facts are left out here: they would make it see the same code differently.
    fn is_same_address(&self, a: Val, b: Val) -> bool {
        (self.v[a].bits, self.v[a].origin) == (self.v[b].bits, self.v[b].origin)
    }

    fn is_same_place(&self, store: Store, pointer: Val, ty: Type) -> bool {
        self.v[store.value].ty == ty && self.is_same_address(store.pointer, pointer)
    }

    fn is_apart(&self, store: Store, pointer: Val, ty: Type) -> bool {
        let [(a, from), (b, to)] =
            [store.pointer, pointer].map(|it| self.v.t.split_offset(self.v[it].bits));
        if a == b && self.v[store.pointer].ty == self.v[pointer].ty {
            let fits = |ty, room: u128| {
                self.v.layout.store_size(ty).is_some_and(|size| room >= size.into())
            };
            return fits(self.v[store.value].ty, to.wrapping_sub(from).unsigned())
                && fits(ty, from.wrapping_sub(to).unsigned());
        }
        let [a, b] = [store.pointer, pointer].map(|it| self.v[it].origin);
        let objects = self.objects.get(&a).zip(self.objects.get(&b));
        a != b && objects.is_some_and(|(a, b)| a.is_apart_from(b))
    }

    fn stores_that_may_reach(&self, side: Side, pointer: Val, ty: Type) -> Vec<Store> {
        let mut stores = self.sides[side].stores.clone();
        stores.retain(|&store| !self.is_apart(store, pointer, ty));
        stores
    }

    /// What is at an address, if that has been written or read on this path. With `refining`, what
    /// the source has read will also do, if the target's pointer and stores refine the source's.
    fn contents(
        &mut self,
        side: Side,
        pointer: Val,
        ty: Type,
        after: &[Store],
        refining: bool,
    ) -> Option<Val> {
        if let Some(&last) = after.last()
            && self.is_same_place(last, pointer, ty)
        {
            return Some(last.value);
        }
        let epoch = self.sides[side].epoch;
        let is_like = |it: &Access| it.epoch == epoch && !is_store(it.inst) && it.inst.ty == ty;
        let loads: Vec<_> =
            (0..self.accesses.len()).filter(|&at| is_like(&self.accesses[at])).collect();
        let same = loads.iter().find(|&&at| {
            self.accesses[at].after == after
                && self.is_same_address(self.accesses[at].pointer, pointer)
        });
        let found = same.or_else(|| {
            let passes = [false, true].into_iter().filter(|_| refining);
            let mut attempts = passes.flat_map(|asks| loads.iter().map(move |at| (asks, at)));
            attempts.find(|&(asks, &at)| self.reads_alike(at, pointer, after, asks)).map(|it| it.1)
        });
        found.map(|&at| self.accesses[at].value)
    }

    fn reads_alike(
        &mut self,
        load: usize,
        pointer: Val,
        after: &[Store],
        asks_solver: bool,
    ) -> bool {
        let Access { side, pointer: old, after: ref stores, .. } = self.accesses[load];
        let claims =
            (side == SOURCE).then(|| stores.clone()).and_then(|it| self.same_stores(&it, after));
        let Some(mut claims) = claims else { return false };
        claims.insert(0, self.v.refines(old, pointer));
        claims
            .into_iter()
            .all(|claim| if asks_solver { self.holds(claim) } else { self.is_plain(claim) })
    }

    /// What must hold for two lists of stores to leave memory alike. `None` if they cannot be paired.
    pub fn same_stores(&mut self, source: &[Store], target: &[Store]) -> Option<Vec<Claim>> {
        if source.len() != target.len() {
            return None;
        }
        let (mut claims, mut rest) = (Vec::new(), target.to_vec());
        for old in source {
            let ty = self.v[old.value].ty;
            let twin = rest.iter().position(|&new| self.is_same_place(new, old.pointer, ty));
            let can_go_first =
                |&at: &usize| rest[..at].iter().all(|&it| self.is_apart(it, old.pointer, ty));
            let new = rest.remove(twin.filter(can_go_first).unwrap_or(0));
            claims.extend([
                self.v.refines(old.pointer, new.pointer),
                self.v.refines(old.value, new.value),
            ]);
        }
        Some(claims)
    }

    pub fn is_local(&self, store: &Store) -> bool {
        self.objects
            .get(&self.v[store.pointer].origin)
            .is_some_and(|it| it.storage == Storage::Local)
    }

    /// Records an access. The target must show that it is allowed.
    fn touch(&mut self, access: Access<'a>) -> Flow {
        let mut pulls = 0..2;
        while access.side == TARGET && !self.is_covered(&access) && !self.lies_in_object(&access)? {
            if pulls.next().is_none() || !self.pull_source()? {
                let is_there = |old: &&Access| old.side == SOURCE && old.pointer == access.pointer;
                let old = self.accesses.iter().rfind(is_there);
                let claim = old.and_then(|old| new_claim(self.f, &old.inst.metadata, access.inst));
                return self.fail(claim.map_or(Cause::Access, Cause::NewClaim));
            }
        }
        self.accesses.push(access);
        Ok(())
    }

    /// Whether the source makes an access that asks at least as much.
    fn is_covered(&mut self, new: &Access) -> bool {
        let size = |access: &Access| self.v.layout.store_size(self.v[access.value].ty);
        let (f, needs_same_value) =
            (self.f, new.inst.metadata.iter().any(|it| it.0.starts_with("deref")));
        let covers = |old: &&Access| {
            (old.side, old.epoch) == (SOURCE, new.epoch)
                && (self.v[old.value].ty == self.v[new.value].ty
                    || size(new).is_some() && size(old) >= size(new))
                && alignment(old.inst) >= alignment(new.inst)
                && is_store(old.inst) >= is_store(new.inst)
                && (!needs_same_value || old.value == new.value)
                && new_claim(f, &old.inst.metadata, new.inst).is_none()
        };
        if self.accesses.iter().filter(|old| old.pointer == new.pointer).any(|old| covers(&old)) {
            return true;
        }
        let pointers: Vec<_> = self.accesses.iter().filter(covers).map(|old| old.pointer).collect();
        let claims: Vec<_> =
            pointers.into_iter().map(|old| self.v.refines(old, new.pointer)).collect();
        claims.iter().any(|&claim| self.is_plain(claim))
            || claims.iter().any(|&claim| self.holds(claim))
    }

    /// Another thread may use any object but a local one, so only those can take a new store.
    fn lies_in_object(&mut self, access: &Access) -> Flow<bool> {
        let (size, align) =
            (self.v.layout.store_size(self.v[access.value].ty), alignment(access.inst));
        let Some((object, offset)) = self.locate(access.pointer) else { return Ok(false) };
        let Some(room) = size.and_then(|size| object.size.checked_sub(size)) else {
            return Ok(false);
        };
        if is_store(access.inst) && object.storage != Storage::Local
            || object.align < align
            || promises(access.inst).next().is_some()
        {
            return Ok(false);
        }
        let is_inside = self.v.t.below(offset, u128::from(room) + 1);
        let (is_outside, is_misaligned) =
            (self.v.t.not(is_inside), self.is_misaligned(offset, align));
        let is_fine = self.v.t.neither(is_outside, is_misaligned);
        self.demand(TARGET, is_fine, "reach outside an object")?;
        self.demand_well_defined(TARGET, access.pointer, "use a pointer that is poison or undef")?;
        Ok(true)
    }

    /// What a load finds in a constant, or in a constant array of its type.
    fn table_entry(&mut self, side: Side, pointer: Val, ty: Type) -> Option<Val> {
        let (object, offset) = self.locate(pointer)?;
        let (entries, stride) = (entries(object.contents?, ty)?, self.v.layout.stride(ty)?);
        let rows = entries.into_iter().zip(0..);
        let rows = rows.map(|(entry, row)| (entry, self.v.t.is(offset, row * u128::from(stride))));
        let rows: Vec<(Value, Term)> = rows.filter(|&(_, is_here)| is_here != FALSE).collect();
        if let [(entry, TRUE)] = rows[..] {
            return Some(self.constant(side, entry));
        }
        let elsewhere = self.v.unknown(ty);
        let mut parts = self.v[elsewhere].clone();
        for (entry, is_here) in rows {
            let entry = self.constant(side, entry);
            let entry = self.v[entry].clone();
            parts.bits = self.v.t.ite(is_here, entry.bits, parts.bits);
            parts.origin = self.v.t.ite(is_here, entry.origin, parts.origin);
            parts.poison = self.v.t.ite(is_here, entry.poison, parts.poison);
            parts.undef = self.v.t.ite(is_here, entry.undef, parts.undef);
        }
        parts.loose = smallvec![TRUE];
        parts.repeats = FALSE;
        Some(self.v.add(parts))
    }
}

fn entries(table: Value, ty: Type) -> Option<Vec<Value>> {
    let constant = table.as_const()?;
    if constant.ty() == ty {
        return Some(vec![table]);
    }
    let Type::Array(array) = constant.ty() else { return None };
    if array.element != ty || array.len > LONGEST_TABLE as u64 {
        return None;
    }
    match constant {
        Constant::Aggregate { parts, .. } if parts.len() as u64 == array.len => Some(parts.clone()),
        _ => Some(constant.string()?.into_iter().map(|byte| Value::int(8, byte.into())).collect()),
    }
}
