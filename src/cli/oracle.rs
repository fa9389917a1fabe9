//! The three modules of any comparison: the input, the real `opt`'s result, and ours.

use crate::check::parity::{self, FunctionParity};
use crate::module::Replacement;
use crate::tools::{Opt, SimplifyCfg};
use crate::{Error, Module, Result};

pub fn by_opt(input: &Module, opt: &Opt, settings: &SimplifyCfg) -> Result<Module> {
    let bitcode = opt.simplifycfg(input.source(), settings);
    let result = bitcode.and_then(|bitcode| Module::parse("opt's result", bitcode));
    let result = result.map_err(|error| error.about(input.name()))?;
    // Callers pair the functions by position.
    let [given, returned] = [input, &result].map(|it| it.definitions().iter().map(|it| &it.name));
    if !given.eq(returned) {
        let error = Error::new(format!("`{}` gave back a module with other functions", opt.tool()));
        return Err(error
            .about(input.name())
            .with_remedy("it must run only the passes that it is given"));
    }
    Ok(result)
}

/// Our result as LLVM reads it back, which also verifies it.
pub fn ours(input: &Module, changed: impl IntoIterator<Item = Replacement>) -> Result<Module> {
    let text = input.pieces(&changed.into_iter().collect::<Vec<_>>()).concat();
    Module::parse("the result", text).map_err(|error| Error::internal(error).about(input.name()))
}

/// One for each function with a body.
pub fn verdicts(input: &Module, by_opt: &Module, ours: &Module) -> Vec<FunctionParity> {
    let [input, by_opt, ours] = [input, by_opt, ours].map(|module| module.text().as_bytes());
    parity::compare(input, by_opt, ours)
}
