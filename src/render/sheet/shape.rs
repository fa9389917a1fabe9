//! The shapes on a sheet, and text measured in the cells of a monospace font.

use std::ops::Range;

use crate::render::layout::{Point, Rect};
use crate::render::picture::columns;
use crate::render::theme::{Color, Pen};

/// The width of a letter of DejaVu Sans Mono, in ems.
pub const ADVANCE: f32 = 0.602_06;
const CORNER: i32 = 6;
const HEAD_LENGTH: i32 = 9;
const HEAD_SPREAD: i32 = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Font {
    /// The width of a letter.
    pub cell: i32,
    /// The height of a line.
    pub line: i32,
    pub is_bold: bool,
}

pub const CODE: Font = Font { cell: 7, line: 15, is_bold: false };
pub const NAME: Font = Font { cell: 8, line: 17, is_bold: true };
pub const HEADING: Font = Font { cell: 9, line: 20, is_bold: true };
pub const TITLE: Font = Font { cell: 11, line: 24, is_bold: true };

impl Font {
    /// The size at which DejaVu Sans Mono fills the cell. Other monospace fonts are no wider.
    pub fn size(self) -> f32 {
        (self.cell as f32 / ADVANCE * 100.0).floor() / 100.0
    }

    pub fn width(self, text: &str) -> i32 {
        columns(text) as i32 * self.cell
    }
}

pub enum Shape {
    Frame {
        rect: Rect,
        radius: i32,
        fill: Color,
        border: Option<Pen>,
    },
    /// The line starts at its head, so that the dashes of edges that merge fall on each other.
    Arrow {
        head: [Point; 3],
        line: Vec<Step>,
        pen: Pen,
    },
    /// `at` is the left end of the baseline, and `bold` a range of bytes.
    Text {
        at: Point,
        text: String,
        font: Font,
        color: Color,
        bold: Range<usize>,
    },
}

#[derive(Clone, Copy)]
pub enum Step {
    Move(Point),
    Line(Point),
    /// Past a corner, to a point.
    Round(Point, Point),
}

#[derive(Default)]
pub struct Canvas {
    pub shapes: Vec<Shape>,
    /// Added to every position.
    pub origin: Point,
}

impl Canvas {
    pub fn frame(&mut self, rect: Rect, radius: i32, fill: Color, border: Option<Pen>) {
        let (Point { x, y }, Rect { left, top, right, bottom }) = (self.origin, rect);
        let rect = Rect { left: left + x, top: top + y, right: right + x, bottom: bottom + y };
        self.shapes.push(Shape::Frame { rect, radius, fill, border });
    }

    /// `at` is the top left corner.
    pub fn text(&mut self, at: Point, text: &str, font: Font, color: Color) {
        self.code(at, text, font, color, 0..0);
    }

    pub fn code(&mut self, at: Point, text: &str, font: Font, color: Color, bold: Range<usize>) {
        let at = self.place(Point { y: at.y + font.line * 3 / 4, ..at });
        if !text.is_empty() {
            self.shapes.push(Shape::Text { at, text: text.to_owned(), font, color, bold });
        }
    }

    /// Returns the y under the last line.
    pub fn lines(&mut self, mut at: Point, lines: &[String], font: Font, color: Color) -> i32 {
        for line in lines {
            self.text(at, line, font, color);
            at.y += font.line;
        }
        at.y
    }

    /// A line through `points` with round corners, and a head at the last.
    pub fn arrow(&mut self, points: &[Point], pen: Pen) {
        let points: Vec<Point> = points.iter().rev().map(|&point| self.place(point)).collect();
        let (tip, neck) = (points[0], towards(points[0], points[1], HEAD_LENGTH));
        let spread = HEAD_SPREAD + i32::from(pen.width >= 2.0);
        let (dx, dy) = if tip.x == neck.x { (spread, 0) } else { (0, spread) };
        let barb = |sign: i32| Point { x: neck.x + sign * dx, y: neck.y + sign * dy };

        let mut line = vec![Step::Move(neck)];
        for bend in points.windows(3) {
            let room = |end: Point| ((end.x - bend[1].x).abs() + (end.y - bend[1].y).abs()) / 2;
            let radius = CORNER.min(room(bend[0])).min(room(bend[2]));
            line.push(Step::Line(towards(bend[1], bend[0], radius)));
            line.push(Step::Round(bend[1], towards(bend[1], bend[2], radius)));
        }
        line.push(Step::Line(points[points.len() - 1]));
        self.shapes.push(Shape::Arrow { head: [tip, barb(1), barb(-1)], line, pen });
    }

    fn place(&self, point: Point) -> Point {
        Point { x: point.x + self.origin.x, y: point.y + self.origin.y }
    }
}

/// The outline of a frame.
pub fn rounded(Rect { left, top, right, bottom }: Rect, radius: i32) -> [Step; 9] {
    let at = |x, y| Point { x, y };
    [
        Step::Move(at(left + radius, top)),
        Step::Line(at(right - radius, top)),
        Step::Round(at(right, top), at(right, top + radius)),
        Step::Line(at(right, bottom - radius)),
        Step::Round(at(right, bottom), at(right - radius, bottom)),
        Step::Line(at(left + radius, bottom)),
        Step::Round(at(left, bottom), at(left, bottom - radius)),
        Step::Line(at(left, top + radius)),
        Step::Round(at(left, top), at(left + radius, top)),
    ]
}

/// The control points of the cubic curve that is the same as a [`Step::Round`].
pub fn controls(from: Point, past: Point, to: Point) -> [[f32; 2]; 2] {
    [from, to].map(|end| [end.x + 2 * past.x, end.y + 2 * past.y].map(|sum| sum as f32 / 3.0))
}

fn towards(from: Point, to: Point, distance: i32) -> Point {
    let step = |from: i32, to: i32| from + (to - from).signum() * distance;
    Point { x: step(from.x, to.x), y: step(from.y, to.y) }
}
