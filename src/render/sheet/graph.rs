//! One picture's cards and arrows: measured, laid out and drawn.

use rustc_hash::FxHashMap;

use super::shape::{CODE, Canvas, NAME};
use crate::render::layout::{Layout, Link, Node, Point, Rect, Size};
use crate::render::picture::{Arrow, Card, Picture};
use crate::render::theme;

const TITLE_BAR: i32 = 23;
/// Between a card's border and its text.
const PADDING: i32 = 9;
/// The strip of the card's colour around its code.
const RIM: i32 = 2;
const ABOVE_CODE: i32 = 3;
const SIGN_COLUMN: i32 = 12;
/// Around the text of a label that sits on its line.
const PILL_PADDING: Size = Size { width: 7, height: 2 };

pub struct Graph<'a> {
    cards: &'a [Card],
    layout: Layout,
}

impl<'a> Graph<'a> {
    /// One for each picture. Those that are versions of one graph are laid out together.
    pub fn all(pictures: &'a [Picture]) -> Vec<Self> {
        let is_version = |it: &Picture| it.is_version && !it.cards.is_empty();
        let lay_out = |pictures: &[Picture]| match pictures {
            [alone] => vec![Layout::of(&nodes(alone))],
            _ => {
                let version =
                    |it: &Picture| (nodes(it), it.cards.iter().map(|card| card.id).collect());
                Layout::abreast(&Vec::from_iter(pictures.iter().map(version)))
            }
        };
        let layouts = pictures.chunk_by(|a, b| is_version(a) && is_version(b)).flat_map(lay_out);
        pictures.iter().zip(layouts).map(|(it, layout)| Self { cards: &it.cards, layout }).collect()
    }

    pub fn size(&self) -> Size {
        Size { width: self.layout.bounds.width(), height: self.layout.bounds.height() }
    }

    pub fn draw(&self, canvas: &mut Canvas, corner: Point) {
        let bounds = self.layout.bounds;
        canvas.origin = Point { x: corner.x - bounds.left, y: corner.y - bounds.top };
        let routed = || {
            let cards = self.cards.iter().zip(&self.layout.routes);
            cards
                .flat_map(|(card, routes)| card.arrows.iter().zip(routes).map(move |it| (card, it)))
        };
        for (_, (arrow, route)) in routed() {
            canvas.arrow(&route.points, arrow.stroke.pen());
        }
        for (card, (arrow, route)) in routed() {
            draw_label(canvas, arrow, route.label, card.fans_out);
        }
        for (card, &rect) in self.cards.iter().zip(&self.layout.blocks) {
            draw_card(canvas, card, rect);
        }
    }
}

/// What the layout needs to know of each card.
pub fn nodes(picture: &Picture) -> Vec<Node> {
    let cards = &picture.cards;
    let position: FxHashMap<_, _> = cards.iter().enumerate().map(|(at, c)| (c.id, at)).collect();
    let node = |card: &Card| {
        let link = |arrow: &Arrow| Link {
            to: position[&arrow.to],
            label: label_size(arrow, card.fans_out),
            style: arrow.stroke as u8,
            aside: arrow.is_unwind
                || cards[position[&arrow.to]].is_doomed && !card.is_doomed
                || picture.is_overlay && arrow.stroke == theme::Stroke::Removed,
        };
        let links = card.arrows.iter().map(link).collect();
        Node { size: card_size(card), links, fans_out: card.fans_out }
    };
    cards.iter().map(node).collect()
}

fn card_size(card: &Card) -> Size {
    let tag = if card.tag.is_empty() { 0 } else { CODE.width(&card.tag) + 2 * CODE.cell };
    let signs = if card.has_signs() { SIGN_COLUMN } else { 0 };
    let code = card.rows.iter().map(|row| signs + CODE.width(&row.text));
    let width = code.fold(NAME.width(&card.label) + tag, i32::max) + 2 * PADDING;
    let body = card.rows.len() as i32 * CODE.line + 2 * ABOVE_CODE + RIM;
    Size { width, height: TITLE_BAR + if card.rows.is_empty() { 1 } else { body } }
}

fn draw_card(canvas: &mut Canvas, card: &Card, rect: Rect) {
    canvas.frame(rect, 5, card.tone.fill(), Some(card.tone.border()));
    let is_bare = card.rows.is_empty() && card.tag.is_empty();
    let inset = if is_bare { (rect.width() - NAME.width(&card.label)) / 2 } else { PADDING };
    let ink = if card.tone == theme::Tone::Unreachable { theme::FAINT_INK } else { theme::INK };
    canvas.text(Point { x: rect.left + inset, y: rect.top + 4 }, &card.label, NAME, ink);
    let tag = Point { x: rect.right - PADDING - CODE.width(&card.tag), y: rect.top + 5 };
    canvas.text(tag, &card.tag, CODE, ink);
    if card.rows.is_empty() {
        return;
    }
    let (left, right) = (rect.left + RIM, rect.right - RIM);
    let body = Rect { left, top: rect.top + TITLE_BAR, right, bottom: rect.bottom - RIM };
    canvas.frame(body, 3, card.paper, None);
    let x = rect.left + PADDING + if card.has_signs() { SIGN_COLUMN } else { 0 };
    for (row, y) in card.rows.iter().zip((body.top + ABOVE_CODE..).step_by(CODE.line as usize)) {
        let ink = row.kind.ink(card.tone);
        if let Some((sign, fill)) = row.kind.mark() {
            // Stripes would hide the heat.
            let fill = if card.paper == theme::PAPER { fill } else { card.paper };
            canvas.frame(Rect { top: y, bottom: y + CODE.line, ..body }, 0, fill, None);
            canvas.text(Point { x: x - SIGN_COLUMN - RIM, y }, sign, CODE, ink);
        }
        canvas.code(Point { x, y }, &row.text, CODE, ink, row.opcode.clone());
    }
}

fn label_size(arrow: &Arrow, is_pill: bool) -> Size {
    let Some(width) = arrow.label.iter().map(|line| CODE.width(line)).max() else {
        return Size::default();
    };
    let padding = if is_pill { PILL_PADDING } else { Size { width: 1, height: 0 } };
    let height = arrow.label.len() as i32 * CODE.line;
    Size { width: width + 2 * padding.width, height: height + 2 * padding.height }
}

fn draw_label(canvas: &mut Canvas, arrow: &Arrow, rect: Rect, is_pill: bool) {
    let pen = arrow.stroke.pen();
    let mut y = rect.top;
    if is_pill && !arrow.label.is_empty() {
        canvas.frame(rect, 9, theme::PAPER, Some(theme::Pen { width: 1.0, dashes: None, ..pen }));
        y += PILL_PADDING.height;
    }
    for line in &arrow.label {
        let x = rect.left + (rect.width() - CODE.width(line)) / 2;
        canvas.code(Point { x, y }, line, CODE, pen.color, 0..line.len());
        y += CODE.line;
    }
}
