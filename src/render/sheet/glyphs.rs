//! Letters of the bundled DejaVu Sans Mono, each rasterised once.

use ab_glyph::{Font as _, FontRef};
use rustc_hash::FxHashMap;
use tiny_skia::Pixmap;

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
        let ink = color.rgb();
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

pub fn font_file(is_bold: bool) -> &'static [u8] {
    if is_bold { dejavu::sans_mono::bold() } else { dejavu::sans_mono::regular() }
}

/// Nothing for a space. A letter that the font lacks comes out as its empty box.
fn rasterise(letter: char, cell: i32, is_bold: bool) -> Option<Vec<(Point, u8)>> {
    let font = FontRef::try_from_slice(font_file(is_bold)).ok()?;
    // ab_glyph's scale is the height from descender to ascender, not the em.
    let scale = Font { cell, ..CODE }.size() * font.height_unscaled() / font.units_per_em()?;
    let outline = font.outline_glyph(font.glyph_id(letter).with_scale(scale))?;
    let corner = outline.px_bounds().min;
    let mut dots = Vec::new();
    outline.draw(|x, y, cover| {
        let dot = Point { x: corner.x as i32 + x as i32, y: corner.y as i32 + y as i32 };
        dots.push((dot, (cover * 255.0).round() as u8));
    });
    dots.retain(|&(_, cover)| cover > 0);
    Some(dots)
}
