//! Copying a run of instructions, so that each copy uses the copies before it.

use rustc_hash::FxHashMap;

use crate::ir::{Function, InstId, Value};

/// Remembers what stands for each value among the copies.
#[derive(Debug, Default)]
pub struct Copier(FxHashMap<Value, Value>);

impl Copier {
    /// From now on, copies use `stand_in` where their originals use `original`.
    pub fn substitute(&mut self, original: impl Into<Value>, stand_in: Value) {
        self.0.insert(original.into(), stand_in);
    }

    pub fn translate(&self, value: Value) -> Value {
        self.0.get(&value).copied().unwrap_or(value)
    }

    /// Inserts a copy of `original`, with its debug records, in front of `next`.
    pub fn copy(&mut self, f: &mut Function, original: InstId, next: InstId, name: &str) -> InstId {
        let mut inst = f[original].clone().named(name);
        inst.operands.iter_mut().for_each(|operand| *operand = self.translate(*operand));
        let copy = f.insert_before(next, inst);
        // The records that stood before `next` describe the state before any of the copies.
        f.set_records(copy, f.records(next).to_vec());
        f.set_records(next, Vec::new());
        self.copy_records(f, original, copy);
        self.substitute(original, copy.into());
        copy
    }

    /// Adds copies of the debug records of `from` to those of `to`.
    pub fn copy_records(&self, f: &mut Function, from: InstId, to: InstId) {
        let mut copies = f.records(from).to_vec();
        for value in copies.iter_mut().flat_map(|record| &mut record.values) {
            *value = self.translate(f.recorded_value(*value));
        }
        f.set_records(to, [f.records(to), &copies].concat());
    }
}
