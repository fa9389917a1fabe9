//! Calls, invokes and `callbr`s.

use super::{Attrs, Constant, Global, GlobalKind, Value};

/// All of a call but its operands and its result type.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct CallSite {
    pub tail: Tail,
    /// The calling convention with a space before it, or nothing.
    pub convention: String,
    pub result: Attrs,
    /// Whether the callee's address space is written out.
    pub names_address_space: bool,
    /// The parameter list of a variadic callee, such as `(ptr, ...)`.
    pub variadic_params: Option<String>,
    /// One per argument.
    pub params: Vec<Attrs>,
    /// A `musttail` call that passes its caller's `...` on.
    pub forwards_varargs: bool,
    pub attrs: Attrs,
    pub bundles: Vec<Bundle>,
}

impl CallSite {
    /// Stands among the attributes of a local value that is passed as `metadata ptr %x`.
    pub(super) const WRAPPED_IN_METADATA: &str = "metadata";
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

    /// The function that a direct call names.
    pub fn function(self) -> Option<&'static Global> {
        self.callee()
            .as_global()
            .filter(|global| matches!(global.kind, GlobalKind::Function { .. }))
    }

    pub fn is_inline_asm(self) -> bool {
        matches!(self.callee().as_const(), Some(Constant::InlineAsm(_)))
    }

    /// The name of the intrinsic after `llvm.`, with its type suffixes: `umin.i32`.
    pub fn intrinsic(self) -> Option<&'static str> {
        self.function()?.name.text().strip_prefix("llvm.")
    }

    /// Whether this calls `llvm.NAME`, for any types.
    pub fn is_intrinsic(self, name: &str) -> bool {
        let suffix = self.intrinsic().and_then(|full| full.strip_prefix(name));
        suffix.is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('.'))
    }

    #[inline]
    pub fn has_attr(self, name: &str) -> bool {
        self.site.attrs.has(name) || self.function().is_some_and(|callee| callee.attrs().has(name))
    }

    pub fn result_attr(self, name: &str) -> Option<&'static str> {
        self.site.result.get(name).or_else(|| self.function()?.result_attrs().get(name))
    }

    pub fn param_attr(self, index: usize, name: &str) -> Option<&'static str> {
        let own = self.site.params.get(index)?.get(name);
        own.or_else(|| self.function()?.param_attrs(index).get(name))
    }
}
