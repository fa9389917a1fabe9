//! What attributes and metadata promise.
//!
//! `noundef`, `nonnull`, `align` and `range` have their meaning, on both sides. Any other promise
//! that the target makes must follow from one that the source makes in the same place.

use super::Cause;
use super::execute::Operands;
use super::path::{Flow, Path, SOURCE, Side, TARGET};
use super::term::{FALSE, Symbol, Term};
use super::value::{Val, int_width};
use crate::ir::{Attr, Attrs, BinaryOp, Call, Flags, Inst, Int, Tail, Type};

/// They promise nothing.
const HINTS: [&str; 14] = [
    "cold",
    "hot",
    "inlinehint",
    "noinline",
    "alwaysinline",
    "optsize",
    "minsize",
    "optnone",
    "nomerge",
    "uwtable",
    "noduplicate",
    "ssp",
    "sspstrong",
    "sspreq",
];

/// They change what a call or a function means, so they can be neither added nor dropped.
const BINDING: [&str; 22] = [
    "zeroext",
    "signext",
    "noext",
    "inreg",
    "byval",
    "byref",
    "sret",
    "inalloca",
    "preallocated",
    "nest",
    "swiftself",
    "swiftasync",
    "swifterror",
    "elementtype",
    "alignstack",
    "nobuiltin",
    "strictfp",
    "returns_twice",
    "convergent",
    "null_pointer_is_valid",
    "naked",
    "presplitcoroutine",
];

/// Whether the attribute's meaning is part of the model, for a value of this type.
fn is_modelled(name: &str, ty: Type) -> bool {
    match name {
        "noundef" => true,
        "nonnull" | "align" => ty.is_ptr(),
        "range" => int_width(ty).is_some(),
        _ => false,
    }
}

/// Whether a call is of an intrinsic that only computes, and says no more of it than the model knows.
pub fn is_pure(call: Call) -> bool {
    let (site, declared) = (call.site, call.callee_attrs());
    let is_known = |attrs: Attrs, ty| attrs.iter().all(|attr| is_modelled(attr.name(), ty));
    call.intrinsic().is_some()
        && (declared.has("speculatable") || call.is_intrinsic("expect"))
        && declared.get("memory") == Some("none")
        && !declared.has("convergent")
        && site.ty.result != Type::Void
        && adds_nothing(call)
        && is_known(site.result, site.ty.result)
        && site.params.iter().zip(&site.ty.params).all(|(&attrs, &ty)| is_known(attrs, ty))
}

pub fn is_plain_assume(call: Call) -> bool {
    let mut attrs = call.site.params.iter().flat_map(|it| it.iter());
    call.is_intrinsic("assume") && adds_nothing(call) && attrs.all(|it| it.name() == "noundef")
}

/// Whether a call says no more of its callee than the declaration does.
fn adds_nothing(call: Call) -> bool {
    call.site.bundles.is_empty()
        && call.site.convention.is_empty()
        && unsupported([&[call.callee_attrs()], &[call.site.attrs]], Type::Void).is_none()
}

/// An attribute in which two sets differ as they may not. Each set is the union of some lists.
pub fn unsupported([source, target]: [&[Attrs]; 2], ty: Type) -> Option<&'static str> {
    let all = |lists: &[Attrs]| lists.iter().flat_map(|list| list.iter()).collect::<Vec<_>>();
    let (source, target) = (all(source), all(target));
    // On memory that the call copies, the alignment is that of the copy.
    let is_copied = source.iter().any(|attr| attr.name() == "byval");
    let binds = |attr: &Attr| BINDING.contains(&attr.name()) || is_copied && attr.name() == "align";
    let is_free = |attr: &Attr| HINTS.contains(&attr.name()) || is_modelled(attr.name(), ty);
    let lost = source.iter().find(|old| binds(old) && !target.contains(old));
    let added = target
        .iter()
        .find(|new| (binds(new) || !is_free(new)) && !source.iter().any(|old| implies(old, new)));
    lost.or(added).map(|attr| attr.name())
}

fn implies(old: &Attr, new: &Attr) -> bool {
    let size = |attr: &Attr| attr.argument().parse::<u64>().ok();
    match (old.name(), new.name()) {
        ("dereferenceable", "dereferenceable")
        | ("dereferenceable" | "dereferenceable_or_null", "dereferenceable_or_null") => {
            size(old) >= size(new)
        }
        ("readnone", "readonly" | "writeonly") => true,
        ("captures", "captures") | ("memory", "memory") if old.argument() == "none" => true,
        _ => old == new,
    }
}

fn result_attrs(call: Call) -> [Attrs; 2] {
    [call.site.result, call.function().map(|it| it.result_attrs()).unwrap_or_default()]
}

fn param_attrs(call: Call, at: usize) -> [Attrs; 2] {
    [call.site.params[at], call.function().map(|it| it.param_attrs(at)).unwrap_or_default()]
}

/// What the target's call says that the source's does not, with the `granted` attributes added to that.
pub fn new_claim_of_call(
    [source, target]: [Call; 2],
    types: &[Type],
    granted: Attrs,
) -> Option<&'static str> {
    let (old, new) = (source.site, target.site);
    if std::ptr::eq(old, new) && source.callee() == target.callee() {
        return None;
    } else if old.convention != new.convention {
        return Some("calling convention");
    } else if old.tail != new.tail && (old.tail, new.tail) != (Tail::May, Tail::Unmarked) {
        return Some("tail");
    }
    let of_function = [source, target].map(|call| [call.site.attrs, call.callee_attrs(), granted]);
    let of_parameter =
        |at| unsupported([&param_attrs(source, at), &param_attrs(target, at)], types[at]);
    unsupported([&of_function[SOURCE], &of_function[TARGET]], Type::Void)
        .or_else(|| unsupported([&result_attrs(source), &result_attrs(target)], old.ty.result))
        .or_else(|| (0..old.params.len()).find_map(of_parameter))
}

/// A promise whose breach makes a value poison.
enum Promise<'r> {
    NotNull,
    Aligned(u64),
    Within(&'r [(Int, Int)]),
}

impl Path<'_, '_> {
    /// The operands of a call, as its attributes leave them.
    pub fn pass_arguments(&mut self, side: Side, call: Call, operands: &[Val]) -> Flow<Operands> {
        let mut operands = Operands::from_slice(operands);
        for at in 0..call.site.params.len() {
            operands[at] = self.apply_attributes(side, operands[at], &param_attrs(call, at))?;
        }
        Ok(operands)
    }

    /// The result of an instruction, as its attributes and metadata leave it.
    pub fn receive_result(&mut self, side: Side, inst: &Inst, mut value: Val) -> Flow<Val> {
        let facts = self.f[side].facts();
        for (kind, node) in inst.metadata.iter().filter(|(kind, _)| is_modelled(kind, inst.ty)) {
            let unreadable = Cause::Unmodelled("metadata of an unusual form");
            value = match kind {
                "nonnull" => self.promise(value, Promise::NotNull),
                "align" => {
                    let align = super::metadata::number(facts, node).ok_or(unreadable)?;
                    self.promise(value, Promise::Aligned(align))
                }
                "range" => {
                    self.promise(value, Promise::Within(&facts.ranges(node).ok_or(unreadable)?))
                }
                _ => value,
            };
        }
        if let Some(call) = inst.call() {
            value = self.apply_attributes(side, value, &result_attrs(call))?;
        }
        if inst.metadata.has("noundef") {
            self.demand_well_defined(side, value, "break a `!noundef`")?;
        }
        Ok(value)
    }

    pub fn apply_attributes(&mut self, side: Side, mut value: Val, lists: &[Attrs]) -> Flow<Val> {
        let (ty, attrs) = (self.v[value].ty, lists.iter().flat_map(|list| list.iter()));
        for attr in attrs.filter(|attr| is_modelled(attr.name(), ty)) {
            let unreadable = Cause::Unmodelled("an attribute of an unusual form");
            value = match attr.name() {
                "nonnull" => self.promise(value, Promise::NotNull),
                "align" => {
                    let align = attr.argument().parse().map_err(|_| unreadable)?;
                    self.promise(value, Promise::Aligned(align))
                }
                "range" => {
                    let range = range(attr.argument(), self.v.width(ty)).ok_or(unreadable)?;
                    self.promise(value, Promise::Within(&[range]))
                }
                _ => value,
            };
        }
        if side == SOURCE && lists.iter().any(|list| list.has("dereferenceable")) && ty.is_ptr() {
            self.assume_points_to_memory(value)?;
        } else if lists.iter().any(|list| list.has("noundef")) {
            self.demand_well_defined(side, value, "break a `noundef`")?;
        }
        Ok(value)
    }

    fn promise(&mut self, value: Val, promise: Promise) -> Val {
        let bits = self.v[value].bits;
        let (name, number) = match promise {
            Promise::NotNull => ("nonnull", 0),
            Promise::Aligned(align) => ("align", align.trailing_zeros()),
            Promise::Within(ranges) => ("range", self.ranges.insert_full(ranges.to_vec()).0 as u32),
        };
        let key =
            (Symbol::Property(name, number, 0), Flags::empty(), Operands::from_slice(&[value]));
        if let Some(&known) = self.computed.get(&key) {
            return known;
        }
        let broken = match promise {
            Promise::NotNull => self.v.t.is(bits, 0),
            Promise::Aligned(align) => self.is_misaligned(bits, align),
            Promise::Within(ranges) => self.is_outside(bits, ranges),
        };
        let result = self.v.poison_if(value, (name, number), broken);
        self.computed.insert(key, result);
        result
    }

    pub fn is_misaligned(&mut self, address: Term, align: u64) -> Term {
        let low = self.v.t.binary_with(BinaryOp::And, address, u128::from(align.max(1)) - 1);
        let is_aligned = self.v.t.is(low, 0);
        self.v.t.not(is_aligned)
    }

    fn is_outside(&mut self, bits: Term, ranges: &[(Int, Int)]) -> Term {
        let t = &mut self.v.t;
        let is_inside = ranges.iter().fold(FALSE, |so_far, &(low, high)| {
            let distance = t.binary_with(BinaryOp::Sub, bits, low.unsigned());
            let is_here = t.below(distance, high.wrapping_sub(low).unsigned());
            t.or(so_far, is_here)
        });
        t.not(is_inside)
    }
}

/// `i8 0, 2`
fn range(text: &str, width: u32) -> Option<(Int, Int)> {
    let (low, high) = text.split_once(' ')?.1.split_once(", ")?;
    let bound = |text: &str| Some(Int::from_signed(width, text.parse().ok()?));
    bound(low).zip(bound(high))
}

/// Whether [`Path::receive_result`] gives this kind of metadata its meaning.
pub fn is_modelled_metadata(kind: &str, inst: &Inst) -> bool {
    is_modelled(kind, inst.ty)
}
