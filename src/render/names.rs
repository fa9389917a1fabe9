//! A file name for every function: visible, harmless, and its own even where case is ignored.

use rustc_hash::FxHashMap;

/// Leaves room for `.opt-before.svg` and a folder within Windows's limit on paths.
const LONGEST: usize = 120;
const WINDOWS_DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];

/// The start of the file names of each symbol. Where two would clash, one gets `~2`.
pub fn file_stems(symbols: &[impl AsRef<str>]) -> Vec<String> {
    let mut stems: Vec<String> = symbols.iter().map(|symbol| harmless(symbol.as_ref())).collect();
    // A symbol that needed no change has the first claim to its name.
    let mut order: Vec<usize> = (0..stems.len()).collect();
    order.sort_by_key(|&at| stems[at] != symbols[at].as_ref());
    let mut claims: FxHashMap<String, usize> = FxHashMap::default();
    for at in order {
        let count = claims.entry(stems[at].to_ascii_lowercase()).or_default();
        *count += 1;
        if *count > 1 {
            stems[at] += &format!("~{count}");
        }
    }
    stems
}

fn harmless(symbol: &str) -> String {
    let is_safe = |letter: &char| letter.is_ascii_alphanumeric() || "_.-".contains(*letter);
    let letters = symbol.trim_matches('"').chars().take(LONGEST);
    let stem: String = letters.map(|letter| Some(letter).filter(is_safe).unwrap_or('_')).collect();
    let first_part = stem.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_port = matches!(first_part.as_bytes(), [b'c', b'o', b'm', n] | [b'l', b'p', b't', n] if n.is_ascii_digit());
    let is_special = is_port || WINDOWS_DEVICES.contains(&first_part.as_str());
    if first_part.is_empty() || stem.starts_with('-') || is_special {
        format!("_{stem}")
    } else {
        stem
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_visible_and_stay_in_their_folder() {
        let stems = file_stems(&["main", "../up", ".hidden", "-rf", "", "NUL.x", "com1", "größe"]);
        assert_eq!(stems, ["main", "_.._up", "_.hidden", "_-rf", "_", "_NUL.x", "_com1", "gr__e"]);
    }

    #[test]
    fn names_differ_in_more_than_case() {
        let stems = file_stems(&["a/b", "a_b", "Same", "same", "same~2"]);
        assert_eq!(stems, ["a_b~2", "a_b", "Same", "same~2", "same_2"]);
        let long = file_stems(&["a", "b"].map(|end| "x".repeat(400) + end));
        assert_eq!(long, ["x".repeat(LONGEST), "x".repeat(LONGEST) + "~2"]);
    }
}
