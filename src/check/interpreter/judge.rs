//! Whether one version of a function did what the other could not have.
//!
//! All that a run does can really happen, so one run of `after` is evidence. For `before` the
//! question is about every choice, so only what is certain in its run counts against `after`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::memory::{Byte, Home, ObjectId};
use super::record::{End, Event, Run, Writes};
use super::report::show;
use super::value::{Datum, Marks, Scalar};
use super::{Choice, Ending, Program, Report, Setup};
use crate::ir::Type;

/// The most runs of `before` that are made to try every result of its `freeze`s.
const MOST_CASES: usize = 256;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Finding {
    /// Nothing tells the two runs apart.
    Same,
    /// They differ as a rewrite may, since `before` was undefined, poison or `undef`.
    Allowed(String),
    /// No choice lets `before` do what `after` did.
    Wrong(String),
    Unknown(String),
}

impl Finding {
    /// A word for programs, and a sentence for people.
    pub fn in_words(&self) -> (&'static str, &str) {
        match self {
            Self::Same => ("same", "The two runs cannot be told apart."),
            Self::Allowed(why) => ("allowed", why),
            Self::Wrong(why) => ("wrong", why),
            Self::Unknown(why) => ("unknown", why),
        }
    }
}

/// Two runs on the same input, and what they show.
#[derive(Debug, Clone)]
pub struct Comparison {
    pub before: Report,
    pub after: Report,
    pub finding: Finding,
}

/// Runs both with `choice`. If `after` has a choice, others may show more.
pub fn judge(before: &Program, after: &Program, setup: &Setup, choice: &Choice) -> Comparison {
    let (old, new) = (before.run(setup, choice), after.run(setup, choice));
    let mut finding = compare(&old, &new);
    let has_ended = |run: &Run| !matches!(run.ending(), Ending::Limit | Ending::Unmodelled);
    if matches!(finding, Finding::Unknown(_)) && has_ended(&old) && has_ended(&new) {
        finding = compare_cases(before, setup, &new).unwrap_or(finding);
    }
    Comparison { before: old.report(), after: new.report(), finding }
}

/// As [`judge`] with zeros, unless one of a few other choices shows `after` to be wrong.
pub fn judge_any_choice(before: &Program, after: &Program, setup: &Setup) -> Comparison {
    let first = judge(before, after, setup, &Choice::Zeros);
    let is_wrong = |it: &Comparison| matches!(it.finding, Finding::Wrong(_));
    if is_wrong(&first) || !first.after.has_chosen || first.after.ending == Ending::Limit {
        return first;
    }
    let others = [Choice::Ones, Choice::Random(1), Choice::Random(2)];
    others.iter().map(|choice| judge(before, after, setup, choice)).find(is_wrong).unwrap_or(first)
}

/// Tries every result of the narrow `freeze`s in `before`, if they are few.
fn compare_cases(before: &Program, setup: &Setup, new: &Run) -> Option<Finding> {
    let (mut numbers, mut first, mut steps) = (Vec::new(), None, 0);
    for _ in 0..MOST_CASES {
        let old = before.run(setup, &Choice::Case(numbers.clone()));
        steps += old.record.steps;
        match compare(&old, new) {
            Finding::Wrong(sentence) if steps <= setup.limits.steps => {
                first.get_or_insert(sentence)
            }
            Finding::Wrong(_) | Finding::Unknown(_) => return None,
            _ => {
                return Some(Finding::Allowed(
                    "Before, `freeze` could choose to do the same.".into(),
                ));
            }
        };
        numbers.resize(old.cases.len(), 0);
        let Some(last) = (0..numbers.len()).rfind(|&at| numbers[at] + 1 < old.cases[at]) else {
            return first
                .map(|it| Finding::Wrong(format!("{it} No choice of `freeze` explains it.")));
        };
        numbers.truncate(last + 1);
        numbers[last] += 1;
    }
    None
}

/// How a value of `after` stands to that of `before`. The worst of its parts counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Same,
    Refines,
    Unsure,
    Differs,
}

struct Pair<'r> {
    old: &'r Run,
    new: &'r Run,
    /// What each run has written so far.
    contents: [FxHashMap<&'r Home, &'r Arc<[Byte]>>; 2],
    /// The objects that have been written to since they were last compared.
    pending: Vec<&'r Home>,
    worst: Fit,
}

fn compare(old: &Run, new: &Run) -> Finding {
    let mut pair =
        Pair { old, new, contents: Default::default(), pending: Vec::new(), worst: Fit::Same };
    let (position, difference) = pair.first_difference();
    let certain = old.record.doubt.as_ref().map_or(old.record.events.len(), |it| it.events_before);
    let has_ended = |run: &Run| {
        matches!(run.ending(), Ending::Returned | Ending::Unwound | Ending::NeverReturns)
    };
    let is_defined = has_ended(old) && old.record.doubt.is_none();
    let later = old.record.events.get(position..certain).unwrap_or_default();
    let last_call = later.iter().find(|event| event.may_be_last);
    match (difference, last_call) {
        (Some(sentence), _) if is_defined => Finding::Wrong(sentence),
        (Some(sentence), Some(call)) => Finding::Wrong(format!(
            "{sentence} What follows is no excuse: before, it {}, which may never return.",
            call.action
        )),
        _ if old.ending() == Ending::Undefined => Finding::Allowed(
            "Before, the behaviour is undefined, so from there on anything is allowed.".into(),
        ),
        (difference, _) => {
            let stopped = [("Before", old), ("After", new)]
                .into_iter()
                .find(|(_, run)| !has_ended(run) && run.ending() != Ending::Undefined);
            if let Some((side, stop)) = stopped.and_then(|(side, run)| Some((side, run.stop()?))) {
                Finding::Unknown(format!("{side}, {stop}."))
            } else if old.record.is_cut_short || new.record.is_cut_short {
                Finding::Unknown("There are too many effects to compare.".into())
            } else if let Some(doubt) = old.doubt().filter(|_| difference.is_some()) {
                Finding::Unknown(format!("The runs differ, but before, {doubt}."))
            } else {
                match pair.worst {
                    Fit::Same => Finding::Same,
                    Fit::Refines => Finding::Allowed("Where the runs differ, the value before was poison or undef, which allows it.".into()),
                    _ => Finding::Unknown("The runs differ in a value that, before, depends on a choice.".into()),
                }
            }
        }
    }
}

impl<'r> Pair<'r> {
    /// How many events match, and then what is different, if anything is known to be.
    fn first_difference(&mut self) -> (usize, Option<String>) {
        let (old, new) = (self.old, self.new);
        for (position, (a, b)) in old.record.events.iter().zip(&new.record.events).enumerate() {
            self.apply([&a.writes, &b.writes]);
            if let Some(sentence) = self.event_difference(a, b) {
                return (position, Some(sentence));
            }
        }
        let position = old.record.events.len().min(new.record.events.len());
        let [before, after] = [old, new].map(|run| next_deed(run, position));
        let is_known = |run: &Run| {
            let has_stopped = matches!(run.ending(), Ending::Limit | Ending::Unmodelled);
            position < run.record.events.len() || !has_stopped && !run.record.is_cut_short
        };
        let is_alike =
            old.record.events.len() == new.record.events.len() && old.ending() == new.ending();
        let sentence = format!("Before, it {before}; after, it {after}.");
        let difference = match (&old.end, &new.end) {
            _ if !is_known(old) || !is_known(new) => None,
            _ if !is_alike => Some(sentence),
            (End::Returned(a, ty), End::Returned(b, other))
                if ty != other || self.differs(a, b) =>
            {
                Some(sentence)
            }
            (End::Stopped(..), _) => None,
            _ => {
                self.apply([&old.last_writes, &new.last_writes]);
                self.memory_difference("At the end", old.ending() == Ending::Returned)
            }
        };
        (position, difference)
    }

    fn event_difference(&mut self, a: &Event, b: &Event) -> Option<String> {
        let types = |event: &Event| event.operands.iter().map(|it| it.1).collect::<Vec<_>>();
        let mut operands = a.operands.iter().zip(&b.operands);
        if a.action != b.action
            || types(a) != types(b)
            || operands.any(|(a, b)| self.differs(&a.0, &b.0))
        {
            return Some(format!(
                "Before, it {}; after, it {}.",
                deed(self.old, a),
                deed(self.new, b)
            ));
        }
        if !(a.sees_memory && b.sees_memory) {
            return None;
        }
        let moment = format!("When it {}", a.action);
        for (index, lent) in a.lent.iter().zip(&b.lent).enumerate() {
            let (Some(old), Some(new)) = lent else { continue };
            if let Some(words) = self.byte_difference(old, new) {
                return Some(format!(
                    "{moment}, what argument {} points to differs: {words}.",
                    index + 1
                ));
            }
        }
        self.memory_difference(&moment, false)
    }

    fn apply(&mut self, writes: [&'r Writes; 2]) {
        for (side, run) in [self.old, self.new].into_iter().enumerate() {
            for (object, bytes) in writes[side] {
                let home = &run.memory[*object].home;
                self.contents[side].insert(home, bytes);
                if !self.pending.contains(&home) {
                    self.pending.push(home);
                }
            }
        }
    }

    fn memory_difference(&mut self, moment: &str, sees_private: bool) -> Option<String> {
        let runs = [self.old, self.new];
        for home in std::mem::take(&mut self.pending) {
            let original = |run: &'r Run| run.record.originals.get(home).map(|it| (run, it));
            let Some((owner, (id, first))) = runs.into_iter().find_map(original) else { continue };
            let object = &owner.memory[*id];
            if runs.iter().any(|run| run.record.freed.contains(home)) {
                continue;
            } else if object.is_private && !sees_private {
                self.pending.push(home);
                continue;
            }
            // A run that has not written the object still has what the other one started with.
            let [old, new] = [0, 1].map(|side| match self.contents[side].get(home) {
                Some(&bytes) => (runs[side], &bytes[..]),
                None => (owner, &first[..]),
            });
            let mut view = Pair {
                old: old.0,
                new: new.0,
                contents: Default::default(),
                pending: Vec::new(),
                worst: self.worst,
            };
            if let Some(words) = view.byte_difference(old.1, new.1) {
                return Some(format!("{moment}, {} differs: {words}.", object.label));
            }
            self.worst = view.worst;
        }
        None
    }

    fn byte_difference(&mut self, old: &[Byte], new: &[Byte]) -> Option<String> {
        let is_plain = |byte: Byte| Scalar::from(byte).object == ObjectId::NONE;
        let (at, (&a, &b)) = old.iter().zip(new).enumerate().find(|&(_, (&a, &b))| {
            !(a == b && is_plain(a)) && self.note(self.fit(a.into(), b.into(), true))
        })?;
        let [a, b] = [(self.old, a), (self.new, b)].map(|(run, byte)| {
            match run.memory.get(Scalar::from(byte).object) {
                Some(object) => format!("part of a pointer into {}", object.label),
                None => show(&run.memory, &Scalar::from(byte).into(), Type::Int(8)),
            }
        });
        Some(format!("byte {at} is {a} before, and {b} after"))
    }

    fn differs(&mut self, old: &Datum, new: &Datum) -> bool {
        match (old, new) {
            (Datum::One(a), Datum::One(b)) => self.note(self.fit(*a, *b, false)),
            _ => old.members().iter().zip(new.members()).any(|(a, b)| self.differs(a, b)),
        }
    }

    fn note(&mut self, fit: Fit) -> bool {
        self.worst = self.worst.max(fit);
        fit == Fit::Differs
    }

    fn fit(&self, a: Scalar, b: Scalar, is_byte: bool) -> Fit {
        let [old, new] = [self.old.memory.get(a.object), self.new.memory.get(b.object)];
        let blame = if a.may_be_poison() { Fit::Unsure } else { Fit::Differs };
        if a.is_poison() {
            return if b.is_poison() { Fit::Same } else { Fit::Refines };
        } else if b.is_poison() || b.undef != 0 && !a.marks.contains(Marks::MAYBE_UNDEF) {
            return blame;
        }
        if old.is_none() && new.is_none() {
            return match (a.bits ^ b.bits) | b.undef {
                _ if a.undef == b.undef && (a.bits ^ b.bits) & !a.undef == 0 => Fit::Same,
                change if change & !a.undef == 0 => Fit::Refines,
                change if change & !a.loose == 0 => Fit::Unsure,
                _ => blame,
            };
        }
        if a.undef != 0 && a.undef == a.loose && old.is_none() {
            return Fit::Refines;
        }
        let [from, to] = [self.old.memory.offset(a), self.new.memory.offset(b)];
        // One byte of an address says nothing of the offset, beyond the place in its own run.
        let is_same_offset = match (old, new) {
            (Some(x), Some(y)) if is_byte => x.address != y.address || a.bits == b.bits,
            _ => from == to,
        };
        let is_inside = |object: &super::memory::Object, offset| {
            is_byte || (0..object.size.max(1).into()).contains(&offset)
        };
        match (old, new) {
            (Some(x), Some(y)) if x.home == y.home && is_same_offset => Fit::Same,
            _ if a.loose != 0 => Fit::Unsure,
            // A rewrite may replace a local copy by its original.
            (Some(x), Some(y)) if x.home == Home::Local || y.home == Home::Local => Fit::Unsure,
            (Some(x), Some(y)) if x.home == y.home => blame,
            (Some(x), Some(y)) if !(x.may_share_address && y.may_share_address) => {
                if is_inside(x, from) && is_inside(y, to) { blame } else { Fit::Unsure }
            }
            (Some(x), None) if !is_byte && b.bits == 0 && is_inside(x, from) => blame,
            (None, Some(y)) if !is_byte && a.bits == 0 && is_inside(y, to) => blame,
            _ => Fit::Unsure,
        }
    }
}

fn deed(run: &Run, event: &Event) -> String {
    let list: Vec<_> =
        event.operands.iter().map(|(datum, ty)| show(&run.memory, datum, *ty)).collect();
    format!("{}({})", event.action, list.join(", "))
}

/// What a run does after so many events.
fn next_deed(run: &Run, position: usize) -> String {
    match (run.record.events.get(position), &run.end, run.stop()) {
        (Some(event), ..) => deed(run, event),
        (_, End::Returned(_, Type::Void), _) => "returns".into(),
        (_, End::Returned(datum, ty), _) => format!("returns {}", show(&run.memory, datum, *ty)),
        (_, _, Some(stop)) if run.ending() == Ending::Undefined => {
            format!("has undefined behaviour: {stop}")
        }
        (_, _, Some(stop)) => format!("stops: {}", stop.reason),
        _ => "lets an exception out".into(),
    }
}
