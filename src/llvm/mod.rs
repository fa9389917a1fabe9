//! All contact with LLVM's libraries, through inkwell, and all `unsafe` code.
//!
//! LLVM parses, upgrades and verifies a module, prints it in its one regular form, and tells the
//! order of its use lists. No handle leaves this module.

#![allow(unsafe_code)]

mod outline;
mod parse;

use inkwell::context::Context;

use crate::Result;
use crate::ir::Outline;

/// A valid module, in a form that any thread can read.
pub struct Loaded {
    pub text: String,
    /// One per function with a body, in order.
    pub outlines: Vec<Outline>,
    pub dropped_debug_info: bool,
}

/// Loads UTF-8 text or bitcode. `name` is what messages call it.
pub fn load(name: &str, bytes: &[u8]) -> Result<Loaded> {
    let context = Context::create();
    let module = parse::parse(&context, name, bytes)?;
    let dropped_debug_info = parse::verify_or_drop_debug_info(&module, name)?;
    let text = escape_stray_bytes(module.print_to_string().to_bytes().to_vec());
    Ok(Loaded { text, outlines: outline::outlines(&module), dropped_debug_info })
}

/// Has LLVM verify a module that we printed, and returns it as bitcode.
pub fn assemble(name: &str, text: &str) -> Result<Vec<u8>> {
    let context = Context::create();
    let module = parse::parse(&context, name, text.as_bytes())?;
    parse::verify(&module, name)?;
    Ok(parse::contents(&module.write_bitcode_to_memory()).to_vec())
}

/// LLVM escapes nearly all that is not ASCII. The few strings that it prints raw take escapes too.
fn escape_stray_bytes(printed: Vec<u8>) -> String {
    String::from_utf8(printed).unwrap_or_else(|error| {
        let chunks = error.as_bytes().utf8_chunks().map(|chunk| {
            chunk
                .invalid()
                .iter()
                .fold(chunk.valid().to_owned(), |text, byte| text + &format!("\\{byte:02X}"))
        });
        chunks.collect()
    })
}
