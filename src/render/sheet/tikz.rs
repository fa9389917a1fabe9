//! A sheet as TikZ, in one file that can be both compiled and `\input`.
//!
//! It is all ASCII and set in Knuth's typewriter font, so it needs no package but `tikz`, and
//! comes out the same whatever fonts and encodings the document has.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use super::Sheet;
use super::shape::{Shape, Step, controls};
use crate::render::layout::Point;
use crate::render::picture::columns;
use crate::render::theme::{self, Color, Pen};
use crate::{Error, Result};

/// It makes the code 8 pt.
const POINTS_PER_PIXEL: f32 = 0.6;
/// In points. TeX knows no length over 16,383 and Acrobat no page over 14,400, so more is scaled down.
const LONGEST_SIDE: f32 = 14_000.0;
/// The width of a letter of `cmtt10`, in ems.
const ADVANCE: f32 = 0.525;
/// TeX holds a whole picture in its main memory, of which TeX Live has about this many words free.
const MOST_WORDS: usize = 3_000_000;

/// The places of accents in the font, and the letters that they make of [`UNACCENTED`].
const ACCENTS: [(u8, &str); 5] = [
    (18, "àèìòù-ÀÈÌÒÙ"),
    (19, "áéíóúńÁÉÍÓÚŃ"),
    (94, "âêîôû-ÂÊÎÔÛ"),
    (126, "ã--õ-ñÃ--Õ-Ñ"),
    (127, "äëïöü-ÄËÏÖÜ"),
];
/// 16 is an i without its dot.
const UNACCENTED: &[u8] = b"ae\x10ounAEIOUN";

impl Sheet {
    /// Fails if TeX would run out of memory.
    pub fn tikz(&self) -> Result<String> {
        // As measured with pdfTeX, and rounded up.
        let words = self.shapes.iter().map(|shape| match shape {
            Shape::Text { text, .. } => 220 + 2 * spelled(text).1,
            Shape::Arrow { line, .. } => 300 + 60 * line.len(),
            Shape::Frame { radius: 0, .. } => 300,
            Shape::Frame { .. } => 600,
        });
        if words.sum::<usize>() > MOST_WORDS {
            let shapes = self.shapes.len();
            return Err(Error::new(format!("{shapes} shapes are too many for TeX's memory")));
        }
        let longest = self.size.width.max(self.size.height) as f32;
        let mut tikz =
            Tikz { out: String::new(), scale: POINTS_PER_PIXEL.min(LONGEST_SIDE / longest) };
        tikz.write_sheet(self).expect("a string takes anything");
        Ok(tikz.out)
    }
}

struct Tikz {
    out: String,
    /// Points for a pixel.
    scale: f32,
}

impl Tikz {
    fn write_sheet(&mut self, sheet: &Sheet) -> fmt::Result {
        let [width, height] =
            [sheet.size.width, sheet.size.height].map(|it| self.points(it as f32));
        // LaTeX makes \@nodocument do nothing at \begin{document}.
        write!(
            self.out,
            r"% A picture by cfglens. Compile it as it is, or \input it after \usepackage{{tikz}}.
\expandafter\ifx\csname @nodocument\endcsname\relax \def\cfglensEnd{{}}\else
  \documentclass{{article}}
  \usepackage[paperwidth={width}pt, paperheight={height}pt, margin=0pt]{{geometry}}
  \usepackage{{tikz}}
  \pagestyle{{empty}}
  \def\cfglensEnd{{\end{{document}}}}
  \begin{{document}}\noindent
\fi
\begin{{tikzpicture}}[x=1pt, y=-1pt]
\frenchspacing \chardef\_=95 \chardef\$=36 \chardef\{{=123 \chardef\}}=125
% A \node would take twice the memory.
\def\cfglensText#1(#2,#3)#4{{\pgftext[base, left, x=#2pt, y=-#3pt]{{\color{{#1}}#4}}}}
\def\cfglensDots{{.\kern-.35em.\kern-.35em.\kern-.35em}}
"
        )?;
        self.write_definitions(&sheet.shapes)?;
        writeln!(
            self.out,
            r"\fill[white, use as bounding box] (0,0) rectangle ({width},{height});"
        )?;
        sheet.shapes.iter().try_for_each(|shape| self.write_shape(shape))?;
        writeln!(self.out, "\\end{{tikzpicture}}%\n\\cfglensEnd")
    }

    fn write_definitions(&mut self, shapes: &[Shape]) -> fmt::Result {
        let (mut colors, mut cells) = (BTreeSet::from([theme::INK.0]), BTreeSet::new());
        for shape in shapes {
            match shape {
                Shape::Frame { fill, border, .. } => {
                    colors.extend(border.iter().map(|pen| pen.color.0).chain([fill.0]));
                }
                Shape::Arrow { pen, .. } => _ = colors.insert(pen.color.0),
                Shape::Text { color, font, .. } => {
                    _ = (colors.insert(color.0), cells.insert(font.cell))
                }
            }
        }
        for color in colors {
            writeln!(self.out, r"\definecolor{{{}}}{{HTML}}{{{color:06X}}}", name(Color(color)))?;
        }
        cells.into_iter().try_for_each(|cell| {
            let size = cell as f32 * self.scale / ADVANCE;
            writeln!(self.out, r"\font{}=cmtt10 at {size:.3}pt", font_name(cell))
        })
    }

    fn write_shape(&mut self, shape: &Shape) -> fmt::Result {
        let command = match shape {
            Shape::Frame { rect, radius, fill, border } => {
                let from = self.at(Point { x: rect.left, y: rect.top });
                let to = self.at(Point { x: rect.right, y: rect.bottom });
                let border = border.map(|pen| format!(", {}", self.pen(pen))).unwrap_or_default();
                let corners = (*radius > 0)
                    .then(|| format!(", rounded corners={}pt", self.points(*radius as f32)));
                let (fill, corners) = (name(*fill), corners.unwrap_or_default());
                format!(r"\path[fill={fill}{border}{corners}] {from} rectangle {to};")
            }
            Shape::Arrow { head, line, pen } => {
                let (color, [a, b, c]) = (name(pen.color), head.map(|it| self.at(it)));
                let (pen, line) = (self.pen(*pen), self.path(line));
                format!("\\path[{pen}] {line};\n\\fill[{color}] {a} -- {b} -- {c};")
            }
            Shape::Text { at, text, font, color, .. } => {
                let (mut spelled, cells) = spelled(text);
                // What had to be spelled out gets no more room than was measured.
                if cells > columns(text) {
                    let squeeze = columns(text) as f32 / cells as f32;
                    spelled = format!(r"\scalebox{{{squeeze:.3}}}[1]{{{spelled}}}");
                }
                let (color, at, font) = (name(*color), self.at(*at), font_name(font.cell));
                format!(r"\cfglensText{{{color}}}{at}{{{font} {spelled}}}")
            }
        };
        writeln!(self.out, "{command}")
    }

    fn path(&self, steps: &[Step]) -> String {
        let mut at = Point::default();
        let parts = steps.iter().map(|&step| {
            let (Step::Move(to) | Step::Line(to) | Step::Round(_, to)) = step;
            let way = match (step, std::mem::replace(&mut at, to)) {
                (Step::Move(_), _) => String::new(),
                (Step::Line(_), _) => " -- ".to_owned(),
                (Step::Round(past, _), from) => {
                    let [first, second] = controls(from, past, to).map(|it| self.coordinate(it));
                    format!(" .. controls {first} and {second} .. ")
                }
            };
            way + &self.at(to)
        });
        parts.collect()
    }

    fn pen(&self, Pen { color, width, dashes }: Pen) -> String {
        let dashes = dashes.map(|it| it.map(|length| self.points(length)));
        let dashes = dashes.map(|[on, off]| format!(", dash pattern=on {on}pt off {off}pt"));
        format!(
            "draw={}, line width={}pt{}",
            name(color),
            self.points(width),
            dashes.unwrap_or_default()
        )
    }

    fn at(&self, point: Point) -> String {
        self.coordinate([point.x as f32, point.y as f32])
    }

    fn coordinate(&self, [x, y]: [f32; 2]) -> String {
        format!("({},{})", self.points(x), self.points(y))
    }

    fn points(&self, pixels: f32) -> f32 {
        (pixels * self.scale * 100.0).round() / 100.0
    }
}

fn name(color: Color) -> String {
    format!("cfg{:06x}", color.0)
}

/// A command's name cannot have digits.
fn font_name(cell: i32) -> String {
    format!(r"\cfglensFont{}", char::from(b'A' + cell as u8))
}

/// `text` as TeX sets it letter for letter, and how many cells that takes. What the font lacks is
/// written as LLVM writes it, a byte at a time.
fn spelled(text: &str) -> (String, usize) {
    let (mut out, mut cells, mut previous) = (String::new(), 0, ' ');
    let slot = |slot: u8| format!(r"\char{slot}{{}}");
    for letter in text.chars() {
        let (part, width) = match letter {
            ' ' if previous == ' ' => (r"\ ".to_owned(), 1),
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => (format!(r"\{letter}"), 1),
            // Besides TeX's own, those that babel makes active.
            '\\' | '^' | '~' | '"' | '<' | '>' | '|' | ';' | '!' | '?' => (slot(letter as u8), 1),
            '\'' => (slot(13), 1),
            '`' => (slot(18), 1),
            ' '..='~' => (letter.to_string(), 1),
            '↑' => (slot(11), 1),
            'ß' => (slot(25), 1),
            '×' => ("x".to_owned(), 1),
            '→' => (format!("-{}", slot(b'>')), 2),
            '…' => (r"\kern-.175em\cfglensDots\kern.175em{}".to_owned(), 1),
            _ => accented(letter).map(|it| (it, 1)).unwrap_or_else(|| {
                let bytes = letter.to_string().into_bytes();
                let escapes = bytes.iter().map(|byte| format!("{}{byte:02X}", slot(b'\\')));
                (escapes.collect(), 3 * bytes.len())
            }),
        };
        (out, cells, previous) = (out + &part, cells + width, letter);
    }
    (out, cells)
}

fn accented(letter: char) -> Option<String> {
    ACCENTS.iter().find_map(|(accent, letters)| {
        let base = UNACCENTED[letters.chars().position(|it| it == letter)?];
        Some(format!(r"\accent{accent}\char{base}{{}}"))
    })
}

#[cfg(test)]
mod tests {
    use super::spelled;

    #[test]
    fn every_letter_is_set_as_itself_or_spelled_out() {
        let plain = |text| spelled(text).0;
        assert_eq!(plain("  %a_b = {$#&}"), r"\ \ \%a\_b = \{\$\#\&\}");
        assert_eq!(plain(r"\input^^5c~"), r"\char92{}input\char94{}\char94{}5c\char126{}");
        assert_eq!(spelled("öÑ"), (r"\accent127\char111{}\accent126\char78{}".to_owned(), 2));
        assert_eq!(spelled("λ"), (r"\char92{}CE\char92{}BB".to_owned(), 6));
    }
}
