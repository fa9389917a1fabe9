//! Declaring the functions and variables that a paste only uses.
//!
//! They are `extern_weak`: the one linkage with which an address may be null, or equal to another.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::attributes::{has_convergence_tokens, of_unknown_call};
use super::operands::{after, first_type, members, type_of_operand};
use super::{Paste, code, is_header};
use crate::ir::{Name, UNKNOWN_TYPE, block_addresses};
use crate::text::{
    Cursor, Instruction, Kind, assignment, first, functions, is_number, rewrite, targets, tokens,
    tokens_of,
};

/// What the uses of a global tell of it.
#[derive(Default)]
struct Uses {
    /// What stands before the name in its declaration, and what after.
    signature: Option<(String, String)>,
    address_space: String,
    is_thread_local: bool,
    has_convergence_token: bool,
}

pub fn named_in(code: &str) -> impl Iterator<Item = Name> {
    tokens_of(code, &[Kind::Global]).map(|global| Name::parse(global.name()))
}

pub fn declare_missing(paste: &mut Paste) {
    drop_what_needs_a_definition(paste);
    drop_missing_comdats(paste);
    name_missing_numbers(paste);
    let known = introduced(paste, |_| true);
    let mut missing: IndexMap<Name, Uses> = IndexMap::new();
    for code in paste.code() {
        for global in tokens_of(code, &[Kind::Global]).filter(|it| !it.name().is_empty()) {
            let name = Name::parse(global.name());
            if !known.contains(&name) {
                missing.entry(name).or_default().learn(code, global.span);
            }
        }
    }
    let has_tokens = has_convergence_tokens(paste);
    let declarations = missing.iter().map(|(name, uses)| uses.declaration(name, has_tokens));
    paste.preamble.extend(declarations);

    missing.retain(|name, _| !name.text().starts_with("llvm."));
    let variables = missing.values().filter(|uses| uses.signature.is_none()).count();
    paste.say(missing.len() - variables, "undeclared function", "taken to do anything");
    paste.say(variables, "undeclared global", "taken to hold anything");
    if variables > 0 {
        take_addresses_of_blocks(paste);
    }
}

impl Uses {
    fn learn(&mut self, code: &str, span: std::ops::Range<usize>) {
        let (before, rest) = (code[..span.start].trim_end(), &code[span.end..]);
        let any_function = || ("i32".to_owned(), "(...)".to_owned());
        if let Some(arguments) = rest.trim_start().strip_prefix('(') {
            self.has_convergence_token |= rest.contains("\"convergencectrl\"");
            self.signature
                .get_or_insert_with(|| signature(before, arguments).unwrap_or_else(any_function));
        } else if before.contains(" personality ")
            || before.ends_with("no_cfi")
            || before.ends_with("dso_local_equivalent")
        {
            self.signature.get_or_insert_with(any_function);
        } else {
            self.is_thread_local |= before.contains("@llvm.threadlocal.address");
            let ty = type_of_operand(code, span.start).unwrap_or("");
            let ty = ty.strip_suffix('*').unwrap_or(ty);
            let last = ty.rsplit(' ').next().filter(|it| it.starts_with("addrspace("));
            self.address_space = last.map_or(String::new(), |space| format!(" {space}"));
        }
    }

    fn declaration(&self, name: &Name, has_tokens: bool) -> String {
        let space = &self.address_space;
        match &self.signature {
            // LLVM gives an intrinsic its attributes.
            Some((result, parameters)) if name.text().starts_with("llvm.") => {
                format!("declare {result} @{name}{parameters}")
            }
            Some((result, parameters)) => {
                let attributes = of_unknown_call(!has_tokens || self.has_convergence_token);
                format!("declare extern_weak {result} @{name}{parameters} {attributes}")
            }
            None => {
                let local = if self.is_thread_local { " thread_local" } else { "" };
                format!("@{name} = extern_weak{local}{space} global {UNKNOWN_TYPE}")
            }
        }
    }
}

/// That of the function which a call expects, from the text before its name and after its `(`.
fn signature(before: &str, arguments: &str) -> Option<(String, String)> {
    let operation = Instruction::new(before).operation;
    let result = first_type(operation)?;
    let keywords = &operation[..operation.len() - after(operation, result).len()];
    let convention = tokens(keywords).find(|it| it.kind == Kind::Word && it.text.ends_with("cc"));
    let parameters = match Cursor::new(after(operation, result)).bracketed() {
        Ok(spelt_out) => spelt_out.to_owned(),
        Err(_) => {
            let types: Option<Vec<_>> = members(arguments).map(first_type).collect();
            format!("({})", types?.join(", "))
        }
    };
    Some((format!("{} {result}", convention.map_or("", |it| it.text)), parameters))
}

/// The globals that the lines of some kind declare or define.
fn introduced(paste: &Paste, is_of_kind: impl Fn(&str) -> bool) -> FxHashSet<Name> {
    let lines = paste.code().filter(|code| is_header(code) || code.starts_with('@'));
    lines.filter(|code| is_of_kind(code)).filter_map(|code| named_in(code).next()).collect()
}

/// An alias or a `blockaddress` cannot refer to a declaration, so its owner becomes unknown too.
fn drop_what_needs_a_definition(paste: &mut Paste) {
    let known = introduced(paste, |_| true);
    for line in &mut paste.lines {
        let Some((_, body)) = assignment(code(line)).filter(|it| it.0.starts_with('@')) else {
            continue;
        };
        let is_alias = tokens(body).any(|it| matches!(it.text, "alias" | "ifunc"));
        if is_alias && named_in(body).any(|name| !known.contains(&name))
            || block_addresses(body).iter().any(|it| !known.contains(&it.function))
        {
            line.clear();
        }
    }
}

/// A comdat only tells the linker what to discard together.
fn drop_missing_comdats(paste: &mut Paste) {
    let mut known = FxHashSet::default();
    for line in paste.lines.iter_mut().filter(|line| line.trim_start().starts_with('$')) {
        let mut text = Cursor::new(&line.trim_start()[1..]);
        match text.name().ok().filter(|_| text.at(" = ")) {
            Some(name) => _ = known.insert(Name::parse(name)),
            None if line.contains(" = comdat ") => line.clear(),
            None => {}
        }
    }
    for line in paste.lines.iter_mut().filter(|line| line.contains(" comdat")) {
        let Some(own) = first(Kind::Global, line) else { continue };
        let Some(keyword) = tokens(line).find(|it| it.text == "comdat") else { continue };
        let rest = &line[keyword.span.end..];
        // A demangled name has parentheses of its own, but ends where IR goes on.
        let ends = [") ", "),"].iter().flat_map(|end| rest.match_indices(end).map(|it| it.0 + 1));
        let is_last =
            |&end: &usize| rest[..end].matches('(').count() == rest[..end].matches(')').count();
        let len = if rest.starts_with("($") {
            ends.filter(is_last).min().unwrap_or(rest.len())
        } else {
            0
        };
        let name = if len == 0 { Some(own.name()) } else { rest.get(2..len - 1) };
        if !name.is_some_and(|name| known.contains(&Name::parse(name))) {
            *line = [line[..keyword.span.start].trim_end().trim_end_matches(','), &rest[len..]]
                .concat();
        }
    }
}

/// Globals such as `@3` must be declared in the order of their numbers, so missing ones get names.
fn name_missing_numbers(paste: &mut Paste) {
    let known = introduced(paste, |_| true);
    for line in paste.lines.iter_mut().filter(|line| line.contains('@')) {
        *line = rewrite(line, &[Kind::Global], |out, global| {
            let is_missing =
                is_number(global.name()) && !known.contains(&Name::parse(global.name()));
            out.extend([if is_missing { "@unnamed." } else { "@" }, global.name()]);
        });
    }
}

/// An `indirectbr` cannot reach a block whose address nothing takes, but a missing table may take it.
fn take_addresses_of_blocks(paste: &mut Paste) {
    let (text, mut addresses) = (paste.lines.join("\n"), Vec::new());
    for function in functions(&text).filter(|it| it.body.contains("indirectbr")) {
        let jumps = function.blocks().into_iter().flat_map(|block| block.instructions);
        for jump in jumps.filter(|it| it.opcode() == "indirectbr") {
            let name = function.printed_name();
            addresses.extend(
                targets(jump.text).map(|(_, label)| format!("ptr blockaddress(@{name}, {label})")),
            );
        }
    }
    if !addresses.is_empty() && !text.contains("@cfglens.labels") {
        let (len, list) = (addresses.len(), addresses.join(", "));
        paste.preamble.push(format!("@cfglens.labels = private constant [{len} x ptr] [{list}]"));
    }
}
