//! The source beside the graph, with each branch's fate in the margin. It needs no script.

use std::collections::BTreeSet;
use std::fmt::Write;

use indexmap::IndexMap;

use super::{Report, heat, terminal};
use crate::demangle::short_name;
use crate::pipeline::why::answer::Branch;
use crate::render::picture::{Detail, Picture};
use crate::render::sheet::Sheet;
use crate::render::xml::Escaped;
use crate::terminal::{printable, unstyled};
use crate::text::listing::Listing;

const STYLE: &str = include_str!("../../../web/why.css");
/// How many lines are shown around each branch.
const CONTEXT: u32 = 4;
const LARGEST_GRAPH: usize = 300;
const LONGEST_BLOCK: usize = 12;

pub fn html(report: &Report) -> String {
    let mut functions = IndexMap::<&str, Vec<&Branch>>::new();
    report
        .answer
        .branches
        .iter()
        .for_each(|it| functions.entry(&it.function).or_default().push(it));
    let (name, pipeline) = (text(report.name), text(&report.answer.pipeline));
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
         <meta name=\"generator\" content=\"cfglens\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\
         <link rel=\"icon\" href=\"data:,\">\
         <title>{name}: why</title><style>{STYLE}</style></head><body>\
         <header><h1>{name}</h1><p>What <code>{pipeline}</code> makes of each branch. Open a fate for its story.</p>"
    );
    terminal::caveats(report)
        .iter()
        .for_each(|it| _ = write!(page, "<p class=\"note\">Note: {}.</p>", text(it)));
    page += "</header><main>";
    // Instances of a template share their lines, and only the first of those may have the link.
    let mut linked = BTreeSet::new();
    for (function, branches) in &functions {
        _ = write!(
            page,
            "<section><h2>{}</h2><div class=\"pair\"><div class=\"source\">",
            text(&short_name(function))
        );
        page += &source(report, branches, &mut linked);
        page += "</div><div class=\"graph\" tabindex=\"0\" role=\"group\" aria-label=\"Optimised graph\">";
        let holders = branches.iter().flat_map(|it| &it.copies).map(|copy| copy.holder.as_str());
        let graph = |name| report.answer.graphs.iter().find(|it| it.name == name);
        page += &picture([*function].into_iter().chain(holders).find_map(graph), branches);
        page += "</div></div></section>";
    }
    page + "</main></body></html>\n"
}

fn text(words: &str) -> String {
    Escaped(&printable(&words.replace('\t', "    "))).to_string()
}

fn source(report: &Report, branches: &[&Branch], linked: &mut BTreeSet<u32>) -> String {
    let around = |branch: &&Branch| {
        branch.position.line.saturating_sub(CONTEXT).max(1)..=branch.position.line + CONTEXT
    };
    let (mut html, mut last) = (String::new(), 0);
    for number in branches.iter().flat_map(around).collect::<BTreeSet<_>>() {
        let here: Vec<_> = branches.iter().filter(|it| it.position.line == number).collect();
        let Some(code) = report.line(number).or((!here.is_empty()).then_some("")) else { continue };
        let gap = if last > 0 && number > last + 1 { " after-gap" } else { "" };
        let row = format!(
            "<span class=\"number\">{number}</span><code>{}</code>",
            text(&code.chars().take(200).collect::<String>())
        );
        let badge = |branch: &&&Branch| {
            let class = if branch.jumps() > 0 { "jumps" } else { "straight" };
            format!(
                "<span class=\"fate {class}\" title=\"heat {}\">{}</span>",
                heat(branch),
                branch.fate.words()
            )
        };
        let margin =
            format!("<span class=\"margin\">{}</span>", here.iter().map(badge).collect::<String>());
        if here.is_empty() {
            _ = write!(html, "<div class=\"line{gap}\">{margin}{row}</div>");
        } else {
            let story: Vec<_> =
                here.iter().map(|it| unstyled(&report.details(it, usize::MAX))).collect();
            let id = if linked.insert(number) {
                format!(" id=\"line-{number}\"")
            } else {
                String::new()
            };
            let open = if report.answer.branches.len() == here.len() { " open" } else { "" };
            _ = write!(
                html,
                "<details{id}{open}><summary class=\"line{gap}\">{margin}{row}</summary><pre tabindex=\"0\">{}</pre></details>",
                story.join("\n").lines().map(story_line).collect::<String>()
            );
        }
        last = number;
    }
    html
}

/// The browser wraps it, unless it is quoted source or the caret that points into that.
fn story_line(line: &str) -> String {
    let is_quote =
        line.trim_start_matches(|it: char| it == ' ' || it.is_ascii_digit()).starts_with('|');
    let class = if is_quote { " class=\"quote\"" } else { "" };
    format!("<span{class}>{}\n</span>", Escaped(line))
}

/// The optimised function. A block that ends in one of the branches is tagged with its line.
fn picture(graph: Option<&Listing>, branches: &[&Branch]) -> String {
    let Some(listing) = graph else { return "<p>Nothing is left of this function.</p>".to_owned() };
    if listing.blocks.len() > LARGEST_GRAPH {
        return format!(
            "<p>The optimised function has {} blocks, too many to show here.</p>",
            listing.blocks.len()
        );
    }
    let mut picture = Picture::of(
        listing,
        "optimised",
        Detail { fold: Some(LONGEST_BLOCK), ..Detail::default() },
    );
    for (card, block) in
        picture.cards.iter_mut().zip(&listing.blocks).filter(|it| it.1.edges.len() > 1)
    {
        let source = block.lines.last().and_then(|line| line.source.as_ref());
        let is_ours = |line: &u32| branches.iter().any(|branch| branch.position.line == *line);
        if let Some(line) = source.map(|it| it.line).filter(is_ours) {
            card.tag = format!("{}, line {line}", card.tag).trim_start_matches(", ").to_owned();
        }
    }
    let svg = Sheet::new(&[picture]).svg();
    svg[svg.find("<svg").unwrap_or(0)..].to_owned()
}
