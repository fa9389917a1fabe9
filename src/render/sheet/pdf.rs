//! A sheet as a PDF of one page: all vectors, with text that can be searched and copied.

use std::io::Write;

use ab_glyph::{Font as _, FontRef};
use flate2::write::ZlibEncoder;
use indexmap::IndexSet;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};

use super::Sheet;
use super::glyphs::font_file;
use super::shape::{ADVANCE, Shape, Step, controls, rounded};
use crate::render::layout::Point;
use crate::render::picture::columns;
use crate::render::theme::{self, Color, Pen};

/// As in CSS, so that the PDF and the SVG have one size.
const POINTS_PER_PIXEL: f32 = 0.75;
/// In points. Acrobat opens no larger page, so a larger sheet is scaled down, which loses nothing.
const LONGEST_SIDE: f32 = 14_400.0;
const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

impl Sheet {
    pub fn pdf(&self) -> Vec<u8> {
        let (width, height) = (self.size.width as f32, self.size.height as f32);
        let scale = POINTS_PER_PIXEL.min((LONGEST_SIDE - 1.0) / width.max(height));
        let mut painter = Painter { content: Content::new(), faces: [false, true].map(Face::new) };
        painter.content.transform([scale, 0.0, 0.0, -scale, 0.0, height * scale]);
        painter.set_fill(theme::PAPER).rect(0.0, 0.0, width, height).fill_nonzero();
        self.shapes.iter().for_each(|shape| painter.paint(shape));

        let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
        let [catalog, pages, page, contents, info] = [(); 5].map(|()| next.bump());
        // pdfTeX includes no later version without a warning.
        pdf.set_version(1, 5);
        pdf.catalog(catalog).pages(pages);
        pdf.pages(pages).kids([page]).count(1);
        pdf.document_info(info).title(TextStr(&self.title)).creator(TextStr("cfglens"));
        let used = painter.faces.iter().filter(|face| !face.letters.is_empty());
        let fonts = Vec::from_iter(used.map(|face| (face.name(), face.embed(&mut pdf, &mut next))));
        let mut page = pdf.page(page);
        page.parent(pages).media_box(Rect::new(0.0, 0.0, width * scale, height * scale));
        page.contents(contents).resources().fonts().pairs(fonts);
        page.finish();
        pdf.stream(contents, &deflated(&painter.content.finish())).filter(Filter::FlateDecode);
        pdf.finish()
    }
}

/// It works in the sheet's pixels, with y going down.
struct Painter {
    content: Content,
    /// Regular and bold.
    faces: [Face; 2],
}

impl Painter {
    fn paint(&mut self, shape: &Shape) {
        match shape {
            &Shape::Frame { rect, radius, fill, border } => {
                self.set_fill(fill);
                border.into_iter().for_each(|pen| self.set_pen(pen));
                let outline = self.trace(&rounded(rect, radius)).close_path();
                _ = if border.is_some() {
                    outline.fill_nonzero_and_stroke()
                } else {
                    outline.fill_nonzero()
                };
            }
            &Shape::Arrow { head: [a, b, c], ref line, pen } => {
                self.set_pen(pen);
                self.set_fill(pen.color);
                self.trace(line).stroke();
                self.trace(&[Step::Move(a), Step::Line(b), Step::Line(c)]).fill_nonzero();
            }
            Shape::Text { at, text, font, color, bold } => {
                let upright = [1.0, 0.0, 0.0, -1.0, at.x as f32, at.y as f32];
                self.set_fill(*color).begin_text().set_text_matrix(upright);
                let parts = [&text[..bold.start], &text[bold.clone()], &text[bold.end..]];
                for (index, part) in parts.into_iter().enumerate().filter(|it| !it.1.is_empty()) {
                    let face = &mut self.faces[usize::from(font.is_bold || index == 1)];
                    self.content.set_font(face.name(), font.size()).show(Str(&face.encode(part)));
                }
                self.content.end_text();
            }
        }
    }

    fn trace(&mut self, steps: &[Step]) -> &mut Content {
        let mut at = Point::default();
        for &step in steps {
            let (Step::Move(to) | Step::Line(to) | Step::Round(_, to)) = step;
            let (x, y) = (to.x as f32, to.y as f32);
            match step {
                Step::Move(_) => self.content.move_to(x, y),
                Step::Line(_) => self.content.line_to(x, y),
                Step::Round(past, _) => {
                    let [[x1, y1], [x2, y2]] = controls(at, past, to);
                    self.content.cubic_to(x1, y1, x2, y2, x, y)
                }
            };
            at = to;
        }
        &mut self.content
    }

    fn set_fill(&mut self, color: Color) -> &mut Content {
        let [red, green, blue] = fractions(color);
        self.content.set_fill_rgb(red, green, blue)
    }

    fn set_pen(&mut self, pen: Pen) {
        let [red, green, blue] = fractions(pen.color);
        self.content.set_stroke_rgb(red, green, blue).set_line_width(pen.width);
        self.content.set_dash_pattern(pen.dashes.into_iter().flatten(), 0.0);
    }
}

fn fractions(color: Color) -> [f32; 3] {
    color.rgb().map(|it| f32::from(it) / 255.0)
}

/// One weight of the bundled font, and the letters that the page needs of it.
struct Face {
    is_bold: bool,
    /// A letter's code is its place here, from 1. So even one that the font lacks can be copied.
    letters: IndexSet<char>,
}

impl Face {
    fn new(is_bold: bool) -> Self {
        Self { is_bold, letters: IndexSet::new() }
    }

    fn name(&self) -> Name<'static> {
        Name(if self.is_bold { b"B" } else { b"R" })
    }

    fn encode(&mut self, text: &str) -> Vec<u8> {
        let code = |letter| u16::try_from(self.letters.insert_full(letter).0 + 1).unwrap_or(0);
        text.chars().map(code).flat_map(u16::to_be_bytes).collect()
    }

    fn embed(&self, pdf: &mut Pdf, next: &mut Ref) -> Ref {
        let [outer, inner, descriptor, file, to_glyphs, to_letters] = [(); 6].map(|()| next.bump());
        let whole = font_file(self.is_bold);
        let font = FontRef::try_from_slice(whole).expect("the bundled font is sound");
        let (mut subset, mut glyphs) = (subsetter::GlyphRemapper::new(), vec![0, 0]);
        let (mut letters, mut widths) = (UnicodeCmap::new(Name(b"Letters"), IDENTITY), Vec::new());
        for (code, &letter) in (1..=u16::MAX).zip(&self.letters) {
            glyphs.extend(subset.remap(font.glyph_id(letter).0).to_be_bytes());
            letters.pair(code, letter);
            widths.push(columns(letter.encode_utf8(&mut [0; 4])) as f32 * ADVANCE * 1000.0);
        }
        let subset = subsetter::subset(whole, 0, &subset).expect("the bundled font is sound");
        let name =
            format!("{}+DejaVuSansMono{}", tag(&subset), if self.is_bold { "-Bold" } else { "" });
        let name = Name(name.as_bytes());

        (pdf.type0_font(outer).base_font(name).encoding_predefined(Name(b"Identity-H")))
            .descendant_font(inner)
            .to_unicode(to_letters);
        (pdf.cid_font(inner).subtype(CidFontType::Type2).base_font(name).system_info(IDENTITY))
            .font_descriptor(descriptor)
            .cid_to_gid_map_stream(to_glyphs)
            .widths()
            .consecutive(1, widths);
        let per_mille = 1000.0 / font.units_per_em().expect("the bundled font is sound");
        let (ascent, descent) =
            (font.ascent_unscaled() * per_mille, font.descent_unscaled() * per_mille);
        (pdf.font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::FIXED_PITCH | FontFlags::SYMBOLIC))
        .bbox(Rect::new(0.0, descent, ADVANCE * 1000.0, ascent))
        .italic_angle(0.0)
        .ascent(ascent)
        .descent(descent)
        .cap_height(ascent)
        .stem_v(0.0)
        .font_file2(file);
        (pdf.stream(file, &deflated(&subset)).filter(Filter::FlateDecode))
            .pair(Name(b"Length1"), subset.len() as i32);
        pdf.stream(to_glyphs, &glyphs);
        pdf.stream(to_letters, &letters.finish());
        outer
    }
}

/// Six capitals that tell two subsets of a font apart, as when two pictures go into one paper.
fn tag(subset: &[u8]) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(subset);
    (0..6).map(|place| char::from(b'A' + (crc.sum() / 26_u32.pow(place) % 26) as u8)).collect()
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("a vector takes anything")
}
