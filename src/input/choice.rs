//! Choosing the functions to work on.

use std::collections::BTreeSet;
use std::path::Path;

use super::project::why_no_code;
use super::{Build, Input, Loader};
use crate::analysis::target;
use crate::demangle::{Pattern, demangle, matching};
use crate::terminal::count;
use crate::text::{Kind, functions, symbol, tokens};
use crate::tools::{Language, crate_name};
use crate::{Error, Function, Result};

impl Loader<'_> {
    pub fn load(&self, path: &Path) -> Result<Input> {
        let input = self.open(path)?;
        let chosen = input.select(self.functions)?;
        if chosen.is_empty() {
            let why = match input.build.as_ref().map(|build| build.language) {
                Some(Language::Rust) => ": one that is generic has code only where it is used",
                _ => "",
            };
            (self.note)(format!("{} defines no function{why}", input.module.name()));
        }
        Ok(Input { chosen, ..input })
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

    /// For one of several modules, of which not each need hold all that was asked for.
    pub fn load_any(&self, path: &Path) -> Result<Input> {
        let mut input = self.open(path)?;
        if !self.functions.is_empty() {
            let matches = self.functions.iter().flat_map(|pattern| input.matching(pattern));
            input.chosen = matches.flatten().collect::<BTreeSet<_>>().into_iter().collect();
        }
        Ok(input)
    }

    /// Each pattern must match in at least one of the two modules.
    pub fn load_pair(&self, [old, new]: [&Path; 2]) -> Result<[Input; 2]> {
        let inputs = [self.load_any(old)?, self.load_any(new)?];
        for pattern in self.functions {
            inputs[1].matching(pattern).or_else(|_| inputs[0].matching(pattern))?;
        }
        Ok(inputs)
    }
}

impl Input {
    /// What `patterns` choose. Each must match a function.
    pub fn select(&self, patterns: &[String]) -> Result<Vec<usize>> {
        if patterns.is_empty() {
            return Ok(self.chosen.clone());
        }
        let matches = patterns.iter().map(|it| self.matching(it)).collect::<Result<Vec<_>>>()?;
        Ok(matches.into_iter().flatten().collect::<BTreeSet<_>>().into_iter().collect())
    }

    /// Matches in the file that was named hide those in the rest of its crate, or in its includes.
    fn matching(&self, text: &str) -> Result<Vec<usize>> {
        let by_name = self.module.select(&[text]);
        let mut all = BTreeSet::from_iter(by_name.iter().flatten().copied());
        if let Some(Build { module: Some(path), file: Some(file), .. }) = &self.build {
            // The names that the functions have when the file is compiled alone serve too.
            let (path, alone) = (format!("{path}::"), format!("{}::", crate_name(file)));
            let pattern = Pattern::new(&demangle(text));
            let names = self.module.definitions().iter().map(|it| demangle(&it.name.readable()));
            let fitting =
                names.enumerate().filter(|(_, name)| pattern.matches(&name.replace(&path, &alone)));
            all.extend(fitting.map(|(index, _)| index));
        }
        let (own, others): (Vec<_>, _) =
            all.into_iter().partition(|it| self.chosen.binary_search(it).is_ok());
        match [own, others].into_iter().find(|found| !found.is_empty()) {
            Some(found) => Ok(found),
            None => by_name.map_err(|unknown| self.why_missing(text).unwrap_or(unknown)),
        }
    }

    fn why_missing(&self, text: &str) -> Option<Error> {
        let (cause, remedy) = if self.removed.iter().any(|it| Pattern::new(text).matches(it)) {
            let remedy = "it was inlined or unused: look at a function that calls it, or prepare with fewer passes";
            (format!("`--prepare` removed `{text}`"), remedy)
        } else {
            let build = self.build.as_ref().filter(|build| build.language == Language::Rust)?;
            why_no_code(build.file.as_ref()?, text)?
        };
        Some(Error::new(cause).about(self.module.name()).with_remedy(remedy))
    }

    /// All functions, or where the module holds a whole crate or a header's includes, the file's own.
    pub(super) fn own_functions(&self) -> Result<Vec<usize>> {
        let mut all = Vec::from_iter(0..self.module.definitions().len());
        if let Some(Build { is_wider: true, file: Some(file), .. }) = &self.build {
            let is_own = self.module.map_functions(&all, |f| {
                let name = f.subprogram().and_then(|node| f.facts().file_of_scope(node));
                Ok(name.and_then(|name| Path::new(&name).canonicalize().ok()).as_ref()
                    == Some(file))
            })?;
            all.retain(|&index| is_own[index]);
        }
        Ok(all)
    }

    /// What `opt` needs to apply the profile that the build names.
    pub fn profile_arguments(&self) -> Vec<String> {
        self.build.iter().flat_map(|build| build.profile_arguments(&self.module)).collect()
    }

    /// A sentence for the user, if no function calls one that `barrier` matches.
    pub fn idle_barrier(&self, barrier: &str) -> Option<String> {
        let callees = functions(self.module.text()).flat_map(|function| {
            let is_called = move |end: usize| function.body[end..].starts_with('(');
            let globals = tokens(function.body).filter(|it| it.kind == Kind::Global);
            globals.filter(move |it| is_called(it.span.end)).map(|it| symbol(it.name()))
        });
        let callees = Vec::from_iter(callees.collect::<BTreeSet<_>>());
        let error = matching(barrier, "callee", &callees).err()?;
        let nearest = error.remedy().map(|it| format!("; {it}")).unwrap_or_default();
        Some(format!("nothing calls `{barrier}`, so that barrier has no effect{nearest}"))
    }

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
