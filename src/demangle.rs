//! Symbol names as their authors wrote them.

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
