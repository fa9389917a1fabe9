//! What attributes and metadata promise, and what follows when a promise is broken.

use super::access::Touch;
use super::choice::Spread;
use super::integer::poison_if;
use super::machine::Machine;
use super::memory::{Home, ObjectId, State};
use super::value::{Datum, Marks, Scalar, mask};
use super::{Going, Stop, float, undefined};
use crate::ir::{Attrs, Function, Inst, Int, Type};

/// Whether a `memory` attribute among `attrs` allows it, for any memory.
pub fn may_touch(attrs: Attrs, touch: Touch) -> bool {
    let word = if touch == Touch::Read { "read" } else { "write" };
    attrs.get("memory").is_none_or(|effects| effects.contains(word))
}

/// The bounds in `range(i8 1, 5)`.
pub fn range(argument: &str) -> Option<(u128, u128)> {
    let (width, bounds) = argument.strip_prefix('i')?.split_once(' ')?;
    let (width, (low, high)) = (width.parse().ok()?, bounds.split_once(", ")?);
    let bits = |text: &str| Some(text.parse::<i128>().ok()? as u128 & mask(width));
    Some((bits(low)?, bits(high)?))
}

/// The classes in `nofpclass(nan ninf)`, as a mask of `llvm.is.fpclass`.
fn float_classes(names: &str) -> u32 {
    const NAMES: [&str; 10] =
        ["snan", "qnan", "ninf", "nnorm", "nsub", "nzero", "pzero", "psub", "pnorm", "pinf"];
    let is_named =
        |class: &str| names.split(' ').any(|name| [class, &class[1..], "all"].contains(&name));
    NAMES.iter().zip(0..).filter(|(class, _)| is_named(class)).map(|(_, bit)| 1 << bit).sum()
}

/// What is promised of one value, by attributes or by metadata.
#[derive(Default)]
struct Promise {
    ranges: Vec<(u128, u128)>,
    nonnull: bool,
    align: Option<u64>,
    excluded_classes: u32,
    noundef: bool,
    dereferenceable: Option<u64>,
    dereferenceable_or_null: Option<u64>,
}

/// What the attributes of a function and of its callers say of the objects that are older than it.
#[derive(Debug, Clone, Default)]
pub struct Permissions {
    /// For reading and for writing: objects below this one are forbidden.
    first_allowed: [ObjectId; 2],
    /// Accesses that break a promise if they go through one pointer, but not through another.
    suspect: Vec<(ObjectId, Touch)>,
    /// It is within a call that is marked `willreturn`.
    pub must_return: bool,
}

impl Machine<'_> {
    pub(super) fn keep_attrs(
        &mut self,
        datum: Datum,
        ty: Type,
        attrs: Attrs,
        role: &dyn Fn() -> String,
    ) -> Going<Datum> {
        if attrs.is_empty() {
            return Ok(datum);
        }
        let promise = Promise {
            ranges: attrs.get("range").and_then(range).into_iter().collect(),
            nonnull: attrs.has("nonnull"),
            align: attrs.number("align").filter(|_| !attrs.has("byval")),
            excluded_classes: attrs.get("nofpclass").map_or(0, float_classes),
            noundef: attrs.has("noundef"),
            dereferenceable: attrs.number("dereferenceable"),
            dereferenceable_or_null: attrs.number("dereferenceable_or_null"),
        };
        self.keep(&datum, ty, &promise, role)
    }

    pub(super) fn keep_metadata(&mut self, datum: Datum, inst: &Inst) -> Going<Datum> {
        if inst.metadata.iter().all(|(kind, _)| matches!(kind, "dbg" | "tbaa")) {
            return Ok(datum);
        }
        let (facts, metadata) = (self.program.main.facts(), &inst.metadata);
        let number =
            |kind| facts.members_of(metadata.get(kind)?)?.first()?.split_once(' ')?.1.parse().ok();
        let ranges = metadata.get("range").and_then(|node| facts.ranges(node)).unwrap_or_default();
        let promise = Promise {
            ranges: ranges
                .into_iter()
                .map(|(low, high)| (Int::unsigned(low), high.unsigned()))
                .collect(),
            nonnull: metadata.has("nonnull"),
            align: number("align"),
            excluded_classes: number("nofpclass").unwrap_or(0) as u32,
            noundef: metadata.has("noundef"),
            dereferenceable: number("dereferenceable"),
            dereferenceable_or_null: number("dereferenceable_or_null"),
        };
        self.keep(&datum, inst.ty, &promise, &|| "the result".into())
    }

    fn keep(
        &mut self,
        datum: &Datum,
        ty: Type,
        promise: &Promise,
        role: &dyn Fn() -> String,
    ) -> Going<Datum> {
        datum.map(ty, &mut |scalar, ty| {
            let scalar = self.poison_unless_kept(scalar, ty, promise)?;
            let or_null = promise.dereferenceable_or_null;
            let size = promise.dereferenceable.or(or_null.filter(|_| scalar.bits != 0));
            if promise.noundef || size.or(or_null).is_some() {
                let name = if promise.noundef { "noundef" } else { "dereferenceable" };
                if let Some(flaw) = scalar.flaw() {
                    let what = format!("{} is {flaw}, in spite of `{name}`", role());
                    return Err(Stop::Undefined(what, scalar.origin));
                } else if !scalar.marks.is_empty() {
                    self.doubt("whether a value is well defined");
                }
            }
            match size {
                Some(size) if !self.is_dereferenceable(scalar, size) => {
                    undefined(format!("{} is not `dereferenceable({size})`", role()))
                }
                _ => Ok(scalar),
            }
        })
    }

    fn poison_unless_kept(&mut self, scalar: Scalar, ty: Type, promise: &Promise) -> Going<Scalar> {
        let Promise { ranges, nonnull, align, excluded_classes, .. } = promise;
        if ranges.is_empty() && !nonnull && align.is_none() && *excluded_classes == 0 {
            return Ok(scalar);
        }
        let width = self.width(ty)?;
        let checked = self.compute(
            &[scalar],
            || Spread::anywhere(0, true),
            |x| {
                let within = |&(low, high): &(u128, u128)| {
                    x[0].wrapping_sub(low) & mask(width) < high.wrapping_sub(low) & mask(width)
                };
                let is_excluded = |format| excluded_classes >> float::class(x[0], format) & 1 == 1;
                poison_if(
                    !ranges.is_empty() && !ranges.iter().any(within),
                    "a value is outside its `range`",
                )?;
                poison_if(*nonnull && x[0] == 0, "a pointer is null, in spite of `nonnull`")?;
                poison_if(
                    !x[0].is_multiple_of(align.unwrap_or(1).into()),
                    "a pointer breaks its `align`",
                )?;
                poison_if(
                    matches!(ty, Type::Float(format) if is_excluded(format)),
                    "a number breaks its `nofpclass`",
                )?;
                Ok(0)
            },
        )?;
        let is_lucky =
            self.memory.get(scalar.object).is_some_and(|object| Some(object.align) < *align);
        let luck = if is_lucky { Marks::MAYBE_POISON } else { Marks::empty() };
        Ok(if checked.is_poison() {
            checked
        } else {
            Scalar { marks: scalar.marks | checked.marks | luck, ..scalar }
        })
    }

    pub(super) fn is_dereferenceable(&mut self, pointer: Scalar, size: u64) -> bool {
        self.rely_on(pointer, "an address");
        let offset = self.memory.offset(pointer);
        match self.memory.get(pointer.object) {
            Some(object) if !matches!(object.state, State::Unknown | State::Code) => {
                let fits = offset >= 0 && offset.saturating_add(size.into()) <= object.size.into();
                object.state != State::Dead && fits
            }
            None if pointer.bits == 0 && !self.is_null_valid() => false,
            _ => {
                self.doubt("whether a pointer is dereferenceable");
                true
            }
        }
    }

    /// `copies` are the objects that the call has made for its `byval` arguments.
    pub(super) fn permissions(
        &mut self,
        f: &Function,
        arguments: &[Datum],
        copies: &[ObjectId],
    ) -> Permissions {
        let inherited = self.frames.last().map(|frame| frame.permissions.clone());
        let mut permissions = inherited.unwrap_or_default();
        let site = self.frames.last().and_then(|frame| frame.function[frame.at].op.call_site());
        let own = copies.first().copied().unwrap_or(self.memory.next_id());
        permissions.must_return |=
            f.attrs().has("willreturn") || site.is_some_and(|site| site.attrs.has("willreturn"));
        for touch in [Touch::Read, Touch::Write] {
            if !may_touch(f.attrs(), touch)
                || site.is_some_and(|site| !may_touch(site.attrs, touch))
            {
                permissions.first_allowed[touch as usize] = own;
            }
        }
        let objects = || arguments.iter().map(|datum| datum.scalar().object);
        for (parameter, object) in f.arguments().iter().zip(objects()) {
            let has = |name| parameter.attrs.has(name);
            let is_shared =
                has("noalias") && objects().filter(|&other| other == object).count() > 1;
            let writes = (has("readonly") || has("readnone") || is_shared).then_some(Touch::Write);
            let reads = (has("writeonly") || has("readnone")).then_some(Touch::Read);
            for suspect in writes.into_iter().chain(reads).map(|touch| (object, touch)) {
                if !permissions.suspect.contains(&suspect) && permissions.suspect.len() < 64 {
                    permissions.suspect.push(suspect);
                }
            }
        }
        permissions
    }

    pub(super) fn check_permission(&mut self, id: ObjectId, touch: Touch) -> Going<()> {
        let Some(frame) = self.frames.last() else { return Ok(()) };
        let (object, first) = (&self.memory[id], frame.permissions.first_allowed[touch as usize]);
        // Globals get their objects late, but are older than any call.
        let is_older = id < first || first != ObjectId::NONE && object.home != Home::Local;
        let is_forbidden = is_older && object.state != State::Constant;
        if is_forbidden && touch == Touch::Write {
            return undefined(format!(
                "it writes {}, in spite of a `memory` attribute",
                object.label
            ));
        }
        // A read only breaks a promise if something comes of it.
        if is_forbidden || frame.permissions.suspect.contains(&(id, touch)) {
            self.doubt("whether an access keeps the promises of the attributes");
        }
        Ok(())
    }

    pub(super) fn check_returned(&mut self, f: &Function, result: &Datum) {
        let promised = f.arguments().iter().position(|parameter| parameter.attrs.has("returned"));
        if promised.is_some_and(|index| self.frame().arguments[index] != *result) {
            self.doubt("whether the `returned` argument is returned");
        }
    }
}
