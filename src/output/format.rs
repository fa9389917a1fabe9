//! The kinds of file that a picture can be.

use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Dot,
    Svg,
    Png,
    Pdf,
    Tikz,
    Mermaid,
}

impl Format {
    pub const ALL: [Self; 6] =
        [Self::Dot, Self::Svg, Self::Png, Self::Pdf, Self::Tikz, Self::Mermaid];

    /// TeX cannot be given a file with a `~`. No name has a `+` otherwise.
    pub fn file_name(self, name: &str) -> String {
        let name = if self == Self::Tikz { name.replace('~', "+") } else { name.to_owned() };
        format!("{name}.{}", self.extension())
    }

    /// The stem and the kind of a picture, if `path` is named like one.
    pub fn parse_name(path: &Path) -> Option<(String, &str)> {
        Self::ALL.into_iter().find(|it| path.extension() == Some(it.extension().as_ref()))?;
        let (stem, kind) = path.file_stem()?.to_str()?.rsplit_once('.')?;
        Some((stem.replace('+', "~"), kind))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Dot => "dot",
            Self::Svg => "svg",
            Self::Png => "png",
            Self::Pdf => "pdf",
            Self::Tikz => "tikz",
            Self::Mermaid => "mermaid",
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Tikz => "tex",
            Self::Mermaid => "mmd",
            _ => self.name(),
        }
    }

    pub fn is_text(self) -> bool {
        !matches!(self, Self::Png | Self::Pdf)
    }

    /// Whether Graphviz can make it from DOT.
    pub fn suits_graphviz(self) -> bool {
        matches!(self, Self::Svg | Self::Png | Self::Pdf)
    }

    /// Puts plain words that no viewer shows near the end of a finished `file`, whoever made it.
    pub fn add_remark(self, file: &mut Vec<u8>, words: &str) {
        let before = |last: &str| memchr::memmem::rfind(file, last.as_bytes());
        let (at, remark) = match self {
            Self::Dot => (before("}"), format!("  // {words}\n").into_bytes()),
            Self::Svg => (before("</svg>"), format!("<metadata>{words}</metadata>\n").into_bytes()),
            // A chunk's length stands before its name.
            Self::Png => (before("IEND").and_then(|at| at.checked_sub(4)), png_comment(words)),
            // There it moves nothing that the table of offsets points to.
            Self::Pdf => (before("startxref"), format!("% {words}\n").into_bytes()),
            Self::Tikz => (Some(file.len()), format!("% {words}\n").into_bytes()),
            Self::Mermaid => (Some(file.len()), format!("%% {words}\n").into_bytes()),
        };
        at.into_iter().for_each(|at| drop(file.splice(at..at, remark.iter().copied())));
    }
}

fn png_comment(words: &str) -> Vec<u8> {
    let chunk = format!("tEXtComment\0{words}").into_bytes();
    let mut crc = flate2::Crc::new();
    crc.update(&chunk);
    let length = (chunk.len() - "tEXt".len()) as u32;
    [&length.to_be_bytes()[..], &chunk, &crc.sum().to_be_bytes()].concat()
}
