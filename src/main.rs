//! The `cfglens` command. Its code is in the library, under `cli`.

use std::process::ExitCode;

/// It serves LLVM's `malloc` too, whose parser makes millions of small allocations.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cfglens::cli::main()
}
