//! Reading the line that defines or declares a global, and finding `blockaddress` constants.

use std::ops::Range;

use super::call::leading_keywords;
use super::types::{address_space, starts_type};
use super::{Cursor, Read, Reader, attribute_list};
use crate::ir::{Argument, Attrs, Constant, FunctionType, Global, GlobalKind, Name, Type, Value};
use crate::text::tokens;

/// A `define` or `declare` line.
pub struct Header<'m> {
    pub global: Value,
    pub arguments: Vec<Argument>,

    /// What follows the attributes: the section, the personality, metadata.
    pub rest: Cursor<'m>,
}

impl<'m> Reader<'m> {
    pub(in crate::ir) fn global(&mut self, line: &'m str) -> Read<Value> {
        if line.starts_with('@') { self.variable(line) } else { Ok(self.header(line)?.global) }
    }

    /// The value in the line that defines a variable.
    pub(in crate::ir) fn initializer(&mut self, line: &'m str) -> Read<Value> {
        let (.., mut text) = self.name_and_keywords(line)?;
        Ok(self.typed_value(&mut text)?.1)
    }

    /// The value in the line that defines an alias.
    pub(in crate::ir) fn aliasee(&mut self, line: &'m str) -> Read<Value> {
        let (.., mut text) = self.name_and_keywords(line)?;
        self.ty(&mut text)?;
        let ty = self.aliasee_type(&mut text)?;
        self.value(&mut text, ty)
    }

    /// Moves on to the aliasee. LLVM prints no type before one that is a constant expression.
    fn aliasee_type(&mut self, text: &mut Cursor<'m>) -> Read<Type> {
        if text.eat(" ") {
            text.bracketed()?; // The parameters of a function.
        }
        text.expect(", ")?;
        if starts_type(*text) {
            let ty = self.ty(text)?;
            return text.expect(" ").map(|()| ty);
        }
        let mut operands = *text;
        while !operands.at("(") {
            operands.attribute()?;
            operands.expect(" ")?;
        }
        if text.at("getelementptr") {
            operands.expect("(")?;
            self.ty(&mut operands)?;
            operands.expect(", ")?;
        } else {
            operands.rest = operands.bracketed()?.rsplit(" to ").next().unwrap_or("");
        }
        self.ty(&mut operands)
    }

    /// Also returns the text from the type on.
    fn name_and_keywords(&mut self, line: &'m str) -> Read<(Name, Attrs, Cursor<'m>)> {
        let mut text = Cursor::new(line);
        text.expect("@")?;
        let name = Name::parse(text.name()?);
        text.expect(" =")?;
        let keywords = self.attrs_until(&mut text, starts_type)?;
        text.expect(" ")?;
        Ok((name, keywords, text))
    }

    fn variable(&mut self, line: &'m str) -> Read<Value> {
        let (name, keywords, mut text) = self.name_and_keywords(line)?;
        let contents = self.ty(&mut text)?;
        let (ty, kind) = if keywords.has("alias") {
            (self.aliasee_type(&mut text)?, GlobalKind::Alias)
        } else if keywords.has("ifunc") {
            (self.aliasee_type(&mut text)?, GlobalKind::IFunc)
        } else {
            let align = text.rest.rsplit_once(", align ").filter(|(_, after)| !after.contains('"'));
            let align = align.and_then(|(_, after)| Cursor::new(after).number().ok());
            let space = keywords.get("addrspace").and_then(|space| space.parse().ok());
            (Type::Ptr(space.unwrap_or(0)), GlobalKind::Variable { contents, align })
        };
        Ok(Constant::Global(Global { name, ty, keywords, kind }).into())
    }

    pub(super) fn header(&mut self, line: &'m str) -> Read<Header<'m>> {
        let mut text = Cursor::new(line);
        text.word();
        // A declaration has its metadata first.
        while text.eat(" !") {
            text.word();
        }
        let keywords = leading_keywords(&mut text)?;
        let result = self.attrs_until(&mut text, starts_type)?;
        text.expect(" ")?;
        let result_type = self.ty(&mut text)?;
        text.expect(" @")?;
        let name = Name::parse(text.name()?);
        let start = text;
        let arguments = self.parameters(&mut text)?;
        let list = text.since(start);
        let is_variadic = list == "(...)" || list.ends_with(", ...)");

        let unnamed = if text.eat(" unnamed_addr") { " unnamed_addr" } else { "" };
        text.eat(" local_unnamed_addr");
        let ty = Type::Ptr(address_space(&mut text)?.unwrap_or(0));
        let attrs = if text.eat(" #") {
            self.facts.attribute_group(text.number()?)
        } else if line.starts_with("declare") && name.text().starts_with("llvm.") {
            // The intrinsics that rules declare have their attributes in place.
            self.attrs_until(&mut text, |_| false)?
        } else {
            Attrs::default()
        };
        let params = arguments.iter().map(|param| param.ty).collect();
        let kind = GlobalKind::Function {
            ty: FunctionType { result: result_type, params, is_variadic },
            attrs,
            result,
            params: arguments.iter().map(|param| param.attrs).collect(),
        };
        let keywords = attribute_list(&[keywords, unnamed].concat())?;
        let global = Constant::Global(Global { name, ty, keywords, kind }).into();
        Ok(Header { global, arguments, rest: text })
    }

    /// Also learns their names, for the body.
    fn parameters(&mut self, text: &mut Cursor<'m>) -> Read<Vec<Argument>> {
        let mut arguments = Vec::new();
        text.expect("(")?;
        while !text.eat(")") {
            text.eat(", ");
            if !text.eat("...") {
                let ty = self.ty(text)?;
                let attrs = self.attrs_until(text, |next| next.at("%"))?;
                let spelling = if text.eat(" %") { text.name()? } else { "" };
                let value = Value::Arg(arguments.len() as u32);
                self.locals.extend((!spelling.is_empty()).then_some((spelling, value)));
                arguments.push(Argument { name: Name::parse(spelling), ty, attrs });
            }
        }
        Ok(arguments)
    }
}

/// `(@function, %label)`
pub fn block_address(text: &mut Cursor) -> Read<(Name, Name)> {
    text.expect("(@")?;
    let function = Name::parse(text.name()?);
    text.expect(", %")?;
    let label = Name::parse(text.name()?);
    text.expect(")")?;
    Ok((function, label))
}

/// One `blockaddress(…)` in a text.
#[derive(Debug)]
pub struct AddressMention {
    pub span: Range<usize>,
    pub function: Name,
    pub label: Name,
}

/// Every `blockaddress(…)` that is not inside a string.
pub fn block_addresses(module: &str) -> Vec<AddressMention> {
    const KEYWORD: &str = "blockaddress";
    let (mut mentions, mut scanned) = (Vec::new(), 0);
    // Few modules have any, so only the lines with the keyword are cut into tokens.
    while let Some(found) = memchr::memmem::find(&module.as_bytes()[scanned..], KEYWORD.as_bytes())
    {
        let start = module[..scanned + found].rfind('\n').map_or(0, |end| end + 1);
        scanned = module[start..].find('\n').map_or(module.len(), |length| start + length);
        for keyword in tokens(&module[start..scanned]).filter(|token| token.text == KEYWORD) {
            let mut text = Cursor::new(&module[start + keyword.span.end..]);
            if let Ok((function, label)) = block_address(&mut text) {
                let span = start + keyword.span.start..module.len() - text.rest.len();
                mentions.push(AddressMention { span, function, label });
            }
        }
    }
    mentions
}
