//! What a run leaves behind: its path, all that the world outside could see, and its end.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::access::Touch;
use super::external::External;
use super::machine::Machine;
use super::memory::{Byte, Home, Memory, ObjectId, State};
use super::report::{Effect, bytes, show};
use super::value::{Datum, Origin, Scalar};
use super::{Going, Stop};
use crate::ir::{BlockId, Function, InstId, Type};

/// How many calls are kept for showing, and how many other effects.
const MOST_SHOWN: usize = 10_000;
/// How many events, and how many bytes in copies of objects, are kept for comparing.
const MOST_EVENTS: usize = 200_000;
const MOST_COPIED: usize = 1 << 23;

/// A finished run. [`Run::report`] puts it into words.
#[derive(Debug)]
pub struct Run {
    pub(super) function: Arc<Function>,
    pub(super) end: End,
    /// Since the last event.
    pub(super) last_writes: Writes,
    pub(super) record: Record,
    pub(super) memory: Memory,
    /// See [`super::choice::Chooser::cases`].
    pub(super) cases: Vec<u32>,
    pub(super) has_chosen: bool,
}

#[derive(Debug)]
pub(super) enum End {
    Returned(Datum, Type),
    Unwound,
    Stopped(Stop, Option<Place>),
}

#[derive(Debug, Clone)]
pub struct Place {
    pub function: Arc<Function>,
    pub inst: InstId,
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.function, &other.function) && self.inst == other.inst
    }
}

impl Eq for Place {}

impl Hash for Place {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.inst.hash(state);
    }
}

/// What made some poison or `undef`.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Inst(Place, &'static str),
    /// An argument, a global or an external function, by its label.
    Outside(String),
}

/// The new contents of the objects that were written to.
pub type Writes = Vec<(ObjectId, Arc<[Byte]>)>;

/// Something that a correct rewrite must keep, and keep in order: a call or a volatile access.
#[derive(Debug)]
pub struct Event {
    /// `calls @f`, `stores` or `loads`.
    pub action: String,
    pub operands: Vec<(Datum, Type)>,
    /// For each operand that points into a local object: the bytes from there on.
    pub lent: Vec<Option<Arc<[Byte]>>>,
    /// Since the event before.
    pub writes: Writes,
    pub sees_memory: bool,
    /// If it never returns, no later undefined behaviour excuses anything.
    pub may_be_last: bool,
}

/// The first point from which other choices might have led elsewhere.
#[derive(Debug)]
pub struct Doubt {
    pub events_before: usize,
    pub subject: &'static str,
    pub place: Option<Place>,
}

#[derive(Debug, Default)]
pub struct Record {
    pub steps: u64,
    /// Through the outermost call.
    pub path: Vec<BlockId>,
    pub effects: Vec<Effect>,
    /// Of loads and stores, and of calls.
    pub effect_counts: [usize; 2],
    pub events: Vec<Event>,
    /// There was too much to keep, so `events` and all writes after them are incomplete.
    pub is_cut_short: bool,
    pub doubt: Option<Doubt>,
    pub sources: IndexSet<Source, FxBuildHasher>,
    /// The id and first contents of each object outside that was written to.
    pub originals: IndexMap<Home, (ObjectId, Arc<[Byte]>), FxBuildHasher>,
    /// Objects outside whose contents no longer matter.
    pub freed: FxHashSet<Home>,
    written: FxHashSet<ObjectId>,
    copied: usize,
}

impl Record {
    pub fn origin(&mut self, source: Source) -> Origin {
        Origin(self.sources.insert_full(source).0 as u32 + 1)
    }

    pub fn forget(&mut self, home: &Home) {
        self.freed.insert(home.clone());
    }

    fn copy(&mut self, bytes: &[Byte]) -> Arc<[Byte]> {
        self.copied += bytes.len();
        self.is_cut_short |= self.copied > MOST_COPIED;
        if self.is_cut_short { Arc::default() } else { bytes.into() }
    }
}

impl Machine<'_> {
    pub(super) fn doubt(&mut self, subject: &'static str) {
        if self.record.doubt.is_none() {
            let events_before = self.record.events.len();
            self.record.doubt = Some(Doubt { events_before, subject, place: self.place() });
        }
    }

    /// What happens next depends on `scalar`.
    pub(super) fn rely_on(&mut self, scalar: Scalar, subject: &'static str) {
        if !scalar.is_certain() {
            self.doubt(subject);
        }
    }

    pub(super) fn before_write(&mut self, id: ObjectId) {
        let (object, record) = (&self.memory[id], &mut self.record);
        let is_news = object.home != Home::Local && record.written.insert(id);
        if is_news && !record.originals.contains_key(&object.home) {
            let original = record.copy(&object.bytes);
            record.originals.insert(object.home.clone(), (id, original));
        }
    }

    pub(super) fn take_writes(&mut self) -> Writes {
        let written = std::mem::take(&mut self.record.written);
        written.into_iter().map(|id| (id, self.record.copy(&self.memory[id].bytes))).collect()
    }

    fn push_event(&mut self, event: Event) {
        let writes = self.take_writes();
        self.record.is_cut_short |= self.record.events.len() == MOST_EVENTS;
        if !self.record.is_cut_short {
            self.record.events.push(Event { writes, ..event });
        }
    }

    /// Returns its position, if it is among those that are kept.
    fn push_effect(
        &mut self,
        is_call: bool,
        effect: impl FnOnce(&Memory) -> Effect,
    ) -> Option<usize> {
        let record = &mut self.record;
        record.effect_counts[usize::from(is_call)] += 1;
        (record.effect_counts[usize::from(is_call)] <= MOST_SHOWN).then(|| {
            record.effects.push(effect(&self.memory));
            record.effects.len() - 1
        })
    }

    fn is_outside_object(&self, pointer: Scalar) -> bool {
        self.memory.get(pointer.object).is_some_and(|object| object.home != Home::Local)
    }

    pub(super) fn record_store(&mut self, pointer: Scalar, datum: &Datum, ty: Type) {
        if self.is_outside_object(pointer) {
            self.push_effect(false, |memory| {
                let to = show(memory, &pointer.into(), Type::Ptr(0));
                Effect::new("store", format!("store {ty} {} to {to}", show(memory, datum, ty)))
            });
        }
    }

    pub(super) fn record_bulk_store(&mut self, name: &str, pointer: Scalar, size: u64) {
        if self.is_outside_object(pointer) {
            self.push_effect(false, |memory| {
                let to = show(memory, &pointer.into(), Type::Ptr(0));
                Effect::new("store", format!("{name} {} to {to}", bytes(size)))
            });
        }
    }

    pub(super) fn record_volatile(
        &mut self,
        touch: Touch,
        pointer: Scalar,
        datum: &Datum,
        ty: Type,
    ) {
        let (kind, way) = if touch == Touch::Read { ("load", "from") } else { ("store", "to") };
        self.push_effect(false, |memory| {
            let [value, place] =
                [show(memory, datum, ty), show(memory, &pointer.into(), Type::Ptr(0))];
            Effect::new(kind, format!("{kind} volatile {ty} {value} {way} {place}"))
        });
        let stored = (touch == Touch::Write).then(|| (datum.clone(), ty));
        self.push_event(Event {
            action: format!("makes a volatile {kind} "),
            operands: std::iter::once((pointer.into(), Type::Ptr(0))).chain(stored).collect(),
            lent: Vec::new(),
            writes: Writes::new(),
            sees_memory: false,
            may_be_last: false,
        });
    }

    pub(super) fn record_call(
        &mut self,
        external: External,
        arguments: &[(Datum, Type)],
    ) -> Going<Option<usize>> {
        self.spend(arguments.len() as u64)?;
        let name = &external.callee.name;
        let shown = self.push_effect(true, |memory| {
            let list: Vec<_> =
                arguments.iter().map(|(datum, ty)| show(memory, datum, *ty)).collect();
            Effect::new("call", format!("call @{name}({})", list.join(", ")))
        });
        // A rewrite may drop or repeat a call that only reads, and do without an allocation.
        let allocates = external.attr("allockind").or(external.attr("allocsize")).is_some();
        if external.may_write() && !allocates && name.text() != "free" {
            let sees_memory = external.attr("memory").is_none();
            let is_read = |index| {
                ["writeonly", "readnone", "sret", "initializes"]
                    .iter()
                    .all(|name| external.call.param_attr(index, name).is_none())
            };
            let lent = (arguments.iter().enumerate())
                .map(|(index, (datum, _))| {
                    self.local_bytes(datum.scalar(), sees_memory && is_read(index))
                })
                .collect();
            // The callee gets a copy, and never sees where the original is.
            let operand = |(index, (datum, ty)): (usize, &(Datum, Type))| {
                let is_copied = external.call.param_attr(index, "byval").is_some();
                (if is_copied { Datum::void() } else { datum.clone() }, *ty)
            };
            self.push_event(Event {
                action: format!("calls @{name}"),
                operands: arguments.iter().enumerate().map(operand).collect(),
                lent,
                writes: Writes::new(),
                sees_memory,
                may_be_last: external.attr("willreturn").is_none()
                    && !self.frame().permissions.must_return,
            });
        }
        Ok(shown)
    }

    fn local_bytes(&mut self, pointer: Scalar, is_read: bool) -> Option<Arc<[Byte]>> {
        let object = self.memory.get(pointer.object).filter(|_| is_read && pointer.is_certain())?;
        let bytes = object.bytes.get(usize::try_from(self.memory.offset(pointer)).ok()?..)?;
        (object.home == Home::Local && object.state == State::Live).then(|| self.record.copy(bytes))
    }

    /// Adds to a call that is shown what it returned; with no `result`, that it threw.
    pub(super) fn record_outcome(
        &mut self,
        shown: Option<usize>,
        result: Option<(&Datum, Type)>,
        is_assumed: bool,
    ) {
        let Some(effect) = shown.map(|position| &mut self.record.effects[position]) else { return };
        match result {
            Some((_, Type::Void)) => {}
            Some((datum, ty)) => {
                effect.text += &format!(" = {}", show(&self.memory, datum, ty));
                effect.is_assumed = is_assumed;
            }
            None => effect.text += " throws",
        }
    }
}
