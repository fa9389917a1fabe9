//! Reading types.

use internment::Intern;

use super::{Cursor, DEEPEST_NESTING, Read, Reader, Unreadable};
use crate::ir::types::Sequence;
use crate::ir::{FloatType, Name, Type, UNKNOWN_TYPE};

pub fn starts_type(text: Cursor) -> bool {
    let word = text.peek_word();
    matches!(text.peek(), Some(b'%' | b'{' | b'[' | b'<'))
        || scalar(word).is_some()
        || matches!(word, "target" | "label" | "x86_amx" | "x86_mmx")
}

fn scalar(word: &str) -> Option<Type> {
    match word {
        "ptr" => Some(Type::Ptr(0)),
        "void" => Some(Type::Void),
        "token" => Some(Type::Token),
        "metadata" => Some(Type::Metadata),
        _ => match word.strip_prefix('i') {
            Some(width) => width.parse().ok().filter(|&width| width > 0).map(Type::Int),
            None => FloatType::from_keyword(word).map(Type::Float),
        },
    }
}

/// ` addrspace(N)`, if it is there.
pub fn address_space(text: &mut Cursor) -> Read<Option<u32>> {
    if !text.eat(" addrspace(") {
        return Ok(None);
    }
    let space = text.number()?;
    text.expect(")")?;
    Ok(Some(space))
}

impl<'m> Reader<'m> {
    pub(in crate::ir) fn ty(&mut self, text: &mut Cursor<'m>) -> Read<Type> {
        let start = *text;
        match text.peek() {
            Some(b'%') => self.named_struct(text),
            Some(b'{' | b'<') if text.at("{") || text.at("<{") => self.structure(text, None),
            Some(b'[') => Ok(Type::Array(self.sequence(text, "]")?)),
            Some(b'<') => Ok(Type::Vector(self.sequence(text, ">")?)),
            _ => match scalar(text.word()) {
                Some(Type::Ptr(_)) => Ok(Type::Ptr(address_space(text)?.unwrap_or(0))),
                Some(scalar) => Ok(scalar),
                None if starts_type(start) => {
                    *text = start;
                    Ok(Type::Other(Intern::from_ref(text.attribute()?)))
                }
                None => start.fail(),
            },
        }
    }

    fn sequence(&mut self, text: &mut Cursor<'m>, close: &str) -> Read<Intern<Sequence>> {
        text.skip_char();
        let scalable = text.eat("vscale x ");
        let len = text.number()?;
        text.expect(" x ")?;
        let element = self.nested(|reader| reader.ty(text))?;
        text.expect(close)?;
        Ok(Intern::new(Sequence { element, len, scalable }))
    }

    fn structure(&mut self, text: &mut Cursor<'m>, name: Option<&str>) -> Read<Type> {
        let start = *text;
        let packed = text.eat("<");
        text.expect("{")?;
        let mut fields = Vec::new();
        while !text.eat(" }") && !text.eat("}") {
            text.expect(if fields.is_empty() { " " } else { ", " })?;
            fields.push(self.nested(|reader| reader.ty(text))?);
        }
        text.expect(if packed { ">" } else { "" })?;
        let spelling = name.unwrap_or(text.since(start)).to_owned();
        // A named struct is read only once, so it can be deeper than the reader has gone.
        let ty = Type::structure(spelling, fields, packed);
        if ty.depth() > DEEPEST_NESTING { Err(Unreadable::TooDeep) } else { Ok(ty) }
    }

    fn named_struct(&mut self, text: &mut Cursor<'m>) -> Read<Type> {
        let start = *text;
        text.skip_char();
        let Some(entry) = self.facts.types.get(&Name::parse(text.name()?)) else {
            return start.fail();
        };
        if let Some(&ty) = entry.read.get() {
            return Ok(ty);
        }
        let (spelling, mut body) = (text.since(start), Cursor::new(self.facts.slice(&entry.span)));
        let ty = if body.at("opaque") || spelling == UNKNOWN_TYPE {
            Type::Other(Intern::from_ref(spelling))
        } else {
            self.structure(&mut body, Some(spelling))?
        };
        Ok(*entry.read.get_or_init(|| ty))
    }
}
