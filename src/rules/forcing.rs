//! Letting a matcher past chosen guards, for `--force`.
//!
//! Guards stand deep in helpers that get no [`Context`](super::Context), so the choice is kept with
//! the thread. Only a guard that is about to refuse looks at it.

use std::cell::RefCell;

use super::{Part, Refusal, Verdict};

thread_local! {
    /// The words of the refusals that do not count.
    static LIFTED: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
}

/// While this lives, the guards that gave some refusals let everything through.
pub struct Lifted(());

impl Lifted {
    pub fn new(refusals: &[Refusal]) -> Self {
        LIFTED.set(refusals.iter().map(|refusal| refusal.reason.words()).collect());
        Self(())
    }
}

impl Drop for Lifted {
    fn drop(&mut self) {
        LIFTED.take();
    }
}

impl Refusal {
    /// Refuses, at a guard that the matcher can go on from if the user insists.
    #[inline]
    pub(crate) fn unless_forced(self) -> Verdict<()> {
        let is_lifted = LIFTED.with_borrow(|lifted| lifted.contains(&self.reason.words()));
        if is_lifted { Ok(()) } else { self.into() }
    }

    pub(crate) fn is_for_safety_or_profit(&self) -> bool {
        matches!(self.part(), Some(Part::Safety | Part::Profit))
    }
}
