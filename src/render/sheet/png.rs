//! A sheet as PNG.
//!
//! It is painted and compressed a band at a time, so memory does not grow with its height, and each
//! letter is rasterised once and then copied.

use std::io::Write;

use tiny_skia::{FillRule, Paint, Path, PathBuilder, Pixmap, StrokeDash, Transform};

use super::Sheet;
use super::glyphs::Glyphs;
use super::palette::Palette;
use super::shape::{Shape, Step, rounded};
use crate::render::layout::{Point, Size};
use crate::render::theme::{self, Color, Pen};
use crate::{Error, Result};

/// Past these, browsers and image viewers refuse a picture or run out of memory.
const LONGEST_SIDE: i32 = 65_535;
const MOST_PIXELS: i64 = 1 << 28;
/// A sheet of up to this area gets two pixels per unit, to stay sharp on a slide.
const SLIDE_AREA: i64 = 1_000_000;
const BAND_HEIGHT: i32 = 64;
/// How far pens, arrowheads and letters reach beyond their shape's points.
const BLEED: i32 = 24;

impl Sheet {
    /// Fails if the picture would be too large to open. It is never shrunk.
    pub fn png(&self) -> Result<Vec<u8>> {
        let Size { width, height } = self.size;
        let area = i64::from(width) * i64::from(height);
        if width.max(height) > LONGEST_SIDE || area > MOST_PIXELS {
            return Err(Error::new(format!("{width} × {height} pixels is too large to read")));
        }
        let scale = if area <= SLIDE_AREA { 2 } else { 1 };
        self.encode(scale).map_err(|cause| Error::new(format!("cannot make a PNG: {cause}")))
    }

    fn encode(&self, scale: i32) -> Result<Vec<u8>, png::EncodingError> {
        let (width, height) = ((self.size.width * scale) as u32, (self.size.height * scale) as u32);
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        let mut palette = Palette::of(&self.shapes);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette.bytes());
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header()?;
        let mut rows = writer.stream_writer()?;

        let pixels =
            Pixmap::new(width, (BAND_HEIGHT * scale) as u32).expect("the size was checked");
        let mut band = Band { pixels, top: 0, scale, glyphs: Glyphs::default() };
        let mut indices = vec![0; width as usize];
        for shapes in self.bands() {
            band.pixels.fill(skia_color(theme::PAPER));
            shapes.into_iter().for_each(|shape| band.paint(shape));
            let lines = (self.size.height - band.top).min(BAND_HEIGHT) * scale;
            let mut above = &[][..];
            for row in band.pixels.data().chunks(4 * width as usize).take(lines as usize) {
                if row != above {
                    palette.convert(row, &mut indices);
                }
                rows.write_all(&indices)?;
                above = row;
            }
            band.top += BAND_HEIGHT;
        }
        rows.finish()?;
        writer.finish()?;
        Ok(file)
    }

    /// The shapes that touch each band, in the order of painting.
    fn bands(&self) -> Vec<Vec<&Shape>> {
        let band_at = |y: i32| (y.clamp(0, self.size.height - 1) / BAND_HEIGHT) as usize;
        let mut bands = vec![Vec::new(); band_at(i32::MAX) + 1];
        for shape in &self.shapes {
            let (top, bottom) = match shape {
                Shape::Frame { rect, .. } => (rect.top, rect.bottom),
                Shape::Text { at, .. } => (at.y, at.y),
                Shape::Arrow { line, .. } => {
                    line.iter().fold((i32::MAX, 0), |(top, bottom), step| {
                        let (Step::Move(to) | Step::Line(to) | Step::Round(_, to)) = step;
                        (top.min(to.y), bottom.max(to.y))
                    })
                }
            };
            let touched = &mut bands[band_at(top - BLEED)..=band_at(bottom + BLEED)];
            touched.iter_mut().for_each(|band| band.push(shape));
        }
        bands
    }
}

struct Band {
    pixels: Pixmap,
    top: i32,
    scale: i32,
    glyphs: Glyphs,
}

impl Band {
    fn paint(&mut self, shape: &Shape) {
        match shape {
            &Shape::Frame { rect, radius, fill, border } => {
                let outline = rounded(rect, radius);
                self.fill(&outline, fill);
                border.into_iter().for_each(|pen| self.stroke(&outline, pen));
            }
            &Shape::Arrow { head: [a, b, c], ref line, pen } => {
                self.stroke(line, pen);
                self.fill(&[Step::Move(a), Step::Line(b), Step::Line(c)], pen.color);
            }
            Shape::Text { at, text, font, color, bold } => {
                let mut pen = Point { x: at.x * self.scale, y: (at.y - self.top) * self.scale };
                for (index, letter) in text.char_indices() {
                    let is_bold = font.is_bold || bold.contains(&index);
                    let glyph = self.glyphs.get(letter, font.cell * self.scale, is_bold);
                    glyph.stamp(&mut self.pixels, pen, *color);
                    pen.x += glyph.advance;
                }
            }
        }
    }

    fn fill(&mut self, steps: &[Step], color: Color) {
        if let Some(path) = self.path(steps, 0.0) {
            self.pixels.fill_path(
                &path,
                &paint(color),
                FillRule::Winding,
                Transform::identity(),
                None,
            );
        }
    }

    /// A whole number of pixels wide and on the pixel grid, so that lines are sharp.
    fn stroke(&mut self, steps: &[Step], pen: Pen) {
        let scale = self.scale as f32;
        let width = (pen.width * scale).round();
        let dash = pen.dashes.and_then(|it| StrokeDash::new(it.map(|n| n * scale).to_vec(), 0.0));
        let stroke = tiny_skia::Stroke { width, dash, ..tiny_skia::Stroke::default() };
        if let Some(path) = self.path(steps, width % 2.0 / 2.0) {
            self.pixels.stroke_path(&path, &paint(pen.color), &stroke, Transform::identity(), None);
        }
    }

    fn path(&self, steps: &[Step], offset: f32) -> Option<Path> {
        let x = |point: Point| (point.x * self.scale) as f32 + offset;
        let y = |point: Point| ((point.y - self.top) * self.scale) as f32 + offset;
        let mut path = PathBuilder::new();
        for step in steps {
            match *step {
                Step::Move(to) => path.move_to(x(to), y(to)),
                Step::Line(to) => path.line_to(x(to), y(to)),
                Step::Round(past, to) => path.quad_to(x(past), y(past), x(to), y(to)),
            }
        }
        path.finish()
    }
}

fn skia_color(color: Color) -> tiny_skia::Color {
    let [red, green, blue] = color.rgb();
    tiny_skia::Color::from_rgba8(red, green, blue, u8::MAX)
}

fn paint(color: Color) -> Paint<'static> {
    Paint { shader: tiny_skia::Shader::SolidColor(skia_color(color)), ..Paint::default() }
}
