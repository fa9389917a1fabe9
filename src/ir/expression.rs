//! Constant expressions, seen as the instructions that they stand for.

use std::borrow::Cow;

use super::{BinaryOp, CastOp, Constant, Flags, Function, Inst, Op, Type, Value};

impl Function {
    /// The operation behind `value`, whether that is an instruction or a constant expression.
    pub(crate) fn operation(&self, value: Value) -> Option<Cow<'_, Inst>> {
        let Some(Constant::Expression { ty, text, parts }) = value.as_const() else {
            return self.def(value).map(Cow::Borrowed);
        };
        self.read_expression(*ty, text, parts).map(Cow::Owned)
    }

    /// The operation behind a constant expression, without the limit that `inrange` puts on its use.
    pub(crate) fn operation_in_any_range(&self, value: Value) -> Option<Inst> {
        let Constant::Expression { ty, text, parts } = value.as_const()? else { return None };
        let (head, operands) = text.split_once(" (")?;
        let head = head.split(" inrange(").next()?;
        self.read_expression(*ty, &format!("{head} ({operands}"), parts)
    }

    fn read_expression(&self, ty: Type, text: &str, parts: &[Value]) -> Option<Inst> {
        let (head, operands) = text.split_once(" (")?;
        let mut words = head.split(' ');
        let op = match words.next()? {
            "getelementptr" => Op::Gep(self.facts().read_type(operands)?),
            keyword => CastOp::from_keyword(keyword)
                .map(Op::Cast)
                .or_else(|| BinaryOp::from_keyword(keyword).map(Op::Binary))?,
        };
        // `inrange` is not understood, and would be lost on whatever is built from the parts.
        let flags = words.map(Flags::from_keyword).collect::<Option<_>>()?;
        Some(Inst::new(op, ty, parts.iter().copied()).with_flags(flags))
    }
}

impl Inst {
    /// The constant expression for a cast or a `getelementptr` whose operands are all constants.
    pub(crate) fn as_expression(&self) -> Option<Value> {
        let operands = Value::typed_list(&self.operands)?;
        let text = match self.op {
            Op::Cast(op) => format!("{} ({operands} to {})", op.keyword(), self.ty),
            Op::Gep(source) => {
                let flags: String =
                    self.flags.iter_names().flat_map(|(name, _)| [" ", name]).collect();
                format!("getelementptr{} ({source}, {operands})", flags.to_lowercase())
            }
            _ => return None,
        };
        Some(Constant::Expression { ty: self.ty, text, parts: self.operands.to_vec() }.into())
    }
}
