//! Pictures laid out on one sheet, as the few kinds of shape that SVG, PNG, PDF and TikZ all draw.

mod glyphs;
mod graph;
mod palette;
mod pdf;
mod png;
mod shape;
mod svg;
mod tikz;

use graph::Graph;
pub use graph::nodes;
use shape::{CODE, Canvas, Font, HEADING, Shape, TITLE};

use super::layout::{Point, Rect, Size};
use super::picture::{self, Picture, wrap};
use super::theme;

const MARGIN: i32 = 20;
/// Room for the pens.
const BARE_MARGIN: i32 = 4;
/// On each side of the line between two panels.
const GUTTER: i32 = 24;
/// Captions and legends get this much room however narrow the graph is.
const NARROWEST_PANEL: i32 = 260;
const NARROWEST_SHEET: i32 = 440;
const WIDEST_TEXT: i32 = 1100;
const MOST_TITLE_LINES: usize = 3;

pub struct Sheet {
    title: String,
    size: Size,
    shapes: Vec<Shape>,
}

impl Sheet {
    /// The pictures side by side, under the first one's title and one legend.
    pub fn new(pictures: &[Picture]) -> Self {
        let graphs = Graph::all(pictures);
        let narrowest = if pictures.len() == 1 { NARROWEST_SHEET } else { NARROWEST_PANEL };
        let widths: Vec<i32> = (graphs.iter().zip(pictures))
            .map(|(graph, it)| graph.size().width.max(narrowest).max(HEADING.width(&it.heading)))
            .collect();
        let (panels, width) = side_by_side(&widths, MARGIN);

        let mut canvas = Canvas::default();
        let mut top = write_title(&mut canvas, title(pictures), width);
        top = draw_legend(&mut canvas, pictures, top, width) + 8;
        let graph_top = (pictures.iter().zip(&panels))
            .map(|(picture, &(left, width))| write_heading(&mut canvas, picture, left, top, width))
            .fold(top, i32::max)
            + 16;
        let bottom = draw_graphs(&mut canvas, &graphs, &panels, [top, graph_top]);
        let size = Size { width: width + 2 * MARGIN, height: bottom + MARGIN };
        Self { title: title(pictures).to_owned(), size, shapes: canvas.shapes }
    }

    /// The graphs alone, for a figure that gets a caption of its own.
    pub fn bare(pictures: &[Picture]) -> Self {
        let graphs = Graph::all(pictures);
        let widths = Vec::from_iter(graphs.iter().map(|graph| graph.size().width));
        let ((panels, width), mut canvas) = (side_by_side(&widths, BARE_MARGIN), Canvas::default());
        let bottom = draw_graphs(&mut canvas, &graphs, &panels, [BARE_MARGIN; 2]);
        let size = Size { width: width + 2 * BARE_MARGIN, height: bottom + BARE_MARGIN };
        Self { title: title(pictures).to_owned(), size, shapes: canvas.shapes }
    }
}

fn title(pictures: &[Picture]) -> &str {
    pictures.first().map_or("", |picture| &picture.title)
}

/// The left side and the width of each panel, and the width of them all.
fn side_by_side(widths: &[i32], left: i32) -> (Vec<(i32, i32)>, i32) {
    let mut next = left;
    let panel = |&width: &i32| {
        let left = next;
        next += width + 2 * GUTTER;
        (left, width)
    };
    (widths.iter().map(panel).collect(), next - left - 2 * GUTTER)
}

// Each of these returns the y at which it ends.

/// The lines between the panels start at the first of the `tops`, and the graphs at the second.
fn draw_graphs(
    canvas: &mut Canvas,
    graphs: &[Graph],
    panels: &[(i32, i32)],
    tops: [i32; 2],
) -> i32 {
    let ([top, y], mut bottom) = (tops, 0);
    for (graph, (left, width)) in graphs.iter().zip(panels) {
        let size = graph.size();
        graph.draw(canvas, Point { x: left + (width - size.width) / 2, y });
        bottom = bottom.max(y + size.height);
    }
    canvas.origin = Point::default();
    for x in panels.iter().skip(1).map(|(left, _)| left - GUTTER) {
        canvas.frame(Rect { left: x, top, right: x + 1, bottom }, 0, theme::RULE, None);
    }
    bottom
}

fn write_title(canvas: &mut Canvas, title: &str, width: i32) -> i32 {
    let mut lines = TITLE.wrap(title, width - TITLE.cell);
    if lines.len() > MOST_TITLE_LINES {
        lines.truncate(MOST_TITLE_LINES);
        lines[MOST_TITLE_LINES - 1].push('…');
    }
    canvas.lines(Point { x: MARGIN, y: MARGIN - 4 }, &lines, TITLE, theme::INK) + 4
}

fn write_heading(canvas: &mut Canvas, picture: &Picture, x: i32, y: i32, width: i32) -> i32 {
    canvas.text(Point { x, y }, &picture.heading, HEADING, theme::INK);
    let caption = CODE.wrap(&picture.caption, width);
    canvas.lines(Point { x, y: y + HEADING.line }, &caption, CODE, theme::FAINT_INK)
}

fn draw_legend(canvas: &mut Canvas, pictures: &[Picture], top: i32, width: i32) -> i32 {
    const SAMPLE: i32 = 28;
    const ROW: i32 = 22;
    let (tones, strokes) = picture::legend(pictures);
    let mut next = Point { x: MARGIN, y: top };
    let mut entry = |canvas: &mut Canvas, name: &str| {
        let length = SAMPLE + CODE.cell + CODE.width(name);
        if next.x + length > MARGIN + width {
            next = Point { x: MARGIN, y: next.y + ROW };
        }
        let at = next;
        canvas.text(Point { x: at.x + SAMPLE + CODE.cell, ..at }, name, CODE, theme::INK);
        next.x += length + 3 * CODE.cell;
        Rect::at(at.x, at.y, Size { width: SAMPLE, height: CODE.line })
    };
    let mut bottom = top;
    for tone in tones {
        let sample = entry(canvas, tone.meaning());
        canvas.frame(sample, 3, tone.fill(), Some(tone.border()));
        bottom = sample.top + ROW;
    }
    for stroke in strokes {
        let sample = entry(canvas, stroke.name());
        let y = i32::midpoint(sample.top, sample.bottom);
        canvas.arrow(&[Point { x: sample.left, y }, Point { x: sample.right, y }], stroke.pen());
        bottom = sample.top + ROW;
    }
    bottom
}

impl Font {
    fn wrap(self, text: &str, width: i32) -> Vec<String> {
        wrap(text, (width.min(WIDEST_TEXT) / self.cell) as usize, 0)
    }
}
