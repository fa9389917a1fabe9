//! Reading operands, and finding them in text that is otherwise left as it is.

use smallvec::SmallVec;

use super::types::starts_type;
use super::{Cursor, Read, Reader};
use crate::ir::{BinaryOp, BlockId, CastOp, Constant, Int, Name, Op, OtherOp, Type, Value};

/// Whether `word` is a whole constant.
fn is_literal(word: &str) -> bool {
    matches!(word, "true" | "false" | "null" | "none" | "zeroinitializer" | "undef" | "poison")
}

/// Whether `word` makes a constant of the global that follows it.
fn wraps_a_global(word: &str) -> bool {
    matches!(word, "no_cfi" | "dso_local_equivalent")
}

/// Tells a value from an attribute, which is all else that can follow a type.
pub fn starts_value(text: Cursor) -> bool {
    let word = text.peek_word();
    match text.peek() {
        Some(b'a'..=b'z') => {
            is_literal(word)
                || wraps_a_global(word)
                || matches!(
                    word,
                    "c" | "asm" | "getelementptr" | "splat" | "blockaddress" | "ptrauth"
                )
                || CastOp::from_keyword(word).is_some()
                || BinaryOp::from_keyword(word).is_some()
                || OtherOp::from_keyword(word).is_some()
        }
        other => other != Some(b'"'),
    }
}

/// Text with its operands taken out.
#[derive(Default)]
pub struct Template {
    /// With an [`Op::HOLE`] where each operand stood.
    pub text: String,
    pub values: SmallVec<[Value; 2]>,
    /// Every type that the text names outside its operands.
    pub types: SmallVec<[Type; 4]>,
}

impl<'m> Reader<'m> {
    pub(in crate::ir) fn typed_value(&mut self, text: &mut Cursor<'m>) -> Read<(Type, Value)> {
        let ty = self.ty(text)?;
        text.expect(" ")?;
        Ok((ty, self.value(text, ty)?))
    }

    /// `%label`
    pub(super) fn block(&mut self, text: &mut Cursor<'m>) -> Read<BlockId> {
        let start = *text;
        text.expect("%")?;
        let label = text.name()?;
        let entry =
            || self.entry_number.filter(|&number| label.parse() == Ok(number)).map(|_| BlockId(0));
        self.labels.get(label).copied().or_else(entry).map_or_else(|| start.fail(), Ok)
    }

    pub(super) fn value(&mut self, text: &mut Cursor<'m>, ty: Type) -> Read<Value> {
        let start = *text;
        if text.eat("%") {
            return self.locals.get(text.name()?).map_or_else(|| start.fail(), |&local| Ok(local));
        }
        skip_constant(text)?;
        let spelling = text.since(start);
        if let Some(&known) = self.constants.get(&(ty, spelling)) {
            return Ok(known);
        }
        let constant = self.nested(|reader| reader.constant(spelling, ty))?;
        self.constants.insert((ty, spelling), constant);
        Ok(constant)
    }

    fn constant(&mut self, spelling: &'m str, ty: Type) -> Read<Value> {
        let mut text = Cursor::new(spelling);
        let owned = || spelling.to_owned();
        if text.eat("@") {
            return self.facts.global(&Name::parse(text.rest)).map_or_else(|| text.fail(), Ok);
        }
        let constant = match (text.word(), text.peek()) {
            ("true", _) => Constant::Int(Int::new(1, 1)),
            ("false", _) => Constant::Int(Int::new(1, 0)),
            ("null" | "none" | "zeroinitializer", _) => Constant::Zero(ty),
            ("undef", _) => Constant::Undef(ty),
            ("poison", _) => Constant::Poison(ty),
            ("asm", _) => Constant::InlineAsm(owned()),
            ("", Some(b'!')) => Constant::Metadata(owned()),
            ("blockaddress", _) => {
                let (function, label) = super::global::block_address(&mut text)?;
                Constant::BlockAddress { ty, function, label }
            }
            ("c", _) => Constant::Aggregate { ty, text: owned(), parts: Vec::new() },
            ("" | "splat", _) => {
                Constant::Aggregate { ty, text: owned(), parts: self.parts(text, ty)? }
            }
            (word, _) if wraps_a_global(word) => {
                text.expect(" ")?;
                Constant::Expression { ty, text: owned(), parts: vec![self.value(&mut text, ty)?] }
            }
            (_, Some(_)) => {
                Constant::Expression { ty, text: owned(), parts: self.parts(text, Type::Void)? }
            }
            (number, None) => match (ty, number.parse()) {
                (Type::Int(width @ ..=Int::MAX_WIDTH), Ok(value)) => {
                    Constant::Int(Int::from_signed(width, value))
                }
                _ => Constant::Number { ty, text: owned() },
            },
        };
        Ok(constant.into())
    }

    /// The operands between the brackets of a constant of type `ty`.
    fn parts(&mut self, mut text: Cursor<'m>, ty: Type) -> Read<Vec<Value>> {
        if matches!(ty, Type::Struct(record) if record.packed) {
            text.skip_char();
        }
        text.skip_char();
        Ok(self.template(&mut text, usize::MAX, |_| false)?.values.into_vec())
    }

    /// Reads up to the end, or to what `ends` it, and makes holes of the first `most` operands.
    ///
    /// An operand is whatever follows a type after a space, or follows `within`.
    pub(super) fn template(
        &mut self,
        text: &mut Cursor<'m>,
        most: usize,
        ends: impl Fn(Cursor) -> bool,
    ) -> Read<Template> {
        let (mut template, mut copied) = (Template::default(), *text);
        while let Some(next) = text.peek().filter(|_| !ends(*text)) {
            let is_parent_pad = text.eat("within ");
            let ty = match next {
                _ if is_parent_pad => Some(Type::Token),
                b'"' => text.quoted().map(|_| None)?,
                b'!' if !text.eat("!DIArgList(") => text.metadata().map(|_| None)?,
                _ if starts_type(*text) => {
                    let ty = self.ty(text)?;
                    template.types.push(ty);
                    (!text.at(" }") && text.eat(" ")).then_some(ty)
                }
                _ if text.word().is_empty() => {
                    text.skip_char();
                    None
                }
                _ => None,
            };
            let Some(ty) = ty else { continue };
            let before = text.since(copied);
            let value = self.value(text, ty)?;
            if template.values.len() < most {
                template.text.push_str(before);
                template.text.push(Op::HOLE);
                template.values.push(value);
                copied = *text;
            }
            // The bracket of a pad's arguments would otherwise start an array type.
            let _ = is_parent_pad && text.eat(" [");
        }
        template.text.push_str(text.since(copied));
        Ok(template)
    }
}

fn skip_constant(text: &mut Cursor) -> Read<()> {
    match text.peek() {
        Some(b'@') => {
            text.skip_char();
            text.name()?;
        }
        Some(b'!') => _ = text.metadata()?,
        Some(b'{' | b'[' | b'<') => _ = text.bracketed()?,
        _ => match text.name()? {
            word if is_literal(word) => {}
            "c" => _ = text.quoted()?,

            word if wraps_a_global(word) => {
                text.expect(" @")?;
                text.name()?;
            }
            "asm" => {
                skip_keywords(text)?;
                text.quoted()?;
                text.expect(", ")?;
                text.quoted()?;
            }
            word if word.starts_with(|c: char| c.is_ascii_lowercase()) => {
                skip_keywords(text)?;
                text.bracketed()?;
            }
            _number => {}
        },
    }
    Ok(())
}

fn skip_keywords(text: &mut Cursor) -> Read<()> {
    while text.eat(" ") && !text.peek_word().is_empty() {
        text.attribute()?;
    }
    Ok(())
}
