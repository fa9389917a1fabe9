//! Noticing that a file was saved.
//!
//! Many editors save by renaming a new file over the old, so it is folders that are watched. An
//! event only says that it is time to look: what counts is whether a file is as it was.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::iter::successors;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, SystemTime};

use notify::{ErrorKind, Event, RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::FxBuildHasher;

use crate::{Error, Result, files};

/// One save is several events, and between them the file may be empty or gone.
const SETTLING_TIME: Duration = Duration::from_millis(30);
/// Links may form a cycle.
const MOST_LINKS: usize = 40;

pub struct Saves {
    files: BTreeMap<PathBuf, Version>,
    /// The paths under which events on the files come, and the folders that hold those.
    places: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
    watcher: RecommendedWatcher,
    /// None is a call to wake up.
    events: (Sender<Option<Event>>, Receiver<Option<Event>>),
}

pub struct Save {
    pub file: PathBuf,
    /// Whether the contents are new, and not only the date.
    pub is_edit: bool,
}

impl Saves {
    pub fn of(file: &Path) -> Result<Self> {
        let events = mpsc::channel();
        let sender = events.0.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if !event.as_ref().is_ok_and(|it| it.kind.is_access()) {
                let _ = sender.send(event.ok());
            }
        });
        let watcher = watcher.map_err(cannot_watch)?;
        let (files, places, folders) = Default::default();
        let mut saves = Self { files, places, folders, watcher, events };
        saves.add(&[file.to_owned()], SystemTime::now())?;
        Ok(saves)
    }

    /// Watches these files too. If a new one was saved `since` a build began, that is given.
    pub fn add(&mut self, files: &[PathBuf], since: SystemTime) -> Result<Option<PathBuf>> {
        let mut missed = None;
        for file in files {
            self.files.entry(file.clone()).or_insert_with(|| {
                let version = Version::of(file);
                let is_late = |it: Stamp| (since..SystemTime::now()).contains(&it.modified);
                if version.stamp.is_some_and(is_late) {
                    missed = Some(file.clone());
                }
                version
            });
        }
        self.watch_folders()?;
        // No event tells of a save just before its folder was watched.
        self.waker()();
        Ok(missed)
    }

    pub fn keep_only(&mut self, files: &[PathBuf]) {
        let wanted: BTreeSet<_> = files.iter().collect();
        self.files.retain(|file, _| wanted.contains(file));
    }

    /// A way to end the present or the next `wait`, from any thread.
    pub fn waker(&self) -> impl FnOnce() + Send + use<> {
        let sender = self.events.0.clone();
        move || _ = sender.send(None)
    }

    /// Waits until something happens, and gives the save if it was one. Of several, an edit.
    pub fn wait(&mut self) -> Result<Option<Save>> {
        let is_ours = |path: &Path| self.places.contains(path) || self.folders.contains(path);
        for event in self.events.1.iter().map_while(|event| event) {
            if event.need_rescan() || event.paths.iter().any(|path| is_ours(path)) {
                std::thread::sleep(SETTLING_TIME);
                self.events.1.try_iter().for_each(drop);
                self.watch_folders()?;
                break;
            }
        }
        let changed = self.files.iter_mut().filter(|(file, old)| Stamp::of(file) != old.stamp);
        let saves = changed.map(|(file, version)| {
            let old = std::mem::replace(version, Version::of(file));
            Save { file: file.clone(), is_edit: old.digest != version.digest }
        });
        Ok(saves.max_by_key(|save| save.is_edit))
    }

    /// A folder may have been made, or made anew, and a link may lead elsewhere than it did.
    fn watch_folders(&mut self) -> Result<()> {
        let target = |link: &PathBuf| Some(link.with_file_name(link.read_link().ok()?));
        let chain = |file: &PathBuf| successors(place_of(file), move |it| place_of(&target(it)?));
        self.places = self.files.keys().flat_map(|file| chain(file).take(MOST_LINKS)).collect();
        let folders = self.places.iter().filter_map(|it| it.parent().map(Path::to_owned)).collect();
        for old in std::mem::replace(&mut self.folders, folders).difference(&self.folders) {
            let _ = self.watcher.unwatch(old);
        }
        for folder in &self.folders {
            // Other failures are of folders that have just gone, or are not the user's to read.
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Err(cause) if matches!(cause.kind, ErrorKind::MaxFilesWatch) => {
                    return Err(cannot_watch(cause));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// The file in its real folder. If that folder is missing, the first one that must be made for it.
fn place_of(file: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(file).ok()?;
    file.ancestors().find_map(|it| Some(it.parent()?.canonicalize().ok()?.join(it.file_name()?)))
}

fn cannot_watch(cause: notify::Error) -> Error {
    Error::new(format!("cannot watch files: {cause}"))
}

/// Both are None for a file that is missing.
struct Version {
    stamp: Option<Stamp>,
    digest: Option<u64>,
}

impl Version {
    fn of(file: &Path) -> Self {
        let stamp = Stamp::of(file);
        let contents = stamp.and_then(|_| files::read(file).ok());
        Self { stamp, digest: contents.map(|bytes| FxBuildHasher.hash_one(bytes)) }
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    modified: SystemTime,
    created: Option<SystemTime>,
    len: u64,
}

impl Stamp {
    fn of(file: &Path) -> Option<Self> {
        let data = file.metadata().ok().filter(|it| it.is_file())?;
        Some(Self {
            modified: data.modified().ok()?,
            created: data.created().ok(),
            len: data.len(),
        })
    }
}
