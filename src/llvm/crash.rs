//! A message and exit status 1 in place of a signal.
//!
//! LLVM aborts, or runs off its stack, on some damaged or extreme inputs, and there is no way back
//! from that. All that can be done is to say which file it was reading.

use std::cell::Cell;

const OWN_FAULT: &str = "error: internal error: cfglens crashed, or ran out of memory\n\
    help: if there was memory to spare, this is a bug in cfglens: please report it, with the input\n";

thread_local! {
    static LAST_WORDS: Cell<*const str> = const { Cell::new(OWN_FAULT) };
}

/// Runs `work`, in which LLVM handles the file `name`.
pub fn blaming<T>(name: &str, work: impl FnOnce() -> T) -> T {
    struct Restore(*const str);
    impl Drop for Restore {
        fn drop(&mut self) {
            LAST_WORDS.set(self.0);
        }
    }
    let words = format!(
        "error: {name}: LLVM gave up on this file: it is damaged, nested too deeply, or too large for the memory\n\
         help: make it again from its source, or cut it down with `llvm-extract`\n"
    );
    // Declared after `words`, so that it is dropped first and the pointer never dangles.
    let _restore = Restore(LAST_WORDS.replace(&*words));
    work()
}

/// For a program, not for a library: it takes over the signals of the whole process.
#[cfg(unix)]
pub fn exit_on_crash() {
    extern "C" fn say_last_words(_signal: libc::c_int) {
        // SAFETY: `blaming` keeps the text alive, and both calls may be made in a signal handler.
        unsafe {
            let words = &*LAST_WORDS.get();
            libc::write(libc::STDERR_FILENO, words.as_ptr().cast(), words.len());
            libc::_exit(1);
        }
    }
    // SAFETY: all zeros is a valid `sigaction`, and the handler has the type that its flags imply.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = say_last_words as extern "C" fn(libc::c_int) as libc::sighandler_t;
        // Rust gives each thread a spare stack for signals, which is what survives an overflow.
        action.sa_flags = libc::SA_ONSTACK;
        for signal in
            [libc::SIGSEGV, libc::SIGBUS, libc::SIGABRT, libc::SIGILL, libc::SIGTRAP, libc::SIGFPE]
        {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
        // Past a limit on file sizes, a write should fail like any other.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

#[cfg(not(unix))]
pub fn exit_on_crash() {}
