//! Copying a run of instructions, so that each copy uses the copies before it.

use crate::rules::prelude::*;

/// Remembers what stands for each value among the copies.
#[derive(Debug, Default)]
pub struct Copier {
    value_map: FxHashMap<Value, Value>,
    leaves_records_as_they_are: bool,
}

impl Copier {
    /// Copied debug records go on naming the original values, as LLVM leaves them when it threads.
    pub fn leaving_records_as_they_are() -> Self {
        Self { leaves_records_as_they_are: true, ..Self::default() }
    }

    /// From now on, copies use `stand_in` where their originals use `original`.
    pub fn substitute(&mut self, original: impl Into<Value>, stand_in: Value) {
        self.value_map.insert(original.into(), stand_in);
    }

    pub fn translate(&self, value: Value) -> Value {
        self.value_map.get(&value).copied().unwrap_or(value)
    }

    /// Inserts a copy of `original`, with its debug records, in front of `next`.
    pub fn copy(&mut self, f: &mut Function, original: InstId, next: InstId, name: &str) -> InstId {
        let mut inst = f[original].clone().named(name);
        inst.operands.iter_mut().for_each(|operand| *operand = self.translate(*operand));
        let copy = f.insert_before(next, inst);

        self.copy_records(f, original, copy);
        self.substitute(original, copy.into());
        copy
    }

    /// Adds copies of the debug records of `from` to those of `to`.
    pub fn copy_records(&self, f: &mut Function, from: InstId, to: InstId) {
        let mut copies = f.records(from).to_vec();
        if !self.leaves_records_as_they_are {
            for value in copies.iter_mut().flat_map(|record| &mut record.values) {
                *value = self.translate(f.recorded_value(*value));
            }
        }
        f.set_records(to, [f.records(to), &copies].concat());
    }
}
