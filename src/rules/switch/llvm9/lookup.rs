//! LLVM 9's lookup tables.

use crate::rules::llvm9::*;
use crate::rules::switch::lookup::SwitchToTable;
use crate::rules::switch::lookup::column::{Column, load, width_and_top_bit};
use crate::rules::switch::lookup::plan::{Plan, check_tables_allowed};

impl<const IS_ARITHMETIC: bool> Variant for SwitchToTable<IS_ARITHMETIC> {
    fn find_in_9(f: &Function, block: BlockId, _: &Context) -> Verdict<Self> {
        Self::if_its_kind(plan(f, block))
    }

    /// The checks get no weights. If the result is only returned, the lookup returns it itself.
    fn rewrite_in_9(self, f: &mut Function, _: &Context) {
        let Self(plan) = &self;
        plan.replace_switch(f, None, |f, lookup, row| {
            let mut code = Builder::before_terminator(f, lookup);
            let values: Vec<_> = plan.columns.iter().map(|it| read(&mut code, it, row)).collect();
            let Some(returned) = returned_phi(f, plan.results.join) else {
                return plan.jump_to_join(f, lookup, values);
            };
            let ret =
                Inst::void(Op::Ret, [values[returned]]).located_like(&f[f.terminator(lookup)]);
            f.replace_terminator(lookup, ret, []);
        });
    }
}

/// A table is never padded, and its holes need a mask even if the default is `unreachable`. An
/// array needs a legal type. Where arrays are ruled out, so is all else. Arithmetic promises nothing.
fn plan(f: &Function, block: BlockId) -> Verdict<Plan> {
    let mut plan = Plan::spanning_cases(f, block)?;
    plan.needs_mask = plan.has_holes() && plan.default.is_none();
    plan.check_mask(f)?;
    plan.check_size(f, |ty| Target::of(f).is_legal(ty))?;
    check_tables_allowed(f)?;
    plan.fill_columns(f, |first_result| first_result);
    for column in &mut plan.columns {
        if let Column::LinearMap { flags, .. } | Column::Bitmap { flags, .. } = column {
            *flags = Flags::empty();
        }
    }
    Ok(plan)
}

/// An array's index is widened by just one bit, if it could otherwise look negative.
fn read(code: &mut Builder, column: &Column, row: Value) -> Value {
    let Column::Array(entries) = column else { return column.read(code, row) };
    let (width, may_look_negative) = width_and_top_bit(code.f, row, entries);
    let ty = Type::Int(width + u32::from(may_look_negative));
    load(code, entries, |code| [Value::int(32, 0), code.resize(row, ty, "switch.tableidx.zext")])
}

/// Which phi the block returns, if it does nothing else.
fn returned_phi(f: &Function, block: BlockId) -> Option<usize> {
    let ret = f.first_non_phi(block);
    f.phis(block).position(|phi| {
        f[ret].op == Op::Ret && f.sole_use(phi).is_some_and(|only| only.user == ret)
    })
}
