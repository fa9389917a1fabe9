//! Reading what `call`, `invoke` and `callbr` have in common.

use smallvec::SmallVec;

use super::operand::starts_value;
use super::types::{address_space, starts_type};
use super::{Cursor, Read, Reader, attribute_list};
use crate::ir::{Bundle, CallSite, Constant, FunctionType, Inst, Type, Value};

/// Calling conventions are too many to list, so they are whatever comes before one of these.
pub fn starts_result_attrs(text: Cursor) -> bool {
    const ATTRS: [&str; 13] = [
        "noundef",
        "nonnull",
        "noalias",
        "zeroext",
        "signext",
        "noext",
        "inreg",
        "align",
        "dereferenceable",
        "dereferenceable_or_null",
        "range",
        "nofpclass",
        "addrspace",
    ];
    text.at("\"") || starts_type(text) || ATTRS.contains(&text.peek_word())
}

impl<'m> Reader<'m> {
    /// Fills in the type and operands of `inst`.
    pub(super) fn call_site(&mut self, text: &mut Cursor<'m>, inst: &mut Inst) -> Read<CallSite> {
        let convention = convention(text)?.to_owned();
        let result = self.attrs_until(text, |next| starts_type(next) || next.at("addrspace("))?;
        let space = address_space(text)?;

        text.expect(" ")?;
        inst.ty = self.ty(text)?;
        text.expect(" ")?;
        let ty =
            FunctionType { result: inst.ty, params: SmallVec::new(), is_variadic: text.eat("(") };
        let names_address_space = space.is_some();
        let mut site = CallSite { convention, result, names_address_space, ..CallSite::plain(ty) };
        while site.ty.is_variadic && !text.eat("...) ") {
            site.ty.params.push(self.ty(text)?);
            text.expect(", ")?;
        }
        let callee = self.value(text, Type::Ptr(space.unwrap_or(0)))?;
        self.arguments(text, inst, &mut site)?;
        if text.eat(" #") {
            site.attrs = self.facts.attribute_group(text.number()?);
        }
        if text.eat(" [ ") {
            self.bundles(text, inst, &mut site)?;
        }
        inst.operands.push(callee);
        Ok(site)
    }

    fn arguments(
        &mut self,
        text: &mut Cursor<'m>,
        inst: &mut Inst,
        site: &mut CallSite,
    ) -> Read<()> {
        text.expect("(")?;
        while !text.eat(")") {
            text.eat(", ");
            if text.eat("...") {
                site.forwards_varargs = true;
                continue;
            }
            let ty = self.ty(text)?;
            let mut attrs =
                self.attrs_until(text, |next| ty == Type::Metadata || starts_value(next))?;
            text.expect(" ")?;
            let start = *text;
            let value = if ty == Type::Metadata && !text.at("!") {
                match self.typed_value(text)?.1 {
                    Value::Const(_) => Constant::Metadata(text.since(start).to_owned()).into(),
                    local => {
                        attrs = attribute_list(CallSite::WRAPPED_IN_METADATA)?;
                        local
                    }
                }
            } else {
                self.value(text, ty)?
            };
            site.ty.params.extend((!site.ty.is_variadic).then_some(ty));
            site.params.push(attrs);
            inst.operands.push(value);
        }
        Ok(())
    }

    fn bundles(&mut self, text: &mut Cursor<'m>, inst: &mut Inst, site: &mut CallSite) -> Read<()> {
        while !text.eat(" ]") {
            text.eat(", ");
            let mut bundle = Bundle { tag: text.quoted()?.trim_matches('"').to_owned(), len: 0 };
            text.expect("(")?;
            while !text.eat(")") {
                text.eat(", ");
                inst.operands.push(self.typed_value(text)?.1);
                bundle.len += 1;
            }
            site.bundles.push(bundle);
        }
        Ok(())
    }
}

fn convention<'t>(text: &mut Cursor<'t>) -> Read<&'t str> {
    let (start, mut ahead) = (*text, *text);
    while ahead.eat(" ") && !starts_result_attrs(ahead) {
        // AVR's conventions are printed with a space too many.
        if !ahead.at(" ") {
            ahead.attribute()?;
        }
        *text = ahead;
    }
    Ok(text.since(start))
}
