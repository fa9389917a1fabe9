//! Calls, invokes and `callbr`s.

use super::{Attrs, Constant, FunctionType, Global, GlobalKind, Value};

/// All of a call but its operands and its result type.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct CallSite {
    pub ty: FunctionType,
    pub tail: Tail,
    /// The calling convention with a space before it, or nothing.
    pub convention: String,
    pub result: Attrs,
    /// Whether the callee's address space is written out.
    pub names_address_space: bool,

    /// One per argument.
    pub params: Vec<Attrs>,
    /// A `musttail` call that passes its caller's `...` on.
    pub forwards_varargs: bool,
    pub attrs: Attrs,
    pub bundles: Vec<Bundle>,
}

impl CallSite {
    /// Stands among the attributes of a local value that is passed as `metadata ptr %x`.
    pub const WRAPPED_IN_METADATA: &str = "metadata";

    /// A call with no attributes, and no more arguments than its type names.
    pub fn plain(ty: FunctionType) -> Self {
        Self {
            params: vec![Attrs::default(); ty.params.len()],
            ty,
            tail: Tail::Unmarked,
            convention: String::new(),
            result: Attrs::default(),
            names_address_space: false,
            forwards_varargs: false,
            attrs: Attrs::default(),
            bundles: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Tail {
    #[default]
    Unmarked,
    May,
    Must,
    Never,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Bundle {
    pub tag: String,
    /// How many operands it has.
    pub len: usize,
}

/// A call together with its operands. Attributes count whether they are on the call or the callee.
#[derive(Debug, Clone, Copy)]
pub struct Call<'a> {
    pub site: &'static CallSite,
    pub(super) operands: &'a [Value],
}

impl<'a> Call<'a> {
    pub fn args(self) -> &'a [Value] {
        &self.operands[..self.site.params.len()]
    }

    pub fn callee(self) -> Value {
        self.operands[self.operands.len() - 1]
    }

    /// The function that a direct call names, if the call has that function's type. Otherwise
    /// what the function says of its parameters and result does not apply.
    pub fn function(self) -> Option<&'static Global> {
        self.callee().as_global().filter(
            |global| matches!(&global.kind, GlobalKind::Function { ty, .. } if *ty == self.site.ty),
        )
    }

    /// The attributes of the function that is called. They hold whatever type the call has.
    pub fn callee_attrs(self) -> Attrs {
        self.callee().as_global().map(Global::attrs).unwrap_or_default()
    }

    pub fn is_inline_asm(self) -> bool {
        matches!(self.callee().as_const(), Some(Constant::InlineAsm(_)))
    }

    /// The name of the intrinsic after `llvm.`, with its type suffixes: `umin.i32`.
    pub fn intrinsic(self) -> Option<&'static str> {
        let name = self.callee().as_global()?.name.text().strip_prefix("llvm.")?;
        self.function().map(|_| name)
    }

    /// Whether this calls `llvm.NAME`, for any types.
    pub fn is_intrinsic(self, name: &str) -> bool {
        let suffix = self.intrinsic().and_then(|full| full.strip_prefix(name));
        suffix.is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('.'))
    }

    #[inline]
    pub fn has_attr(self, name: &str) -> bool {
        self.attr(name).is_some()
    }

    #[inline]
    pub fn attr(self, name: &str) -> Option<&'static str> {
        self.site.attrs.get(name).or_else(|| self.callee_attrs().get(name))
    }

    /// Each operand bundle's tag, with its operands.
    pub fn bundles(self) -> impl Iterator<Item = (&'static str, &'a [Value])> {
        self.site.bundles.iter().scan(self.site.params.len(), move |next, bundle| {
            let first = std::mem::replace(next, *next + bundle.len);
            Some((&*bundle.tag, &self.operands[first..*next]))
        })
    }

    pub fn result_attr(self, name: &str) -> Option<&'static str> {
        self.site.result.get(name).or_else(|| self.function()?.result_attrs().get(name))
    }

    pub fn param_attr(self, index: usize, name: &str) -> Option<&'static str> {
        let own = self.site.params.get(index)?.get(name);
        own.or_else(|| self.function()?.param_attrs(index).get(name))
    }
}
