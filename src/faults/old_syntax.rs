//! The forms that LLVM 3.6 or an older one was the last to read.

use crate::text::{Kind, tokens};

/// The first such form in `text`: the slice where it stands, and what it is.
pub fn old_syntax(text: &str) -> Option<(&str, String)> {
    // Every form has one of these, and today's IR seldom does.
    let mut lines = text.lines().filter(|it| it.contains('*') || it.contains("= metadata"));
    lines.find_map(|line| {
        let code = tokens(line).filter(|it| it.kind != Kind::Comment);
        let words: Vec<_> = code.map(|it| it.text).collect();
        (0..words.len()).find_map(|at| Some((words[at], old_form(&words[at..])?)))
    })
}

fn old_form(words: &[&str]) -> Option<String> {
    match words {
        [opcode @ ("load" | "getelementptr"), rest @ ..] if starts_with_pointer(rest) => {
            Some(format!("`{opcode}` has no type and comma before its pointer"))
        }
        ["landingpad", rest @ ..] if rest.iter().take(64).any(|&it| it == "personality") => {
            Some("`landingpad` names the personality, which now belongs to the function".to_owned())
        }
        [node, "=", "metadata", ..] if node.starts_with('!') => {
            Some("a metadata node has the type `metadata` in front".to_owned())
        }
        _ => None,
    }
}

/// Whether a value of pointer type comes before the first comma, where today a type stands alone.
fn starts_with_pointer(operands: &[&str]) -> bool {
    let flags = operands.iter().take_while(|it| matches!(**it, "inbounds" | "(")).count();
    let mut depth = 0;
    for pair in operands[flags..].windows(2).take(256) {
        match pair[0] {
            "(" | "[" | "{" | "<" => depth += 1,
            ")" | "]" | "}" | ">" => depth -= 1,
            "," if depth <= 0 => return false,
            "*" if depth == 0 && !matches!(pair[1], "," | "*" | "(" | "addrspace") => return true,
            _ => {}
        }
    }
    false
}
