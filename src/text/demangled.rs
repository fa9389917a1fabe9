//! Code with the names of C++ and Rust as their authors wrote them.

use super::token::{Kind, rewrite, symbol};
use crate::demangle::short_name;

/// The arguments of a template can fill pages.
const LONGEST_NAME: usize = 80;

/// `@_ZN3geo4areaEi` becomes `@"geo::area"`. The call itself shows the types of the parameters.
pub fn demangled(code: &str) -> String {
    rewrite(code, &[Kind::Global], |out, global| {
        let mangled = symbol(global.name());
        match short_name(&mangled) {
            name if name == mangled => out.push_str(global.text),
            name => out.extend(["@\"", &fitted(name).replace('"', "'"), "\""]),
        }
    })
}

/// Empties the brackets of generics, the innermost first, and then cuts out the middle.
fn fitted(name: String) -> String {
    let fits = |name: &String| name.chars().count() <= LONGEST_NAME;
    let shorter = (0..4).rev().map(|depth| nested_at_most(&name, depth));
    // In Rust's `<T as Trait>::f`, the outer brackets hold most of the name.
    let mut shorter = shorter.filter(|it| !it.starts_with("<…>"));
    if fits(&name) {
        return name;
    }
    shorter.find(fits).unwrap_or_else(|| {
        let letters: Vec<char> = name.chars().collect();
        let (start, end) =
            (&letters[..LONGEST_NAME / 2], &letters[letters.len() - LONGEST_NAME / 2..]);
        start.iter().chain(&['…']).chain(end).collect()
    })
}

/// `name` with `…` in the brackets of generics that lie in `most` others.
pub fn nested_at_most(name: &str, most: usize) -> String {
    let (mut out, mut depth, mut rest) = (String::new(), 0_usize, name);
    while let Some(letter) = rest.chars().next() {
        let signs = ["operator<=>", "operator<<", "operator>>", "operator<", "operator>", "->"];
        let length =
            signs.iter().find(|it| rest.starts_with(**it)).map_or(letter.len_utf8(), |it| it.len());
        let piece;
        (piece, rest) = rest.split_at(length);
        depth = depth.saturating_sub((piece == ">").into());
        if depth <= most {
            out.extend([piece, if piece == "<" && depth == most { "…" } else { "" }]);
        }
        depth += usize::from(piece == "<");
    }
    out
}
