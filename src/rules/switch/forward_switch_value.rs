//! Phi inputs that repeat the constant of the case that they come from.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::prelude::*;

pub struct ForwardSwitchValue {
    switch: SwitchInst,
    /// Each phi with the block whose input is to change.
    inputs: Vec<(InstId, BlockId)>,
}

impl Rule for ForwardSwitchValue {
    const ABOUT: &'static About = about! {
        name: "forward-switch-value",
        llvm: "forwardSwitchConditionToPHI",
        summary: "Replaces a phi input that is the constant of its case by the switched value.",
        picture: "
              switch %x              switch %x
             1/  2|   \\             1/  2|   \\
             a    b    |      ⇒     a    b    |
              \\   |   /              \\   |   /
            phi [1, 2, 0]         phi [%x, %x, 0]",
        soundness: "On an edge that only the case for 1 takes, the value is 1. Once several cases \
            give the phi the same thing, their empty blocks can be merged. It is done late, since \
            other passes know more about a constant than about the value.",
    };

    fn find(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        let (direct, by_arm) = Self::candidates(f, block)?;
        // Even a lone arm then gives the phi what another edge does, so that the two may merge.
        direct.with_worthwhile(by_arm, |direct, phi| {
            is_input(f, phi, direct.switch.condition) || direct.inputs.contains(&(phi, block))
        })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let constants: Vec<_> =
            self.inputs.iter().map(|&(phi, source)| f.incoming_value(phi, source)).collect();
        let SwitchInst { block, condition, .. } = self.switch;
        sentence!(
            "The switch in {} hands a phi the constant of the case itself, for {}; on those edges \
            {} is that constant, so the phi takes {} instead.",
            block,
            &constants[..],
            condition,
            condition
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        for (phi, source) in self.inputs {
            f.set_value_from(phi, source, self.switch.condition);
        }
    }
}

/// For each phi, the empty arms of the switch that bring it their case's constant.
type Arms = IndexMap<InstId, Vec<BlockId>, FxBuildHasher>;

impl ForwardSwitchValue {
    /// The inputs that come straight from the switch, and those that come by way of an arm.
    pub(super) fn candidates(f: &Function, block: BlockId) -> Verdict<(Self, Arms)> {
        let switch = SwitchInst::at(f, block)?;
        let (mut inputs, mut by_arm) = (Vec::new(), Arms::default());
        for (value, target) in f.cases(block) {
            // If the cases 1 and 2 both bring the phi a 1, `%x` in its place would be wrong for 2.
            let is_sole_edge = |&phi: &InstId| f[phi].entries_from(block).nth(1).is_none();
            let phis = f.phis(target).take_while(is_sole_edge);
            let direct = phis.filter(|&phi| f.incoming_value(phi, block) == value);
            inputs.extend(direct.map(|phi| (phi, block)));

            if let Some(join) = f.jump_target(target)
                && f.body(target).next().is_none()
                && f.incoming_count(target) == 1
                && let Some(phi) = f.phis(join).find(|&phi| f.incoming_value(phi, target) == value)
            {
                by_arm.entry(phi).or_default().push(target);
            }
        }
        Ok((Self { switch, inputs }, by_arm))
    }

    /// Adds the arms that would become alike, and each lone one that `pays_alone` for its phi.
    pub(super) fn with_worthwhile(
        mut self,
        mut by_arm: Arms,
        pays_alone: impl Fn(&Self, InstId) -> bool,
    ) -> Verdict<Self> {
        let last = by_arm.last().map(|(&phi, arms)| (phi, arms[0]));
        by_arm.retain(|&phi, arms| arms.len() > 1 || pays_alone(&self, phi));
        for (phi, arms) in by_arm {
            self.inputs.extend(arms.into_iter().map(|arm| (phi, arm)));
        }
        if self.inputs.is_empty() {
            let (phi, arm) = last.shape()?;
            refusal!(
                Profit,
                "only {} gives the phi {} its case's constant, so no blocks would become alike",
                arm,
                Value::Inst(phi)
            )
            .unless_forced()?;
            self.inputs.push((phi, arm));
        }
        Ok(self)
    }
}

/// Scans the shorter of the two lists, since many small switches may feed one huge phi.
fn is_input(f: &Function, phi: InstId, value: Value) -> bool {
    if !value.is_constant() && f.use_count(value) < f[phi].operands.len() {
        f.uses(value).any(|used| used.user == phi)
    } else {
        f[phi].operands.contains(&value)
    }
}
