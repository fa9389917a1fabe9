//! Whether a switch is worth a table, and what that table holds.

use super::column::{Column, fits_register};
use crate::analysis::target::Target;
use crate::ir::Int;
use crate::rules::prelude::*;
use crate::rules::switch::results::{Picker, Row};
use crate::rules::switch::switch_inst::{DENSE, SwitchInst};

/// Fewer cases are as quickly compared one by one. A mask costs about as much as one more.
const FEWEST_CASES: usize = 3;
const FEWEST_CASES_WITH_MASK: usize = 4;

pub struct Plan {
    pub picker: Picker,
    pub cases: Vec<(Int, Row)>,
    pub default: Option<Row>,
    /// The value of the first row.
    pub first: Int,
    pub len: u128,
    /// Whether values outside the table can occur.
    pub needs_range_check: bool,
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
        let picker = Picker::at(f, block)?;
        shape!(picker.switch.case_count >= FEWEST_CASES);
        let mut plan = Self::spanning_cases(f, picker)?;
        let dialect = &cx.dialect.switch.lookup;
        if dialect.pads_small_tables {
            plan.start_at_zero(f);
        }
        let holes_matter = !plan.is_exhaustive || !dialect.leaves_holes_poison;
        plan.needs_mask = plan.has_holes() && plan.default.is_none() && holes_matter;
        plan.check_mask(f)?;
        plan.check_size(f, cx)?;
        if dialect.pads_small_tables {
            plan.grow_to_cover(f, cx);
        }
        plan.needs_range_check =
            !plan.is_exhaustive && Some(plan.len) != 1_u128.checked_shl(picker.switch.width);
        plan.columns = f
            .phis(picker.join)
            .enumerate()
            .map(|(index, phi)| plan.column(f, index, f[phi].ty, cx))
            .collect();
        if dialect.is_all_or_nothing
            || plan.columns.iter().any(|column| matches!(column, Column::Array(_)))
        {
            guard!(
                Target::of(f).builds_lookup_tables(),
                "lookup tables are not built for this target"
            );
            guard!(
                f.attrs().get("\"no-jump-tables\"") != Some("true"),
                "the function is marked `no-jump-tables`"
            );
        }
        Ok(plan)
    }

    fn spanning_cases(f: &Function, picker: Picker) -> Verdict<Self> {
        let cases = picker
            .switch
            .cases(f)
            .map(|(value, target)| Ok((value, picker.row(f, value, target)?)));
        let cases = cases.collect::<Verdict<_>>()?;
        let (first, last) = picker.switch.bounds(f);
        Ok(Self {
            picker,
            cases,
            default: picker.default_row(f).ok(),
            first,
            len: last.wrapping_sub(first).unsigned().saturating_add(1),
            needs_range_check: true,
            needs_mask: false,
            is_exhaustive: !picker.switch.has_live_default(f),
            forgotten: None,
            columns: Vec::new(),
        })
    }

    pub fn has_holes(&self) -> bool {
        (self.cases.len() as u128) < self.len
    }

    pub fn row_of(&self, value: Int) -> usize {
        value.wrapping_sub(self.first).unsigned() as usize
    }

    fn fits_registers(&self, f: &Function, len: u128) -> bool {
        f.phis(self.picker.join).all(|phi| fits_register(f, f[phi].ty, len))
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
        let SwitchInst { subject, width, .. } = self.picker.switch;
        let Some(range) =
            cx.query(f).range(subject).filter(|_| self.first.is_zero() && self.default.is_some())
        else {
            return;
        };
        // LLVM writes the range of all values as one that ends at the highest, and so before it.
        let end = if range.is_full() { Int::all_ones(width) } else { range.end() };
        if range.first() <= end && self.fits_registers(f, end.unsigned()) {
            self.len = self.len.max(end.unsigned());
            self.forgotten = (range.is_full() && !self.is_exhaustive && self.len == end.unsigned())
                .then_some(end);
            self.is_exhaustive = true;
        }
    }

    fn check_mask(&self, f: &Function) -> Verdict<()> {
        if self.needs_mask {
            let need = || {
                sentence!(
                    "the holes between the cases need a mask, as the default {} gives no constant",
                    self.picker.switch.default
                )
            };
            guard!(
                self.cases.len() >= FEWEST_CASES_WITH_MASK,
                "{}, and that pays only from {} cases",
                need(),
                FEWEST_CASES_WITH_MASK
            );
            guard!(
                fits_register(f, Type::BOOL, self.len),
                "{}, and no register has a bit for each of its {} rows",
                need(),
                self.rows()
            );
        }
        Ok(())
    }

    /// A table in registers always pays. One in memory must be dense, and easy to load from.
    fn check_size(&self, f: &Function, cx: &Context) -> Verdict<()> {
        if self.fits_registers(f, self.len) {
            return Ok(());
        }
        let is_loadable = |ty: Type| {
            let is_bytes =
                ty.int_width().is_some_and(|width| width >= 8 && width.is_power_of_two());
            Target::of(f).is_legal(ty)
                || cx.dialect.switch.lookup.loads_narrow_integers
                    && is_bytes
                    && fits_register(f, ty, 1)
        };
        if let Some(ty) = f.phis(self.picker.join).map(|phi| f[phi].ty).find(|&ty| !is_loadable(ty))
        {
            return refusal!(
                "the table is too large for a register, and the target has no load for {}",
                ty
            )
            .into();
        }
        guard!(
            self.picker.switch.is_dense_in(self.len),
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

    fn column(&self, f: &Function, index: usize, ty: Type, cx: &Context) -> Column {
        let first_result = self.cases[0].1[index];
        let unread = if cx.dialect.switch.lookup.leaves_holes_poison {
            Value::poison(ty)
        } else {
            first_result
        };
        let mut entries =
            vec![self.default.as_ref().map_or(unread, |row| row[index]); self.len as usize];
        self.cases.iter().for_each(|(value, row)| entries[self.row_of(*value)] = row[index]);
        Column::holding(f, entries, first_result)
    }
}
