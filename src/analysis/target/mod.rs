//! What the machine that a function is compiled for can do, and at what cost.
//!
//! All of it is looked up in a [table] that was measured from `opt`. See `docs/targets.md`.

mod column;
mod table;

use std::cell::RefCell;

use self::column::Column;
use self::table::{Features, Table};
use crate::analysis::prelude::*;

fn architecture(facts: &ModuleFacts) -> &str {
    facts.triple().split('-').next().unwrap_or("")
}

/// A sentence for the user, if the costs of the module's target are only approximated.
pub fn approximation_note(facts: &ModuleFacts) -> Option<String> {
    let architecture = architecture(facts);
    let table = Table::nearest(architecture).filter(|table| !table.covers(architecture))?;
    Some(format!(
        "costs for {architecture} are approximated from those of {}; where a cost decides, opt may \
         choose otherwise",
        table.name
    ))
}

/// A target's table, and the features that choose among its lines.
#[derive(Debug, Clone, Copy)]
struct Subtarget {
    table: &'static Table,
    features: Features,
    /// False if the table only stands in.
    is_measured: bool,
}

impl Subtarget {
    /// A function is asked about many times, and may list hundreds of features.
    fn of(f: &Function) -> Option<Self> {
        thread_local! {
            static LAST: RefCell<(String, Attrs, Option<Subtarget>)> = RefCell::default();
        }
        LAST.with_borrow_mut(|last| {
            if last.1 != f.attrs() || last.0 != f.facts().triple() {
                *last = (f.facts().triple().to_owned(), f.attrs(), Self::resolve(f));
            }
            last.2
        })
    }

    fn resolve(f: &Function) -> Option<Self> {
        let (architecture, attr) = (architecture(f.facts()), |name| f.attrs().get(name));
        let table = Table::nearest(architecture)?;
        // The processors and features of one target mean nothing to a stand-in from another.
        let named = |name| attr(name).filter(|text| !text.is_empty() && table.is_for(architecture));
        let cpu = named("\"target-cpu\"").unwrap_or("generic");

        let mut features = table.effect("cpu=", cpu);
        features |= table.effect("tune=", named("\"tune-cpu\"").unwrap_or(cpu));
        for word in f.facts().triple().split('-') {
            features |= table.effect("triple=", word);
        }
        let listed = named("\"target-features\"").unwrap_or("").split(',');
        for flag in listed.chain(implied_flags(f.attrs())) {
            let effect = table.effect("", flag);
            features = if flag.starts_with('-') { features & !effect } else { features | effect };
        }
        Some(Self { table, features, is_measured: table.covers(architecture) })
    }
}

/// The attributes that act like entries of `target-features`.
fn implied_flags(attrs: Attrs) -> impl Iterator<Item = &'static str> {
    let has_wide_vectors = attrs.number("\"min-legal-vector-width\"").is_none_or(|bits| bits > 256);
    let has_soft_float = attrs.get("\"use-soft-float\"") == Some("true");
    has_wide_vectors
        .then_some("-prefer-256-bit")
        .into_iter()
        .chain(has_soft_float.then_some("+soft-float"))
}

#[derive(Debug, Clone, Copy)]
pub struct Target<'f> {
    f: &'f Function,
    /// None if the module names no target.
    subtarget: Option<Subtarget>,
}

impl<'f> Target<'f> {
    pub fn of(f: &'f Function) -> Self {
        Self { f, subtarget: Subtarget::of(f) }
    }

    pub(super) fn is_known(self) -> bool {
        self.subtarget.is_some()
    }

    /// Whether this kind of machine may have the feature, but the function may not use it.
    pub(super) fn lacks(self, feature: &str) -> bool {
        self.subtarget.is_some_and(|it| it.table.feature(feature) & !it.features != 0)
    }

    fn entry(self, row: &str, column: &Column) -> Option<u32> {
        self.subtarget.and_then(|it| it.table.entry(row, column, it.features))
    }

    /// What `row` costs for `ty`. A row that says nothing leaves it to the one without its last
    /// word: `shl constant fused`, then `shl constant`, then `shl`. That then costs 1.
    pub(super) fn cost(self, row: &str, ty: Type) -> u32 {
        let column = Column::of(ty, self.f.facts().layout());
        let mut rows = std::iter::successors(Some(row), |row| Some(row.rsplit_once(' ')?.0));
        rows.find_map(|row| self.entry(row, &column)).unwrap_or(1) * column.parts
    }

    /// A figure that is not a cost. For a yes or no, it is 1 or 0.
    pub(super) fn fact(self, row: &str, ty: Type) -> u32 {
        self.entry(row, &Column::of(ty, self.f.facts().layout())).unwrap_or(0)
    }

    /// What the tables call `ty`.
    pub(super) fn name_of(self, ty: Type) -> impl std::fmt::Display {
        Column::of(ty, self.f.facts().layout()).name
    }

    /// Whether one register holds just such a scalar. With no target, none does.
    pub fn is_legal(self, ty: Type) -> bool {
        self.subtarget.is_some_and(|subtarget| match ty {
            Type::Ptr(_) => true,
            Type::Int(width) if !subtarget.is_measured => {
                self.f.facts().layout().is_legal_width(width)
            }
            _ => self.fact("legal", ty) == 1,
        })
    }

    /// Whether a switch may become an array in memory. `"no-jump-tables"` is the caller's to check.
    pub fn builds_lookup_tables(self) -> bool {
        let is_graphics = ["amdgcn", "r600", "spir"];
        let architecture = architecture(self.f.facts());
        !is_graphics.iter().any(|name| architecture.starts_with(name))
    }

    /// What a wrongly predicted branch costs.
    pub fn mispredict_penalty(self) -> u32 {
        self.fact("mispredict-penalty", Type::Int(32))
    }

    /// Whether a load or store of the scalar `ty` can be made conditional without a branch.
    pub fn has_conditional_access(self, ty: Type) -> bool {
        self.fact("conditional-access", ty) == 1
    }

    /// False for a multiplication that the target would rather fuse with the addition after it.
    pub fn is_profitable_to_hoist(self, inst: InstId) -> bool {
        let (f, product) = (self.f, &self.f[inst]);
        let is_added = |user: InstId| matches!(f[user].op, Op::Binary(FAdd | FSub));
        let row = if product.flags.contains(Flags::CONTRACT) { "fuses contract" } else { "fuses" };
        // Of the targets that borrow AArch64's table, only PowerPC shares this habit.
        let architecture = architecture(f.facts());
        let may_fuse =
            |it: Subtarget| it.table.is_for(architecture) || architecture.starts_with("powerpc");
        product.op != Op::Binary(FMul)
            || !self.subtarget.is_some_and(may_fuse)
            || !f.sole_use(inst).is_some_and(|only| is_added(only.user))
            || self.fact(row, product.ty) == 0
    }
}
