//! A picture in Graphviz's DOT language. The same picture always gives the same text.

use graphviz_rust::dot_structures::{
    Attribute, Edge, EdgeTy, Graph, GraphAttributes, Id, Node, NodeId, Stmt, Subgraph, Vertex,
};
use graphviz_rust::printer::{DotPrinter, PrinterContext};

use super::picture::{self, Arrow, Card, Picture, wrap};
use super::theme::{self, Color, Pen, Stroke, Tone};
use super::xml::Escaped;

const TITLE_COLUMNS: usize = 80;
const LEFT: &str = r#"<br align="left"/>"#;

/// Several pictures become a cluster each.
pub fn of(pictures: &[Picture], is_bare: bool) -> String {
    let font = |size: &str| [quoted("fontname", theme::FONT), quoted("fontsize", size)];
    let mut graph = vec![quoted("labelloc", "t"), quoted("ranksep", "0.4")];
    graph.extend((!is_bare).then(|| html("label", &title(pictures))));
    let defaults = [
        GraphAttributes::Graph([&font("10")[..], &graph].concat()),
        GraphAttributes::Node([&font("10")[..], &[quoted("shape", "plain")]].concat()),
        GraphAttributes::Edge([&font("10")[..], &pen(Stroke::Plain.pen())].concat()),
    ];
    let cluster = |(panel, picture): (usize, &Picture)| {
        let label = if is_bare { quoted("label", "") } else { html("label", &caption(picture)) };
        let mut stmts = vec![label.into(), quoted("color", theme::RULE).into()];
        stmts.extend(statements(&format!("p{panel}"), picture));
        Stmt::from(Subgraph { id: Id::Plain(format!("cluster_{panel}")), stmts })
    };
    let body = match pictures {
        [alone] => statements("", alone),
        _ => pictures.iter().enumerate().map(cluster).collect(),
    };
    let stmts = defaults.into_iter().map(Stmt::from).chain(body).collect();
    let graph = Graph::DiGraph { id: Id::Plain("cfg".to_owned()), strict: false, stmts };
    graph.print(&mut PrinterContext::default()) + "\n"
}

/// The ids of the nodes start with `panel`.
fn statements(panel: &str, picture: &Picture) -> Vec<Stmt> {
    let cards = picture.cards.iter();
    let edges = cards.clone().flat_map(|card| card.arrows.iter().map(|it| edge(panel, card, it)));
    cards.map(|card| node(panel, card)).chain(edges).collect()
}

fn lines(plain: &str) -> String {
    Vec::from_iter(wrap(plain, TITLE_COLUMNS, 0).iter().map(|line| text(line))).join("<br/>")
}

fn caption(picture: &Picture) -> String {
    lines(&format!("{}: {}", picture.heading, picture.caption))
}

/// The function's name, the caption of a picture that stands alone, and the legend.
fn title(pictures: &[Picture]) -> String {
    let name = pictures.first().map(|it| lines(&it.title)).unwrap_or_default();
    let name = format!(r#"<font point-size="14"><b>{name} </b></font>"#);
    let caption = pictures.first().filter(|_| pictures.len() == 1).map(caption);
    let (tones, strokes) = picture::legend(pictures);
    let tones =
        tones.into_iter().map(|tone| format!("<td {}>{}</td>", frame(tone), tone.meaning()));
    let strokes = strokes.into_iter().map(|stroke| {
        let sample = if stroke.pen().dashes.is_some() { "╌╌►" } else { "━━►" };
        format!("<td>{}</td>", colored(stroke.pen().color, &format!("{sample} {}", stroke.name())))
    });
    let legend: String = tones.chain(strokes).collect();
    let table = |rows: String| format!(r#"<table border="0" cellspacing="4">{rows}</table>"#);
    let legend = (!legend.is_empty()).then(|| table(format!("<tr>{legend}</tr>")));
    let cells = [name].into_iter().chain(caption).chain(legend);
    table(cells.map(|cell| format!("\n    <tr><td>{cell}</td></tr>")).collect())
}

fn node(panel: &str, card: &Card) -> Stmt {
    let tag = if card.tag.is_empty() { String::new() } else { format!(" ({})", text(&card.tag)) };
    let name = inked(card.tone.ink(), &format!("<b>{} </b>{tag}", text(&card.label)));
    let mut rows = format!(r#"<tr><td align="left">{name}</td></tr>"#);
    if !card.rows.is_empty() {
        rows += &format!(r#"<tr><td align="left" bgcolor="{}">"#, card.paper);
        let has_signs = card.has_signs();
        for row in &card.rows {
            let sign = row.kind.mark().map_or(" ", |(sign, _)| sign);
            let code = if has_signs { format!("{sign} {}", row.text) } else { row.text.clone() };
            // Graphviz drops the line break, but would keep an indent.
            rows += &format!("\n{}{LEFT}", inked(row.kind.ink(card.tone), &text(&code)));
        }
        rows += "</td></tr>";
    }
    let spacing = r#"cellborder="0" cellspacing="0" cellpadding="4""#;
    let table = format!("<table {} {spacing}>{rows}</table>", frame(card.tone));
    Node::new(node_id(panel, card.id), vec![html("label", &table)]).into()
}

fn edge(panel: &str, from: &Card, arrow: &Arrow) -> Stmt {
    let mut attributes = Vec::new();
    if !arrow.label.is_empty() {
        let lines: Vec<_> = arrow.label.iter().map(|line| text(line)).collect();
        attributes.push(html("label", &format!(" {}", lines.join("<br/> "))));
    }
    if arrow.stroke != Stroke::Plain {
        attributes.extend(pen(arrow.stroke.pen()));
    }
    let ty = EdgeTy::Pair(Vertex::N(node_id(panel, from.id)), Vertex::N(node_id(panel, arrow.to)));
    Edge { ty, attributes }.into()
}

fn node_id(panel: &str, id: u32) -> NodeId {
    NodeId(Id::Plain(format!("{panel}b{id}")), None)
}

fn line_style(pen: Pen) -> &'static str {
    match pen.dashes {
        None => "solid",
        Some([dash, gap]) if dash > gap => "dashed",
        Some(_) => "dotted",
    }
}

fn pen(pen: Pen) -> [Attribute; 3] {
    [quoted("color", pen.color), quoted("penwidth", pen.width), quoted("style", line_style(pen))]
}

/// The attributes of a table or cell in this tone.
fn frame(tone: Tone) -> String {
    let (fill, pen) = (tone.fill(), tone.border());
    let style = pen.dashes.map(|_| format!(r#" style="{}""#, line_style(pen))).unwrap_or_default();
    format!(r#"bgcolor="{fill}" color="{}" border="{}"{style}"#, pen.color, pen.width.floor())
}

fn inked(color: Color, markup: &str) -> String {
    if color == theme::INK { markup.to_owned() } else { colored(color, markup) }
}

fn colored(color: Color, markup: &str) -> String {
    format!(r#"<font color="{color}">{markup}</font>"#)
}

/// Even in an HTML-like label, Graphviz expands `\N`, `\E` and their like.
fn text(plain: &str) -> String {
    Escaped(plain).to_string().replace('\\', r"\\")
}

/// Only for our own values: graphviz-rust escapes nothing.
fn quoted(name: &str, value: impl std::fmt::Display) -> Attribute {
    Attribute(Id::Plain(name.to_owned()), Id::Escaped(format!("\"{value}\"")))
}

fn html(name: &str, markup: &str) -> Attribute {
    Attribute(Id::Plain(name.to_owned()), Id::Html(format!("<{markup}>")))
}
