//! From bytes to a valid module, or to a message that says what is wrong with them.

use std::ffi::CString;
use std::sync::Once;

use inkwell::context::Context;
use inkwell::llvm_sys::{core, debuginfo, support};
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;
use inkwell::targets::{Target, TargetMachineOptions};

use super::{complaint, linked_llvm};
use crate::{Error, Result};

/// LLVM quotes the line at fault, which may be megabytes long.
const LONGEST_QUOTE: usize = 240;
const MOST_LINES: usize = 12;

pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xC0\xDE") || bytes.starts_with(b"\xDE\xC0\x17\x0B")
}

/// Like `opt`, this gives a module that names only its target the data layout of that target.
pub fn parse<'c>(context: &'c Context, name: &str, bytes: &mut Vec<u8>) -> Result<Module<'c>> {
    // The parser takes default alignments from the layout, so text needs a trial run to find it.
    // That gets a context of its own, or the second run would find the names of its types taken.
    if !is_bitcode(bytes)
        && has_line(bytes, b"target triple")
        && !has_line(bytes, b"target datalayout")
        && let Some(layout) = missing_data_layout(&parse_as_is(&Context::create(), name, bytes)?)
    {
        let mut amended =
            [format!("target datalayout = \"{layout}\"\n").as_bytes(), bytes].concat();
        return parse_as_is(context, name, &mut amended);
    }
    let module = parse_as_is(context, name, bytes)?;
    if let Some(layout) = missing_data_layout(&module) {
        let layout = CString::new(layout).unwrap_or_default();
        // SAFETY: the module is alive, and LLVM copies the string.
        unsafe { core::LLVMSetDataLayout(module.as_mut_ptr(), layout.as_ptr()) };
    }
    Ok(module)
}

fn has_line(text: &[u8], start: &[u8]) -> bool {
    text.split(|&byte| byte == b'\n').any(|line| line.trim_ascii_start().starts_with(start))
}

fn parse_as_is<'c>(context: &'c Context, name: &str, bytes: &mut Vec<u8>) -> Result<Module<'c>> {
    static SET_UP: Once = Once::new();
    SET_UP.call_once(|| {
        // Otherwise an invalid module with debug info makes the parser abort the process.
        let arguments = [c"cfglens".as_ptr(), c"-disable-auto-upgrade-debug-info".as_ptr()];
        // SAFETY: the strings are static and end in NUL.
        unsafe { support::LLVMParseCommandLineOptions(2, arguments.as_ptr(), c"".as_ptr()) };
    });
    let c_name = CString::new(name).unwrap_or_default();
    // The parser reads the NUL after the end. It is done with the bytes when it returns.
    bytes.reserve_exact(1);
    bytes.push(0);
    // SAFETY: `bytes` outlives the parsing, LLVM copies the name, and the new buffer has no other owner.
    let buffer = unsafe {
        MemoryBuffer::new(core::LLVMCreateMemoryBufferWithMemoryRange(
            bytes.as_ptr().cast(),
            bytes.len() - 1,
            c_name.as_ptr(),
            1,
        ))
    };
    let module = context.create_module_from_ir(buffer);
    bytes.pop();
    module.map_err(|message| unreadable(name, bytes, &shortened(message.to_bytes())))
}

fn missing_data_layout(module: &Module) -> Option<String> {
    let triple = module.get_triple();
    if triple.as_str().is_empty() || !module.get_data_layout().as_str().is_empty() {
        return None;
    }
    // SAFETY: these only register the targets that LLVM was built with.
    unsafe {
        inkwell::llvm_sys::target::LLVM_InitializeAllTargetInfos();
        inkwell::llvm_sys::target::LLVM_InitializeAllTargets();
        inkwell::llvm_sys::target::LLVM_InitializeAllTargetMCs();
    }
    let machine = Target::from_triple(&triple)
        .ok()?
        .create_target_machine_from_options(&triple, TargetMachineOptions::new())?;
    Some(machine.get_target_data().get_data_layout().as_str().to_string_lossy().into_owned())
}

pub fn contents<'b>(buffer: &'b MemoryBuffer) -> &'b [u8] {
    // SAFETY: these are the buffer's own bytes, and they live as long as it does.
    unsafe {
        let buffer = buffer.as_mut_ptr();
        std::slice::from_raw_parts(
            core::LLVMGetBufferStart(buffer).cast(),
            core::LLVMGetBufferSize(buffer),
        )
    }
}

/// `bytes` are what the module was parsed from.
pub fn verify(module: &Module, name: &str, bytes: &[u8]) -> Result<()> {
    module.verify().map_err(|message| complaint::explain(module, name, bytes, message.to_bytes()))
}

/// Does what `opt` does: debug info that is outdated or invalid is dropped, and the rest must be valid.
/// Returns whether any was dropped.
pub fn verify_or_drop_debug_info(module: &Module, name: &str, bytes: &[u8]) -> Result<bool> {
    // SAFETY: the module is alive, and no handle into it is held.
    let (is_current, strip) = unsafe {
        let module = module.as_mut_ptr();
        let is_current = debuginfo::LLVMGetModuleDebugMetadataVersion(module)
            == debuginfo::LLVMDebugMetadataVersion();
        (is_current, move || debuginfo::LLVMStripModuleDebugInfo(module) != 0)
    };
    if is_current && module.verify().is_ok() {
        return Ok(false);
    }
    let dropped = strip();
    verify(module, name, bytes).map(|()| dropped)
}

fn unreadable(name: &str, bytes: &[u8], message: &str) -> Error {
    let linked = linked_llvm();
    let message = message.replacen(": error: ", ": ", 1);
    let error = if message.starts_with(name) {
        Error::new(&message)
    } else {
        Error::new(&message).about(name)
    };
    match producer(if is_bitcode(bytes) { message.as_bytes() } else { bytes }) {
        Some(major) if major > linked => error.with_remedy(format!(
            "this file was made by LLVM {major}, and this cfglens reads up to LLVM {linked}: \
             make it with an older compiler, or build cfglens with a newer LLVM"
        )),
        _ if is_bitcode(bytes) => error.with_remedy("the bitcode is cut off or damaged: make it again from its source"),
        _ => error.with_remedy(format!(
            "mend that line; the input must be IR of LLVM {linked} or older, or C, C++ or Rust in a file with its usual extension"
        )),
    }
}

/// The major version of LLVM that a module's text, or a complaint about its bitcode, names.
fn producer(text: &[u8]) -> Option<u32> {
    ["Producer: 'LLVM", "clang version ", "LLVM version "].into_iter().find_map(|marker| {
        let rest = &text[memchr::memmem::rfind(text, marker.as_bytes())? + marker.len()..];
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        str::from_utf8(&rest[..digits]).ok()?.parse().ok()
    })
}

pub fn shortened(message: &[u8]) -> String {
    let message = String::from_utf8_lossy(message);
    let lines = message.trim_end().lines().take(MOST_LINES).map(|line| {
        let printable = line
            .chars()
            .map(|c| if c.is_control() && c != '\t' { char::REPLACEMENT_CHARACTER } else { c });
        printable.take(LONGEST_QUOTE).collect::<String>()
    });
    lines.collect::<Vec<_>>().join("\n").trim_end().to_owned()
}
