//! Giving a module another target: the one of a `RUN:` line, or none where `opt` lacks its own.

use super::run_line::RunLine;
use super::{Input, Loader};
use crate::analysis::target::approximation_note;
use crate::llvm::{is_bitcode, linked_llvm};
use crate::terminal::printable;
use crate::{Error, Module, Result, files};

impl Loader<'_> {
    /// The line that `--like-run` names, and the text with that line's target.
    pub(super) fn follow_run_line(&self, bytes: Vec<u8>) -> Result<(Vec<u8>, Option<RunLine>)> {
        let Some(number) = self.like_run else { return Ok((bytes, None)) };
        let text = files::without_byte_order_mark(&bytes);
        let line = RunLine::find(if is_bitcode(&text) { &[] } else { &text }, number)?;
        Ok((retargeted(&text, line.triple.as_deref(), line.layout.as_deref()), Some(line)))
    }

    /// Has `opt` do to the module what is to be done first, and leaves it fit for `opt` if need be.
    pub(super) fn pass_through_opt(&self, input: &mut Input) -> Result<()> {
        let name = input.module.name().to_owned();
        let of_run_line = input.run_line.as_mut().and_then(|it| it.prepare(self.prepare));
        let loader = Loader { prepare: of_run_line.as_deref().or(self.prepare), ..*self };
        let machine = input.run_line.as_ref().map(|it| it.machine.clone()).unwrap_or_default();
        let mut triple = None;
        if self.is_for_opt || loader.prepare.is_some() || !machine.is_empty() {
            self.check_opt_reads_source(input).map_err(|it| it.about(&name))?;
            triple = self.drop_unknown_triple(&mut input.module)?;
        }
        if !machine.is_empty() {
            let marked = self.opt()?.prepare(input.module.source(), "verify", &machine, true);
            input.module = Module::parse(&name, marked.map_err(|it| it.about(&name))?)?;
        }
        loader.run_prepare(input).map_err(|it| it.about(format_args!("{name}: --prepare")))?;
        if let Some(triple) = triple.filter(|_| !self.is_for_opt) {
            let text = retargeted(input.module.text().as_bytes(), Some(&triple), None);
            input.module = Module::parse(&name, text)?;
        }
        Ok(())
    }

    /// Source is compiled by a current compiler, whatever `--opt` names.
    fn check_opt_reads_source(&self, input: &Input) -> Result<()> {
        if input.build.is_none() {
            return Ok(());
        }
        let opt = self.opt()?;
        let version = opt.version()?;
        if version >= linked_llvm() || opt.job(input.module.source())?.succeed().is_ok() {
            return Ok(());
        }
        let message = format!(
            "source is compiled by the compiler that `cfglens doctor` names, whose IR is too new for opt {version}"
        );
        Err(Error::new(message).with_remedy(format!(
            "make the IR with a compiler of LLVM {version}, as in `clang-{version} -S -emit-llvm FILE`, and give that"
        )))
    }

    /// Returns the triple if `opt` has no such target, and takes it off the module.
    fn drop_unknown_triple(&self, module: &mut Module) -> Result<Option<String>> {
        let triple = module.facts().triple().to_owned();
        // The targets whose costs we have are known to `opt`, which saves asking.
        if approximation_note(module.facts()).is_none() || self.opt()?.has_target(&triple)? {
            return Ok(None);
        }
        let name = module.name().to_owned();
        let whose = if self.is_for_opt { "it and our rules run" } else { "it runs" };
        (self.note)(format!(
            "{name}: opt does not know the target `{}`, so {whose} on a copy without the triple, with no target's costs",
            printable(&triple)
        ));
        // The layout may have come from the triple.
        let layout = module.text().lines().find_map(|it| it.strip_prefix("target datalayout = "));
        let source = module.source();
        let text = if is_bitcode(source) { module.text().as_bytes() } else { source };
        let text = retargeted(text, Some(""), layout.map(|it| it.trim_matches('"')));
        *module = Module::parse(&name, text)?;
        Ok(Some(triple))
    }
}

/// The text with these in place of its own. Every line keeps its number, for LLVM's messages.
fn retargeted(text: &[u8], triple: Option<&str>, layout: Option<&str>) -> Vec<u8> {
    let given = [("datalayout", layout), ("triple", triple)];
    let given: Vec<_> = given.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
    let start: String = given.iter().map(|(key, it)| format!("target {key} = \"{it}\" ")).collect();
    let is_replaced = |line: &[u8]| {
        let rest = line.trim_ascii_start().strip_prefix(b"target ").unwrap_or_default();
        given.iter().any(|(key, _)| rest.trim_ascii_start().starts_with(key.as_bytes()))
    };
    let mut out = start.into_bytes();
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        out.extend_from_slice(if is_replaced(line) { b"\n" } else { line });
    }
    out
}
