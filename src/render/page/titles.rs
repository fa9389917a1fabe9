//! Short titles for functions, which keep the part of each name that tells it from the others.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::demangle::{demangle, short_name};
use crate::text::nested_at_most;

const MOST_TELLING_WORDS: usize = 3;
/// Of a variant, in a narrow list.
const LETTERS_IN_SIGHT: usize = 20;

/// `std::vector<int>::size() const` is `size` in `vector`.
#[derive(Debug, Serialize)]
pub struct Title {
    leaf: String,
    /// The class, trait or module that it is in.
    scope: String,
    /// What tells it from others of that leaf and scope, if there are any.
    variant: String,
}

pub fn titles(symbols: &[&str]) -> Vec<Title> {
    let mut titles = Vec::from_iter(symbols.iter().map(|symbol| Title::of(symbol)));
    for alike in groups(&titles) {
        let names = Vec::from_iter(alike.iter().map(|&at| demangle(symbols[at])));
        alike.iter().zip(telling_words(&names)).for_each(|(&at, it)| titles[at].variant = it);
    }
    // Such as two instances of a Rust generic, whose symbols differ only in a hash.
    for alike in groups(&titles) {
        for (at, number) in alike.into_iter().zip(1..) {
            titles[at].variant = format!("#{number} {}", titles[at].variant).trim_end().to_owned();
        }
    }
    titles
}

/// The positions of the titles that read the same.
fn groups(titles: &[Title]) -> Vec<Vec<usize>> {
    let mut groups = IndexMap::<_, Vec<usize>>::new();
    for (at, Title { leaf, scope, variant }) in titles.iter().enumerate() {
        let start = String::from_iter(variant.chars().take(LETTERS_IN_SIGHT));
        groups.entry((leaf, scope, start)).or_default().push(at);
    }
    groups.into_values().filter(|group| group.len() > 1).collect()
}

impl Title {
    fn of(symbol: &str) -> Self {
        let name = short_name(symbol);
        let mut path =
            if name == symbol && !name.contains("::") { vec![name] } else { path(&name) };
        let mut leaf = path.pop().unwrap_or_default();
        // A closure has no name of its own.
        while let Some(outer) = path.pop_if(|_| leaf.starts_with('{') || leaf == "operator()") {
            leaf = format!("{outer}::{leaf}");
        }
        Self { leaf, scope: path.pop().unwrap_or_default(), variant: String::new() }
    }
}

/// The segments of `name`, without generic arguments.
fn path(name: &str) -> Vec<String> {
    // Rust's `<a::T<U> as b::Trait>::f` is in `T as Trait`.
    let qualified = name.strip_prefix('<').map(|_| nested_at_most(name, 1).replace("<…>", ""));
    if let Some((inner, rest)) = qualified.as_ref().and_then(|it| it[1..].split_once(">::")) {
        let sides = inner.split(" as ").filter_map(|side| side.rsplit("::").next());
        return [Vec::from_iter(sides).join(" as ")].into_iter().chain(path(rest)).collect();
    }
    let bare = nested_at_most(name, 0).replace("<…>", "");
    // The `::` in a list of parameters divides nothing.
    let (mut segments, mut depth) = (Vec::<String>::new(), 0);
    for part in bare.split("::").filter(|part| !part.is_empty()) {
        match segments.last_mut().filter(|_| depth > 0) {
            Some(last) => last.extend(["::", part]),
            None => segments.push(part.to_owned()),
        }
        depth += part.matches('(').count() as isize - part.matches(')').count() as isize;
    }
    segments
}

/// For each name, its words that not all of the names have, or not as often.
fn telling_words(names: &[String]) -> Vec<String> {
    let words = Vec::from_iter(names.iter().map(|name| numbered_words(name)));
    let mut havers = FxHashMap::<_, usize>::default();
    words.iter().flatten().for_each(|word| *havers.entry(word).or_default() += 1);
    let telling = words.iter().map(|words| {
        let mut rare = Vec::from_iter(words.iter().filter(|word| havers[word] < names.len()));
        // The rarest tell the most, and of those, the ones that occur only once.
        rare.sort_by_key(|word| (havers[word], word.1));
        let distinct = IndexSet::<_>::from_iter(rare.into_iter().map(|word| word.0));
        Vec::from_iter(distinct.into_iter().take(MOST_TELLING_WORDS)).join(" ")
    });
    telling.collect()
}

/// Each word, `*` and `&`, with how often it has occurred so far.
fn numbered_words(name: &str) -> Vec<(&str, usize)> {
    let words = name.split(|it: char| !it.is_alphanumeric() && it != '_');
    let words =
        words.filter(|word| !matches!(*word, "" | "std" | "core")).chain(name.matches(['*', '&']));
    let mut counts = FxHashMap::<_, usize>::default();
    words
        .map(|word| (word, *counts.entry(word).and_modify(|count| *count += 1).or_default()))
        .collect()
}

#[cfg(test)]
mod tests {
    fn spelled(symbols: &[&str]) -> Vec<String> {
        let titles = super::titles(symbols).into_iter();
        titles.map(|it| [it.leaf, it.scope, it.variant].join("|")).collect()
    }

    #[test]
    fn what_differs_stays() {
        let vectors =
            ["_ZNSt6vectorIiSaIiEE5beginEv", "_ZNKSt6vectorIiSaIiEE5beginEv", "_ZN1AlsEi", "a.b"];
        assert_eq!(
            spelled(&vectors),
            ["begin|vector|", "begin|vector|const", "operator<<|A|", "a.b||"]
        );
        let rust = [
            "_ZN41_$LT$a..Map$LT$I$GT$$u20$as$u20$b..It$GT$4next17h0123456789abcdefE",
            "_ZN1a1f28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE",
            "_ZN1a1f28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcde0E",
        ];
        assert_eq!(
            spelled(&rust),
            ["next|Map as It|", "f::{{closure}}|a|#1", "f::{{closure}}|a|#2"]
        );
    }
}
