//! Defining the struct types that a paste only names.
//!
//! An opaque type will not do, since LLVM lets nothing index, load or allocate one. So each gets the
//! members that its uses need, and one of [`UNKNOWN_TYPE`], which leaves it without a size for us.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Paste;
use super::operands::{first_type, members, type_of_operand};
use crate::ir::{Name, UNKNOWN_TYPE};
use crate::text::{Cursor, Instruction, Kind, tokens, tokens_of};

/// LLVM's passes need some size. With an odd one they can seldom show that a load is aligned.
const UNKNOWN_BODY: &str = "{ [63 x i8] }";
/// Past these, a use is left for LLVM to reject.
const LONGEST_PATH: usize = 32;
const MOST_MEMBERS: usize = 1 << 20;

/// The way to a member, and its type where that shows. An index is `None` if it is into an array.
#[derive(Clone)]
struct Access<'t> {
    path: Vec<Option<usize>>,
    ty: Option<&'t str>,
}

#[derive(Default)]
struct Types<'t> {
    defined: FxHashMap<Name, &'t str>,
    /// Every other `%name`. Most are values, but LLVM forgets a type that nothing uses.
    missing: IndexMap<Name, Vec<Access<'t>>>,
    /// The bodies that constants give away.
    exact: FxHashMap<Name, String>,
    members: usize,
}

pub fn define_missing(paste: &mut Paste) {
    let lines: Vec<_> = paste.preamble.iter().map(String::as_str).chain(paste.code()).collect();
    let mut types = Types::default();
    let definitions =
        lines.iter().filter_map(|code| code.strip_prefix('%')?.split_once(" = type "));
    types.defined.extend(definitions.map(|(name, body)| (Name::parse(name.trim()), body.trim())));
    for function in lines.chunk_by(|_, next| !next.starts_with("define ")) {
        types.learn_from(function);
    }
    let unknown = Name::parse(&UNKNOWN_TYPE[1..]);
    types.missing.shift_remove(&unknown);
    let mut definitions = Vec::new();
    if !types.defined.contains_key(&unknown) {
        definitions.push(format!("{UNKNOWN_TYPE} = type {UNKNOWN_BODY}"));
    }
    for (name, accesses) in &types.missing {
        let body = types.exact.get(name).cloned().unwrap_or_else(|| aggregate(accesses, 0));
        definitions.push(format!("%{name} = type {body}"));
    }
    paste.preamble.extend(definitions);
}

impl<'t> Types<'t> {
    fn learn_from(&mut self, function: &[&'t str]) {
        let mut uses = FxHashMap::default();
        for &code in function {
            for local in tokens_of(code, &[Kind::Local]).filter(|it| !it.name().is_empty()) {
                let (name, rest) = (Name::parse(local.name()), &code[local.span.end..]);
                if local.span.start > 0 {
                    uses.entry(local.name()).or_insert((code, local.span));
                }
                if !self.defined.contains_key(&name) && !rest.starts_with(" = ") {
                    self.learn_constant(&name, rest);
                    self.missing.entry(name).or_default();
                }
            }
        }
        let type_of = |value| match uses.get(value)? {
            (code, span) if code[span.end..].starts_with('(') => Some("ptr"),
            (code, span) => type_of_operand(code, span.start),
        };
        for &code in function {
            let inst = Instruction::new(code);
            let mut operands = members(inst.operation);
            match inst.opcode() {
                "extractvalue" => {
                    self.learn(operands.next(), operands, inst.result.and_then(type_of))
                }
                "insertvalue" => {
                    let (whole, part) = (operands.next(), operands.next());
                    self.learn(whole, operands, part.and_then(first_type));
                }
                _ => self.learn_addresses(code),
            }
        }
    }

    /// From each `getelementptr`, be it an instruction or a constant.
    fn learn_addresses(&mut self, code: &'t str) {
        for keyword in tokens(code).filter(|it| it.text == "getelementptr") {
            let mut text = Cursor::new(code[keyword.span.end..].trim_start());
            while ["inbounds", "nuw", "nusw", "inrange"].contains(&text.peek_word()) {
                let _ = if text.at("inrange") { text.attribute() } else { text.name() };
                text.skip_blanks();
            }
            text.eat("(");
            let mut operands = members(text.rest);
            self.learn(operands.next(), operands.skip(2), None);
        }
    }

    /// From `%T { i32 1, ptr null }`. `rest` follows the name.
    fn learn_constant(&mut self, name: &Name, rest: &str) {
        let opening =
            [(" { ", "{", "}"), (" <{ ", "<{", "}>")].into_iter().find(|it| rest.starts_with(it.0));
        if let Some((start, open, close)) = opening.filter(|_| !self.exact.contains_key(name))
            && let Some(fields) =
                members(&rest[start.len()..]).map(first_type).collect::<Option<Vec<_>>>()
        {
            self.exact.insert(name.clone(), format!("{open} {} {close}", fields.join(", ")));
        }
    }

    /// Follows `indices` from the type of `operand`, as far as the first type that is missing.
    fn learn(
        &mut self,
        operand: Option<&'t str>,
        indices: impl Iterator<Item = &'t str>,
        ty: Option<&'t str>,
    ) {
        let indices = indices.take_while(|it| !it.starts_with('!')).take(LONGEST_PATH);
        let path: Vec<Option<usize>> =
            indices.map(|it| it.trim_start_matches("i32 ").parse().ok()).collect();
        let mut whole = operand.and_then(first_type);
        for (depth, index) in path.iter().enumerate() {
            let Some(mut body) = whole else { return };
            if let Some(name) = body.strip_prefix('%').map(Name::parse) {
                let Some(defined) = self.defined.get(&name) else {
                    return self.record(name, Access { path: path[depth..].to_vec(), ty });
                };
                body = defined;
            }
            whole = match body.trim_start_matches('<').strip_prefix('{') {
                Some(fields) => index.and_then(|index| members(fields).nth(index)),
                None => body.split_once(" x ").and_then(|(_, element)| first_type(element)),
            };
        }
    }

    fn record(&mut self, name: Name, access: Access<'t>) {
        let Some(accesses) = self.missing.get_mut(&name) else { return };
        let is_new =
            !accesses.iter().rev().take(64).any(|it| it.path == access.path && it.ty == access.ty);
        let members =
            access.path.iter().flatten().fold(self.members, |sum, &it| sum.saturating_add(it));
        if is_new && members <= MOST_MEMBERS {
            self.members = members;
            accesses.push(access);
        }
    }
}

/// A struct or an array in which each of the accesses can take its step number `depth`.
fn aggregate(accesses: &[Access], depth: usize) -> String {
    let steps = || accesses.iter().filter_map(|access| Some((*access.path.get(depth)?, access)));
    let Some(indices) = steps().map(|it| it.0).collect::<Option<Vec<_>>>() else {
        return format!("[64 x {}]", member(accesses, depth + 1));
    };
    let mut fields = vec![Vec::new(); indices.iter().max().map_or(0, |last| last + 1)];
    indices
        .iter()
        .zip(steps())
        .for_each(|(&index, (_, access))| fields[index].push(access.clone()));
    let fields: String = fields.iter().map(|accesses| member(accesses, depth + 1) + ", ").collect();
    format!("{{ {fields}{UNKNOWN_TYPE} }}")
}

fn member(accesses: &[Access], depth: usize) -> String {
    match accesses.iter().find_map(|access| access.ty.filter(|_| access.path.len() == depth)) {
        Some(ty) => ty.to_owned(),
        None if accesses.iter().any(|access| access.path.len() > depth) => {
            aggregate(accesses, depth)
        }
        None => UNKNOWN_TYPE.to_owned(),
    }
}
