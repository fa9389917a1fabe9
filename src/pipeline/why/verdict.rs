//! A branch's fate as a whole, from its copies, or from its story where none is left.

use super::answer::{Branch, Event, Fate, Kind, Marks};
use crate::terminal::count;

/// The rules after which another branch or switch makes the test too.
pub const MERGERS: [&str; 7] = [
    "merge-conditions",
    "merge-bare-branch",
    "merge-equality-tests",
    "compare-chain-to-switch",
    "nested-branches-to-xor",
    "merge-conditional-stores",
    "widen-guard-branch",
];

/// `is_kept` says whether its own function is in the optimised module.
pub fn conclude(branch: &Branch, has_whole_story: bool, is_kept: bool) -> (Fate, String) {
    let Some(fate) = branch.copies.iter().map(|copy| copy.fate).min() else {
        if has_whole_story && (last_loss(branch).is_some() || !is_kept) {
            return without_copies(branch);
        }
        let summary = "No code has its position any more: it was removed or merged, or LLVM dropped the position.";
        return (Fate::Lost, summary.to_owned());
    };
    let jumps = count(branch.jumps(), "jump");
    let moves = branch.moves();
    let also_moves = if moves > 0 {
        format!(", and {}", count(moves, "conditional move"))
    } else {
        String::new()
    };
    let was_copied = branch.copies.iter().filter(|copy| copy.jumps > 0).count() > 1
        || branch.events.iter().any(|it| {
            !it.is_in_back_end && it.before.jumps() > 0 && it.after.jumps() > it.before.jumps()
        });
    let summary = match fate {
        Fate::Jump if branch.kind == Kind::Added => {
            format!("The source has no branch here, but the assembly has {jumps}.")
        }
        Fate::Jump if branch.jumps() > 1 && was_copied => {
            return (Fate::Duplicated, format!("It was duplicated, and is {jumps}{also_moves}."));
        }
        Fate::Jump if branch.jumps() == 1 => format!("It is still a jump{also_moves}."),
        Fate::Jump | Fate::Duplicated => format!("It is {jumps}{also_moves}."),
        Fate::SelectToJump => {
            format!("It became a select, which the back end turned into {jumps} again{also_moves}.")
        }
        Fate::JumpTable => format!("It jumps through a table, with {jumps} in all."),
        Fate::Table if branch.jumps() > 0 => {
            format!("It became a lookup table or a formula, behind {jumps}.")
        }
        Fate::Table => "It became a lookup table or a formula, with no jump.".to_owned(),
        Fate::Select if moves > 0 => {
            format!("It is a select, and ends as {}.", count(moves, "conditional move"))
        }
        Fate::Select => "It is a select, and ends as arithmetic, with no jump.".to_owned(),
        Fate::Merged => "Its test was merged with another, and has no jump of its own.".to_owned(),
        Fate::Lost | Fate::Removed => {
            let pass = last_loss(branch)
                .filter(|it| it.is_in_back_end)
                .map(|it| format!(" in `{}`", it.pass));
            format!(
                "It is a branch when the back end starts, but cannot be followed: its jump was merged with another, removed, or lost its position{}.",
                pass.unwrap_or_default()
            )
        }
    };
    (fate, summary)
}

fn last_loss(branch: &Branch) -> Option<&Event> {
    let total = |marks: Marks| marks.jumps() + marks.selects;
    branch.events.iter().rfind(|event| total(event.after) < total(event.before))
}

fn without_copies(branch: &Branch) -> (Fate, String) {
    let inlining = branch.events.iter().rfind(|event| event.inlines_it);
    let Some(event) = last_loss(branch) else {
        let summary = match inlining {
            Some(event) => format!(
                "It was inlined, and removed on the way by `{}`, which knew the condition at that call.",
                event.pass
            ),
            None => "It was removed with its function, which nothing calls any more.".to_owned(),
        };
        return (Fate::Removed, summary);
    };
    let (pass, has_rule) =
        (&event.pass, |names: &[&str]| event.steps.iter().any(|(rule, _)| names.contains(rule)));
    let mut earlier = branch.events.iter().take_while(|&it| !std::ptr::eq(it, event));
    let was_inlined = earlier.any(|event| event.inlines_it);
    if has_rule(&MERGERS) {
        (Fate::Merged, format!("`{pass}` merged it with another test."))
    } else if has_rule(&["switch-to-lookup-table", "switch-to-arithmetic"]) {
        (Fate::Table, format!("`{pass}` made it a lookup table or a formula, with no jump."))
    } else if event.drops_a_position
        && !has_rule(&[
            "fold-constant-branch",
            "fold-same-target-branch",
            "remove-unreachable-blocks",
            "fold-implied-branch",
        ])
    {
        (
            Fate::Lost,
            format!(
                "It cannot be followed past `{pass}`, which left a new branch or select without a position."
            ),
        )
    } else if event.before.jumps() == 0 {
        (Fate::Select, format!("It was a select, which `{pass}` folded into other code."))
    } else if was_inlined {
        (Fate::Removed, format!("It was inlined, and then removed by `{pass}`."))
    } else if inlining.is_some() {
        (Fate::Removed, format!("It was removed by `{pass}`, before its function was inlined."))
    } else {
        (Fate::Removed, format!("It was removed by `{pass}`."))
    }
}
