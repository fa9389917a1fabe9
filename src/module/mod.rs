//! A loaded module: its functions on demand, and its text with some of them replaced.

mod output;

use std::path::Path;

use rayon::prelude::*;

pub use output::{Replacement, verify_in_module};

use crate::demangle::matching;
use crate::ir::{Definition, Function, ModuleFacts, Reader};
use crate::{Error, Result, files, llvm};

/// A valid LLVM module. Its functions are lifted when they are asked for.
#[derive(Debug)]
pub struct Module {
    name: String,
    source: Vec<u8>,
    loaded: llvm::Loaded,
}

impl Module {
    /// Loads a `.ll` or `.bc` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(&path.to_string_lossy(), files::read(path)?)
    }

    /// Loads IR text or bitcode from memory. `name` is what messages call it.
    pub fn parse(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self> {
        let mut source = bytes.into();
        if let std::borrow::Cow::Owned(decoded) = files::without_byte_order_mark(&source) {
            source = decoded;
        }
        let loaded = llvm::load(name, &mut source)?;
        Ok(Self { name: name.to_owned(), source, loaded })
    }

    /// The first function with a body that `name` matches: a symbol, a demangled name or a glob.
    pub fn function(&self, name: &str) -> Result<Function> {
        self.lift(self.select(&[name])?[0])
    }

    /// Every function with a body, in order.
    pub fn functions(&self) -> Result<Vec<Function>> {
        self.map_functions(&self.select(&[""; 0])?, Ok)
    }

    /// The module as text, with `functions` in place of the ones that they were lifted from.
    pub fn print_with<'f>(&self, functions: impl IntoIterator<Item = &'f Function>) -> String {
        self.pieces(&functions.into_iter().map(Replacement::of).collect::<Vec<_>>()).concat()
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The bytes that were loaded, less any byte-order mark: what the real `opt` is given.
    pub(crate) fn source(&self) -> &[u8] {
        &self.source
    }

    /// Frees those bytes, for a caller that will not run `opt`.
    pub(crate) fn forget_source(&mut self) {
        self.source = Vec::new();
    }

    /// The module as LLVM prints it.
    pub(crate) fn text(&self) -> &str {
        self.facts().text()
    }

    pub(crate) fn facts(&self) -> &ModuleFacts {
        &self.loaded.facts
    }

    pub(crate) fn dropped_debug_info(&self) -> bool {
        self.loaded.dropped_debug_info
    }

    /// The functions with a body. Other methods name them by their position here.
    pub(crate) fn definitions(&self) -> &[Definition] {
        self.facts().definitions()
    }

    /// The functions that any of `patterns` matches, or all if there is none. Each must match one.
    pub(crate) fn select(&self, patterns: &[impl AsRef<str>]) -> Result<Vec<usize>> {
        if patterns.is_empty() {
            return Ok((0..self.definitions().len()).collect());
        }
        let symbols: Vec<_> =
            self.definitions().iter().map(|definition| definition.name.readable()).collect();
        let mut chosen = std::collections::BTreeSet::new();
        for text in patterns.iter().map(AsRef::as_ref) {
            let matches = match symbols.iter().position(|symbol| symbol == text) {
                Some(exact) => Ok(vec![exact]),
                None => matching(text, "function with a body", &symbols),
            };
            chosen.extend(matches.map_err(|error| error.about(&self.name))?);
        }
        Ok(chosen.into_iter().collect())
    }

    pub(crate) fn lift(&self, index: usize) -> Result<Function> {
        self.lift_with(&mut Reader::new(self.facts()), index)
    }

    /// Lifts the chosen functions and works on them, on all cores. The results are in order.
    pub(crate) fn map_functions<T: Send>(
        &self,
        chosen: &[usize],
        work: impl Fn(Function) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let results = chosen.par_iter().map_init(
            || Reader::new(self.facts()),
            |reader, &index| {
                work(self.lift_with(reader, index)?).map_err(|error| error.about(&self.name))
            },
        );
        // Collected first, so that the error is the earliest one however the threads ran.
        results.collect::<Vec<_>>().into_iter().collect()
    }

    fn lift_with<'m>(&'m self, reader: &mut Reader<'m>, index: usize) -> Result<Function> {
        let Definition { name, span } = &self.definitions()[index];
        let llvm::Loaded { facts, orders, .. } = &self.loaded;
        let function = reader.function(facts, facts.slice(span), orders.get(index));
        function.map_err(|cause| Error::new(format!("{}: function @{name}: {cause}", self.name)))
    }
}

#[cfg(test)]
impl Function {
    /// The first function of a module, for tests.
    pub(crate) fn parse(module: &str) -> Self {
        Module::parse("test", module)
            .and_then(|module| module.lift(0))
            .unwrap_or_else(|error| panic!("{error}"))
    }
}
