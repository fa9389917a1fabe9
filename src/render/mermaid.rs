//! Pictures as a Mermaid flowchart, for issues and wikis. Mermaid lays it out.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};

use super::picture::{Card, Picture, folded_to, wrap};
use super::theme::{self, Pen, Stroke, Tone};
use crate::{Error, Result};

/// Mermaid's `maxEdges`, and its `maxTextSize` less some room. A diagram cannot raise them.
const MOST_EDGES: usize = 500;
const MOST_TEXT: usize = 49_800;
/// The lines of each block that are kept, one try after another, when the text is too long.
const FOLDS: [usize; 6] = [usize::MAX, 20, 10, 4, 1, 0];
const TITLE_COLUMNS: usize = 80;

/// Fails if Mermaid would refuse it, even without the blocks' code.
pub fn of(pictures: &[Picture], is_bare: bool) -> Result<String> {
    let arrows =
        pictures.iter().flat_map(|it| &it.cards).map(|card| card.arrows.len()).sum::<usize>();
    let ties = if is_bare { 0 } else { pictures.len() };
    if arrows + ties > MOST_EDGES {
        let edges = arrows + ties;
        return Err(Error::new(format!("it has {edges} edges, and Mermaid takes {MOST_EDGES}")));
    }
    let attempts = FOLDS.into_iter().map(|fold| {
        let mut chart = Chart { out: String::new(), is_bare, fold };
        chart.write(pictures).expect("a string takes anything");
        chart.out
    });
    let fitting = attempts.into_iter().find(|text| text.len() <= MOST_TEXT);
    fitting.ok_or_else(|| Error::new("even its names are more text than Mermaid takes"))
}

struct Chart {
    out: String,
    is_bare: bool,
    fold: usize,
}

impl Chart {
    fn write(&mut self, pictures: &[Picture]) -> fmt::Result {
        writeln!(self.out, "flowchart TB\n%% A picture by cfglens")?;
        // Mermaid would break each line of code at 200 pixels, and measure it in another font.
        let font = r#""fontFamily": "monospace""#;
        let settings = format!(
            r#"{font}, "themeVariables": {{{font}}}, "flowchart": {{"wrappingWidth": 2000}}"#
        );
        writeln!(self.out, "%%{{init: {{{settings}}}}}%%")?;
        if !self.is_bare {
            self.write_title(pictures)?;
        }
        for (panel, picture) in pictures.iter().enumerate() {
            let heading = if self.is_bare { " ".to_owned() } else { text(&picture.heading) };
            writeln!(self.out, "subgraph p{panel}[\"{heading}\"]\n  direction TB")?;
            picture.cards.iter().try_for_each(|card| self.write_card(panel, card))?;
            picture.cards.iter().try_for_each(|card| self.write_arrows(panel, card))?;
            writeln!(
                self.out,
                "end\nstyle p{panel} fill:{},stroke:{},color:{}",
                theme::PAPER,
                theme::RULE,
                theme::INK
            )?;
        }
        if !self.is_bare {
            (0..pictures.len()).try_for_each(|panel| writeln!(self.out, "caption ~~~ p{panel}"))?;
        }
        self.write_styles(pictures)
    }

    fn write_title(&mut self, pictures: &[Picture]) -> fmt::Result {
        let lines = |it: &str| {
            Vec::from_iter(wrap(it, TITLE_COLUMNS, 0).iter().map(|it| text(it))).join("<br>")
        };
        let title = pictures.first().map(|it| lines(&it.title)).unwrap_or_default();
        write!(self.out, "caption[\"<b>{title}</b>")?;
        for Picture { heading, caption, .. } in pictures {
            write!(self.out, "<br>{}", lines(&format!("{heading}: {caption}")))?;
        }
        if self.fold != usize::MAX {
            write!(self.out, "<br>Code is left out, since Mermaid takes no more text.")?;
        }
        writeln!(
            self.out,
            "\"]\nstyle caption fill:{},stroke:none,color:{}",
            theme::PAPER,
            theme::INK
        )
    }

    fn write_card(&mut self, panel: usize, card: &Card) -> fmt::Result {
        write!(self.out, "  p{panel}b{}[\"<b>{}</b>", card.id, text(&card.label))?;
        if !card.tag.is_empty() {
            write!(self.out, " <i>({})</i>", text(&card.tag))?;
        }
        let rows =
            if self.fold == 0 { Vec::new() } else { folded_to(card.rows.clone(), self.fold) };
        let has_signs = card.has_signs();
        for row in rows {
            let sign = row.kind.mark().map_or(" ", |(sign, _)| sign);
            let code = if has_signs { format!("{sign} {}", row.text) } else { row.text };
            write!(self.out, "<br>{}", text(&code))?;
        }
        writeln!(self.out, "\"]")
    }

    /// There is no legend, so an arrow says what it is.
    fn write_arrows(&mut self, panel: usize, card: &Card) -> fmt::Result {
        card.arrows.iter().try_for_each(|arrow| {
            let kind = arrow.stroke.name();
            let first_word = kind.split(' ').next().unwrap_or_default();
            let is_said = arrow.label.iter().any(|line| line.contains(first_word));
            let kind = Some(kind).filter(|it| !it.is_empty() && !is_said && !self.is_bare);
            let lines = arrow.label.iter().map(String::as_str).chain(kind).map(text);
            let label = Vec::from_iter(lines).join("<br>");
            let label = if label.is_empty() { label } else { format!("|\"{label}\"|") };
            writeln!(self.out, "  p{panel}b{} -->{label} p{panel}b{}", card.id, arrow.to)
        })
    }

    fn write_styles(&mut self, pictures: &[Picture]) -> fmt::Result {
        let mut nodes = BTreeMap::<(Tone, u32), BTreeSet<String>>::new();
        let (mut links, mut numbers) = (BTreeMap::<Stroke, Vec<String>>::new(), 0_usize..);
        for (panel, picture) in pictures.iter().enumerate() {
            for card in &picture.cards {
                // A node has one colour, and its tag already tells its tone.
                let fill = if card.paper == theme::PAPER { card.tone.fill() } else { card.paper };
                nodes
                    .entry((card.tone, fill.0))
                    .or_default()
                    .insert(format!("p{panel}b{}", card.id));
                for (arrow, number) in card.arrows.iter().zip(&mut numbers) {
                    links.entry(arrow.stroke).or_default().push(number.to_string());
                }
            }
        }
        for (class, ((tone, fill), nodes)) in nodes.into_iter().enumerate() {
            let (fill, border, ink) = (theme::Color(fill), pen(tone.border()), tone.ink());
            writeln!(
                self.out,
                "classDef c{class} fill:{fill},color:{ink},{border},text-align:left"
            )?;
            writeln!(self.out, "class {} c{class}", Vec::from_iter(nodes).join(","))?;
        }
        links.into_iter().try_for_each(|(stroke, links)| {
            writeln!(self.out, "linkStyle {} {}", links.join(","), pen(stroke.pen()))
        })
    }
}

fn pen(Pen { color, width, dashes }: Pen) -> String {
    let dashes = dashes.map(|[dash, gap]| format!(",stroke-dasharray:{dash} {gap}"));
    format!("stroke:{color},stroke-width:{width}px{}", dashes.unwrap_or_default())
}

/// Even between quotes, Mermaid finds HTML, Markdown, formulas, icons, directives and `direction TB`.
/// So a letter becomes an entity unless it is known to mean nothing where it stands.
fn text(plain: &str) -> String {
    let mut out = String::with_capacity(plain.len());
    for (at, letter) in plain.char_indices() {
        let (before, after) = (&plain[..at], &plain[at + letter.len_utf8()..]);
        let is_in_word = before.ends_with(char::is_alphanumeric);
        // These are looked for after entities are read, so a space of no width goes into them.
        if ["$$", r"\n", ":fa-"]
            .iter()
            .any(|it| before.ends_with(&it[..1]) && plain[at..].starts_with(&it[1..]))
        {
            out += "#8203;";
        }
        let code = match letter {
            // HTML would drop it.
            ' ' if before.is_empty() || before.ends_with(' ') => Some('\u{a0}'),
            ' ' if before.ends_with("direction") => Some(letter),
            '%' if before.ends_with('%') => Some(letter),
            '(' if before.ends_with(']') => Some(letter),
            '.' if before.ends_with("www") => Some(letter),
            '@' if is_in_word => Some(letter),
            '_' if is_in_word && after.starts_with(char::is_alphanumeric) => None,
            ' ' | '%' | '(' | ')' | '[' | ']' | '{' | '}' | '.' | ',' | '=' | '+' | '-' | '@'
            | '!' | '/' => None,
            _ => Some(letter).filter(char::is_ascii_punctuation),
        };
        match code {
            Some(code) => out += &format!("#{};", u32::from(code)),
            None => out.push(letter),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::text;

    #[test]
    fn what_mermaid_would_act_on_becomes_an_entity() {
        assert_eq!(text("%a_b = call i32 @f([2 x i8] %c)"), "%a_b = call i32 @f([2 x i8] %c)");
        assert_eq!(text(r#""]<b>`_$$#;"#), "#34;]#60;b#62;#96;#95;#36;#8203;#36;#35;#59;");
        assert_eq!(
            text("%%{init} fa:fa-x direction LR"),
            "%#37;{init} fa#58;#8203;fa-x direction#32;LR"
        );
    }
}
