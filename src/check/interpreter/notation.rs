//! Inputs as people write them: `9, -1.5, "text", i8[1, 2], {i32 1, ptr null}, poison`.

use super::value::{mask, member_count, member_types};
use super::{Answer, Input, Limits, Setup, float};
use crate::ir::{FloatType, Function, GlobalKind, Int, Name, Op, Type, Value};
use crate::terminal::count;
use crate::text::DEEPEST_NESTING;
use crate::{Error, Result};

const MOST_ELEMENTS: usize = 1 << 20;
const SYNTAX: &str = "values look like 9, -1.5, 'c', true, null, poison, undef, \"text\", [1, 2], \
    i8[0; 64], {i32 1, ptr null}, <1, 2>, @global";

impl Setup {
    /// `answers` and `globals` each have the form `NAME=VALUES`.
    pub fn parse(
        f: &Function,
        arguments: &str,
        answers: &[String],
        globals: &[String],
        limits: Limits,
    ) -> Result<Self> {
        let mut setup =
            Self { arguments: parse_arguments(f, arguments)?, limits, ..Self::default() };
        for text in answers {
            let about = |error: Error| error.about(format_args!("--returns {text}"));
            setup.answers.push(parse_answers(f, text).map_err(about)?);
        }
        for text in globals {
            let about = |error: Error| error.about(format_args!("--global {text}"));
            setup.globals.push(parse_global(f, text).map_err(about)?);
        }
        Ok(setup)
    }
}

fn parse_arguments(f: &Function, text: &str) -> Result<Vec<Input>> {
    let (items, parameters) = (split(text, ','), f.arguments());
    if items.len() != parameters.len() {
        let list: Vec<_> = parameters.iter().map(|it| format!("{} %{}", it.ty, it.name)).collect();
        let (wanted, given) = (count(list.len(), "argument"), items.len());
        let error = Error::new(format!(
            "it takes {wanted} ({}), and --args gives {given}",
            list.join(", ")
        ));
        return Err(error.with_remedy(SYNTAX));
    }
    let argument = |(index, item): (usize, &str)| {
        let name = &parameters[index].name;
        let (base, offset) = item.split_once('+').unwrap_or((item, "0"));
        let earlier = parameters[..index].iter().position(|it| format!("%{}", it.name) == base);
        if let Some((argument, offset)) = earlier.zip(offset.trim().parse().ok()) {
            return Ok(Input::Into { argument, offset });
        }
        let reader = Notation { f, element: accessed_type(f, Value::Arg(index as u32)), depth: 0 };
        reader
            .value(item, parameters[index].ty)
            .map_err(|error| error.about(format_args!("argument %{name}")))
    };
    items.into_iter().enumerate().map(argument).collect()
}

fn parse_answers(f: &Function, text: &str) -> Result<(Name, Vec<Answer>)> {
    let (name, values) = assignment(text)?;
    let global = f.facts().global(&name).and_then(Value::as_global);
    let external = global.filter(|_| f.facts().definition(&name).is_none());
    let Some(GlobalKind::Function { ty, attrs, .. }) = external.map(|global| &global.kind) else {
        return Err(Error::new(format!("the module declares no external function @{name}")));
    };
    let answer = |item: &str| match item.strip_prefix("throw").map(str::trim_start) {
        Some(_) if attrs.has("nounwind") => Err(Error::new(format!("@{name} is `nounwind`"))),
        Some("") => Ok(Answer::Throws(None)),
        Some(ty) if ty.starts_with('@') => Ok(Answer::Throws(Some(symbol(ty)))),
        _ if ty.result == Type::Void && item == "void" => Ok(Answer::Returns(Input::Bits(0))),
        _ => Notation { f, element: None, depth: 0 }.value(item, ty.result).map(Answer::Returns),
    };
    let answers = split(values, ',').into_iter().map(answer).collect::<Result<_>>()?;
    Ok((name, answers))
}

fn parse_global(f: &Function, text: &str) -> Result<(Name, Input)> {
    let (name, value) = assignment(text)?;
    let global = f.facts().global(&name).and_then(Value::as_global);
    match global.map(|global| (global, &global.kind)) {
        Some((global, _)) if global.keywords.has("constant") && f.initializer(global).is_some() => {
            Err(Error::new(format!("@{name} is a constant")))
        }
        Some((_, GlobalKind::Variable { contents, .. })) => {
            Ok((name, Notation { f, element: None, depth: 0 }.value(value.trim(), *contents)?))
        }
        _ => Err(Error::new(format!("the module has no variable @{name}"))),
    }
}

fn assignment(text: &str) -> Result<(Name, &str)> {
    let (name, value) =
        text.split_once('=').ok_or_else(|| Error::new("it needs the form NAME=VALUE"))?;
    Ok((symbol(name.trim()), value))
}

fn symbol(text: &str) -> Name {
    let bare = text.strip_prefix('@').unwrap_or(text);
    bare.parse().map_or_else(|_| bare.into(), Name::Number)
}

/// The type that the function first reads or writes through a pointer, as far as is easy to see.
fn accessed_type(f: &Function, pointer: Value) -> Option<Type> {
    let mut pointers = indexmap::IndexSet::from([pointer]);
    let mut next = 0;
    while let Some(&pointer) = pointers.get_index(next) {
        next += 1;
        for user in f.users(pointer).collect::<Vec<_>>().into_iter().rev() {
            let operands = &f[user].operands;
            match f[user].op {
                Op::Load(_) => return Some(f[user].ty.scalar()),
                Op::Store(_) if operands[1] == pointer => {
                    return Some(f.type_of(operands[0]).scalar());
                }
                // Unoptimised code keeps each parameter in a variable.
                Op::Store(_) => {
                    let loads = f.users(operands[1]).filter(|&it| matches!(f[it].op, Op::Load(_)));
                    pointers.extend(loads.map(Value::Inst));
                }
                Op::Gep(_) | Op::Phi | Op::Select => _ = pointers.insert(user.into()),
                _ => {}
            }
        }
    }
    None
}

#[derive(Clone, Copy)]
struct Notation<'f> {
    f: &'f Function,
    /// For an array that names no type.
    element: Option<Type>,
    depth: usize,
}

impl Notation<'_> {
    fn value(self, text: &str, ty: Type) -> Result<Input> {
        if self.depth > DEEPEST_NESTING {
            return Err(Error::new("it is nested too deeply"));
        }
        let inner = Self { element: None, depth: self.depth + 1, ..self };
        let input = match (text, ty) {
            ("poison", _) => Some(Input::Poison),
            ("undef", _) => Some(Input::Undef),
            ("null" | "0", Type::Ptr(_)) | ("zeroinitializer", _) => Some(Input::Bits(0)),
            (_, Type::Int(width)) => integer(text, width).map(Input::Bits),
            (_, Type::Float(format)) => float::parse(text, format).map(Input::Bits),
            (_, Type::Ptr(_)) => self.pointer(text, inner)?,
            _ => {
                let brackets = [['<', '>'], ['[', ']'], ['{', '}']];
                let items = brackets.into_iter().find_map(|pair| between(text, pair)).map(elements);
                match items.transpose()?.filter(|items| Some(items.len()) == member_count(ty)) {
                    Some(items) => {
                        let members = items
                            .into_iter()
                            .zip(member_types(ty))
                            .map(|(item, ty)| inner.value(item, ty));
                        Some(Input::Members(members.collect::<Result<_>>()?))
                    }
                    None => None,
                }
            }
        };
        input.ok_or_else(|| {
            Error::new(format!("`{text}` is not a value of type {ty}")).with_remedy(SYNTAX)
        })
    }

    fn pointer(self, text: &str, inner: Self) -> Result<Option<Input>> {
        let facts = self.f.facts();
        let shifted = text.rsplit_once('+').filter(|(base, _)| base.ends_with([']', '}']));
        if let Some((base, Ok(offset))) = shifted.map(|(base, by)| (base, by.trim().parse())) {
            return Ok(self.pointer(base, inner)?.map(|base| Input::Past(Box::new(base), offset)));
        } else if text.starts_with('@') {
            let name = symbol(text);
            return Ok(facts.has_global(&name).then_some(Input::Global(name)));
        } else if let Some(fields) = between(text, ['{', '}']) {
            let field = |item: &str| {
                let named = item
                    .split_once(' ')
                    .and_then(|(ty, rest)| Some((self.scalar_type(ty)?, rest.trim())));
                let (ty, item) = named.unwrap_or_else(|| (evident_type(&[item]), item));
                Ok((ty, inner.value(item, ty)?))
            };
            let fields = split(fields, ',').into_iter().map(field).collect::<Result<_>>()?;
            return Ok(Some(Input::Object(fields)));
        }
        // The shell has often taken the quotes off a string.
        let is_word = text.starts_with(char::is_alphabetic) && !text.contains(['[', '"']);
        if let Some(body) = between(text, ['"', '"']).or(is_word.then_some(text)) {
            return Ok(unescaped(body).map(|bytes| Input::Bytes([bytes, vec![0]].concat())));
        }
        let (prefix, list) = text.split_at(text.find('[').unwrap_or(0));
        let Some(items) = between(list, ['[', ']']).map(elements).transpose()? else {
            return Ok(None);
        };
        let ty = match prefix.trim() {
            "" => self.element.unwrap_or_else(|| evident_type(&items)),
            named => self
                .scalar_type(named)
                .ok_or_else(|| Error::new(format!("`{named}` is not a type")))?,
        };
        let fields = items.into_iter().map(|item| Ok((ty, inner.value(item, ty)?)));
        Ok(Some(Input::Object(fields.collect::<Result<_>>()?)))
    }

    fn scalar_type(self, word: &str) -> Option<Type> {
        let is_scalar = |ty: &Type| matches!(ty, Type::Int(1..) | Type::Float(_) | Type::Ptr(_));
        let is_word = word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        is_word.then(|| self.f.facts().read_type(word))?.filter(is_scalar)
    }
}

/// What C would take such values for.
fn evident_type(items: &[&str]) -> Type {
    let is_pointer =
        |item: &&str| item.ends_with(['"', ']', '}']) || item.starts_with('@') || *item == "null";
    if items.iter().any(is_pointer) {
        Type::Ptr(0)
    } else if items.iter().any(|item| item.starts_with('\'')) {
        Type::Int(8)
    } else if items.iter().any(|item| item.contains('.')) {
        Type::Float(FloatType::Double)
    } else {
        Type::Int(32)
    }
}

/// It must fit, as a signed or as an unsigned number.
fn integer(text: &str, width: u32) -> Option<u128> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let size = match (digits, between(digits, ['\'', '\''])) {
        ("true", _) => 1,
        ("false", _) => 0,
        (_, Some(letter)) => <[u8; 1]>::try_from(unescaped(letter)?).ok()?[0].into(),
        _ => digits
            .strip_prefix("0x")
            .map_or_else(|| digits.parse(), |hex| u128::from_str_radix(hex, 16))
            .ok()?,
    };
    let width = width.min(Int::MAX_WIDTH);
    match text.starts_with('-') {
        true => (size <= 1 << (width - 1)).then(|| size.wrapping_neg() & mask(width)),
        false => (size <= mask(width)).then_some(size),
    }
}

/// With C's commonest escapes.
fn unescaped(text: &str) -> Option<Vec<u8>> {
    let (mut bytes, mut rest) = (Vec::new(), text.bytes());
    while let Some(byte) = rest.next() {
        bytes.push(match (byte == b'\\').then(|| rest.next()) {
            None => byte,
            Some(Some(b'n')) => b'\n',
            Some(Some(b't')) => b'\t',
            Some(Some(b'r')) => b'\r',
            Some(Some(b'0')) => 0,
            Some(Some(b'x')) => {
                u8::from_str_radix(str::from_utf8(&[rest.next()?, rest.next()?]).ok()?, 16).ok()?
            }
            Some(other) => other.filter(u8::is_ascii_punctuation)?,
        });
    }
    Some(bytes)
}

fn between(text: &str, [open, close]: [char; 2]) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

/// `1, 2, 3`, or `0; 64` for as many copies.
fn elements(list: &str) -> Result<Vec<&str>> {
    let [item, times] = split(list, ';')[..] else { return Ok(split(list, ',')) };
    match times.parse() {
        Ok(times @ ..=MOST_ELEMENTS)
            if !item.contains(';') && times * item.len() <= 8 * MOST_ELEMENTS =>
        {
            Ok(vec![item; times])
        }
        _ => Err(Error::new(format!(
            "`{list}` needs a plain value, and a count of up to {MOST_ELEMENTS}"
        ))),
    }
}

/// At each separator that is outside quotes and brackets.
fn split(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut quote, mut is_escaped) = (0_i32, None, false);
    let is_break = |letter: char| {
        match (quote, letter) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = (open != letter).then_some(open),
            (None, '"' | '\'') => quote = Some(letter),
            (None, '[' | '{' | '<') => depth += 1,
            (None, ']' | '}' | '>') => depth -= 1,
            (None, _) => return depth == 0 && letter == separator,
        }
        false
    };
    if text.trim().is_empty() { Vec::new() } else { text.split(is_break).map(str::trim).collect() }
}
