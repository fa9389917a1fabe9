//! Standing in for missing attributes: none that allows a rewrite, and those that forbid one.

use rustc_hash::FxHashSet;

use super::{Paste, code};
use crate::ir::ASSUMED;
use crate::text::{Kind, assignment, first, rewrite, tokens, tokens_of};

/// What a function without a `; Function Attrs:` comment may have had, besides what a call may.
const OF_DEFINITIONS: &str = "null_pointer_is_valid \"denormal-fp-math\"=\"dynamic,dynamic\"";
/// What is taken over from such a comment. It may be stale, so nothing that allows more is.
const RESTRICTIONS: [&str; 8] = [
    "convergent",
    "noduplicate",
    "nomerge",
    "null_pointer_is_valid",
    "optforfuzzing",
    "presplitcoroutine",
    "returns_twice",
    "strictfp",
];

/// The attributes of a call or a callee of which nothing is known.
pub fn of_unknown_call(may_be_convergent: bool) -> String {
    let convergent = if may_be_convergent { "convergent " } else { "" };
    format!("{convergent}noduplicate nomerge {ASSUMED}")
}

/// Where convergence has tokens, a convergent call without one is invalid.
pub fn has_convergence_tokens(paste: &Paste) -> bool {
    paste.code().any(|code| code.contains("@llvm.experimental.convergence."))
}

pub fn replace_missing(paste: &mut Paste) {
    let defined: FxHashSet<_> =
        paste.code().filter_map(assignment).map(|it| it.0.to_owned()).collect();
    let (has_tokens, mut missing) = (has_convergence_tokens(paste), FxHashSet::default());
    let is_missing = |group: &str| !defined.contains(group);
    for at in 0..paste.lines.len() {
        let code = code(&paste.lines[at]);
        let lacks_group = tokens_of(code, &[Kind::AttributeGroup])
            .any(|it| it.is_reference() && is_missing(it.text));
        if code.starts_with('@') || !lacks_group {
            continue;
        }
        let stand_in =
            stand_in(code, paste.lines[..at].last().map_or("", |it| it.trim()), has_tokens);
        paste.lines[at] =
            rewrite(&paste.lines[at], &[Kind::AttributeGroup, Kind::Comment], |out, token| {
                let is_replaced = token.is_reference() && is_missing(token.text);
                missing.extend(is_replaced.then(|| token.text.to_owned()));
                out.push_str(if is_replaced { &stand_in } else { token.text });
            });
    }
    paste.say(missing.len(), "missing attribute group", "taken to allow nothing");
}

fn stand_in(code: &str, above: &str, has_tokens: bool) -> String {
    let callee = first(Kind::Global, code).filter(|it| code[it.span.end..].starts_with('('));
    // An intrinsic has its own attributes. But a sanitizer marks each of its traps `nomerge`.
    if callee.is_some_and(|it| it.name().starts_with("llvm.") && !it.name().ends_with("trap")) {
        return if code.contains("@llvm.experimental.constrained.") { "strictfp" } else { "" }
            .to_owned();
    }
    // The comment lists every attribute that is not a string.
    if let Some(listed) = above.strip_prefix("; Function Attrs:").filter(|_| super::is_header(code))
    {
        let words = tokens(listed).map(|it| it.text);
        let kept = words.filter(|it| RESTRICTIONS.contains(it) || it.starts_with("sanitize_"));
        return kept.chain([ASSUMED]).collect::<Vec<_>>().join(" ");
    }
    if code.starts_with("define ") {
        return format!("{OF_DEFINITIONS} {}", of_unknown_call(true));
    }
    of_unknown_call(!has_tokens || code.contains("\"convergencectrl\""))
}
