//! Putting a module's text together again. All that no rule changed is copied as LLVM printed it.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Module;
use crate::ir::{Addition, Function, ModuleFacts, Name, Printer, block_addresses};
use crate::text::{Kind, rewrite, spliced};

/// A changed function, printed, with what its change means for the rest of the module.
pub struct Replacement {
    name: Name,
    text: String,
    additions: Vec<Addition>,
    /// For each label in a `blockaddress` of the input: the constant that takes its place.
    addresses: Vec<(Name, String)>,
}

impl Replacement {
    pub fn of(f: &Function) -> Self {
        let (mut printer, global) = (Printer::renumbering(f), f.global());
        let addresses = f.addressed_blocks().map(|(label, block)| {
            let constant = match block {
                Some(block) => {
                    format!("blockaddress(@{}, %{})", global.name, printer.label_of(block))
                }
                // As in LLVM: an address that is not null, and that nothing may jump to.
                None => format!("inttoptr (i32 1 to {})", global.ty),
            };
            (label.clone(), constant)
        });
        let addresses = addresses.collect();
        Self {
            name: global.name.clone(),
            text: printer.function().take(),
            additions: f.additions().to_vec(),
            addresses,
        }
    }
}

impl Module {
    /// The text in pieces of whole lines, which can be written out without a copy of it all.
    pub(crate) fn pieces<'a>(&'a self, replacements: &'a [Replacement]) -> Vec<Cow<'a, str>> {
        pieces(self.facts(), replacements)
    }
}

/// Has LLVM verify `f`, in the place of the function that it was lifted from.
pub fn verify_in_module(f: &Function) -> crate::Result<()> {
    crate::llvm::assemble("LLVM", pieces(f.facts(), &[Replacement::of(f)]).concat()).map(drop)
}

fn pieces<'a>(facts: &'a ModuleFacts, replacements: &'a [Replacement]) -> Vec<Cow<'a, str>> {
    let span = |function: &Replacement| Some(&facts.definition(&function.name)?.span);
    let mut splices: Vec<_> = replacements.iter().filter_map(|it| Some((span(it)?, it))).collect();
    splices.sort_by_key(|(span, _)| span.start);
    splices.dedup_by_key(|(span, _)| span.start);

    let mut added = Additions::default();
    let bodies: Vec<_> =
        splices.iter().map(|(_, function)| added.take_from(function, facts)).collect();

    let (text, functions) = (facts.text(), facts.functions_span());
    // The comment about a function's attributes stays with it.
    let mut copied =
        text[..functions.start].rfind("\n\n").map_or(functions.start, |blank| blank + 1);
    let mut output = vec![text[..copied].into(), added.tables.into()];
    for ((span, _), body) in splices.iter().zip(bodies) {
        output.extend([text[copied..span.start].into(), body]);
        copied = span.end;
    }
    output.extend([
        text[copied..functions.end].into(),
        added.declarations.into(),
        text[functions.end..].into(),
    ]);
    with_addresses_updated(output, replacements)
}

/// The lines that rules have added to the module.
#[derive(Default)]
struct Additions {
    tables: String,
    declarations: String,
    names: FxHashSet<Name>,
    last_suffix: u32,
}

impl Additions {
    /// Returns the function's text, with the names that its tables have got.
    fn take_from<'a>(&mut self, function: &'a Replacement, facts: &ModuleFacts) -> Cow<'a, str> {
        let mut renamed = FxHashMap::default();
        for Addition { name, definition } in &function.additions {
            if let Some(rest) = definition.strip_prefix(&format!("@{name}")) {
                let lasting = self.name_for_table(&function.name, facts);
                self.tables += &format!("@{lasting}{rest}\n");
                renamed.extend((lasting != *name).then(|| (name.to_string(), lasting.to_string())));
            } else if self.names.insert(name.clone()) {
                self.declarations += &format!("\n{definition}\n");
            }
        }
        if renamed.is_empty() {
            return Cow::Borrowed(&function.text);
        }
        Cow::Owned(rewrite(&function.text, &[Kind::Global], |out, global| {
            out.extend(["@", renamed.get(global.name()).map_or(global.name(), String::as_str)]);
        }))
    }

    /// Functions are simplified apart, but LLVM tells tables apart by one counter for the module.
    fn name_for_table(&mut self, function: &Name, facts: &ModuleFacts) -> Name {
        let stem = format!("switch.table.{}", function.text());
        let mut name = Name::from(stem.as_str());
        while facts.has_global(&name) || !self.names.insert(name.clone()) {
            self.last_suffix += 1;
            name = format!("{stem}.{}", self.last_suffix).as_str().into();
        }
        name
    }
}

/// A `blockaddress` may stand anywhere in the module, and must follow its block.
fn with_addresses_updated<'a>(
    pieces: Vec<Cow<'a, str>>,
    replacements: &[Replacement],
) -> Vec<Cow<'a, str>> {
    let mut updates = FxHashMap::default();
    for Replacement { name, addresses, .. } in replacements {
        updates.extend(addresses.iter().map(|(label, constant)| ((name, label), constant)));
    }
    if updates.is_empty() {
        return pieces;
    }
    let update = |text: &str| {
        let mentions = block_addresses(text).into_iter();
        let changes =
            mentions.filter_map(|it| Some((it.span, *updates.get(&(&it.function, &it.label))?)));
        Cow::Owned(spliced(text, changes))
    };
    pieces.iter().map(|piece| update(piece)).collect()
}
