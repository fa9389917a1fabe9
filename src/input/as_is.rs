//! Input that LLVM need not accept: its functions as listings, with their faults marked.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Loader, is_source, paste};
use crate::demangle::matching;
use crate::faults::{self, Source};
use crate::terminal::count;
use crate::text::listing::Listing;
use crate::{Error, Result, files, llvm};

pub struct AsIs {
    pub name: String,
    /// Every function with a body.
    pub functions: Vec<Listing>,
    /// Positions in `functions`.
    pub chosen: Vec<usize>,
}

impl Loader<'_> {
    /// Each `-f` must match in at least one of the inputs.
    pub fn load_as_is<const N: usize>(&self, paths: [&Path; N]) -> Result<[AsIs; N]> {
        let mut inputs = paths.iter().map(|it| self.read_as_is(it)).collect::<Result<Vec<_>>>()?;
        let mut chosen = [const { BTreeSet::new() }; N];
        for pattern in self.functions {
            let found = Vec::from_iter(inputs.iter().map(|input| input.matching(pattern)));
            if found.iter().all(Result::is_err) {
                found[0].clone()?;
            }
            chosen.iter_mut().zip(found).for_each(|(all, new)| all.extend(new.unwrap_or_default()));
        }
        for (input, chosen) in inputs.iter_mut().zip(chosen) {
            if !self.functions.is_empty() {
                input.chosen = chosen.into_iter().collect();
            }
            (self.note)(input.verdict());
        }
        inputs.try_into().map_err(|_| Error::internal("an input was lost"))
    }

    fn read_as_is(&self, path: &Path) -> Result<AsIs> {
        let is_piped = path.as_os_str() == "-";
        let name = if is_piped { "<stdin>".into() } else { path.to_string_lossy().into_owned() };
        if self.language.is_some() || is_source(path) {
            let error = Error::new(format!("{name} is source code, and `--as-is` reads IR"));
            return Err(error.with_remedy("leave out `--as-is`"));
        }
        let mut bytes = if is_piped { files::read_standard_input()? } else { files::read(path)? };
        let text = match llvm::is_bitcode(&bytes) {
            true => {
                (self.note)(format!("{name} is bitcode, so its lines are those that LLVM prints"));
                llvm::disassemble(&name, &mut bytes)?
            }
            false => paste::tidied(&bytes),
        };
        let functions = faults::listings(&Source::new(&text));
        if functions.is_empty() {
            let error = Error::new(format!("{name} has no function with a body"));
            return Err(
                error.with_remedy("`--as-is` looks for lines such as `define i32 @f(i32 %x) {`")
            );
        }
        Ok(AsIs { name, chosen: (0..functions.len()).collect(), functions })
    }
}

impl AsIs {
    pub fn listings(&self) -> impl Iterator<Item = &Listing> {
        self.chosen.iter().map(|&at| &self.functions[at])
    }

    fn matching(&self, pattern: &str) -> Result<Vec<usize>> {
        let symbols = Vec::from_iter(self.functions.iter().map(|it| it.name.as_str()));
        let exact = Vec::from_iter((0..symbols.len()).filter(|&at| symbols[at] == pattern));
        if !exact.is_empty() {
            return Ok(exact);
        }
        matching(pattern, "function with a body", &symbols).map_err(|error| error.about(&self.name))
    }

    /// Without faults the text may still be invalid, and nobody should think otherwise.
    fn verdict(&self) -> String {
        let faults = match self.listings().flat_map(Listing::faults).count() {
            0 => "no fault".to_owned(),
            some => count(some, "fault"),
        };
        format!(
            "{}, as it is: {faults} in blocks, edges and names; types are not checked",
            self.name
        )
    }
}
