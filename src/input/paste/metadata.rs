//! Dropping metadata whose nodes are not all there. LLVM lets any pass drop an attachment.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Paste, code};
use crate::text::{Kind, assignment, rewrite, tokens_of};

pub fn drop_missing(paste: &mut Paste) {
    let incomplete = incomplete_nodes(paste);
    let mut stand_ins = BTreeSet::new();
    for line in &mut paste.lines {
        if references(code(line)).any(|node| incomplete.contains(node)) {
            let edited =
                if is_dispensable(code(line)) { String::new() } else { without(&incomplete, line) };
            stand_ins.extend(
                references(code(&edited)).filter(|it| incomplete.contains(*it)).map(str::to_owned),
            );
            *line = edited;
        }
    }
    let loops =
        paste.code().filter_map(|code| references(code.split_once("!llvm.loop ")?.1).next());
    let loops: FxHashSet<_> = loops.map(str::to_owned).collect();
    for node in stand_ins {
        // Rules keep a loop's hints apart from those of another, whatever they are.
        let hint = format!("!{{!\"cfglens.unknown.{}\"}}", &node[1..]);
        paste.preamble.push(match loops.contains(&node) {
            true => format!("{node} = distinct !{{{node}, {hint}}}"),
            false => format!("{node} = {hint}"),
        });
    }
    paste.clauses.extend((!incomplete.is_empty()).then(|| "missing metadata dropped".to_owned()));
}

fn references(code: &str) -> impl Iterator<Item = &str> {
    tokens_of(code, &[Kind::Metadata]).filter(|it| it.is_reference()).map(|it| it.text)
}

/// Those that are missing, and those that lead to one.
fn incomplete_nodes(paste: &Paste) -> FxHashSet<String> {
    let (mut defined, mut users) = (FxHashSet::default(), FxHashMap::<_, Vec<_>>::default());
    for (node, body) in paste.code().filter_map(assignment).filter(|it| it.0.starts_with('!')) {
        defined.insert(node);
        references(body).for_each(|used| users.entry(used).or_default().push(node));
    }
    let mut pending: Vec<_> =
        paste.code().flat_map(references).filter(|it| !defined.contains(it)).collect();
    let mut incomplete = FxHashSet::default();
    while let Some(node) = pending.pop() {
        pending.extend(users.remove(node).unwrap_or_default());
        incomplete.insert(node.to_owned());
    }
    incomplete
}

/// Whether the line says nothing without its metadata.
fn is_dispensable(code: &str) -> bool {
    let calls = |name| code.contains(name) && !code.starts_with("declare");
    code.starts_with(['!', '#'])
        || calls("@llvm.dbg.")
        || calls("@llvm.experimental.noalias.scope.decl(")
}

/// Takes out each `, !kind !7`. A node that is an operand stays, as does `!llvm.loop`.
fn without(incomplete: &FxHashSet<String>, line: &str) -> String {
    let mut kind = "";
    rewrite(line, &[Kind::Metadata], |out, token| {
        let before = std::mem::replace(&mut kind, token.text);
        let is_attached = !matches!(before, "" | "!llvm.loop") && incomplete.contains(token.text);
        match out.trim_end().strip_suffix(before).filter(|_| is_attached) {
            Some(kept) => out.truncate(kept.trim_end().trim_end_matches(',').len()),
            None => out.push_str(token.text),
        }
    })
}
