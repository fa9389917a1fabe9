//! Debug locations for IR that has none. They point into the module's own text.

use std::fmt::Write;

use crate::Module;
use crate::text::{Statement, functions, span_in, spliced, statements};

pub const FILE: &str = "module.ll";

/// The module's text, with a location on each instruction.
pub fn with_own_lines(module: &Module) -> String {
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
