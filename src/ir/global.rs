//! What rules may know of the functions and variables that code refers to.

use super::{Attrs, Name, Type};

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
        attrs: Attrs,
        result: Attrs,
        params: Vec<Attrs>,
    },
    Variable {
        contents: Type,
        align: Option<u64>,
    },
    /// An alias or an ifunc.
    Alias,
}

impl Global {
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
