//! The file that debug locations point into. For IR without any, that becomes the module's own text.

use std::fmt::Write;
use std::path::Path;

use indexmap::IndexSet;

use super::atlas::Atlas;
use crate::ir::{InstId, Metadata, Op};
use crate::text::{Statement, functions, span_in, spliced, statements};
use crate::{Function, Module, Result, input};

const FILE: &str = "module.ll";

/// The file that was compiled, as the debug info spells it. For IR it is that of the first unit.
pub fn main_file(loaded: &input::Input, functions: &[Function]) -> String {
    let facts = loaded.module.facts();
    let files: IndexSet<_> =
        functions.iter().filter_map(|f| facts.file_of_scope(f.subprogram()?)).collect();
    let compiled = loaded.build.as_ref().and_then(|build| build.file.as_ref());
    let unit = (0..)
        .map_while(|node| Some((node, facts.node(node)?)))
        .find(|it| it.1.contains("!DICompileUnit("));
    let unit = unit.and_then(|(node, _)| facts.file_of_scope(node)).unwrap_or_default();
    let is_it = |file: &&String| match compiled {
        Some(compiled) => Path::new(file).canonicalize().is_ok_and(|it| it == *compiled),
        // rustc adds `/@/` and a name to that of its unit.
        None => {
            Path::new(file).file_name()
                == Path::new(unit.split("/@/").next().unwrap_or(&unit)).file_name()
        }
    };
    let fallback = || compiled.map(|it| it.display().to_string()).or(files.first().cloned());
    files.iter().find(is_it).cloned().or_else(fallback).unwrap_or(unit.clone())
}

/// rustc inlines before LLVM does, so the test of a `for` is a branch in `Iterator::next`. Each
/// choice that came from another file in that way is given the position of its call in ours.
pub fn claim_inlined(
    module: &Module,
    functions: &[Function],
    atlas: &Atlas,
) -> Result<Option<Module>> {
    let call_in_file = |f: &Function, inst: InstId| {
        let facts = f.facts();
        let outer = |at: &Metadata| facts.location(at)?.inlined_at;
        let is_ours = |at: &Metadata| {
            let file = facts.location(at).and_then(|it| facts.file_of_scope(it.scope));
            file.is_some_and(|file| atlas.is_about(&file))
        };
        let own = f[inst].location().filter(|own| outer(own).is_some() && !is_ours(own))?;
        std::iter::successors(Some(own.clone()), outer).find(is_ours)
    };
    let mut changed = Vec::new();
    for f in functions {
        let insts = f.blocks().flat_map(|block| f.insts(block));
        let choices = insts
            .filter(|&it| matches!(f[it].op, Op::Branch | Op::Switch | Op::Select | Op::ICmp(_)));
        let calls: Vec<_> =
            choices.filter_map(|inst| Some((inst, call_in_file(f, inst)?))).collect();
        if !calls.is_empty() {
            let mut f = f.clone();
            calls.into_iter().for_each(|(inst, call)| f.set_metadata(inst, "dbg", Some(call)));
            changed.push(f);
        }
    }
    (!changed.is_empty())
        .then(|| Module::parse(module.name(), module.print_with(&changed)))
        .transpose()
}

/// Gives IR without debug info some, and returns the text that it points into.
pub fn add(loaded: &mut input::Input) -> Result<Option<String>> {
    let module = &loaded.module;
    if module.text().contains("\n!llvm.dbg.cu = ") {
        return Ok(None);
    }
    let (text, located) = (module.text().to_owned(), with_own_lines(module));
    loaded.module = Module::parse(module.name(), located)?;
    Ok(Some(text))
}

/// The module's text, with a location on each instruction.
fn with_own_lines(module: &Module) -> String {
    let text = module.text();
    let line_ends: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line_of =
        |part: &str| 1 + line_ends.partition_point(|&end| end < span_in(text, part).start);
    let unit = (0..).find(|&node| module.facts().node(node).is_none()).unwrap_or(0);
    let (file, version) = (unit + 1, unit + 2);
    let mut nodes = format!(
        "!llvm.dbg.cu = !{{!{unit}}}\n\
         !{unit} = distinct !DICompileUnit(language: DW_LANG_C, file: !{file}, emissionKind: LineTablesOnly)\n\
         !{file} = !DIFile(filename: \"{FILE}\", directory: \"/\")\n\
         !{version} = !{{i32 2, !\"Debug Info Version\", i32 3}}\n"
    );
    if module.facts().module_flag("Debug Info Version").is_none() {
        _ = writeln!(nodes, "!llvm.module.flags = !{{!{version}}}");
    }
    let mut additions = Vec::new();
    let mut append = |part: &str, more: String| {
        let end = span_in(text, part).end;
        additions.push((end..end, more));
    };
    for (function, scope) in functions(text).zip(version + 1..) {
        _ = writeln!(
            nodes,
            "!{scope} = distinct !DISubprogram(name: \"f\", file: !{file}, line: {}, \
             type: !DISubroutineType(types: !{{}}), spFlags: DISPFlagDefinition, unit: !{unit})",
            line_of(function.header)
        );
        append(function.header.trim_end().trim_end_matches('{'), format!("!dbg !{scope} "));
        for statement in statements(function.body) {
            if let Statement::Instruction(inst) = statement {
                let line = line_of(inst.text);
                let location =
                    format!(", !dbg !DILocation(line: {line}, column: 3, scope: !{scope})");
                append(inst.text.trim_end(), location);
            }
        }
    }
    spliced(text, additions.iter().map(|(span, more)| (span.clone(), more))) + &nodes
}
