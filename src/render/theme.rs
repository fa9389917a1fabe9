//! The colours and pens of every kind of picture.
//!
//! The hues are from Okabe and Ito's palette for colour-blind readers. None carries a meaning
//! alone: a block also has a tag, a row a sign, and an edge a dash pattern or a width.

use std::fmt::{self, Display};

use super::picture::RowKind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Color(pub u32);

impl Color {
    pub fn rgb(self) -> [u8; 3] {
        let [_, rgb @ ..] = self.0.to_be_bytes();
        rgb
    }
}

impl Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "#{:06x}", self.0)
    }
}

pub const FONT: &str = "DejaVu Sans Mono";
pub const PAPER: Color = Color(0xffffff);
pub const INK: Color = Color(0x1c2330);
pub const FAINT_INK: Color = Color(0x667080);
pub const RULE: Color = Color(0xd5dae1);
/// From cold to hot. Ink can be read on each.
pub const HEAT: [Color; 6] =
    [PAPER, Color(0xfff4f2), Color(0xffe7e3), Color(0xffd8d2), Color(0xfec7bf), Color(0xfcb4aa)];
const SLATE: Color = Color(0x4a5568);
const GREY: Color = Color(0xa0a7b2);
const GREEN: Color = Color(0x00875f);
const VERMILION: Color = Color(0xd55e00);
const BLUE: Color = Color(0x0072b2);
const PURPLE: Color = Color(0xa8508a);
const CRIMSON: Color = Color(0xb3122f);

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pen {
    pub color: Color,
    pub width: f32,
    /// The lengths of a dash and a gap.
    pub dashes: Option<[f32; 2]>,
}

const DASHED: Option<[f32; 2]> = Some([6.0, 4.0]);
const DOTTED: Option<[f32; 2]> = Some([2.0, 3.0]);

/// What is special about a block.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    Plain,
    Removed,
    Merged,
    Changed,
    /// Only the labels in its terminator or phis changed.
    Rewired,
    New,
    LoopHeader,
    Irreducible,
    Unreachable,
    Faulty,
    Visited,
    /// Where a run was undefined, or was stopped.
    Fatal,
    /// No block, but the root of a tree of them.
    Virtual,
}

impl Tone {
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain | Self::Virtual => "",
            Self::Removed => "removed",
            Self::Merged => "merged",
            Self::Changed => "changed",
            Self::Rewired => "rewired",
            Self::New => "new",
            Self::LoopHeader => "loop header",
            Self::Irreducible => "irreducible cycle",
            Self::Unreachable => "unreachable",
            Self::Faulty => "has a fault",
            Self::Visited => "on the path",
            Self::Fatal => "goes no further",
        }
    }

    /// What a legend says.
    pub fn meaning(self) -> &'static str {
        if self == Self::Rewired { "rewired: only labels changed" } else { self.name() }
    }

    pub fn fill(self) -> Color {
        Color(match self {
            Self::Plain | Self::Rewired => 0xe4e9f0,
            Self::Removed | Self::Fatal => 0xf8d0b4,
            Self::Merged => 0xefdcec,
            Self::Changed => 0xfbeea6,
            Self::New | Self::Visited => 0xbfe0f7,
            Self::LoopHeader | Self::Irreducible => 0xc6ebdc,
            Self::Unreachable => 0xf1f2f4,
            Self::Faulty => 0xfac9d0,
            Self::Virtual => PAPER.0,
        })
    }

    pub fn border(self) -> Pen {
        let (color, width, dashes) = match self {
            Self::Plain => (SLATE, 1.0, None),
            Self::Removed => (VERMILION, 1.5, DASHED),
            Self::Merged => (PURPLE, 1.5, DOTTED),
            Self::Changed | Self::Rewired => (Color(0xa07800), 1.0, None),
            Self::New | Self::Visited => (BLUE, 2.0, None),
            Self::Fatal => (VERMILION, 2.0, None),
            Self::LoopHeader | Self::Irreducible => (GREEN, 2.0, None),
            Self::Unreachable => (GREY, 1.0, DASHED),
            Self::Faulty => (CRIMSON, 2.0, None),
            Self::Virtual => (SLATE, 1.0, DASHED),
        };
        Pen { color, width, dashes }
    }

    /// The colour of the block's code. What never runs, or is gone, steps back.
    pub fn ink(self) -> Color {
        if matches!(self, Self::Unreachable | Self::Removed | Self::Merged) {
            FAINT_INK
        } else {
            INK
        }
    }
}

/// What is special about an edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stroke {
    Plain,
    Removed,
    New,
    Tree,
    Back,
    Forward,
    Cross,
    Unwind,
    Unreachable,
    FaultPath,
    Taken,
}

impl Stroke {
    /// Empty where the picture needs no legend to explain it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain | Self::Unwind | Self::Unreachable => "",
            Self::Removed => "removed edge",
            Self::New => "new edge",
            Self::Tree => "tree edge",
            Self::Back => "back edge",
            Self::Forward => "forward edge",
            Self::Cross => "cross edge",
            Self::FaultPath => "path that misses a definition",
            Self::Taken => "edge taken",
        }
    }

    pub fn pen(self) -> Pen {
        let (color, width, dashes) = match self {
            Self::Plain => (SLATE, 1.25, None),
            Self::Removed => (VERMILION, 1.25, DASHED),
            Self::New | Self::Taken => (BLUE, 2.5, None),
            Self::Tree => (INK, 2.0, None),
            Self::Back => (GREEN, 2.0, None),
            Self::Forward => (BLUE, 1.5, DASHED),
            Self::Cross => (PURPLE, 1.5, DOTTED),
            Self::Unwind => (SLATE, 1.25, DOTTED),
            Self::Unreachable => (GREY, 1.25, DASHED),
            Self::FaultPath => (CRIMSON, 3.0, None),
        };
        Pen { color, width, dashes }
    }
}

impl RowKind {
    pub fn ink(self, tone: Tone) -> Color {
        match self {
            Self::Code => tone.ink(),
            Self::Aside => FAINT_INK,
            Self::Source => Color(0x5b2d90),
            Self::Removed => Color(0x9c3f00),
            Self::Added => Color(0x004f80),
            Self::Faulty => INK,
            Self::Fault => CRIMSON,
        }
    }

    /// The sign and the background of a row that changed, or has a fault.
    pub fn mark(self) -> Option<(&'static str, Color)> {
        match self {
            Self::Code | Self::Aside | Self::Source => None,
            Self::Removed => Some(("-", Color(0xfdebdd))),
            Self::Added => Some(("+", Color(0xe0f0fc))),
            Self::Faulty => Some(("!", Color(0xfde8eb))),
            Self::Fault => Some((" ", Color(0xfde8eb))),
        }
    }
}
