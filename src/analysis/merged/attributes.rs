//! The attributes of one call that replaces two.

use crate::analysis::captures::Captures;
use crate::analysis::memory_effects::MemoryEffects;
use crate::analysis::value_range::parse_range;
use crate::ir::{Attr, Attrs, CallSite, Tail};

/// Attributes that only inform, and so may be dropped. Any other changes what the call does.
#[rustfmt::skip]
const OPTIONAL: [&str; 33] = [
    "align", "allocalign", "allocptr", "captures", "cold", "dead_on_return", "dead_on_unwind",
    "dereferenceable", "dereferenceable_or_null", "hot", "inlinehint", "memory", "mustprogress",
    "noalias", "nocallback", "nocreateundeforpoison", "nodivergencesource", "nofpclass", "nofree",
    "nonnull", "norecurse", "noreturn", "nosync", "noundef", "nounwind", "range", "readnone",
    "readonly", "returned", "speculatable", "willreturn", "writable", "writeonly",
];

/// The names in `nofpclass`, each before those that it includes.
#[rustfmt::skip]
const FLOAT_CLASSES: [(&str, u16); 16] = [
    ("all", 0x3FF),
    ("nan", 0x003), ("snan", 0x001), ("qnan", 0x002),
    ("inf", 0x204), ("ninf", 0x004), ("pinf", 0x200),
    ("zero", 0x060), ("nzero", 0x020), ("pzero", 0x040),
    ("sub", 0x090), ("nsub", 0x010), ("psub", 0x080),
    ("norm", 0x108), ("nnorm", 0x008), ("pnorm", 0x100),
];

/// `None` if the calls differ in more than what they promise.
pub fn merge(a: &CallSite, b: &CallSite) -> Option<CallSite> {
    let is_tail = |site: &CallSite| matches!(site.tail, Tail::May | Tail::Must);
    let is_same_kind = is_tail(a) == is_tail(b)
        && (a.tail == Tail::Must) == (b.tail == Tail::Must)
        && (&a.convention, &a.ty, &a.bundles) == (&b.convention, &b.ty, &b.bundles)
        && (a.forwards_varargs, a.params.len()) == (b.forwards_varargs, b.params.len());
    is_same_kind.then_some(())?;
    Some(CallSite {
        tail: if b.tail == Tail::Never { b.tail } else { a.tail },
        result: intersect(a.result, b.result)?,
        params: a
            .params
            .iter()
            .zip(&b.params)
            .map(|(&x, &y)| intersect(x, y))
            .collect::<Option<_>>()?,
        attrs: intersect(a.attrs, b.attrs)?,
        ..a.clone()
    })
}

fn intersect(a: Attrs, b: Attrs) -> Option<Attrs> {
    // The alignment of a copy is part of the calling convention.
    let is_binding =
        |attr: &Attr| !OPTIONAL.contains(&attr.name()) || attr.name() == "align" && a.has("byval");
    let shared = a
        .iter()
        .filter_map(|attr| weaker(attr, b.iter().find(|other| other.name() == attr.name())?));
    (a.filtered(is_binding) == b.filtered(is_binding)).then(|| shared.collect())
}

/// What two attributes of one name both promise.
fn weaker(a: &Attr, b: &Attr) -> Option<Attr> {
    match a.name() {
        _ if a == b => Some(a.clone()),
        "align" | "dereferenceable" | "dereferenceable_or_null" => {
            [a, b].into_iter().min_by_key(|attr| attr.argument().parse::<u64>().ok()).cloned()
        }
        "range" => {
            let both = parse_range(a.argument())?.union(parse_range(b.argument())?);
            let (first, end) = (both.first(), both.end());
            let text = format!("range(i{} {}, {})", first.width(), first.signed(), end.signed());
            (!both.is_full()).then(|| Attr::new(&text))
        }
        "memory" => {
            let [a, b] = [a, b].map(|attr| MemoryEffects::parse(attr.argument()));
            Some(Attr::new(&format!("memory({})", a?.union(b?))))
        }
        "captures" => {
            let [a, b] = [a, b].map(|attr| Captures::parse(attr.argument()));
            Some(Attr::new(&format!("captures({})", a.union(b))))
        }
        "nofpclass" => excluded_by_both(a.argument(), b.argument()),
        _ => None,
    }
}

fn excluded_by_both(a: &str, b: &str) -> Option<Attr> {
    let classes = |list: &str| {
        let named = FLOAT_CLASSES.iter().filter(|row| list.split(' ').any(|name| name == row.0));
        named.fold(0, |all, row| all | row.1)
    };
    let (mut left, mut names) = (classes(a) & classes(b), Vec::new());
    for (name, class) in FLOAT_CLASSES {
        if left & class == class {
            left -= class;
            names.push(name);
        }
    }
    (!names.is_empty()).then(|| Attr::new(&format!("nofpclass({})", names.join(" "))))
}
