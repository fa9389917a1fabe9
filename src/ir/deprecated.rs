//! Public names that have a better one.

use super::{BlockId, Function, Inst, InstId, Value};

impl Function {
    /// The same as [`Self::replace_all_uses`].
    #[deprecated(note = "use `replace_all_uses`")]
    pub fn replace_uses(&mut self, inst: InstId, value: Value) {
        self.replace_all_uses(inst, value);
    }
}

impl Inst {
    /// The same as [`Self::incoming_blocks`].
    #[deprecated(note = "use `incoming_blocks`")]
    pub fn sources(&self) -> &[BlockId] {
        self.incoming_blocks()
    }

    /// The same as [`Self::incoming_block`].
    #[deprecated(note = "use `incoming_block`")]
    pub fn source(&self, index: usize) -> BlockId {
        self.incoming_block(index)
    }

    /// The same as [`Self::incoming_value_for`].
    #[deprecated(note = "use `incoming_value_for`")]
    pub fn value_from(&self, block: BlockId) -> Option<Value> {
        self.incoming_value_for(block)
    }
}
