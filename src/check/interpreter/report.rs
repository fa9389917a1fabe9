//! A run in words: plain data, for the terminal and for JSON.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::memory::{Memory, State};
use super::record::{End, Place, Run, Source};
use super::value::{Datum, Origin, Scalar, mask, member_types, signed};
use super::{Stop, float};
use crate::ir::{BlockId, Printer, Type};

/// How many blocks of a path are listed.
const LONGEST_PATH: usize = 100_000;

#[derive(Debug, Clone, Serialize)]
pub struct Report {
    pub ending: Ending,
    /// What it returned, if it did: `void`, a signed decimal, `poison` and so on.
    pub result: Option<String>,
    /// Other choices might have given another result.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub result_may_vary: bool,
    /// Labels, without `%`. `path_length` counts on where this is cut off.
    pub path: Vec<String>,
    pub path_length: usize,
    /// The whole path.
    #[serde(skip)]
    pub blocks: Vec<BlockId>,
    /// Of the blocks on the path, in the order of their first visits.
    #[serde(skip)]
    pub labels: IndexMap<BlockId, String>,
    pub effects: Vec<Effect>,
    pub effect_count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undefined: Option<Site>,
    /// Why it went no further, if it neither left the function nor was undefined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Site>,
    /// Where the poison or `undef` arose that is in the result, or made the run undefined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Site>,
    /// The first place where other choices might have led elsewhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choice: Option<Site>,
    pub steps: u64,
    /// Whether another [`super::Choice`] would have been of any effect.
    #[serde(skip)]
    pub has_chosen: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Returned,
    Unwound,
    NeverReturns,
    Undefined,
    Limit,
    Unmodelled,
}

#[derive(Debug, Clone, Serialize)]
pub struct Effect {
    /// `call`, `store` or `load`.
    pub kind: &'static str,
    pub text: String,
    /// The call's result was not given, so the interpreter took the simplest one.
    #[serde(rename = "assumed", skip_serializing_if = "std::ops::Not::not")]
    pub is_assumed: bool,
}

impl Effect {
    pub(super) fn new(kind: &'static str, text: String) -> Self {
        Self { kind, text, is_assumed: false }
    }
}

/// Something that happened, and at which instruction, if at any.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Site {
    pub reason: String,
    pub function: Option<String>,
    pub block: Option<String>,
    pub instruction: Option<String>,
}

impl Site {
    pub(super) fn new(reason: impl Into<String>, place: Option<&Place>) -> Self {
        let code = |at: &Place| Printer::new(&at.function).abridged_code(at.inst, 8).take_line();
        Self {
            reason: reason.into(),
            function: place.map(|at| at.function.name()),
            block: place.map(|at| at.function.label(at.function.block_of(at.inst))),
            instruction: place.map(code),
        }
    }
}

impl Display for Site {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.instruction {
            Some(code) => write!(out, "{}, at `{code}`", self.reason),
            None => out.write_str(&self.reason),
        }
    }
}

impl Report {
    /// How it ended, in a few words.
    pub fn outcome(&self) -> String {
        match (self.ending, self.result.as_deref()) {
            (_, Some("void")) => "returns".into(),
            (_, Some(result)) => format!("returns {result}"),
            (Ending::Unwound, _) => "throws".into(),
            (Ending::NeverReturns, _) => "never returns".into(),
            (Ending::Undefined, _) => "undefined behaviour".into(),
            _ => "stopped".into(),
        }
    }

    /// How often the path enters each block, and takes each edge, by the blocks' indices.
    pub fn trips(&self) -> Trips {
        let mut trips = Trips::default();
        for block in &self.blocks {
            *trips.blocks.entry(block.0).or_default() += 1;
        }
        for pair in self.blocks.windows(2) {
            *trips.edges.entry((pair[0].0, pair[1].0)).or_default() += 1;
        }
        trips.last = self.blocks.last().map(|block| (block.0, self.outcome()));
        trips
    }
}

#[derive(Debug, Clone, Default)]
pub struct Trips {
    pub blocks: BTreeMap<u32, u64>,
    pub edges: BTreeMap<(u32, u32), u64>,
    /// Where the path ends, and how.
    pub last: Option<(u32, String)>,
}

impl Run {
    pub fn ending(&self) -> Ending {
        match self.end {
            End::Returned(..) => Ending::Returned,
            End::Unwound => Ending::Unwound,
            End::Stopped(Stop::NeverReturns(_), _) => Ending::NeverReturns,
            End::Stopped(Stop::Undefined(..), _) => Ending::Undefined,
            End::Stopped(Stop::Limit(_), _) => Ending::Limit,
            End::Stopped(Stop::Unmodelled(_), _) => Ending::Unmodelled,
        }
    }

    pub(super) fn stop(&self) -> Option<Site> {
        let End::Stopped(stop, place) = &self.end else { return None };
        let reason = match stop {
            Stop::Undefined(what, _) | Stop::Limit(what) => what.clone(),
            Stop::Unmodelled(what) => format!("the interpreter does not model {what}"),
            Stop::NeverReturns(callee) => format!("{callee} does not return"),
        };
        Some(Site::new(reason, place.as_ref()))
    }

    pub(super) fn doubt(&self) -> Option<Site> {
        let doubt = self.record.doubt.as_ref()?;
        Some(Site::new(format!("{} is not certain", doubt.subject), doubt.place.as_ref()))
    }

    fn source(&self, origin: Origin) -> Option<Site> {
        Some(match self.record.sources.get_index((origin.0 as usize).checked_sub(1)?)? {
            Source::Inst(place, why) => Site::new(*why, Some(place)),
            Source::Outside(label) => Site::new(format!("it comes from {label}"), None),
        })
    }

    pub fn report(&self) -> Report {
        let (ending, record) = (self.ending(), &self.record);
        let returned =
            if let End::Returned(datum, ty) = &self.end { Some((datum, *ty)) } else { None };
        let find = |test: fn(Scalar) -> bool| returned.and_then(|(datum, _)| datum.find(&test));
        let blamed = match self.end {
            End::Stopped(Stop::Undefined(_, origin), _) => Some(origin),
            _ => find(|part| part.flaw().is_some()).map(|part| part.origin),
        };
        let label = |&block: &BlockId| self.function.label(block);
        let mut visited = IndexSet::<_, rustc_hash::FxBuildHasher>::default();
        record.path.iter().for_each(|block| _ = visited.insert(block));
        Report {
            ending,
            result: returned.map(|(datum, ty)| show(&self.memory, datum, ty)),
            result_may_vary: find(|part| part.flaw().is_none() && !part.is_certain()).is_some(),
            path: record.path.iter().take(LONGEST_PATH).map(label).collect(),
            path_length: record.path.len(),
            blocks: record.path.clone(),
            labels: visited.into_iter().map(|block| (*block, label(block))).collect(),
            effects: record.effects.clone(),
            effect_count: record.effect_counts.iter().sum(),
            undefined: self.stop().filter(|_| ending == Ending::Undefined),
            stopped: self.stop().filter(|_| ending != Ending::Undefined),
            origin: blamed.and_then(|origin| self.source(origin)),
            choice: self.doubt(),
            steps: record.steps,
            has_chosen: self.has_chosen,
        }
    }
}

pub(super) fn bytes(count: u64) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

pub(super) fn show(memory: &Memory, datum: &Datum, ty: Type) -> String {
    let Datum::One(scalar) = *datum else {
        let members = datum.members().iter().zip(member_types(ty));
        let list: Vec<_> = members.map(|(member, ty)| show(memory, member, ty)).collect();
        return match ty {
            Type::Vector(_) => format!("<{}>", list.join(", ")),
            Type::Array(_) => format!("[{}]", list.join(", ")),
            Type::Struct(_) => format!("{{{}}}", list.join(", ")),
            _ => ty.to_string(),
        };
    };
    let (text, width) = match ty {
        _ if scalar.is_poison() => return "poison".into(),
        Type::Int(1) => (scalar.bits.to_string(), 1),
        Type::Int(width) => (signed(scalar.bits, width).to_string(), width),
        Type::Float(format) => (float::show(scalar.bits, format), format.bits()),
        _ => (show_pointer(memory, scalar), 16),
    };
    match scalar.undef {
        0 => text,
        free if free & mask(width) == mask(width) => "undef".into(),
        _ => format!("partly undef, such as {text}"),
    }
}

fn show_pointer(memory: &Memory, pointer: Scalar) -> String {
    let Some(object) = memory.get(pointer.object) else {
        return if pointer.bits == 0 { "null".into() } else { format!("{:#x}", pointer.bits) };
    };
    let offset = memory.offset(pointer);
    let place =
        if offset == 0 { object.label.to_string() } else { format!("{}{offset:+}", object.label) };
    let rest = usize::try_from(offset).ok().and_then(|offset| object.bytes.get(offset..));
    let text = rest.filter(|_| object.state == State::Constant).and_then(|rest| {
        let bytes = rest.iter().take(80).map(|&byte| Scalar::from(byte).bits as u8);
        let text: Vec<_> = bytes.take_while(|&byte| byte != 0).collect();
        let is_text = text.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
        (is_text && !text.is_empty() && text.len() + 1 == rest.len()).then_some(text)
    });
    text.map_or(place, |text| format!("\"{}\"", text.escape_ascii()))
}
