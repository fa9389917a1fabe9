//! Phi inputs that repeat the constant of the case that they come from.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::switch_inst::SwitchInst;
use crate::rules::prelude::*;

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

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let switch = SwitchInst::at(f, block)?;
        let mut inputs = Vec::new();
        let mut by_way_of: IndexMap<InstId, Vec<BlockId>, FxBuildHasher> = IndexMap::default();
        for (value, target) in f.cases(block) {
            let is_sole_edge = |&phi: &InstId| f[phi].entries_from(block).nth(1).is_none();
            let direct = f
                .phis(target)
                .take_while(is_sole_edge)
                .filter(|&phi| f.incoming_value(phi, block) == value);
            inputs.extend(direct.map(|phi| (phi, block)));

            let join = f
                .jump_target(target)
                .filter(|_| f.body(target).next().is_none() && f.incoming_count(target) == 1);
            if let Some(phi) = join
                .and_then(|join| f.phis(join).find(|&phi| f.incoming_value(phi, target) == value))
            {
                by_way_of.entry(phi).or_default().push(target);
            }
        }

        let (mut lone, direct) = (None, inputs.len());
        for (phi, arms) in by_way_of {
            let has_subject =
                || is_input(f, phi, switch.subject) || inputs[..direct].contains(&(phi, block));
            if arms.len() > 1 || cx.dialect.switch.forwards_to_join_value && has_subject() {
                inputs.extend(arms.into_iter().map(|arm| (phi, arm)));
            } else {
                lone = Some((phi, arms[0]));
            }
        }
        if inputs.is_empty() {
            let (phi, arm) = lone.shape()?;
            return refusal!(
                "only {} gives the phi {} its case's constant, so no blocks would become alike",
                arm,
                Value::Inst(phi)
            )
            .into();
        }
        Ok(Self { switch, inputs })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let constants: Vec<_> =
            self.inputs.iter().map(|&(phi, source)| f.incoming_value(phi, source)).collect();
        let SwitchInst { block, subject, .. } = self.switch;
        sentence!(
            "The switch in {} hands a phi the constant of the case itself, for {}; on those edges \
            {} is that constant, so the phi takes {} instead.",
            block,
            &constants[..],
            subject,
            subject
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        self.inputs
            .into_iter()
            .for_each(|(phi, source)| f.set_value_from(phi, source, self.switch.subject));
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
