//! Putting quotes around symbols that were demangled in place, as in `@max(int, int)(i32 %a, i32 %b)`.

use super::operands::first_type;
use super::{Paste, is_header};
use crate::text::{Cursor, Kind, tokens, tokens_of};

/// Words that go on with a name after a pair of parentheses.
const QUALIFIERS: [&str; 6] = ["const", "volatile", "restrict", "noexcept", "requires", "as"];
/// What may follow an operand with no comma in between.
const AFTER_OPERANDS: [&str; 12] = [
    " = ",
    " to ",
    " ; ",
    " !",
    " #",
    " syncscope(",
    " unordered,",
    " monotonic,",
    " acquire,",
    " release,",
    " acq_rel,",
    " seq_cst,",
];
/// The operators of C++ that look like brackets or separators, longest first.
const OPERATORS: [&str; 16] =
    ["<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "%=", "<", ">", ",", "%", "="];
/// No more of a line is searched for the end of a name.
const LONGEST_NAME: usize = 1 << 16;
/// LLVM takes 1024 bytes, and a character has up to four.
const LONGEST_LABEL: usize = 250;

/// Returns whether there were any.
pub fn quote_demangled(paste: &mut Paste) -> bool {
    let mut any = false;
    for function in paste.lines.chunk_by_mut(|_, next| !is_header(next.trim_start())) {
        any |= quote_labels(function);
    }
    for line in &mut paste.lines {
        if let Some(quoted) = line.contains('@').then(|| with_quotes(line)).flatten() {
            (*line, any) = (quoted, true);
        }
    }
    paste.clauses.extend(any.then(|| "demangled names taken as symbols".to_owned()));
    any
}

/// The block after an inlined call is named for the callee, so a demangler changes it too.
fn quote_labels(function: &mut [String]) -> bool {
    let mut labels = Vec::new();
    for line in function.iter_mut() {
        let code = line.split(" ; preds = ").next().unwrap_or("").trim();
        let is_plain = |label: &str| label.starts_with([';', '"']) || !is_demangled(label);
        if let Some(label) = code.strip_suffix(':').filter(|label| !is_plain(label)) {
            let short = label
                .char_indices()
                .nth(LONGEST_LABEL)
                .map(|(cut, _)| format!("{}.{}", &label[..cut], labels.len()));
            let new = quoted(short.as_deref().unwrap_or(label));
            labels.push((label.to_owned(), new.clone()));
            *line = new + ":";
        }
    }
    // One may be the start of another.
    labels.sort_by_key(|(label, _)| std::cmp::Reverse(label.len()));
    for line in function.iter_mut().filter(|_| !labels.is_empty()) {
        let (mut out, mut rest) = (String::new(), line.as_str());
        while let Some(sign) = rest.find('%') {
            let (before, after) = rest.split_at(sign + 1);
            let label = labels.iter().find(|(old, _)| after.starts_with(old));
            out.extend([before, label.map_or("", |(_, new)| new)]);
            rest = &after[label.map_or(0, |(old, _)| old.len())..];
        }
        *line = out + rest;
    }
    !labels.is_empty()
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\\22"))
}

fn with_quotes(line: &str) -> Option<String> {
    // A name in quotes may have got quotes of its own.
    let line_with_escapes = line.replace("extern \"C\" fn", "extern \\22C\\22 fn");
    let (mut out, mut rest) = (String::new(), line_with_escapes.as_str());
    while let Some(token) = tokens_of(rest, &[Kind::Global, Kind::Comment]).next()
        && token.kind == Kind::Global
    {
        let (before, after) = (&rest[..token.span.start], &rest[token.span.start + 1..]);
        let name = match token.name() {
            quoted if quoted.starts_with('"') => None,
            _ if out.is_empty() && names_function(before) => before_arguments(after),
            _ => operand(after),
        };
        match name.filter(|name| is_demangled(name)) {
            Some(name) => {
                out.extend([before, "@", &quoted(name)]);
                rest = &after[name.len()..];
            }
            None => {
                out += &rest[..token.span.end];
                rest = &rest[token.span.end..];
            }
        }
    }
    Some(out + rest).filter(|out| out != line)
}

/// Whether a symbol after this start of a line has a list of arguments or parameters.
fn names_function(before: &str) -> bool {
    let is_call = tokens(before).any(|it| matches!(it.text, "call" | "invoke"));
    let count = |sign| tokens(before).filter(|it| it.text == sign).count();
    (is_call || is_header(before.trim_start())) && count("(") == count(")")
}

/// A mistake in plain IR, such as a missing comma, must not pass for a name.
fn is_demangled(name: &str) -> bool {
    let has_operand = name.replace("operator%", "").contains(['%', '@']);
    !has_operand
        && (name.contains(['(', '<', '[']) || name.contains("::") || name.contains(" for "))
}

/// Each place in a name that is outside `()`, `[]` and `{}`, up to one that closes a bracket
/// around the name, or to the end.
fn outer_places(text: &str) -> impl Iterator<Item = usize> {
    let (mut depth, mut next) = (0_usize, 0);
    let within = text.char_indices().take_while(|&(at, _)| at < LONGEST_NAME);
    let outer = within.filter(move |&(at, sign)| {
        let is_outer = depth == 0;
        if text[..at].ends_with("operator") {
            let operator = OPERATORS.iter().find(|it| text[at..].starts_with(**it));
            next = at + operator.map_or(0, |it| it.len());
        }
        match sign {
            _ if at < next => return false,
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_outer
    });
    outer.map(|(at, _)| at).chain([text.len()])
}

/// The name of a function, which ends at the first parentheses that hold IR and that IR follows.
fn before_arguments(text: &str) -> Option<&str> {
    let mut open = None;
    for at in outer_places(text) {
        if let Some(start) = open.take()
            && is_argument_list(&text[start..at], text[at..].trim_end())
        {
            return Some(&text[..start]);
        }
        open = text[at..].starts_with('(').then_some(at);
    }
    None
}

fn is_argument_list(list: &str, after: &str) -> bool {
    let Some(inside) = list.strip_prefix('(').and_then(|it| it.strip_suffix(')')) else {
        return false;
    };
    let starts_well =
        matches!(inside, "" | "...") || first_type(inside).is_some_and(|it| inside.starts_with(it));
    let mut rest = Cursor::new(after.trim_start());
    let word = rest.word();
    let is_keyword =
        word.starts_with(|it: char| it.is_ascii_lowercase()) && !QUALIFIERS.contains(&word);
    let goes_on_well = after.is_empty()
        || [", !", " #", " {", " [ ", " !"].iter().any(|it| after.starts_with(it))
        || after.trim_start().starts_with(';') && after.starts_with(' ')
        || after.starts_with(' ') && is_keyword && !rest.rest.starts_with([':', '<']);
    starts_well && goes_on_well
}

/// A name that is used as a value, or that is being defined.
fn operand(text: &str) -> Option<&str> {
    let mut angles = 0_usize;
    for at in outer_places(text) {
        let (name, rest) = text.split_at(at);
        // In a template's arguments, a comparison has blanks on both sides.
        let is_operator = name.ends_with(' ') && !name.ends_with("> ") || name.ends_with('-');
        match rest.bytes().next() {
            None | Some(b')' | b']' | b'}') => return Some(name.trim_end()),
            Some(b',' | b'>') if angles == 0 && !name.ends_with('-') => {
                return Some(name.trim_end());
            }
            Some(b'<')
                if !(name.ends_with(" <")
                    || is_operator && rest[1..].starts_with([' ', '=', '<'])) =>
            {
                angles += 1
            }
            Some(b'>') if !is_operator && !name.ends_with(" >") || name.ends_with("> >") => {
                angles = angles.saturating_sub(1)
            }
            Some(b' ') if angles == 0 && ends_operand(name, rest) => return Some(name.trim_end()),
            _ => {}
        }
    }
    None
}

fn ends_operand(name: &str, rest: &str) -> bool {
    let is_thunk = name.ends_with("thunk") && rest.starts_with(" to ");
    rest.trim_end() == " {" || !is_thunk && AFTER_OPERANDS.iter().any(|it| rest.starts_with(it))
}
