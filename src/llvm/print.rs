//! Having LLVM print a module.

use inkwell::module::Module;

pub fn text_of(module: &Module) -> String {
    let printed =
        through_memory_file(module).unwrap_or_else(|| module.print_to_string().to_bytes().to_vec());
    String::from_utf8(printed).unwrap_or_else(|error| escape_stray_bytes(error.as_bytes()))
}

/// LLVM buffers what it prints to a file, but not to a string, which makes a file twice as fast.
#[cfg(target_os = "linux")]
fn through_memory_file(module: &Module) -> Option<Vec<u8>> {
    use std::os::fd::{FromRawFd, OwnedFd};

    // SAFETY: the name ends in NUL, and a new descriptor has no other owner.
    let (number, _file) = unsafe {
        let number = libc::memfd_create(c"module".as_ptr(), libc::MFD_CLOEXEC);
        (number, (number >= 0).then(|| OwnedFd::from_raw_fd(number))?)
    };
    let path = format!("/proc/self/fd/{number}");
    module.print_to_file(&path).ok()?;
    std::fs::read(path).ok()
}

#[cfg(not(target_os = "linux"))]
fn through_memory_file(_: &Module) -> Option<Vec<u8>> {
    None
}

/// LLVM escapes nearly all that is not ASCII. The few strings that it prints raw take escapes too.
fn escape_stray_bytes(printed: &[u8]) -> String {
    let chunks = printed.utf8_chunks().map(|chunk| {
        chunk
            .invalid()
            .iter()
            .fold(chunk.valid().to_owned(), |text, byte| text + &format!("\\{byte:02X}"))
    });
    chunks.collect()
}
