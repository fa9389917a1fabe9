//! The attributes of one call that replaces two.

use crate::analysis::value_range::parse_range;
use crate::ir::{Attr, Attrs, CallSite, Tail};

/// Attributes that only inform, and so may be dropped. Any other changes what the call does.
const OPTIONAL: [&str; 32] = [
    "align",
    "allocalign",
    "allocptr",
    "captures",
    "cold",
    "dead_on_return",
    "dead_on_unwind",
    "dereferenceable",
    "dereferenceable_or_null",
    "hot",
    "inlinehint",
    "memory",
    "mustprogress",
    "noalias",
    "nocallback",
    "nodivergencesource",
    "nofpclass",
    "nofree",
    "nonnull",
    "norecurse",
    "noreturn",
    "nosync",
    "noundef",
    "nounwind",
    "range",
    "readnone",
    "readonly",
    "returned",
    "speculatable",
    "willreturn",
    "writable",
    "writeonly",
];

/// `None` if the calls differ in more than what they promise.
pub fn merge(a: &CallSite, b: &CallSite) -> Option<CallSite> {
    let is_tail = |site: &CallSite| matches!(site.tail, Tail::May | Tail::Must);
    let is_same_kind = is_tail(a) == is_tail(b)
        && (a.tail == Tail::Must) == (b.tail == Tail::Must)
        && (&a.convention, &a.variadic_params, &a.bundles)
            == (&b.convention, &b.variadic_params, &b.bundles)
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
        "memory" | "captures" => [(a, b), (b, a)]
            .into_iter()
            .find_map(|(strict, loose)| (strict.argument() == "none").then(|| loose.clone())),
        _ => None,
    }
}
