//! Turns a stream of runs and dumps into one history per function.
//!
//! A difference in a dump is put down to the last run that began on the function.

use std::hash::BuildHasher;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Subjects;

use super::history::{History, Run, State, Visit};
use super::plan::{Level, Plan};
use super::remarks::Remark;
use super::unnamed::name_of;
use crate::matching::{Change, Follower, Numbers};
use crate::text::listing::Listing;
use crate::text::{FunctionText, functions, machine_function};

/// How many announcements may lack their remark before the two lists are taken to be out of step.
const MAX_STRAY_ANNOUNCEMENTS: usize = 8;

pub struct Recorder<'a> {
    plan: &'a Plan,
    subjects: &'a Subjects,
    until: Option<usize>,
    tracks: IndexMap<String, Track>,
    /// The functions that are there, but out of the passes' reach for now.
    pub resting: FxHashSet<String>,
    /// The start of each remark's message, with the number of the run that made it.
    announcements: Vec<(usize, String)>,
}

#[derive(Default)]
pub struct Track {
    pub history: Option<History>,
    follower: Follower,
    /// Hashes of the last dump, as it was and in essence.
    seen: (u64, u64),
    /// The last visit's result is still to be seen.
    is_open: bool,
    is_past_the_end: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(plan: &'a Plan, subjects: &'a Subjects, until: Option<usize>) -> Self {
        let tracks = subjects.names.iter().map(|name| (name.clone(), Track::default())).collect();
        Self {
            plan,
            subjects,
            until,
            tracks,
            resting: FxHashSet::default(),
            announcements: Vec::new(),
        }
    }

    /// Takes in the functions of a dump, and returns the names of those that are followed.
    pub fn see(&mut self, dump: &str, is_whole_module: bool) -> Vec<String> {
        let mut names = Vec::new();
        for definition in functions(dump).filter(|it| it.is_closed) {
            let name = name_of(&definition);
            if self.resting.contains(&name) {
                continue;
            }
            if self.subjects.are_all {
                self.tracks.entry(name.clone()).or_default();
            }
            if let Some(track) = self.tracks.get_mut(&name).filter(|it| !it.is_past_the_end) {
                track.see(definition, self.subjects.with_steps);
                names.push(name);
            }
        }
        if is_whole_module {
            let present: FxHashSet<&String> = names.iter().collect();
            for (name, track) in self.tracks.iter_mut().filter(|(_, it)| !it.is_past_the_end) {
                if let Some(history) = &mut track.history {
                    history.is_deleted = !present.contains(name)
                        && (history.is_deleted || !self.resting.contains(name));
                }
            }
        }
        names
    }

    pub fn see_machine_code(&mut self, name: &str, dump: &str) {
        if let Some(track) = self.tracks.get_mut(name).filter(|it| !it.is_past_the_end) {
            track.see_machine_code(name, dump);
        }
    }

    pub fn begin(&mut self, run: &Arc<Run>, name: &str) {
        let is_past_the_end = self.is_past_the_end(run);
        let Some(track) = self.tracks.get_mut(name) else { return };
        track.is_past_the_end |= is_past_the_end;
        if !track.is_past_the_end {
            track.begin(run);
        }
    }

    pub fn histories(&self) -> impl Iterator<Item = &History> {
        self.tracks.values().filter_map(|track| track.history.as_ref())
    }

    /// The functions that are still there.
    pub fn names(&self) -> Vec<String> {
        self.histories().filter(|it| !it.is_deleted).map(|it| it.name.clone()).collect()
    }

    /// A loop pass is not over when the pass after it starts: it may yet run on another loop.
    fn is_past_the_end(&self, run: &Run) -> bool {
        let Some((last, place)) = self.until.zip(run.place) else { return false };
        let [a, b] = [last, place].map(|at| &self.plan.places[at]);
        place > last && !(a.level == Level::Loop && a.adaptor == b.adaptor)
    }

    /// Whether every function has got as far as it was to be followed.
    pub fn has_seen_enough(&self) -> bool {
        let is_over = |track: &Track| {
            track.is_past_the_end || track.history.as_ref().is_some_and(|it| it.is_deleted)
        };
        self.until.is_some() && self.tracks.values().rev().all(is_over)
    }

    pub fn announce(&mut self, run: usize, message: &str) {
        self.announcements.push((run, message.to_owned()));
    }

    /// Files each remark under the run during which it was announced. Both lists are in the order
    /// of emission, but some remarks are never announced.
    pub fn add_remarks(&mut self, remarks: Vec<Remark>, first_run: usize) {
        let announcements = std::mem::take(&mut self.announcements);
        let (mut rest, mut latest) = (&announcements[..], first_run);
        for remark in remarks {
            let message = remark.raw_message();
            let mut nearest = rest.iter().take(MAX_STRAY_ANNOUNCEMENTS);
            let announced = nearest.position(|(_, start)| message.starts_with(start.as_str()));
            if let Some(at) = announced {
                (latest, rest) = (rest[at].0, &rest[at + 1..]);
            }
            let track = self
                .tracks
                .get_mut(&remark.function)
                .filter(|_| !self.resting.contains(&remark.function));
            let Some(history) = track.and_then(|track| track.history.as_mut()) else { continue };
            match history.visits.binary_search_by_key(&latest, |visit| visit.run.number) {
                Ok(at) if announced.is_some() => history.visits[at].remarks.push(remark),
                _ => history.add_remark(remark, latest),
            }
        }
    }

    pub fn finish(self) -> Vec<History> {
        let mut histories: Vec<_> = self.tracks.into_values().filter_map(|it| it.history).collect();
        if let Some(last) = self.until {
            for history in &mut histories {
                while history.visits.pop_if(|visit| visit.run.place > Some(last)).is_some() {}
                // These were made by the passes that came later.
                history.remarks.clear();
            }
        }
        histories
    }
}

impl Track {
    pub fn begin(&mut self, run: &Arc<Run>) {
        if let Some(history) = &mut self.history {
            history.visits.push(idle_visit(run.clone(), history.end()));
            self.is_open = true;
        }
    }

    pub fn see_machine_code(&mut self, name: &str, dump: &str) {
        let before = self.follower.latest().clone();
        self.follower.follow_machine_function(machine_function(name, dump));
        if *self.follower.latest() != before {
            self.record(Numbers::default(), None);
        }
    }

    pub fn see(&mut self, definition: FunctionText, keeps_text: bool) {
        let exact = FxBuildHasher.hash_one(definition.text);
        if exact != self.seen.0 {
            let text = definition.essence();
            let essence = FxBuildHasher.hash_one(&text);
            if essence != std::mem::replace(&mut self.seen, (exact, essence)).1 {
                let numbers = self
                    .follower
                    .follow(Listing { name: name_of(&definition), ..definition.listing() });
                self.record(numbers, keeps_text.then_some(text));
            }
        }
        self.is_open = false;
    }

    /// Stores the follower's latest listing as the result of the last visit.
    fn record(&mut self, numbers: Numbers, text: Option<String>) {
        let listing = self.follower.latest();
        let before = self.history.as_ref().map(|it| it.end().clone()).unwrap_or_default();
        let known: FxHashMap<_, _> = before.blocks.iter().map(|block| (block.id, block)).collect();
        let blocks = listing.blocks.iter().map(|block| match known.get(&block.id) {
            Some(&old) if **old == *block => old.clone(),
            _ => Arc::new(block.clone()),
        });
        let state = Arc::new(State { blocks: blocks.collect(), numbers, text });
        let Some(history) = &mut self.history else {
            let (name, visits, remarks) = (listing.name.clone(), Vec::new(), Vec::new());
            let (is_deleted, unlisted_runs) = (false, 0);
            self.history =
                Some(History { name, start: state, visits, unlisted_runs, is_deleted, remarks });
            return;
        };
        if !self.is_open {
            let number = history.visits.last().map_or(0, |visit| visit.run.number);
            history.visits.push(idle_visit(Arc::new(run_on_a_callee(number)), &before));
        }
        if let Some(visit) = history.visits.last_mut() {
            visit.change = Some(Change::between(&before.blocks(), &state.blocks()));
            visit.after = state;
        }
    }
}

fn idle_visit(run: Arc<Run>, state: &Arc<State>) -> Visit {
    let (before, after) = (state.clone(), state.clone());
    Visit { run, before, after, change: None, remarks: Vec::new(), redone: None }
}

/// A pass such as `argpromotion` runs on one function and also rewrites the calls to it.
fn run_on_a_callee(number: usize) -> Run {
    Run::unplaced(number, "(passes on its callees)", "", Level::Cgscc)
}
