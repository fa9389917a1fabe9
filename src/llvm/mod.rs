//! All contact with LLVM's libraries, through inkwell, and all `unsafe` code.
//!
//! LLVM parses, upgrades and verifies a module, prints it in its one regular form, and tells the
//! order of its use lists. No handle leaves this module.

#![allow(unsafe_code)]

mod crash;
mod nesting;

mod parse;
mod print;
mod use_lists;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use inkwell::context::Context;
use inkwell::module::Module;
pub use inkwell::support::get_llvm_version;

#[cfg(unix)]
pub use crash::is_ignored;
pub use crash::{exit_on_crash, note_input};

use crate::ir::{ModuleFacts, UseListOrder};
use crate::{Error, Result};

/// A valid module, in a form that any thread can read.
#[derive(Debug)]
pub struct Loaded {
    pub facts: Arc<ModuleFacts>,
    /// One per function with a body, in order.
    pub orders: Vec<UseListOrder>,
    pub dropped_debug_info: bool,
}

/// The major version of the LLVM library in this process.
pub fn linked_llvm() -> u32 {
    get_llvm_version().0
}

static FREES_MODULES: AtomicBool = AtomicBool::new(true);

/// For a process that loads a module or two and then ends. Freeing one takes a tenth as long as loading it.
pub fn leave_modules_to_exit() {
    FREES_MODULES.store(false, Ordering::Relaxed);
}

/// Huge pages suit LLVM's parser, which fills memory densely from one thread. Every other thread
/// leaves some 5 MB of them empty, so a program gives them up once it has loaded a small module.
pub fn ration_huge_pages(text_len: usize) {
    if text_len > rayon::current_num_threads() * (4 << 20) {
        return;
    }
    // SAFETY: the call takes numbers only.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, 1_usize, 0_usize, 0_usize, 0_usize)
    };
}

/// Loads UTF-8 text or bitcode, and leaves `bytes` as they were. `name` is what messages call it.
pub fn load(name: &str, bytes: &mut Vec<u8>) -> Result<Loaded> {
    with_module(name, bytes, |module| {
        let dropped_debug_info = parse::verify_or_drop_debug_info(module, name)?;
        let text = print::text_of(module);
        // Only this thread may touch the module, so another indexes the text meanwhile.
        let mut facts = None;
        let orders = rayon::in_place_scope(|scope| {
            scope.spawn(|_| facts = Some(ModuleFacts::index(text)));
            use_lists::of_module(module)
        });
        let facts = facts.expect("a scope waits for its tasks");
        let facts = facts.map(Arc::new).map_err(|cause| Error::new(cause).about(name))?;
        Ok(Loaded { facts, orders, dropped_debug_info })
    })
}

/// Has LLVM verify a module that we printed, and returns it as bitcode.
pub fn assemble(name: &str, text: String) -> Result<Vec<u8>> {
    with_module(name, &mut text.into_bytes(), |module| {
        parse::verify(module, name)?;
        Ok(parse::contents(&module.write_bitcode_to_memory()).to_vec())
    })
}

fn with_module<T>(
    name: &str,
    bytes: &mut Vec<u8>,
    work: impl FnOnce(&Module) -> Result<T>,
) -> Result<T> {
    if !parse::is_bitcode(bytes) {
        nesting::check(name, bytes)?;
    }
    crash::blaming(name, || {
        let context = Context::create();
        let module = parse::parse(&context, name, bytes)?;
        let result = work(&module);
        // The context owns the module, and frees it too.
        std::mem::forget(module);
        if !FREES_MODULES.load(Ordering::Relaxed) {
            std::mem::forget(context);
        }
        result
    })
}
