//! Symbol names as their authors wrote them.

use crate::{Error, Result};

/// The Rust or C++ name behind `symbol`, or `symbol` itself.
pub fn demangle(symbol: &str) -> String {
    // Rust's legacy symbols are also valid C++ ones, so they are told apart by their hash.
    let is_rust = symbol.starts_with("_R") || symbol.contains("17h");
    if let (true, Ok(name)) = (is_rust, rustc_demangle::try_demangle(symbol)) {
        return format!("{name:#}");
    }
    symbol
        .starts_with("_Z")
        .then(|| cpp_demangle::Symbol::new(symbol).ok()?.demangle().ok())
        .flatten()
        .unwrap_or_else(|| symbol.to_owned())
}

/// A function as users name it: by symbol or demangled name, with or without its parameters, or by a glob.
#[derive(Debug, Clone)]
pub struct Pattern {
    text: String,
    glob: wildmatch::WildMatch,
}

impl Pattern {
    pub fn new(text: &str) -> Self {
        let text = text.strip_prefix('@').unwrap_or(text);
        Self { text: text.to_owned(), glob: wildmatch::WildMatch::new(text) }
    }

    pub fn matches(&self, symbol: &str) -> bool {
        let fits = |name: &str| name == self.text || self.glob.matches(name);
        fits(symbol) || fits(without_signature(symbol)) || {
            let (full, short) = (demangle(symbol), short_name(symbol));
            // Rust puts the crate's name first, which people leave out.
            let in_crate = short.split_once("::").filter(|_| full == short).map(|(_, rest)| rest);
            fits(&full) || fits(&short) || in_crate.is_some_and(fits)
        }
    }
}

/// A symbol that came demangled, without the parameters of C++ or the hash of Rust.
fn without_signature(symbol: &str) -> &str {
    let is_hash = |it: &str| it.len() == 16 && it.bytes().all(|byte| byte.is_ascii_hexdigit());
    if let Some((path, _)) = symbol.rsplit_once("::h").filter(|it| is_hash(it.1)) {
        return path;
    }
    let (name, mut depth) = (symbol.trim_end_matches(" const"), 0);
    let open = name.bytes().rposition(|sign| {
        depth += i32::from(sign == b')') - i32::from(sign == b'(');
        depth == 0
    });
    open.filter(|_| name.ends_with(')')).map_or(symbol, |open| &name[..open])
}

/// The positions of the symbols that `pattern` matches. If there are none, the error suggests some.
pub fn matching(pattern: &str, what: &str, symbols: &[impl AsRef<str>]) -> Result<Vec<usize>> {
    let wanted = Pattern::new(pattern);
    let found: Vec<_> =
        (0..symbols.len()).filter(|&at| wanted.matches(symbols[at].as_ref())).collect();
    if found.is_empty() {
        let names: Vec<_> = symbols.iter().map(|symbol| short_name(symbol.as_ref())).collect();
        return Err(Error::unknown(what, pattern, names.iter().map(String::as_str)));
    }
    Ok(found)
}

/// The demangled name without the return and parameter types of C++.
pub fn short_name(symbol: &str) -> String {
    let full = demangle(symbol);
    let options = cpp_demangle::DemangleOptions::new().no_params().no_return_type();
    let short = || cpp_demangle::Symbol::new(symbol).ok()?.demangle_with_options(&options).ok();
    if full.contains('(') && !symbol.contains("17h") { short().unwrap_or(full) } else { full }
}
