//! Letters of the bundled DejaVu Sans Mono, each rasterised once.

use resvg::tiny_skia::{FillRule, Mask, PathBuilder, Pixmap, Transform};
use rustc_hash::FxHashMap;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, MetadataProvider};

use super::shape::{CODE, Font};
use crate::render::layout::Point;
use crate::render::picture::columns;
use crate::render::theme::Color;

#[derive(Default)]
pub struct Glyphs(FxHashMap<(char, i32, bool), Glyph>);

pub struct Glyph {
    pub advance: i32,
    /// The pixels that it covers, from the left end of the baseline, and by how much.
    dots: Vec<(Point, u8)>,
}

impl Glyphs {
    pub fn get(&mut self, letter: char, cell: i32, is_bold: bool) -> &Glyph {
        self.0.entry((letter, cell, is_bold)).or_insert_with(|| Glyph {
            advance: columns(letter.encode_utf8(&mut [0; 4])) as i32 * cell,
            dots: rasterise(letter, cell, is_bold).unwrap_or_default(),
        })
    }
}

impl Glyph {
    pub fn stamp(&self, pixels: &mut Pixmap, at: Point, color: Color) {
        let (width, height) = (pixels.width() as i32, pixels.height() as i32);
        let [_, ink @ ..] = color.0.to_be_bytes();
        let bytes = pixels.data_mut();
        for &(dot, cover) in &self.dots {
            let (x, y, cover) = (at.x + dot.x, at.y + dot.y, u16::from(cover));
            if (0..width).contains(&x) && (0..height).contains(&y) {
                for (byte, ink) in bytes[(y * width + x) as usize * 4..].iter_mut().zip(ink) {
                    *byte =
                        ((u16::from(ink) * cover + u16::from(*byte) * (255 - cover)) / 255) as u8;
                }
            }
        }
    }
}

/// Nothing for a space. A letter that the font lacks comes out as its empty box.
fn rasterise(letter: char, cell: i32, is_bold: bool) -> Option<Vec<(Point, u8)>> {
    let file = if is_bold { dejavu::sans_mono::bold() } else { dejavu::sans_mono::regular() };
    let font = FontRef::new(file).ok()?;
    let outline = font.outline_glyphs().get(font.charmap().map(letter).unwrap_or_default())?;
    let size = Size::new(Font { cell, ..CODE }.size());
    let mut tracer = Tracer(PathBuilder::new());
    outline.draw((size, LocationRef::default()), &mut tracer).ok()?;

    // Fonts have y pointing up.
    let (side, origin) = (3 * cell, Point { x: cell, y: 2 * cell });
    let flip = Transform::from_row(1.0, 0.0, 0.0, -1.0, origin.x as f32, origin.y as f32);
    let mut mask = Mask::new(side as u32, side as u32)?;
    mask.fill_path(&tracer.0.finish()?, FillRule::Winding, true, flip);
    let dot = |index: i32| Point { x: index % side - origin.x, y: index / side - origin.y };
    let covered = (0..).zip(mask.data()).filter(|(_, cover)| **cover > 0);
    Some(covered.map(|(index, &cover)| (dot(index), cover)).collect())
}

struct Tracer(PathBuilder);

impl OutlinePen for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
