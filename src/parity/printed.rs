//! The parts of a printed module that the comparison reads.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

/// Attachments that count with their contents, and those that count by being there.
const BY_CONTENT: [&str; 2] = ["prof", "range"];
const BY_PRESENCE: [&str; 5] = ["noundef", "nonnull", "align", "dereferenceable", "llvm.loop"];

pub struct Printed<'a> {
    /// What follows `!7 = `, `#2 = ` or `@table = `.
    definitions: FxHashMap<&'a str, &'a str>,
    /// The `define` line and the body's lines.
    functions: IndexMap<&'a str, (&'a str, Vec<&'a str>)>,
}

/// A block's label with its `%`, empty for an entry without one, and its instructions.
pub type Block = (String, Vec<String>);

impl<'a> Printed<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut definitions, mut functions) = (FxHashMap::default(), IndexMap::new());
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            let line = line.strip_prefix("attributes ").unwrap_or(line);
            if line.starts_with("define ") {
                let name = leading_name(line.split_once('@').unwrap_or_default().1);
                let body = lines.by_ref().take_while(|&line| line != "}").collect();
                functions.insert(name, (line, body));
            } else if line.starts_with(['!', '#', '@']) {
                let (name, rest) = line.split_at(1 + leading_name(&line[1..]).len());
                definitions.extend(rest.strip_prefix(" = ").map(|rest| (name, rest)));
            }
        }
        Self { definitions, functions }
    }

    pub fn function_names(&self) -> impl Iterator<Item = &'a str> {
        self.functions.keys().copied()
    }

    /// The lines between a function's braces.
    pub fn body(&self, name: &str) -> &[&'a str] {
        self.functions.get(name).map_or(&[], |(_, body)| body)
    }

    /// A function's `define` line and its blocks, each instruction on one line and without noise.
    pub fn function(&self, name: &str) -> (&'a str, Vec<Block>) {
        let Some((header, body)) = self.functions.get(name) else { return ("", Vec::new()) };
        let mut blocks: Vec<Block> = Vec::new();
        for line in body {
            let (label, text) = (leading_name(line), line.trim());
            if text.is_empty() || text.starts_with(';') || text.starts_with("#dbg_") {
                continue;
            }
            if !label.is_empty() {
                blocks.push((format!("%{label}"), Vec::new()));
                continue;
            }
            if blocks.is_empty() {
                blocks.push(Block::default());
            }
            let code = &mut blocks.last_mut().expect("a block was just added").1;
            let continues = line.starts_with("    ") || line.starts_with("  ]");
            match code.last_mut() {
                Some(last) if continues => last.extend([" ", &self.resolve(text)]),
                _ => code.push(self.resolve(text)),
            }
        }
        (header, blocks)
    }

    /// Replaces the references that matter by what they refer to, and drops the others.
    fn resolve(&self, mut text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        while let Some(at) = memchr::memchr3(b'!', b'#', b'@', text.as_bytes()) {
            let (token, rest) = text[at..].split_at(1 + leading_name(&text[at + 1..]).len());
            out.push_str(&text[..at]);
            text = rest;
            let (sigil, name) = token.split_at(1);
            let node = rest.strip_prefix(" !").map(leading_name).filter(|node| is_number(node));
            match (sigil, node) {
                ("!", Some(node)) if out.ends_with(", ") => {
                    let (node, after) = rest[1..].split_at(1 + node.len());
                    text = after;
                    if BY_CONTENT.contains(&name) {
                        out.extend([token, " ", self.definition(node)]);
                    } else if BY_PRESENCE.contains(&name) {
                        out.push_str(token);
                    } else {
                        out.truncate(out.len() - ", ".len());
                    }
                }
                ("!", _) if is_number(name) && out.ends_with("metadata ") => _ = out.pop(),
                ("#", _) if is_number(name) && out.ends_with(' ') => _ = out.pop(),
                ("@", _) if name.trim_start_matches('"').starts_with("switch.table.") => {
                    out.extend(self.definition(token).split(", align").next());
                }
                _ => out.push_str(token),
            }
        }
        out + text
    }

    pub fn definition<'b>(&'b self, name: &'b str) -> &'b str {
        self.definitions.get(name).copied().unwrap_or(name)
    }
}

pub fn is_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// The plain or quoted name with which `text` starts, or nothing.
pub fn leading_name(text: &str) -> &str {
    let length = match text.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map_or(0, |end| end + 2),
        None => {
            text.bytes().take_while(|b| b.is_ascii_alphanumeric() || b"-_$.".contains(b)).count()
        }
    };
    &text[..length]
}

/// Each `%name` in a line, with the text between it and the one before.
pub fn locals(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let (before, rest) = text.split_at(text.find('%').unwrap_or(text.len()));
        let length = rest.strip_prefix('%').map_or(0, |name| 1 + leading_name(name).len());
        text = &rest[length..];
        Some((before, &rest[..length]))
    })
}
