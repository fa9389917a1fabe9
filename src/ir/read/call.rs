//! Reading what `call`, `invoke` and `callbr` have in common.

use smallvec::SmallVec;

use super::inst::InstReader;
use super::operand::starts_value;
use super::types::{address_space, starts_type};
use super::{Cursor, Read, attribute_list};
use crate::ir::{Bundle, CallSite, Constant, FunctionType, Type, Value};

/// Calling conventions are too many to list, so they are whatever comes before one of these.
fn starts_result_attrs(text: Cursor) -> bool {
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

impl InstReader<'_, '_> {
    /// Also fills in the instruction's type and operands.
    pub(super) fn call_site(&mut self) -> Read<CallSite> {
        let convention = leading_keywords(&mut self.text)?.to_owned();
        let ends_attrs = |next: Cursor| starts_type(next) || next.at("addrspace(");
        let result = self.reader.attrs_until(&mut self.text, ends_attrs)?;
        let space = address_space(&mut self.text)?;

        self.inst.ty = self.type_after(" ")?;
        self.text.expect(" ")?;
        let is_variadic = self.text.eat("(");
        let ty = FunctionType { result: self.inst.ty, params: SmallVec::new(), is_variadic };
        let names_address_space = space.is_some();
        let mut site = CallSite { convention, result, names_address_space, ..CallSite::plain(ty) };
        while site.ty.is_variadic && !self.text.eat("...) ") {
            site.ty.params.push(self.type_after("")?);
            self.text.expect(", ")?;
        }
        let callee = self.reader.value(&mut self.text, Type::Ptr(space.unwrap_or(0)))?;
        self.arguments(&mut site)?;
        if self.text.eat(" #") {
            site.attrs = self.reader.facts.attribute_group(self.text.number()?);
        }
        if self.text.eat(" [ ") {
            self.bundles(&mut site)?;
        }
        self.inst.operands.push(callee);
        Ok(site)
    }

    fn arguments(&mut self, site: &mut CallSite) -> Read<()> {
        self.text.expect("(")?;
        while !self.text.eat(")") {
            self.text.eat(", ");
            if self.text.eat("...") {
                site.forwards_varargs = true;
                continue;
            }
            let ty = self.reader.ty(&mut self.text)?;
            let ends_attrs = |next: Cursor| ty == Type::Metadata || starts_value(next);
            let mut attrs = self.reader.attrs_until(&mut self.text, ends_attrs)?;
            self.text.expect(" ")?;
            let start = self.text;
            let value = if ty == Type::Metadata && !self.text.at("!") {
                match self.reader.typed_value(&mut self.text)?.1 {
                    Value::Const(_) => Constant::Metadata(self.text.since(start).to_owned()).into(),
                    local => {
                        attrs = attribute_list(CallSite::WRAPPED_IN_METADATA)?;
                        local
                    }
                }
            } else {
                self.reader.value(&mut self.text, ty)?
            };
            site.ty.params.extend((!site.ty.is_variadic).then_some(ty));
            site.params.push(attrs);
            self.inst.operands.push(value);
        }
        Ok(())
    }

    fn bundles(&mut self, site: &mut CallSite) -> Read<()> {
        while !self.text.eat(" ]") {
            self.text.eat(", ");
            let tag = self.text.quoted()?.trim_matches('"').to_owned();
            let mut bundle = Bundle { tag, len: 0 };
            self.text.expect("(")?;
            while !self.text.eat(")") {
                self.operand(if bundle.len == 0 { "" } else { ", " })?;
                bundle.len += 1;
            }
            site.bundles.push(bundle);
        }
        Ok(())
    }
}

/// The keywords before the attributes of a result: a calling convention, and for a function its linkage.
pub fn leading_keywords<'t>(text: &mut Cursor<'t>) -> Read<&'t str> {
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
