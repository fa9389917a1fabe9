//! Choosing rules and running them to a fixpoint, in LLVM's order.

mod blame;
mod budget;
mod force;
mod plain_reason;
mod profiles;
mod run;
mod stage;
mod why_not;

pub use profiles::Profile;

use force::Forcing;
use profiles::Tables;
use run::Run;
use stage::{Stage, Then};

use crate::demangle::Pattern;
use crate::ir::{BlockId, Function, InstId};
use crate::rules::{About, Rule, Settings, Switch, Threshold, Thresholds};
use crate::trace::{Outcome, Recorder, Trace};
use crate::{Error, Result};

/// A profile with its options: all that decides what happens to a function.
///
/// ```
/// use cfglens::{Module, Profile, Simplifier};
///
/// let module = Module::load("examples/all-four.ll")?;
/// let mut function = module.function("find")?;
/// let simplifier = Simplifier::new(Profile::Llvm22).options("switch-to-lookup;no-keep-loops")?;
/// assert!(simplifier.run(&mut function)?.steps() > 0);
/// assert!(function.block_count() < module.function("find")?.block_count());
/// # Ok::<(), cfglens::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Simplifier {
    tables: &'static Tables,
    settings: Settings,
    /// The texts that `settings` was made from.
    given: Given,
    own_stages: Vec<Stage>,
    only: Option<Vec<&'static str>>,
    skipped: Vec<&'static str>,
    forcing: Option<Forcing>,
    barriers: Vec<Pattern>,
    stop_after: Option<usize>,
    verifies: bool,
    respects_optnone: bool,
}

/// In the spelling that `opt` takes too.
#[derive(Debug, Clone, Default)]
pub struct Given {
    pub options: Vec<String>,
    pub thresholds: Vec<String>,
}

impl Simplifier {
    /// The profile with its default options.
    pub fn new(profile: Profile) -> Self {
        let tables = profile.tables();
        Self {
            tables,
            settings: Settings {
                dialect: &tables.dialect,
                options: tables.defaults,
                thresholds: Thresholds::default(),
            },
            given: Given::default(),
            own_stages: Vec::new(),
            only: None,
            skipped: Vec::new(),
            forcing: None,
            barriers: Vec::new(),
            stop_after: None,
            verifies: false,
            respects_optnone: false,
        }
    }

    /// One that has none of LLVM's rules, for a pass made [of your own](Self::with_rule).
    pub fn without_rules() -> Self {
        Self { tables: &profiles::NO_RULES, ..Self::new(Profile::Basic) }
    }

    /// Sets options from the text between the brackets of `simplifycfg<…>`.
    pub fn options(mut self, text: &str) -> Result<Self> {
        for option in text.split(';').map(str::trim).filter(|option| !option.is_empty()) {
            if option.starts_with(Threshold::BonusInsts.name()) {
                self.set_threshold(option)?;
                continue;
            }
            let (name, on) =
                option.strip_prefix("no-").map_or((option, true), |name| (name, false));
            let Some(&switch) = Switch::ALL.iter().find(|it| it.name() == name) else {
                return Err(Error::unknown(
                    "option",
                    option,
                    Switch::ALL.iter().map(|it| it.name()),
                ));
            };
            let adjustable = self.tables.adjustable;
            if !adjustable.has(switch) && self.settings.options.has(switch) != on {
                let names: Vec<_> = adjustable.iter().map(Switch::name).collect();
                let error = Error::new(format!(
                    "the profile {} has no option `{option}`",
                    self.tables.name
                ));
                return Err(error.with_remedy(format!("it has {}", names.join(", "))));
            }
            self.settings.options = self.settings.options.with(switch, on);
        }
        self.given.options.push(text.to_owned());
        Ok(self)
    }

    /// Sets one of `opt`'s hidden limits, given as `NAME=N`.
    pub fn threshold(mut self, assignment: &str) -> Result<Self> {
        self.set_threshold(assignment)?;
        self.given.thresholds.push(assignment.to_owned());
        Ok(self)
    }

    fn set_threshold(&mut self, assignment: &str) -> Result<()> {
        let (name, value) = assignment.split_once('=').unwrap_or((assignment, ""));
        let Some(&threshold) = Threshold::ALL.iter().find(|it| it.name() == name) else {
            return Err(Error::unknown(
                "threshold",
                name,
                Threshold::ALL.iter().map(|it| it.name()),
            ));
        };
        let value = value.parse::<u32>().ok().or_else(|| value.parse::<bool>().ok().map(u32::from));
        let value = value.ok_or_else(|| {
            Error::new(format!("`{assignment}` needs a whole number, as in `{name}=4`"))
        })?;
        self.settings.thresholds.set(threshold, value.into());
        Ok(())
    }

    /// Lets only the rules with these names fire.
    pub fn only(mut self, names: &[impl AsRef<str>]) -> Result<Self> {
        self.only = Some(self.known_names(names)?);
        Ok(self)
    }

    /// Keeps the rules with these names from firing.
    pub fn skip(mut self, names: &[impl AsRef<str>]) -> Result<Self> {
        self.skipped.extend(self.known_names(names)?);
        Ok(self)
    }

    /// Lets the rules with these names ignore their guards for safety and profit. See [`Forcing`].
    pub(crate) fn force(
        mut self,
        names: &[String],
        verify: fn(&Function) -> Result<()>,
        note: fn(String),
    ) -> Result<Self> {
        let (rules, profile) = (self.known_names(names)?, self.profile_name());
        for &name in &rules {
            let stages = self.tables.sections().into_iter().flat_map(|(_, stages)| stages);
            let stages = stages.filter(|it| it.rules.iter().any(|rule| rule.about.name == name));
            let is_off = |switch: &Switch| !self.settings.options.has(*switch);
            match stages.map(|it| it.needs.iter().find(is_off)).min_by_key(Option::is_some) {
                None => note(format!("the profile {profile} has no rule {name} to force")),
                Some(Some(off)) => {
                    note(format!("{name} is only tried with `--options {}`", off.name()))
                }
                Some(None) => {}
            }
        }
        self.forcing = (!rules.is_empty()).then_some(Forcing { rules, verify, note });
        Ok(self)
    }

    pub(crate) fn forced_rules(&self) -> &[&'static str] {
        self.forcing.as_ref().map_or(&[], |forcing| &forcing.rules)
    }

    /// Makes blocks that call `callee`, a name or a glob, keep their boundaries.
    pub fn barrier(mut self, callee: &str) -> Self {
        self.barriers.push(Pattern::new(callee));
        self
    }

    /// Stops after this many steps in each function.
    pub fn stop_after(self, steps: usize) -> Self {
        Self { stop_after: Some(steps), ..self }
    }

    /// Checks the function after every step.
    pub fn verify(self, verifies: bool) -> Self {
        Self { verifies, ..self }
    }

    /// Leaves `optnone` functions alone, as `opt` does.
    pub fn respect_optnone(self, respects_optnone: bool) -> Self {
        Self { respects_optnone, ..self }
    }

    /// Adds a rule of your own. It is tried on each block after all of the profile's.
    pub fn with_rule<R: Rule>(mut self) -> Self {
        self.own_stages.push(Stage::new(const { &[stage::rule::<R>()] }, Then::Restart));
        self
    }

    /// Simplifies `f` in place, and records nothing.
    pub fn run(&self, f: &mut Function) -> Result<Outcome> {
        self.run_with(f, None)
    }

    /// Simplifies `f`, and records every step.
    pub fn trace(&self, f: Function) -> Result<Trace> {
        let (mut after, mut recorder) = (f.clone(), Recorder::default());
        let outcome = self.run_with(&mut after, Some(&mut recorder))?;
        Ok(recorder.finish(f, after, outcome))
    }

    fn run_with(&self, f: &mut Function, recorder: Option<&mut Recorder>) -> Result<Outcome> {
        if self.respects_optnone && f.attrs().has("optnone") {
            return Ok(Outcome::default());
        }
        let outcome = blame::catching_panics(|| Run::new(self, f, recorder).simplify());
        outcome.map_err(|error| error.about(format_args!("function @{}", f.name())))
    }

    pub(crate) fn profile_name(&self) -> &'static str {
        self.tables.name
    }

    pub(crate) fn own_rules(&self) -> impl Iterator<Item = &'static About> {
        self.own_stages.iter().flat_map(|stage| stage.rules).map(|rule| rule.about)
    }

    pub(crate) fn given(&self) -> &Given {
        &self.given
    }

    pub(crate) fn skips_optnone(&self) -> bool {
        self.respects_optnone
    }

    /// Whether some rules are held back in a way that `opt` has no flag for.
    pub(crate) fn holds_rules_back(&self) -> bool {
        let leaves_some_out = self.only.is_some() || !self.skipped.is_empty();
        leaves_some_out || self.has_barriers() || self.stop_after.is_some()
    }

    fn is_chosen(&self, rule: &About) -> bool {
        self.only.as_ref().is_none_or(|only| only.contains(&rule.name))
            && !self.skipped.contains(&rule.name)
    }

    fn has_barriers(&self) -> bool {
        !self.barriers.is_empty()
    }

    /// The first call of a barrier in one of `blocks`.
    fn barrier_in(&self, f: &Function, blocks: &[BlockId]) -> Option<InstId> {
        blocks.iter().flat_map(|&block| f.insts(block)).find(|&inst| {
            let callee = f[inst].call().and_then(|call| call.callee().as_global());
            callee.is_some_and(|callee| {
                self.barriers.iter().any(|barrier| barrier.matches(&callee.name.readable()))
            })
        })
    }

    fn known_names(&self, names: &[impl AsRef<str>]) -> Result<Vec<&'static str>> {
        let known: Vec<_> =
            all_rules().into_iter().chain(self.own_rules()).map(|rule| rule.name).collect();
        let find = |name: &str| {
            let found = known.iter().copied().find(|known| *known == name);
            found.ok_or_else(|| Error::unknown("rule", name, known.iter().copied()))
        };
        names.iter().map(|name| find(name.as_ref())).collect()
    }
}

impl Profile {
    /// Its rules in the order in which they are first tried, each with the switches that it needs.
    pub(crate) fn rules(self) -> impl Iterator<Item = (&'static About, Vec<Switch>)> {
        let stages = self.tables().sections().into_iter().flat_map(|(_, stages)| stages);
        stages.flat_map(|stage| {
            stage.rules.iter().map(|rule| (rule.about, stage.needs.iter().collect()))
        })
    }
}

/// Each rule of any profile, once.
pub fn all_rules() -> Vec<&'static About> {
    let mut seen = rustc_hash::FxHashSet::default();
    Profile::ALL
        .into_iter()
        .flat_map(Profile::rules)
        .map(|(rule, _)| rule)
        .filter(|rule| seen.insert(rule.name))
        .collect()
}
