//! Putting a module's text together again. All that no rule changed is copied as LLVM printed it.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Module;
use crate::ir::{Addition, Function, Name, Printer, block_addresses};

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
        let mut splices: Vec<_> = replacements
            .iter()
            .filter_map(|replacement| {
                Some((self.facts.definition(&replacement.name)?.span.clone(), replacement))
            })
            .collect();
        splices.sort_by_key(|(span, _)| span.start);
        splices.dedup_by_key(|(span, _)| span.start);

        let mut seen = FxHashSet::default();
        let additions = splices.iter().flat_map(|(_, replacement)| &replacement.additions);
        let additions = additions
            .filter(|addition| seen.insert(&addition.name))
            .map(|addition| &*addition.definition);
        let (variables, declarations): (Vec<_>, Vec<_>) =
            additions.partition(|line| line.starts_with('@'));

        let (text, functions) = (self.text(), self.facts.functions_span());
        // The comment about a function's attributes stays with it.
        let mut copied =
            text[..functions.start].rfind("\n\n").map_or(functions.start, |blank| blank + 1);
        let mut output = vec![&text[..copied]];
        output.extend(variables.into_iter().flat_map(|line| [line, "\n"]));
        for (span, replacement) in &splices {
            output.extend([&text[copied..span.start], &replacement.text]);
            copied = span.end;
        }
        output.push(&text[copied..functions.end]);
        output.extend(declarations.into_iter().flat_map(|line| ["\n", line, "\n"]));
        output.push(&text[functions.end..]);
        with_addresses_updated(output, replacements)
    }
}

/// A `blockaddress` may stand anywhere in the module, and must follow its block.
fn with_addresses_updated<'a>(
    pieces: Vec<&'a str>,
    replacements: &[Replacement],
) -> Vec<Cow<'a, str>> {
    let updates: FxHashMap<_, _> = replacements
        .iter()
        .flat_map(|function| {
            function
                .addresses
                .iter()
                .map(move |(label, constant)| ((&function.name, label), constant))
        })
        .collect();
    if updates.is_empty() {
        return pieces.into_iter().map(Cow::Borrowed).collect();
    }
    let update = |text: &str| {
        let (mut output, mut copied) = (String::with_capacity(text.len()), 0);
        for mention in block_addresses(text) {
            if let Some(constant) = updates.get(&(&mention.function, &mention.label)) {
                output.extend([&text[copied..mention.span.start], constant]);
                copied = mention.span.end;
            }
        }
        Cow::Owned(output + &text[copied..])
    };
    pieces.into_iter().map(update).collect()
}
