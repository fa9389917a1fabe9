//! What all functions of a module share: its target, types, globals, attributes and metadata.
//!
//! This is an index into LLVM's printed text. An entry is read when it is first asked for.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::read::{AddressMention, attribute_list, block_addresses};
use super::{Attrs, DataLayout, Function, Global, GlobalKind, Name, Reader, Type, Value};
use crate::text::{Cursor, Entity, Kind, Read, entities, first, span_in};

#[derive(Debug, Default)]
pub struct ModuleFacts {
    text: String,
    triple: String,
    layout: DataLayout,
    has_convergence_loops: bool,
    definitions: Vec<Definition>,
    /// Where the first function is declared or defined, and where the last one ends.
    functions_span: Range<usize>,
    pub(super) types: FxHashMap<Name, Entry<Type>>,
    globals: FxHashMap<Name, Entry<Option<Value>>>,
    groups: FxHashMap<u32, Attrs>,
    group_numbers: FxHashMap<Attrs, u32>,
    addresses: FxHashMap<Name, Vec<AddressMention>>,
    pub(super) metadata_start: usize,
    pub(super) nodes: Vec<Range<usize>>,
}

#[derive(Debug)]
pub(super) struct Entry<T> {
    pub span: Range<usize>,
    pub read: OnceLock<T>,
}

/// A function with a body.
#[derive(Debug, Clone)]
pub struct Definition {
    pub name: Name,
    /// From `define` to the line after the closing brace.
    pub span: Range<usize>,
}

impl ModuleFacts {
    pub fn index(text: String) -> Read<Self> {
        let layout = DataLayout::parse("");
        let mut facts = Self { layout, metadata_start: text.len(), ..Self::default() };
        for entity in entities(&text) {
            let (line, last) = match entity {
                Entity::Function(function) => (function.header, function.text),
                Entity::Line(line) => (line, line),
            };
            let (span, end) = (span_in(&text, line), span_in(&text, last).end);
            let end = end + usize::from(text[end..].starts_with('\n'));
            if line.starts_with('!') {
                facts.metadata_start = span.start;
                break;
            }
            if line.starts_with("define ") || line.starts_with("declare ") {
                let global =
                    first(Kind::Global, line).map_or_else(|| Cursor::new(line).fail(), Ok)?;
                let name = Name::parse(global.name());
                if line.starts_with("define ") {
                    facts
                        .definitions
                        .push(Definition { name: name.clone(), span: span.start..end });
                }
                if facts.functions_span.is_empty() {
                    facts.functions_span.start = span.start;
                }
                facts.functions_span.end = end;
                facts.globals.insert(name, Entry { span, read: OnceLock::new() });
            } else {
                facts.index_line(line, span.start)?;
            }
        }
        for mention in block_addresses(&text) {
            facts.addresses.entry(mention.function.clone()).or_default().push(mention);
        }
        facts.text = text;
        facts.has_convergence_loops =
            facts.has_global(&"llvm.experimental.convergence.loop".into());
        Ok(Self { nodes: facts.index_nodes(), ..facts })
    }

    fn index_line(&mut self, line: &str, start: usize) -> Read<()> {
        let (mut text, end) = (Cursor::new(line), start + line.len());
        if text.eat("@") {
            self.globals.insert(
                Name::parse(text.name()?),
                Entry { span: start..end, read: OnceLock::new() },
            );
        } else if text.eat("%") {
            let name = Name::parse(text.name()?);
            text.expect(" = type ")?;
            self.types
                .insert(name, Entry { span: end - text.rest.len()..end, read: OnceLock::new() });
        } else if text.eat("attributes #") {
            let number = text.number()?;
            text.expect(" = {")?;
            let attrs = attribute_list(text.rest.trim_end_matches('}'))?;
            self.groups.insert(number, attrs);
            self.group_numbers.insert(attrs, number);
        } else if text.eat("target triple = ") {
            text.rest.trim_matches('"').clone_into(&mut self.triple);
        } else if text.eat("target datalayout = ") {
            self.layout = DataLayout::parse(text.rest.trim_matches('"'));
        }
        Ok(())
    }

    /// The whole module, as LLVM prints it.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, span: &Range<usize>) -> &str {
        &self.text[span.clone()]
    }

    /// Empty if the module names no target.
    pub fn triple(&self) -> &str {
        &self.triple
    }

    pub fn layout(&self) -> &DataLayout {
        &self.layout
    }

    /// The type that `text` starts with.
    pub fn read_type(&self, text: &str) -> Option<Type> {
        Reader::new(self).ty(&mut Cursor::new(text)).ok()
    }

    /// The constant that `text` starts with, after its type.
    pub fn read_constant(&self, text: &str) -> Option<Value> {
        Some(Reader::new(self).typed_value(&mut Cursor::new(text)).ok()?.1)
    }

    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    pub fn definition(&self, name: &Name) -> Option<&Definition> {
        let start = self.globals.get(name)?.span.start;
        let position =
            self.definitions.binary_search_by_key(&start, |definition| definition.span.start);
        Some(&self.definitions[position.ok()?])
    }

    pub fn functions_span(&self) -> &Range<usize> {
        &self.functions_span
    }

    pub fn has_global(&self, name: &Name) -> bool {
        self.globals.contains_key(name)
    }

    /// Asked at every merge of two blocks, so it is worked out once.
    pub fn has_convergence_loops(&self) -> bool {
        self.has_convergence_loops
    }

    pub fn global(&self, name: &Name) -> Option<Value> {
        let entry = self.globals.get(name)?;
        *entry.read.get_or_init(|| self.read_global(self.slice(&entry.span)))
    }

    /// Whether the linker or the loader may put a different definition in the place of this one.
    pub fn is_interposable(&self, global: &Global) -> bool {
        let interposes =
            || self.module_flag("SemanticInterposition").is_some_and(|on| on != "i32 0");
        global.has_any(&Global::WEAK_LINKAGES) || !global.is_local() && interposes()
    }

    /// The initial value of a global that neither the program, the linker nor the loader can change.
    pub fn fixed_contents(&self, global: &Global) -> Option<Value> {
        /// It is read afresh each time, so a very large table is left alone.
        const LONGEST: usize = 1 << 16;
        let line = self.slice(&self.globals.get(&global.name)?.span);
        let is_fixed = global.keywords.has("constant")
            && !global.has_any(&["external", "externally_initialized"])
            && !self.is_interposable(global);
        (is_fixed && line.len() <= LONGEST).then(|| Reader::new(self).initializer(line).ok())?
    }

    /// The address that an alias is sure to stand for.
    pub fn aliasee(&self, global: &Global) -> Option<Value> {
        let line = self.slice(&self.globals.get(&global.name)?.span);
        let is_fixed = global.kind == GlobalKind::Alias && !self.is_interposable(global);
        is_fixed.then(|| Reader::new(self).aliasee(line).ok())?
    }

    pub(super) fn read_global(&self, line: &str) -> Option<Value> {
        Reader::new(self).global(line).ok()
    }

    /// Whether any function or call site has the attribute.
    pub fn any_function_has(&self, name: &str) -> bool {
        self.groups.values().any(|attrs| attrs.has(name))
    }

    pub(super) fn attribute_group(&self, number: u32) -> Attrs {
        self.groups.get(&number).copied().unwrap_or_default()
    }

    pub(super) fn group_number(&self, attrs: Attrs) -> Option<u32> {
        self.group_numbers.get(&attrs).copied()
    }

    /// Each `blockaddress` of a block of `function`, anywhere in the input.
    pub fn address_mentions(&self, function: &Name) -> &[AddressMention] {
        self.addresses.get(function).map_or(&[], Vec::as_slice)
    }
}

impl Function {
    /// Another function of the module, as it was loaded, but with its uses in no particular order.
    pub(crate) fn sibling(&self, name: &Name) -> Option<Self> {
        let text = self.facts.slice(&self.facts.definition(name)?.span);
        Reader::new(&self.facts).function(&self.facts, text, None).ok()
    }

    /// What a variable of the module, or one that rules have added, holds when the program starts.
    pub(crate) fn initializer(&self, global: &Global) -> Option<Value> {
        let added = || self.additions.iter().find(|addition| addition.name == global.name);
        let line = match self.facts.globals.get(&global.name) {
            Some(entry) => self.facts.slice(&entry.span),
            None => &added()?.definition,
        };
        Reader::new(&self.facts).initializer(line).ok()
    }
}
