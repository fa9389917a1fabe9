//! Walking LLVM's functions for what their printed text leaves out: the order of use lists.
//!
//! inkwell's typed values panic on tokens and target types, so instructions are taken as raw handles.

use std::iter::successors;

use inkwell::basic_block::BasicBlock;
use inkwell::llvm_sys::core;
use inkwell::llvm_sys::prelude::LLVMValueRef;
use inkwell::module::Module;
use inkwell::values::{AsValueRef, FunctionValue};
use rustc_hash::FxHashMap;

use crate::ir::{BlockId, InstId, UseListOrder, Value};

/// One for each function with a body, in order.
pub fn of_module(module: &Module) -> Vec<UseListOrder> {
    let has_body = |function: &FunctionValue| function.get_first_basic_block().is_some();
    module.get_functions().filter(has_body).map(of_function).collect()
}

fn non_null<T>(handle: *mut T) -> Option<*mut T> {
    (!handle.is_null()).then_some(handle)
}

fn of_function(function: FunctionValue) -> UseListOrder {
    let blocks = function.get_basic_blocks();
    // SAFETY: here and below, every handle comes from this function, which is alive and only read.
    let insts_of = |block: &BasicBlock| unsafe {
        let first = non_null(core::LLVMGetFirstInstruction(block.as_mut_ptr()));
        successors(first, |&inst| non_null(core::LLVMGetNextInstruction(inst)))
    };
    let insts: Vec<LLVMValueRef> = blocks.iter().flat_map(insts_of).collect();
    let ids: FxHashMap<_, _> = insts.iter().copied().zip((0..).map(InstId)).collect();

    // Appends the users of `value`, if it has enough for their order to matter, and counts them.
    let list_users = |value: LLVMValueRef, users: &mut Vec<InstId>| unsafe {
        let uses = successors(non_null(core::LLVMGetFirstUse(value)), |&used| {
            non_null(core::LLVMGetNextUse(used))
        });
        uses.clone().nth(1)?;
        let start = users.len();
        // A block is also used by its `blockaddress`, which is no instruction.
        users.extend(uses.filter_map(|used| ids.get(&core::LLVMGetUser(used))));
        Some((users.len() - start) as u32)
    };

    let mut lists = UseListOrder::default();
    let arguments = (0..function.count_params()).map(|index| {
        (unsafe { core::LLVMGetParam(function.as_value_ref(), index) }, Value::Arg(index))
    });
    let results = insts.iter().copied().zip((0..).map(|id| InstId(id).into()));
    for (handle, value) in arguments.chain(results) {
        lists.used_values.extend(list_users(handle, &mut lists.users).map(|count| (value, count)));
    }
    for (block, id) in blocks.iter().zip((0..).map(BlockId)) {
        let handle = unsafe { core::LLVMBasicBlockAsValue(block.as_mut_ptr()) };
        lists.used_blocks.extend(list_users(handle, &mut lists.jumpers).map(|count| (id, count)));
    }
    lists.operand_counts =
        insts.iter().map(|&inst| unsafe { core::LLVMGetNumOperands(inst) } as u32).collect();
    lists
}
