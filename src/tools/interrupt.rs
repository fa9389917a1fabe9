//! Ctrl-C leaves nothing behind: child processes and scratch folders are listed here while they live.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use shared_child::SharedChild;

use crate::{Error, Result};

struct Living {
    children: Vec<(Arc<SharedChild>, Stop)>,
    folders: Vec<PathBuf>,
}

/// Makes a child end.
type Stop = fn(&SharedChild) -> io::Result<()>;

static LIVING: Mutex<Living> = Mutex::new(Living { children: Vec::new(), folders: Vec::new() });
static UNINTERRUPTED: RwLock<()> = RwLock::new(());

fn living() -> MutexGuard<'static, Living> {
    LIVING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, the signals that ask the process to end clean up first.
#[cfg(unix)]
pub fn clean_up_on_signal() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    // `nohup` and a shell's `&` mean these to be ignored.
    let heeded = [SIGHUP, SIGQUIT].into_iter().filter(|&it| !crate::llvm::is_ignored(it));
    let heeded = heeded.chain([SIGINT, SIGTERM]);
    // Without a handler the signal still ends the process, only less tidily.
    let Ok(mut signals) = signal_hook::iterator::Signals::new(heeded) else { return };
    std::thread::spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        // Both locks are held to the end, so that no other thread starts anything new.
        let _no_writes = UNINTERRUPTED.write();
        let mut living = living();
        living.children.drain(..).for_each(end);
        for folder in &living.folders {
            let _ = std::fs::remove_dir_all(folder);
        }
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    });
}

#[cfg(not(unix))]
pub fn clean_up_on_signal() {}

/// Holds a signal back until the guard is dropped. For short work, such as replacing a file.
pub fn postpone() -> RwLockReadGuard<'static, ()> {
    UNINTERRUPTED.read().unwrap_or_else(PoisonError::into_inner)
}

fn end((child, stop): (Arc<SharedChild>, Stop)) {
    // Both fail only where the child is gone already.
    let _ = stop(&child);
    let _ = child.wait();
}

/// A child process that ends when this is dropped, or on Ctrl-C.
pub(super) struct Process(pub Arc<SharedChild>);

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        Self::stopped_by(SharedChild::kill, command)
    }

    /// For one of our own, which is given the time to clean up as this process does.
    pub fn spawn_tidy(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        let stop: Stop = |it| shared_child::unix::SharedChildExt::send_signal(it, libc::SIGTERM);
        #[cfg(not(unix))]
        let stop = SharedChild::kill;
        Self::stopped_by(stop, command)
    }

    fn stopped_by(stop: Stop, command: &mut Command) -> io::Result<Self> {
        let mut living = living();
        let child = Arc::new(SharedChild::spawn(command)?);
        living.children.push((child.clone(), stop));
        Ok(Self(child))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        living().children.extract_if(.., |(child, _)| Arc::ptr_eq(child, &self.0)).for_each(end);
    }
}

/// A temporary folder that goes when this is dropped, or on Ctrl-C.
pub struct Scratch {
    path: PathBuf,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let parent = std::env::temp_dir();
        Self::within(&parent, "cfglens-").map_err(|cause| {
            Error::io("make a temporary folder in", &parent, &cause)
                .with_remedy("set TMPDIR to a folder that you can write to")
        })
    }

    pub fn hidden_in(parent: &Path) -> io::Result<Self> {
        // The full error would name the folder, which means nothing to the user.
        Self::within(parent, ".cfglens-").map_err(|cause| cause.kind().into())
    }

    fn within(parent: &Path, prefix: &str) -> io::Result<Self> {
        let mut living = living();
        let path = tempfile::Builder::new().prefix(prefix).tempdir_in(parent)?.keep();
        living.folders.push(path.clone());
        Ok(Self { path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut living = living();
        let _ = std::fs::remove_dir_all(&self.path);
        living.folders.retain(|folder| *folder != self.path);
    }
}
