//! The three answers of a matcher.

use super::{Sentence, Switch, Threshold};

/// A match, or one of the two ways to miss. Being a `Result`, it lets a matcher leave with `?`.
pub type Verdict<T> = Result<T, Miss>;

/// Why a rule did not fire.
#[derive(Debug, Clone)]
pub enum Miss {
    /// The rule is about something else. Nobody would ask why it did not fire.
    OtherShape,
    /// The shape is right, but a guard or a limit stands in the way.
    Refused(Refusal),
}

/// What stopped a rule that nearly fired.
#[derive(Debug, Clone)]
pub struct Refusal {
    pub(crate) reason: Sentence,
    part: Option<Part>,
    pub(crate) remedy: Option<Remedy>,
}

/// The three questions that a matcher asks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// Is the code of the form that the rewrite is made for?
    Shape,
    /// Can it be shown that the result is valid IR, and means the same?
    Safety,
    /// Is the result thought better, and within the limits?
    Profit,
}

/// The setting that would lift a refusal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    Enable(Switch),
    Disable(Switch),
    /// With the least value that would do.
    Raise(Threshold, u64),
}

impl Refusal {
    /// A refusal that no setting would lift.
    pub fn new(reason: Sentence) -> Self {
        Self { reason, part: None, remedy: None }
    }

    /// Says which part of the matcher refused.
    pub fn on(self, part: Part) -> Self {
        Self { part: Some(part), ..self }
    }

    /// Which part of the matcher refused. Every rule of LLVM's says so.
    pub fn part(&self) -> Option<Part> {
        self.part
    }

    pub(crate) fn unless(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }
}

impl From<Refusal> for Miss {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl<T> From<Refusal> for Verdict<T> {
    fn from(refusal: Refusal) -> Self {
        Err(refusal.into())
    }
}

/// Lets a matcher say `f.jump_target(block).shape()?`.
pub trait Shape<T> {
    /// `None` means that the rule is about something else.
    fn shape(self) -> Verdict<T>;
}

impl<T> Shape<T> for Option<T> {
    fn shape(self) -> Verdict<T> {
        self.ok_or(Miss::OtherShape)
    }
}

/// A [`Refusal`] whose reason is written like a [`sentence!`](crate::sentence).
///
/// It may begin with the [`Part`] that failed: `refusal!(Safety, …)`.
#[macro_export]
macro_rules! refusal {
    ($part:ident, $words:literal $($facts:tt)*) => { $crate::refusal!($words $($facts)*).on($crate::Part::$part) };
    ($($reason:tt)*) => { $crate::Refusal::new($crate::sentence!($($reason)*)) };
}

/// Leaves the matcher unless the code has the rule's shape. A near miss gives a reason.
macro_rules! shape {
    ($holds:expr) => {
        let true = ($holds) else { return Err($crate::rules::Miss::OtherShape) };
    };
    ($holds:expr, $($reason:tt)*) => {
        let true = ($holds) else { return Err($crate::refusal!(Shape, $($reason)*).into()) };
    };
}

/// Refuses unless a condition holds without which the result may be wrong, or invalid.
macro_rules! safety {
    ($holds:expr, $($reason:tt)*) => {
        if let false = ($holds) { $crate::refusal!(Safety, $($reason)*).unless_forced()? }
    };
}

/// Refuses unless a condition holds without which the result would be right, but not better.
macro_rules! profit {
    ($holds:expr, $($reason:tt)*) => {
        if let false = ($holds) { $crate::refusal!(Profit, $($reason)*).unless_forced()? }
    };
}

pub(crate) use {profit, safety, shape};
