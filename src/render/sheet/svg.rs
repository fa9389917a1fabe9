//! A sheet as SVG. Plain attributes and no style sheet, so that slide programs import it as it is.

use std::fmt::{self, Display, Write};

use super::Sheet;
use super::shape::{CODE, Shape, Step};
use crate::render::layout::Size;
use crate::render::theme::{self, Pen};
use crate::render::xml::Escaped;

impl Sheet {
    pub fn svg(&self) -> String {
        let mut svg = String::new();
        self.write_svg(&mut svg).expect("a string takes anything");
        svg
    }

    fn write_svg(&self, out: &mut String) -> fmt::Result {
        let Size { width, height } = self.size;
        let (font, size, ink, paper) = (theme::FONT, CODE.size(), theme::INK, theme::PAPER);
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="'{font}', Menlo, Consolas, monospace" font-size="{size}" fill="{ink}" text-rendering="geometricPrecision" xml:space="preserve">"#
        )?;
        writeln!(out, "<title>{}</title>", Escaped(&self.title))?;
        writeln!(out, r#"<rect width="{width}" height="{height}" fill="{paper}"/>"#)?;
        self.shapes.iter().try_for_each(|shape| write_shape(out, shape))?;
        writeln!(out, "</svg>")
    }
}

fn write_shape(out: &mut String, shape: &Shape) -> fmt::Result {
    match shape {
        Shape::Frame { rect, radius, fill, border } => {
            let (x, y, width, height) = (rect.left, rect.top, rect.width(), rect.height());
            write!(
                out,
                r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}""#
            )?;
            border.iter().try_for_each(|&pen| write!(out, "{}", Stroked(pen)))?;
            writeln!(out, r#" fill="{fill}"/>"#)
        }
        Shape::Arrow { head: [a, b, c], line, pen } => {
            out.push_str(r#"<path d=""#);
            line.iter().try_for_each(|step| match step {
                Step::Move(to) => write!(out, "M{} {}", to.x, to.y),
                Step::Line(to) => write!(out, "L{} {}", to.x, to.y),
                Step::Round(past, to) => write!(out, "Q{} {} {} {}", past.x, past.y, to.x, to.y),
            })?;
            write!(out, r#""{} fill="none"/>"#, Stroked(*pen))?;
            write!(out, r#"<path d="M{} {}L{} {}L{} {}Z""#, a.x, a.y, b.x, b.y, c.x, c.y)?;
            writeln!(out, r#" fill="{}"/>"#, pen.color)
        }
        Shape::Text { at, text, font, color, bold } => {
            write!(out, r#"<text x="{}" y="{}""#, at.x, at.y)?;
            if font.cell != CODE.cell {
                write!(out, r#" font-size="{}""#, font.size())?;
            }
            if *color != theme::INK {
                write!(out, r#" fill="{color}""#)?;
            }
            out.push_str(if font.is_bold { r#" font-weight="bold">"# } else { ">" });
            write!(out, "{}", Escaped(&text[..bold.start]))?;
            if !bold.is_empty() {
                write!(
                    out,
                    r#"<tspan font-weight="bold">{}</tspan>"#,
                    Escaped(&text[bold.clone()])
                )?;
            }
            writeln!(out, "{}</text>", Escaped(&text[bold.end..]))
        }
    }
}

struct Stroked(Pen);

impl Display for Stroked {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Pen { color, width, dashes } = self.0;
        write!(out, r#" stroke="{color}" stroke-width="{width}""#)?;
        dashes.iter().try_for_each(|[dash, gap]| write!(out, r#" stroke-dasharray="{dash} {gap}""#))
    }
}
