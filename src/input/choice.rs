//! Choosing the functions to work on.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Input, Loader};
use crate::analysis::target;
use crate::terminal::count;
use crate::{Function, Module, Result};

impl Loader<'_> {
    pub fn load(&self, path: &Path) -> Result<Input> {
        let module = self.module(path)?;
        Ok(Input { chosen: self.choose(&module)?, module })
    }

    /// As [`Self::load`], with a note about anything that will be simplified differently from `opt`.
    pub fn load_to_simplify(&self, path: &Path) -> Result<Input> {
        let input = self.load(path)?;
        target::approximation_note(input.module.facts()).into_iter().for_each(self.note);
        if let marked @ 1.. = input.optnone_count() {
            let functions = count(marked, "function") + " marked `optnone`";
            (self.note)(match self.respect_optnone {
                true => format!("skipping {functions}"),
                false => format!(
                    "simplifying {functions}, which opt would skip (`--respect-optnone` does that too)"
                ),
            });
        }
        Ok(input)
    }

    /// Each pattern must match a function.
    pub fn choose(&self, module: &Module) -> Result<Vec<usize>> {
        let chosen = module.select(self.functions)?;
        if chosen.is_empty() {
            (self.note)(format!("{} defines no function", module.name()));
        }
        Ok(chosen)
    }

    /// For one of several modules, of which not each need hold all that was asked for.
    pub fn choose_any(&self, module: &Module) -> Vec<usize> {
        if self.functions.is_empty() {
            return (0..module.definitions().len()).collect();
        }
        let matches = self.functions.iter().flat_map(|pattern| module.select(&[pattern]));
        matches.flatten().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Each pattern must match in at least one of the two modules.
    pub fn load_pair(&self, [old, new]: [&Path; 2]) -> Result<[Input; 2]> {
        let modules = [self.module(old)?, self.module(new)?];
        for pattern in self.functions {
            modules[1].select(&[pattern]).or_else(|_| modules[0].select(&[pattern]))?;
        }
        Ok(modules.map(|module| Input { chosen: self.choose_any(&module), module }))
    }
}

impl Input {
    /// Works on each chosen function, on all cores. The results are in order.
    pub fn map<T: Send>(&self, work: impl Fn(Function) -> Result<T> + Sync) -> Result<Vec<T>> {
        self.module.map_functions(&self.chosen, work)
    }

    fn optnone_count(&self) -> usize {
        let (facts, definitions) = (self.module.facts(), self.module.definitions());
        if !facts.any_function_has("optnone") {
            return 0;
        }
        let global = |&index: &usize| facts.global(&definitions[index].name)?.as_global();
        self.chosen.iter().filter_map(global).filter(|it| it.attrs().has("optnone")).count()
    }
}
