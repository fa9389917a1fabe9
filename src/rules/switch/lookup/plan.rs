//! Whether a switch is worth a table, and what that table holds.

use super::column::{Column, fits_register};
use crate::rules::switch::prelude::*;
use crate::rules::switch::results::Row;

/// Fewer cases are as quickly compared one by one. A mask costs about as much as one more.
const FEWEST_CASES: usize = 3;
const FEWEST_CASES_WITH_MASK: usize = 4;

pub struct Plan {
    pub results: CaseResults,
    pub cases: Vec<(Int, Row)>,
    pub default: Option<Row>,
    /// The value of the first row.
    pub first: Int,
    pub len: u128,
    /// What the subtraction that finds the row may promise.
    pub row_flags: Flags,
    /// Whether values in the holes between the cases must be sent to the default.
    pub needs_mask: bool,
    /// Whether every value that can occur is known to have a row.
    pub is_exhaustive: bool,
    /// The value that LLVM leaves out when it grows a table to cover a whole type.
    pub forgotten: Option<Int>,
    /// One for each phi.
    pub columns: Vec<Column>,
}

impl Plan {
    pub fn at(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        // The shape, which is also why it is safe: each case only brings the join constants.
        let mut plan = Self::spanning_cases(f, block)?;
        plan.start_at_zero(f);
        // If the default is `unreachable`, no value falls into a hole.
        plan.needs_mask = plan.has_holes() && plan.default.is_none() && !plan.is_exhaustive;

        // Why it pays.
        plan.check_mask(f)?;
        plan.check_size(f, |ty| is_loadable(f, ty))?;

        plan.grow_to_cover(f, cx);
        if plan.is_exhaustive && plan.first.with_bits(plan.len - 1).signed() >= 0 {
            plan.row_flags = Flags::NSW;
        }
        plan.fill_columns(f, |result| Value::poison(f.type_of(result)));
        if plan.columns.iter().any(|column| matches!(column, Column::Array(_))) {
            check_tables_allowed(f)?;
        }
        Ok(plan)
    }

    /// A table with no columns yet, from the least case to the greatest.
    pub fn spanning_cases(f: &Function, block: BlockId) -> Verdict<Self> {
        let results @ CaseResults { switch, .. } = CaseResults::at(f, block)?;
        shape!(switch.case_count >= FEWEST_CASES);
        let with_row = |(value, target)| Ok((value, results.row(f, Some((value, target)))?));
        let cases = switch.cases(f).map(with_row).collect::<Verdict<_>>()?;
        let (first, last) = switch.bounds(f);
        Ok(Self {
            results,
            cases,
            default: results.row(f, None).ok(),
            first,
            len: last.wrapping_sub(first).unsigned().saturating_add(1),
            row_flags: Flags::empty(),
            needs_mask: false,
            is_exhaustive: !switch.has_reachable_default(f),
            forgotten: None,
            columns: Vec::new(),
        })
    }

    /// Whether values outside the table can occur.
    pub fn needs_range_check(&self) -> bool {
        !self.is_exhaustive && Some(self.len) != 1_u128.checked_shl(self.results.switch.width)
    }

    pub fn has_holes(&self) -> bool {
        (self.cases.len() as u128) < self.len
    }

    pub fn row_of(&self, value: Int) -> usize {
        value.wrapping_sub(self.first).unsigned() as usize
    }

    fn fits_registers(&self, f: &Function, len: u128) -> bool {
        f.phis(self.results.join).all(|phi| fits_register(f, f[phi].ty, len))
    }

    /// Rows for the default below the least case spare a subtraction.
    fn start_at_zero(&mut self, f: &Function) {
        let len = self.len.saturating_add(self.first.unsigned());
        if self.first.signed() > 0 && self.default.is_some() && self.fits_registers(f, len) {
            (self.first, self.len) = (self.first.with_bits(0), len);
        }
    }

    /// Rows for the default above the greatest case spare the range check.
    fn grow_to_cover(&mut self, f: &Function, cx: &Context) {
        let SwitchInst { condition, width, .. } = self.results.switch;
        let can_grow = self.first.is_zero() && self.default.is_some();
        let Some(range) = cx.query(f).range(condition).filter(|_| can_grow) else { return };
        // LLVM writes the range of all values as one that ends at the highest, and so before it.
        let end = if range.is_full() { Int::all_ones(width) } else { range.end() };
        if range.first() <= end && self.fits_registers(f, end.unsigned()) {
            self.len = self.len.max(end.unsigned());
            self.forgotten = (range.is_full() && !self.is_exhaustive && self.len == end.unsigned())
                .then_some(end);
            self.is_exhaustive = true;
        }
    }

    pub fn check_mask(&self, f: &Function) -> Verdict<()> {
        if !self.needs_mask {
            return Ok(());
        }
        let need = sentence!(
            "the holes between the cases need a mask, as the default {} gives no constant",
            self.results.switch.default
        );
        let has_enough_cases = self.cases.len() >= FEWEST_CASES_WITH_MASK;
        profit!(
            has_enough_cases,
            "{}, and that pays only from {} cases",
            need,
            FEWEST_CASES_WITH_MASK
        );
        check_has_registers(f)?;
        let fits = fits_register(f, Type::BOOL, self.len);
        profit!(fits, "{}, and no register has a bit for each of its {} rows", need, self.rows());
        Ok(())
    }

    /// A table in registers always pays. One in memory must be dense, and easy to load from.
    pub fn check_size(&self, f: &Function, is_loadable: impl Fn(Type) -> bool) -> Verdict<()> {
        if self.fits_registers(f, self.len) {
            return Ok(());
        }
        for ty in f.phis(self.results.join).map(|phi| f[phi].ty) {
            if !is_loadable(ty) {
                check_has_registers(f)?;
                let has_target = !f.facts().triple().is_empty();
                profit!(
                    has_target,
                    "the table is too large for a register, and the module names no target that could load {}",
                    ty
                );
            }
            profit!(
                is_loadable(ty),
                "the table is too large for a register, and the target has no load for {}",
                ty
            );
        }
        // The cases 1, 2 and 1000000 would take megabytes, nearly all of it holes.
        profit!(
            self.results.switch.is_dense_in(self.len),
            "its {} cases would fill under {}% of a table with {} rows",
            self.cases.len(),
            DENSE as u64,
            self.rows()
        );
        Ok(())
    }

    fn rows(&self) -> u64 {
        self.len.try_into().unwrap_or(u64::MAX)
    }

    /// If the default gives no constants, no hole is ever read. It then holds what `unread` makes
    /// of the first case's result.
    pub fn fill_columns(&mut self, f: &Function, unread: impl Fn(Value) -> Value) {
        for (index, &first) in self.cases[0].1.iter().enumerate() {
            let hole = self.default.as_ref().map_or_else(|| unread(first), |row| row[index]);
            let mut entries = vec![hole; self.len as usize];
            self.cases.iter().for_each(|(value, row)| entries[self.row_of(*value)] = row[index]);
            self.columns.push(Column::holding(f, entries, first));
        }
    }
}

/// A target can load whole bytes even if it has no registers that narrow.
fn is_loadable(f: &Function, ty: Type) -> bool {
    let is_bytes = ty.int_width().is_some_and(|width| width >= 8 && width.is_power_of_two());
    Target::of(f).is_legal(ty) || is_bytes && fits_register(f, ty, 1)
}

pub fn check_tables_allowed(f: &Function) -> Verdict<()> {
    profit!(Target::of(f).builds_lookup_tables(), "lookup tables are not built for this target");
    let is_forbidden = f.attrs().get("\"no-jump-tables\"") == Some("true");
    profit!(!is_forbidden, "the function is marked `no-jump-tables`");
    Ok(())
}
