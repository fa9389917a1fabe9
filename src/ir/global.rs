//! What rules may know of the functions and variables that code refers to.

use super::{Attrs, FunctionType, Name, Type};

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Global {
    pub name: Name,
    /// The type of its address.
    pub ty: Type,
    /// Linkage and the like: `internal`, `extern_weak`, `dllimport`, `thread_local`, `constant`.
    pub keywords: Attrs,
    pub kind: GlobalKind,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum GlobalKind {
    Function {
        ty: FunctionType,
        attrs: Attrs,
        result: Attrs,
        params: Vec<Attrs>,
    },
    Variable {
        contents: Type,
        align: Option<u64>,
    },
    Alias,
    /// A function whose address a resolver picks when the program is loaded.
    IFunc,
}

impl Global {
    /// Whether this module's definition is the one that the linker keeps.
    pub fn is_strong_definition(&self) -> bool {
        let others = ["external", "available_externally", "weak_odr", "linkonce_odr"];
        !self.has_any(&others) && !self.has_any(&Self::WEAK_LINKAGES)
    }

    /// With these, the linker may pick a definition that means something else.
    pub(super) const WEAK_LINKAGES: [&str; 4] = ["weak", "linkonce", "common", "extern_weak"];

    /// Whether it is sure to lie in the image that is being linked.
    pub fn is_local(&self) -> bool {
        self.has_any(&["dso_local", "internal", "private", "hidden", "protected"])
    }

    pub fn has_any(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| self.keywords.has(keyword))
    }

    /// The attributes of a function; none for anything else.
    pub fn attrs(&self) -> Attrs {
        if let GlobalKind::Function { attrs, .. } = self.kind { attrs } else { Attrs::default() }
    }

    pub fn result_attrs(&self) -> Attrs {
        if let GlobalKind::Function { result, .. } = self.kind { result } else { Attrs::default() }
    }

    pub fn param_attrs(&self, index: usize) -> Attrs {
        match &self.kind {
            GlobalKind::Function { params, .. } => params.get(index).copied().unwrap_or_default(),
            _ => Attrs::default(),
        }
    }
}

/// A global that rules added on behalf of one function: a lookup table, or an intrinsic.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Addition {
    pub name: Name,
    /// Its line in the module.
    pub definition: String,
}
