//! One branch in the manner of a compiler's diagnostics, or a table of all.

use unicode_width::UnicodeWidthChar;

use super::{Report, heat, outcome};
use crate::demangle::short_name;
use crate::pipeline::why::answer::{Branch, Copy, Event, Position};
use crate::terminal::{self, BOLD, CYAN, DIM, GREEN, Style, YELLOW, count, printable};

const WIDTH: usize = 100;
const MOST_INSTRUCTIONS: usize = 12;
const MOST_COPIES: usize = 6;
const LONGEST_CELL: usize = 44;

pub fn table(report: &Report) -> String {
    let row = |branch: &Branch| {
        let source = report.line(branch.position.line).unwrap_or("").trim();
        let [function, source] = [&short_name(&branch.function), source].map(cell);
        let (fate, jumps) = (branch.fate.words().to_owned(), branch.jumps().to_string());
        vec![printable(&report.place(branch)), function, fate, jumps, heat(branch), source]
    };
    let place = if report.answer.ir.is_some() { "block" } else { "line" };
    let heads = [place, "function", "fate", "jumps", "heat", "source"];
    terminal::table(&heads, report.by_heat().into_iter().map(row))
}

fn cell(text: &str) -> String {
    let text = printable(&text.split_whitespace().collect::<Vec<_>>().join(" "));
    match text.char_indices().nth(LONGEST_CELL) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

pub fn details(report: &Report) -> String {
    let each = report.answer.branches.iter().map(|branch| report.details(branch, WIDTH));
    each.collect::<Vec<_>>().join("\n")
}

impl Report<'_> {
    /// Sentences are wrapped at `columns`.
    pub(super) fn details(&self, branch: &Branch, columns: usize) -> String {
        let style = if branch.jumps() > 0 { YELLOW } else { GREEN }.bold();
        let (fate, function) = (branch.fate.words(), printable(&short_name(&branch.function)));
        let mut text = format!(
            "{style}{fate}{style:#}{BOLD}: {}{BOLD:#}\n  {CYAN}-->{CYAN:#} {}:{}, in `{function}`\n",
            branch.summary,
            printable(self.name),
            printable(&self.place(branch))
        );
        text += &self.quote(branch.position, "", style);
        let mut section = |title: &str, body: String| {
            if !body.is_empty() {
                text += &format!("\n{BOLD}{title}{BOLD:#}\n{body}");
            }
        };
        section("Assembly", self.assembly(branch));
        section("Story", story(branch, columns));
        section("Reason", self.reasons(branch, columns));
        section("What would change it", remedies(branch, columns));
        text
    }

    /// The line, with a caret under the column, which counts bytes.
    fn quote(&self, Position { line, column }: Position, label: &str, style: Style) -> String {
        let Some(source) = self.line(line) else { return String::new() };
        let shown = |text: &str| printable(&text.replace('\t', "    "));
        let start = (0..column as usize).rfind(|&at| source.is_char_boundary(at)).unwrap_or(0);
        // Generated code can have a whole program on one line.
        let before: Vec<_> = shown(&source[..start]).chars().collect();
        let before = String::from_iter(&before[before.len().saturating_sub(WIDTH)..]);
        let after: String = shown(source[start..].trim_end()).chars().take(WIDTH).collect();
        let indent = " ".repeat(before.chars().filter_map(UnicodeWidthChar::width).sum());
        let number = if self.answer.ir.is_some() { String::new() } else { line.to_string() };
        let caret = format!("^ {label}");
        format!(
            "{CYAN}{number:>5} |{CYAN:#} {before}{after}\n{CYAN}      |{CYAN:#} {indent}{style}{}{style:#}\n",
            caret.trim_end()
        )
    }

    /// Copies that came out alike are shown once.
    fn assembly(&self, branch: &Branch) -> String {
        let mut alike = indexmap::IndexMap::<_, Vec<&Copy>>::new();
        for copy in branch.copies.iter().filter(|copy| !copy.code.is_empty()) {
            alike.entry((copy.fate.words(), copy.jumps, copy.moves)).or_default().push(copy);
        }
        let mut text = String::new();
        for ((fate, ..), copies) in alike.iter().take(MOST_COPIES) {
            if let Some(place) = self.whereabouts(branch, copies[0]) {
                let more =
                    (copies.len() > 1).then(|| format!(", and {} like it", copies.len() - 1));
                text += &format!("  {}{}: {fate}\n", printable(&place), more.unwrap_or_default());
            }
            let code = &copies[0].code;
            text.extend(
                code.iter().take(MOST_INSTRUCTIONS).map(|it| format!("      {}\n", printable(it))),
            );
            if let hidden @ 1.. = code.len().saturating_sub(MOST_INSTRUCTIONS) {
                text += &format!("      {DIM}… and {hidden} more{DIM:#}\n");
            }
        }
        text
    }

    fn reasons(&self, branch: &Branch, columns: usize) -> String {
        let mut distinct = indexmap::IndexMap::new();
        for (copy, reason) in branch.copies.iter().filter_map(|it| Some((it, it.reason.as_ref()?)))
        {
            distinct.entry(&reason.sentence).or_insert((copy, reason));
        }
        let mut text = String::new();
        for (copy, reason) in distinct.values().take(MOST_COPIES) {
            let place = self.whereabouts(branch, copy).filter(|_| distinct.len() > 1);
            text += &wrapped(
                columns,
                &(place.map(|it| format!("({it}) ")).unwrap_or_default() + &reason.sentence),
                "  ",
                "  ",
            );
            match &reason.culprit {
                Some(at) if *at.file == self.answer.file && self.line(at.line).is_some() => {
                    let position = Position { line: at.line, column: at.column };
                    text += &self.quote(position, "this stands in the way", YELLOW);
                }
                Some(at) => text += &format!("  That is at {}:{}.\n", printable(&at.file), at.line),
                None => {}
            }
        }
        text
    }
}

fn story(branch: &Branch, columns: usize) -> String {
    let width = branch.events.iter().map(|event| event.pass.chars().count()).max().unwrap_or(0);
    let tell = |event: &Event| {
        let elsewhere = (event.function != branch.function)
            .then(|| format!(" (in `{}`)", short_name(&event.function)));
        let change = (!event.change.is_empty())
            .then(|| event.change.clone() + &elsewhere.unwrap_or_default());
        let steps = event.steps.iter().map(|(rule, sentence)| format!("{rule}: {sentence}"));
        let remarks = event.remarks.iter().map(|remark| format!("remark: {remark}"));
        let (mut first, rest) = (format!("  {:<width$}  ", event.pass), " ".repeat(width + 4));
        let lines = change.into_iter().chain(steps).chain(remarks);
        lines
            .map(|it| {
                wrapped(
                    columns,
                    &it,
                    &std::mem::replace(&mut first, rest.clone()),
                    &format!("{rest}  "),
                )
            })
            .collect::<String>()
    };
    match branch.events.is_empty() {
        true if branch.jumps() > 0 => "  No pass changed it.\n".to_owned(),
        _ => branch.events.iter().map(tell).collect(),
    }
}

fn remedies(branch: &Branch, columns: usize) -> String {
    let Some(remedies) = &branch.remedies else { return String::new() };
    let mut text = String::new();
    for remedy in remedies {
        text +=
            &wrapped(columns, &format!("{}: {}.", remedy.change, outcome(remedy)), "  - ", "    ");
        text.extend(remedy.flag.iter().map(|flag| format!("        {BOLD}{flag}{BOLD:#}\n")));
    }
    if remedies.is_empty() { "  No remedy is known that does.\n".to_owned() } else { text }
}

fn wrapped(columns: usize, text: &str, first: &str, rest: &str) -> String {
    let options = textwrap::Options::new(columns).initial_indent(first).subsequent_indent(rest);
    let options = options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&printable(text), options) + "\n"
}

/// What the answer leaves out.
pub fn caveats(report: &Report) -> Vec<String> {
    let answer = report.answer;
    let strays = (answer.stray_jumps > 0).then(|| {
        format!("LLVM has left {} in these functions without a line, so a branch may have more than is shown", count(answer.stray_jumps, "jump"))
    });
    let story = (!answer.has_whole_story).then(|| {
        "in a file of this size only the back end is watched; name a line or a function for the whole story".to_owned()
    });
    let none = answer
        .branches
        .is_empty()
        .then(|| format!("{} has no branch in a function with code", printable(report.name)));
    let experiment = answer
        .experiment
        .as_ref()
        .map(|rules| format!("this is an experiment, {rules}: no real compiler gives this result"));
    [experiment, none, strays, story].into_iter().flatten().collect()
}
