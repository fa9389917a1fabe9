//! A sheet has few colours, so its PNG takes one byte a pixel instead of four.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::shape::Shape;
use crate::render::theme;

/// How many shades stand between two colours, for the soft edges of letters and curves.
const SHADES: u32 = 6;
/// Most of a picture is long runs of one colour, which are passed over this many pixels at a time.
const RUN: usize = 16;

type Rgb = [u8; 3];

pub struct Palette {
    colors: Vec<Rgb>,
    nearest: FxHashMap<[u8; 4], u8>,
}

impl Palette {
    pub fn of(shapes: &[Shape]) -> Self {
        let (mut fills, mut inks) = (IndexSet::from([theme::PAPER.rgb()]), IndexSet::new());
        for shape in shapes {
            match shape {
                Shape::Frame { fill, border, .. } => {
                    fills.insert(fill.rgb());
                    inks.extend(border.map(|pen| pen.color.rgb()));
                }
                Shape::Arrow { pen, .. } => _ = inks.insert(pen.color.rgb()),
                Shape::Text { color, .. } => _ = inks.insert(color.rgb()),
            }
        }
        let on_paper = inks.iter().flat_map(|&ink| shades(ink, theme::PAPER.rgb()));
        let on_fills = fills.iter().flat_map(|&fill| shades(theme::INK.rgb(), fill));
        let colors: IndexSet<_> =
            fills.iter().chain(&inks).copied().chain(on_paper).chain(on_fills).collect();
        Self { colors: colors.into_iter().take(256).collect(), nearest: FxHashMap::default() }
    }

    /// As PNG stores it.
    pub fn bytes(&self) -> Vec<u8> {
        self.colors.concat()
    }

    /// Writes the index of each RGBA pixel.
    pub fn convert(&mut self, rgba: &[u8], indices: &mut [u8]) {
        let (pixels, _) = rgba.as_chunks::<4>();
        let (mut run, mut index) = ([[0; 4]; RUN], 0);
        for (pixels, indices) in pixels.chunks(RUN).zip(indices.chunks_mut(RUN)) {
            if let (Ok(pixels), Ok(indices)) =
                (<&[_; RUN]>::try_from(pixels), <&mut [_; RUN]>::try_from(&mut *indices))
                && *pixels == run
            {
                *indices = [index; RUN];
                continue;
            }
            let mut last = run[0];
            for (&pixel, seat) in pixels.iter().zip(indices) {
                if pixel != last {
                    (last, index) = (pixel, self.index_of(pixel));
                }
                *seat = index;
            }
            run = [last; RUN];
        }
    }

    fn index_of(&mut self, pixel: [u8; 4]) -> u8 {
        let distance = |color: &Rgb| -> u32 {
            color.iter().zip(pixel).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
        };
        *self.nearest.entry(pixel).or_insert_with(|| {
            self.colors
                .iter()
                .zip(0..=u8::MAX)
                .min_by_key(|(color, _)| distance(color))
                .map_or(0, |(_, index)| index)
        })
    }
}

fn shades(from: Rgb, to: Rgb) -> impl Iterator<Item = Rgb> {
    let mix = |a: u8, b: u8, step| {
        ((u32::from(a) * (SHADES + 1 - step) + u32::from(b) * step) / (SHADES + 1)) as u8
    };
    (1..=SHADES)
        .map(move |step| std::array::from_fn(|channel| mix(from[channel], to[channel], step)))
}
