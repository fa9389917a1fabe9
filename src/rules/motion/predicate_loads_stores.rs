//! Loads and stores that do nothing unless a condition holds, for targets that have them.

use super::prelude::*;

pub struct PredicateLoadsStores {
    head: BlockId,
    accesses: Vec<InstId>,
    /// For a triangle, whose arm may hold one more instruction.
    speculation: Option<Speculation>,
}

impl Rule for PredicateLoadsStores {
    const ABOUT: &'static About = about! {
        name: "predicate-loads-stores",
        llvm: "hoistConditionalLoadsStores",
        summary: "Moves the loads and stores of a branch's arms above it, as masked accesses.",
        picture: "
            head                     head
             |  \\                    masked.store %v, %p, if %c
             |  store %v, %p    ⇒     |
             |  /                    join
            join",
        soundness: "A masked access whose mask is off touches no memory and cannot trap, so it may run \
            on any path. That only pays where the processor has such instructions: x86 with `+cf`.",
    };

    fn find(f: &Function, head: BlockId, cx: &Context) -> Verdict<Self> {
        let (_, targets) = f.branch(head).shape()?;
        if let Some((fork, arm)) = triangle::below(f, head) {
            shape!(cx.is_on(Switch::SpeculateBlocks));
            let mut speculation = Speculation::of(f, fork, arm);
            let accesses = maskable_among(f, &speculation.moved, cx)?;
            speculation.guarded.extend_from_slice(&accesses);
            speculation.count -= accesses.len();
            speculation.check_safe(f, cx)?;
            speculation.check_profitable(f, cx)?;
            return Ok(Self { head, accesses, speculation: Some(speculation) });
        }
        // Outside a triangle nothing is speculated, so all of both arms must be masked.
        shape!(targets.into_iter().all(|arm| holds_only_accesses(f, arm)));
        let code: Vec<_> = targets.into_iter().flat_map(|arm| f.body(arm)).collect();
        code.iter().try_for_each(|&inst| check_maskable(f, inst))?;
        let accesses = maskable_among(f, &code, cx)?;
        let odds = Odds::predicting(f, head, true);
        profit!(
            odds.is_none(),
            "the branch of {} has weights, so it is taken to be predictable",
            head
        );
        Ok(Self { head, accesses, speculation: None })
    }

    fn explain(&self, f: &Function) -> Sentence {
        let mut arms: Vec<_> = self.accesses.iter().map(|&access| f.block_of(access)).collect();
        arms.dedup();
        let condition = f[f.terminator(self.head)].operands[0];
        sentence!(
            "The memory accesses of {} move up into {}, masked by {} so that they still only happen when they did.",
            &arms[..],
            self.head,
            condition
        )
    }

    fn rewrite(self, f: &mut Function, cx: &Context) {
        let branch = f.terminator(self.head);
        let Some(speculation) = self.speculation else {
            let masks = [false, true].map(|outcome| mask(f, self.head, outcome, branch));
            for access in self.accesses {
                let outcome = f.block_of(access) == f.successor(self.head, 0);
                f.move_inst(access, Place::Before(branch));
                replace_by_masked(f, access, masks[usize::from(outcome)], None);
            }
            return;
        };
        speculation.move_code(f, cx);
        let mask =
            mask(f, self.head, speculation.fork.outcome_for(speculation.arm), self.accesses[0]);
        for &access in self.accesses.iter().rev() {
            // A load that is masked off can give what the phi would have had, which saves a select.
            let phi = f.uses(access).map(|used| used.user).rfind(|&user| f[user].is_phi());
            let result =
                replace_by_masked(f, access, mask, phi.map(|phi| f.incoming_value(phi, self.head)));
            phi.into_iter().for_each(|phi| f.set_value_from(phi, self.head, result));
        }
        speculation.select_inputs(f);
    }

    fn reshaped_blocks(&self, f: &Function) -> Vec<BlockId> {
        self.accesses.iter().map(|&access| f.block_of(access)).chain([self.head]).collect()
    }
}

/// Whether the block is an arm of its own that only loads and stores, and does not branch again.
fn holds_only_accesses(f: &Function, arm: BlockId) -> bool {
    f.incoming_count(arm) == 1
        && f.successor_count(arm) <= 1
        && f.insts(arm).rev().skip(1).all(|inst| accessed_type(f, inst).is_some())
}

fn accessed_type(f: &Function, inst: InstId) -> Option<Type> {
    match f[inst].op {
        Op::Load(access) if access.is_simple() => Some(f[inst].ty),
        Op::Store(access) if access.is_simple() => Some(f.type_of(f[inst].operands[0])),
        _ => None,
    }
}

fn check_maskable(f: &Function, inst: InstId) -> Verdict<()> {
    let ty = accessed_type(f, inst).shape()?;
    // Elsewhere the code generator would turn the mask into a branch again.
    let is_native = !ty.is_vector() && Target::of(f).has_conditional_access(ty);
    let has_target = !f.facts().triple().is_empty();
    profit!(has_target, "the module names no target that could make {} conditional", inst);
    profit!(is_native, "the target has no conditional form of {}", inst);
    safety!(cfg!(feature = "llvm22"), "the linked LLVM is older than 22's masked intrinsics");
    Ok(())
}

/// The loads and stores that can be masked, if there are some and not too many.
fn maskable_among(f: &Function, code: &[InstId], cx: &Context) -> Verdict<Vec<InstId>> {
    let first = *code.iter().find(|&&inst| accessed_type(f, inst).is_some()).shape()?;
    let accesses: Vec<_> =
        code.iter().copied().filter(|&it| check_maskable(f, it).is_ok()).collect();
    if accesses.is_empty() {
        check_maskable(f, first)?;
    }
    let count = accesses.len() as u64;
    cx.check_limit(count, Threshold::CondFaultingAccesses, |most| {
        refusal!(Profit, "{} accesses would be masked, the limit is {}", count, most)
    })?;
    Ok(accesses)
}

/// A mask that is on when the branch of `head` has this outcome.
fn mask(f: &mut Function, head: BlockId, outcome: bool, before: InstId) -> Value {
    let condition = f[f.terminator(head)].operands[0];
    let is_on = if outcome { condition } else { Builder::before(f, before).not(condition, "") };
    as_lane(f, is_on, before)
}

/// Returns what stands for the result of `access`. A load gives `fallback` when masked off.
fn replace_by_masked(
    f: &mut Function,
    access: InstId,
    mask: Value,
    fallback: Option<Value>,
) -> Value {
    let (ty, operands) = (f[access].ty, f[access].operands.clone());
    let result = if let [value, address] = operands[..] {
        let lane = as_lane(f, value, access);
        masked_call(f, access, [lane, address, mask], None)
    } else {
        let range = range_to_keep(f, access, fallback);
        let fallback =
            fallback.map_or(Value::poison(Type::vector(ty, 1)), |value| as_lane(f, value, access));
        let lane = masked_call(f, access, [operands[0], mask, fallback], range);
        Builder::before(f, access).cast(CastOp::BitCast, lane, ty, "")
    };
    f.replace(access, result);
    result
}

/// The `!range` of a load as an attribute. LLVM keeps it even where that makes `fallback` poison.
fn range_to_keep(f: &Function, load: InstId, fallback: Option<Value>) -> Option<Attr> {
    let [(first, end)] = f.facts().ranges(f[load].metadata.get("range")?)?[..] else { return None };
    let is_inside =
        |value: Value| value.as_int().is_some_and(|int| Range::half_open(first, end).contains(int));
    fallback
        .is_none_or(is_inside)
        .then(|| Attr::new(&format!("range({} {first}, {end})", f[load].ty)))
}

/// Masked accesses work on vectors, so a scalar becomes a vector of one.
fn as_lane(f: &mut Function, value: Value, before: InstId) -> Value {
    let (lane, source) =
        (Type::vector(f.type_of(value), 1), pattern::cast(f, value, CastOp::BitCast));

    Builder::before(f, before).cast(CastOp::BitCast, source.unwrap_or(value), lane, "")
}

/// Inserts the call of `llvm.masked.load` or `llvm.masked.store` that does the work of `access`.
fn masked_call(f: &mut Function, access: InstId, args: [Value; 3], range: Option<Attr>) -> Value {
    let (how, address, lane, result) = match f[access].op {
        Op::Load(how) => (how, 0, f.type_of(args[2]), f.type_of(args[2])),
        Op::Store(how) => (how, 1, f.type_of(args[0]), Type::Void),
        _ => unreachable!("only loads and stores are masked"),
    };
    let space = if let Type::Ptr(space) = f.type_of(args[address]) { space } else { 0 };
    let intrinsic = format!("masked.{}.v1{}.p{space}", f[access].op.keyword(), lane.scalar());
    let call = Builder::before(f, access).intrinsic(&intrinsic, result, &args, "");
    let mut params = vec![Attrs::default(); args.len()];
    params[address] = [Attr::new(&format!("align {}", how.align))].into_iter().collect();
    let plain = f[call].op.call_site().expect("it is a call").clone();
    let site = CallSite { params, result: range.into_iter().collect(), ..plain };
    f.amend(call, |op, _, _| *op = op.with_call_site(site));
    call.into()
}
