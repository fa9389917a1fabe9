//! A message and exit status 1 in place of a signal.
//!
//! LLVM aborts, or runs off its stack, on some damaged or extreme inputs, and there is no way back
//! from that. All that can be done is to say which file it was reading.

use std::cell::Cell;
use std::sync::RwLock;

use crate::terminal::printable;

/// For a crash outside LLVM, on any thread.
static OWN_FAULT: RwLock<String> = RwLock::new(String::new());

thread_local! {
    static LAST_WORDS: Cell<Option<*const str>> = const { Cell::new(None) };
}

/// Names the file that the process works on from now on.
pub fn note_input(name: &str) {
    let name = printable(name);
    let words = format!(
        "error: {name}: cfglens ran out of memory, or crashed\n\
         help: choose fewer functions with `-f`; if there was memory to spare, please report this bug\n"
    );
    if let Ok(mut own_fault) = OWN_FAULT.write() {
        *own_fault = words;
    }
}

/// Runs `work`, in which LLVM handles the file `name`.
pub fn blaming<T>(name: &str, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<*const str>);
    impl Drop for Restore {
        fn drop(&mut self) {
            LAST_WORDS.set(self.0);
        }
    }
    let name = printable(name);
    let words = format!(
        "error: {name}: LLVM gave up on this file: it is damaged, nested too deeply, or too large for the memory\n\
         help: make it again from its source, or cut it down with `llvm-extract`\n"
    );
    // Declared after `words`, so that it is dropped first and the pointer never dangles.
    let _restore = Restore(LAST_WORDS.replace(Some(&*words)));
    work()
}

/// For a program, not for a library: it takes over the signals of the whole process.
#[cfg(unix)]
pub fn exit_on_crash() {
    extern "C" fn say_last_words(_signal: libc::c_int) {
        // It never waits, so it cannot deadlock in a signal handler.
        let own_fault = OWN_FAULT.try_read();
        let own_fault = own_fault.as_ref().map_or("error: cfglens crashed\n", |words| words);
        // SAFETY: `blaming` keeps the text alive, and both calls may be made in a signal handler.
        unsafe {
            let words = LAST_WORDS.get().map_or(own_fault, |words| &*words);
            libc::write(libc::STDERR_FILENO, words.as_ptr().cast(), words.len());
            libc::_exit(1);
        }
    }
    note_input("before reading any input");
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

/// Whether the process has been told to ignore `signal`.
#[cfg(unix)]
pub fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
pub fn exit_on_crash() {}
