//! The debug records, locations and weights that each step drops or changes.
//!
//! No rule reports them. What a step's edits touch is compared before and after, so the answer
//! holds for every rule, a user's own too. Code that is deleted takes its location along, and that
//! is not told.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::replay::Touched;
use super::{Step, Trace};
use crate::ir::{BlockId, Edit, Fate, Function, InstId, Location, Name, Op, Printer, Record};
use crate::sentence;
use crate::text::{Kind, tokens_of};

const MOST_TOLD: usize = 6;

#[derive(Debug, Serialize)]
pub struct Loss {
    /// `record`, `location` or `weights`.
    pub what: &'static str,
    /// `dropped` or `changed`.
    pub how: &'static str,
    pub sentence: String,
}

impl Loss {
    /// `new` is what takes the place of `old`, if anything does.
    fn new(what: &'static str, subject: &str, old: &str, new: Option<&str>) -> Self {
        let (old, new) = (shortened(old), new.map(shortened));
        let (how, sentence) = match new {
            None => ("dropped", format!("Drops {subject}: {old}.")),
            Some(new) => ("changed", format!("Changes {subject} from {old} to {new}.")),
        };
        Self { what, how, sentence }
    }
}

/// A switch has a weight for each case, and a record may hold a long expression.
fn shortened(text: &str) -> String {
    let cut = text.char_indices().nth(100).map(|(cut, _)| cut);
    let quote = if text.ends_with('`') { "`" } else { "" };
    cut.map_or_else(|| text.to_owned(), |cut| format!("{}…{quote}", &text[..cut]))
}

/// The sentences of the first few, and a count of the rest.
pub fn in_brief(losses: Vec<Loss>) -> Vec<String> {
    let rest = losses.len().saturating_sub(MOST_TOLD);
    let rest = (rest > 0).then(|| format!("And {rest} more, which `simplify --trace` lists."));
    losses.into_iter().take(MOST_TOLD).map(|loss| loss.sentence).chain(rest).collect()
}

impl Trace {
    /// A list for each step.
    pub(crate) fn losses(&self) -> impl Iterator<Item = Vec<Loss>> {
        let f = &self.before;
        let insts = || f.blocks().flat_map(|block| f.insts(block));
        let has_any = |inst| {
            !f.records(inst).is_empty() || ["dbg", "prof"].iter().any(|it| f[inst].metadata.has(it))
        };
        let mut replay = insts().any(has_any).then(|| self.replay());
        let mut holders = Holders::default();
        holders.add(f, insts());
        self.steps.iter().map(move |step| {
            let Some(replay) = &mut replay else { return Vec::new() };
            let watched = holders.affected_by(step, replay.function());
            let before = Snapshot::of(replay.function(), &watched);
            replay.advance();
            holders.add(replay.function(), watched.iter().copied());
            before.losses(&Snapshot::of(replay.function(), &watched), step, replay.function())
        })
    }
}

/// For each instruction, those whose debug records name it. Records are not in use lists.
#[derive(Default)]
struct Holders(FxHashMap<InstId, IndexSet<InstId>>);

impl Holders {
    fn add(&mut self, f: &Function, insts: impl Iterator<Item = InstId>) {
        for holder in insts.filter(|&inst| f.has_inst(inst)) {
            let values = f.records(holder).iter().flat_map(|record| &record.values);
            for named in values.filter_map(|&value| f.recorded_value(value).as_inst()) {
                self.0.entry(named).or_default().insert(holder);
            }
        }
    }

    fn affected_by(&mut self, step: &Step, f: &Function) -> IndexSet<InstId> {
        let mut insts = Touched::insts_of(step, f);
        for edit in &step.edits {
            if let Edit::Remove { inst } | Edit::Supersede { inst, .. } = edit {
                insts.extend(self.0.remove(inst).unwrap_or_default());
            }
        }
        insts
    }
}

/// What some instructions carry at one moment.
struct Snapshot {
    insts: IndexMap<InstId, Carried>,
    /// Each with its text.
    records: Vec<(Record, String)>,
}

struct Carried {
    block: BlockId,
    keyword: &'static str,
    is_terminator: bool,
    /// A branch with one target for both outcomes, whose weights say nothing.
    is_moot: bool,
    /// None for line 0 too, which stands for no one line.
    location: Option<Location>,
    /// Such as `1:2000`.
    weights: Option<String>,
}

impl Carried {
    fn by(f: &Function, inst: InstId) -> Self {
        let location = f[inst].location().and_then(|it| f.facts().location(it));
        let counts = f.weights(inst).map(|it| Vec::from_iter(it.counts.iter().map(u32::to_string)));
        Self {
            block: f.block_of(inst),
            keyword: f[inst].op.keyword(),
            is_terminator: f[inst].op.is_terminator(),
            is_moot: f[inst].op == Op::Branch
                && matches!(f.branch(f.block_of(inst)), Some((_, [a, b])) if a == b),
            location: location.filter(|it| it.line > 0),
            weights: counts.map(|counts| counts.join(":")),
        }
    }

    fn place(&self) -> Option<String> {
        self.location.as_ref().map(|it| format!("{}:{}", it.line, it.column))
    }
}

impl Snapshot {
    fn of(f: &Function, insts: &IndexSet<InstId>) -> Self {
        let insts = || insts.iter().copied().filter(|&inst| f.has_inst(inst));
        let printed = |record: &Record| (record.clone(), Printer::new(f).record(record).take());
        Self {
            insts: insts().map(|inst| (inst, Carried::by(f, inst))).collect(),
            records: insts().flat_map(|inst| f.records(inst)).map(printed).collect(),
        }
    }

    /// `f` is as the step left it.
    fn losses(&self, after: &Self, step: &Step, f: &Function) -> Vec<Loss> {
        let mut losses = self.lost_records(after, f);
        let is_new = |inst: &InstId| !self.insts.contains_key(inst);
        let new_weights: Vec<_> = (after.insts.iter().filter(|(inst, _)| is_new(inst)))
            .filter_map(|(_, it)| it.weights.as_deref())
            .collect();
        let deleted: FxHashSet<_> =
            step.departures().filter(|it| it.1 == Fate::Deleted).map(|it| it.0).collect();
        for (&inst, old) in &self.insts {
            // A new terminator is the heir of the one whose place it takes.
            let heir = match f.has_inst(inst) {
                true => Some(inst),
                false if deleted.contains(&old.block) => continue,
                false if old.is_terminator && f.has_block(old.block) => {
                    Some(f.terminator(old.block)).filter(is_new)
                }
                false => None,
            };
            let new = heir.and_then(|heir| after.insts.get(&heir));
            let subject = |what| match f.has_inst(inst) && !old.is_terminator {
                true => sentence!("the {} of {}", what, inst).spell(f),
                false => format!("the {what} of the `{}` in %{}", old.keyword, f.label(old.block)),
            };
            if let (Some(was), Some(now)) = (old.place(), new.map(Carried::place))
                && now.as_ref() != Some(&was)
            {
                losses.push(Loss::new("location", &subject("location"), &was, now.as_deref()));
            }
            let (was, own) = (old.weights.as_deref(), new.and_then(|it| it.weights.as_deref()));
            // The weights of a branch that goes may live on in a select.
            let passed_on = new_weights.iter().find(|&&it| Some(it) == was).or(new_weights.first());
            let may_pass_on = was.is_some() && (old.is_terminator || !f.has_inst(inst));
            let now = own.or(passed_on.copied().filter(|_| may_pass_on));
            if now != was && !old.is_moot {
                losses.push(Loss::new("weights", &subject("weights"), was.unwrap_or("none"), now));
            }
        }
        losses
    }

    /// A record that has only moved, or was copied, is no loss.
    fn lost_records(&self, after: &Self, f: &Function) -> Vec<Loss> {
        let mut heirs = FxHashMap::<_, Vec<_>>::default();
        for (record, text) in self.unmatched(after).into_iter().rev() {
            heirs.entry(record.without_location()).or_default().push(text);
        }
        let loss = |(record, text): &(Record, String)| {
            let heir = heirs.get_mut(record.without_location()).and_then(Vec::pop);
            let [old, new] = [Some(text), heir].map(|text| text.map(|text| format!("`{text}`")));
            let subject = format!("the debug record{}", variable(record, f).unwrap_or_default());
            Loss::new("record", &subject, &old.unwrap_or_default(), new.as_deref())
        };
        after.unmatched(self).into_iter().map(loss).collect()
    }

    /// The records of `other` that are left when each of these has cancelled one that reads the same.
    fn unmatched<'a>(&self, other: &'a Self) -> Vec<&'a (Record, String)> {
        let mut counts = FxHashMap::<&str, isize>::default();
        self.records.iter().for_each(|(_, text)| *counts.entry(text).or_default() += 1);
        let is_left = |(_, text): &&(Record, String)| {
            counts
                .get_mut(text.as_str())
                .is_none_or(|count| std::mem::replace(count, *count - 1) <= 0)
        };
        other.records.iter().filter(is_left).collect()
    }
}

/// Such as `` of `sum` ``.
fn variable(record: &Record, f: &Function) -> Option<String> {
    let node = tokens_of(&record.template, &[Kind::Metadata]).find(|it| it.is_reference())?;
    let name = f.facts().field(node.name().parse().ok()?, "name")?;
    Some(format!(" of `{}`", Name::from(name).readable()))
}
