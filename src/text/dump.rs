//! A function of IR apart from its module, as in the dumps between passes.
//!
//! The numbers of metadata nodes and attribute groups shift whenever any function changes, and a
//! dump does not say what they stand for. So listings leave them out, and debug records with them.

use super::builder::Builder;
use super::listing::{Line, Listing};
use super::token::{Kind, find_unquoted, rewrite};
use super::{FunctionText, Instruction};

impl FunctionText<'_> {
    /// The text without what changes when only other functions do, or only the order of uses.
    pub fn essence(&self) -> String {
        let kinds = [Kind::Metadata, Kind::AttributeGroup, Kind::Comment];
        let text = rewrite(self.text, &kinds, |out, token| match token.kind {
            Kind::Comment if !out.is_empty() && !out.ends_with('\n') => trim_end(out),
            _ if token.is_reference() => out.extend([&token.text[..1], "0"]),
            _ => out.push_str(token.text),
        });
        let counts = |line: &&str| !line.is_empty() && !line.starts_with("  uselistorder ");
        super::lines(&text).filter(counts).flat_map(|line| [line, "\n"]).collect()
    }

    pub fn listing(&self) -> Listing {
        let mut builder = Builder::default();
        for (from, block) in self.blocks().into_iter().enumerate() {
            builder.start_block(&block.label, &block.label);
            for (text, comment) in block.instructions.iter().map(Instruction::joined) {
                let (code, metadata) =
                    text.split_at(find_unquoted(&text, ", !").unwrap_or(text.len()));
                let successors = Instruction::new(code).successors();
                builder.edges.extend(successors.map(|(to, kind)| (from, to.to_owned(), kind)));
                builder.blocks[from].ends_in_unreachable = code == "unreachable";
                let [code, metadata] = [code, metadata].map(without_references);
                let source = builder.source(comment);
                builder.blocks[from].lines.push(Line { code, metadata, source, ..Line::default() });
            }
        }
        builder.finish(&self.name())
    }
}

/// The text without the numbers of metadata nodes and attribute groups.
pub fn without_references(text: &str) -> String {
    rewrite(text, &[Kind::Metadata, Kind::AttributeGroup], |out, token| {
        if token.is_reference() { trim_end(out) } else { out.push_str(token.text) }
    })
}

fn trim_end(text: &mut String) {
    text.truncate(text.trim_end().len());
}
