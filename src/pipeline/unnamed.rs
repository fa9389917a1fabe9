//! Functions without a name. LLVM numbers them afresh in each dump, and `llc` calls them all "".

use rustc_hash::FxHashSet;

use super::Input;
use crate::text::{FunctionText, Kind, functions, is_number, rewrite, span_in, spliced, tokens_of};
use crate::{Module, Result, files};

/// A kind of metadata, with the first number behind it. A name would change what passes may do.
const TAG: &str = "!cfglens.unnamed.";

/// The name under which a function is followed.
pub fn name_of(function: &FunctionText) -> String {
    let mut kinds = tokens_of(function.header, &[Kind::Metadata]);
    kinds.find_map(|it| it.text.strip_prefix(TAG)).map_or_else(|| function.name(), str::to_owned)
}

pub fn are_in(module: &Module) -> bool {
    functions(module.text()).any(|it| is_number(it.printed_name()))
}

/// The module with a tag on each unnamed function.
pub fn tagged(input: &Input) -> Result<Input> {
    edited(input, |text| {
        let unnamed = functions(text).filter(|it| is_number(it.printed_name()));
        let tag = |it: FunctionText| {
            let brace = span_in(text, it.header).end - 1;
            (brace..brace, format!("{TAG}{} !{{}} ", it.printed_name()))
        };
        let tags: Vec<_> = unnamed.map(tag).collect();
        spliced(text, tags.iter().map(|(span, tag)| (span.clone(), tag)))
    })
}

/// The module in which each tagged function has its first number for a name.
pub fn named(input: &Input) -> Result<Input> {
    edited(input, |text| {
        let taken: FxHashSet<_> = functions(text).map(|it| it.printed_name()).collect();
        let unnamed = functions(text).filter(|it| is_number(it.printed_name()));
        let names = unnamed.map(|it| (it.printed_name(), format!("\"{}\"", name_of(&it))));
        let names: Vec<_> = names.filter(|(_, name)| !taken.contains(name.as_str())).collect();
        rewrite(text, &[Kind::Global], |out, global| {
            let name = names.iter().find(|(number, _)| *number == global.name());
            out.extend(["@", name.map_or(global.name(), |(_, name)| name)]);
        })
    })
}

fn edited(input: &Input, edit: impl Fn(&str) -> String) -> Result<Input> {
    let bytes = match input {
        Input::File(path) => files::read(path)?,
        Input::Bytes(bytes) => bytes.clone(),
    };
    Ok(Input::Bytes(edit(Module::parse("the module", bytes)?.text()).into_bytes()))
}
