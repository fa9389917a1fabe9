//! The outputs of one command: all are written or none, and none over what cannot be made again.
//!
//! A command *reserves* each output, if possible before its work; *writes* it, as a draft; and at
//! the end *commits* them all. Without the commit, nothing has changed.

mod drafts;
mod kind;
mod place;

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use drafts::Drafts;
pub use kind::Kind;
use place::{Inode, Place, STANDARD_OUTPUT};
use rustc_hash::FxHashMap;

use crate::terminal::harmless;
use crate::tools::{Language, watched};
use crate::{Error, Result};

/// Can be used from any thread.
#[derive(Default)]
pub struct Outputs {
    inputs: Vec<(Inode, PathBuf)>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    drafts: Drafts,
    /// The name under which each file was reserved.
    reserved: FxHashMap<Key, PathBuf>,
    /// Declared after the drafts, which must be gone before these are empty.
    new_folders: NewFolders,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Existing(Inode),
    New(PathBuf),
}

impl Outputs {
    /// For a command that reads `inputs`. The first, if it is IR, may be rewritten in place.
    pub fn beside(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let identified = |path: &Path| Some((Inode::at(path)?, path.to_owned()));
        let inputs = inputs.into_iter().filter_map(|path| identified(path.as_ref())).collect();
        Self { inputs, ..Self::default() }
    }

    /// Makes a folder for outputs.
    pub fn add_folder(&self, folder: &Path) -> Result<()> {
        let missing = folder.ancestors().take_while(|it| !it.exists());
        self.state().new_folders.0.extend(missing.map(Path::to_owned));
        fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, &cause))
    }

    /// Checks that `name` can and may be written. `-` is standard output.
    pub fn reserve(&self, name: &Path, kind: Kind) -> Result<Output> {
        let is_dash = name.as_os_str() == "-";
        let name = if is_dash { Path::new(STANDARD_OUTPUT) } else { name };
        let cannot_write = |cause| Error::io("write", name, &cause);
        let place = if is_dash { Ok(Place::StandardOutput) } else { Place::of(name) };
        let (place, old) = (place.map_err(cannot_write)?, Inode::at(name));
        match (old, &place) {
            (Some(old), _) => {
                self.claim(Key::Existing(old), name)?;
                self.check_replaceable(name, old, &place, kind)?;
            }
            (None, Place::File(target)) => self.claim(Key::New(target.clone()), name)?,
            (None, _) => {}
        }
        if let Place::File(target) = &place {
            self.state().drafts.try_folder_of(target).map_err(cannot_write)?;
        }
        Ok(Output { name: name.to_owned(), place })
    }

    /// For a command that also prints a report, which the shell may be sending to a file.
    pub fn reserve_standard_output(&self) -> Result<()> {
        let name = Path::new(STANDARD_OUTPUT);
        Inode::at(name).map_or(Ok(()), |file| self.claim(Key::Existing(file), name))
    }

    pub fn write(&self, output: Output, contents: &[u8]) -> Result<()> {
        self.write_with(output, |out| out.write_all(contents))
    }

    /// A stream has no draft. It takes its contents at once, so its failure comes before the commit.
    pub fn write_with(
        &self,
        Output { name, place }: Output,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let cannot_write = |cause| Error::io("write", &name, &cause);
        let file = match place {
            Place::File(target) => self.state().drafts.create(&name, target),
            Place::Stream => fs::File::options().append(true).open(&name),
            Place::StandardError => {
                return write_data(io::stderr().lock(), fill).map_err(cannot_write);
            }
            Place::StandardOutput => {
                let printed = write_data(io::stdout().lock(), fill);
                return ignoring_closed_pipe(printed.map_err(Error::stdout));
            }
        };
        file.and_then(|file| write_data(file, fill)).map_err(cannot_write)
    }

    /// Whether the commit would replace a file.
    pub fn would_replace_any(&self) -> bool {
        self.state().drafts.would_replace_any()
    }

    pub fn commit(self) -> Result<()> {
        let mut state = self.state();
        state.drafts.commit()?;
        state.new_folders.0.clear();
        Ok(())
    }

    fn claim(&self, key: Key, name: &Path) -> Result<()> {
        let Some(other) = self.state().reserved.insert(key, name.to_owned()) else { return Ok(()) };
        let message =
            format!("two outputs name one file: {} and {}", other.display(), name.display());
        Err(Error::new(message).with_remedy("give each a file of its own"))
    }

    fn check_replaceable(&self, name: &Path, old: Inode, place: &Place, kind: Kind) -> Result<()> {
        let refusal =
            |why: String| Error::new(format!("will not write over {}: {why}", name.display()));
        if let Some(at) = self.inputs.iter().position(|(input, _)| *input == old) {
            let input = &self.inputs[at].1;
            // Under `--watch`, that would be a save which calls for the next build.
            let is_rewritten_in_place = at == 0
                && kind == Kind::Module
                && Language::of(input).is_none()
                && !watched::is_watched();
            let error = refusal(format!("it is the input {}", input.display()));
            return if is_rewritten_in_place {
                Ok(())
            } else {
                Err(error.with_remedy("choose another name"))
            };
        }
        let Place::File(target) = place else { return Ok(()) };
        let head = kind::head(target).map_err(|cause| Error::io("look into", name, &cause))?;
        // Under another name, a hard link may be anything.
        let is_meant = !old.has_other_names && kind.is_meant_for(target, &head);
        if head.is_empty() || is_meant || kind.is_earlier_output(&head) {
            return Ok(());
        }
        let error = refusal(format!("it does not look like {}", kind.noun()));
        Err(error.with_remedy("choose another name, or delete the file first"))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }
}

/// A reserved output. It need not be written.
pub struct Output {
    name: PathBuf,
    place: Place,
}

impl Output {
    pub fn is_standard(&self) -> bool {
        matches!(self.place, Place::StandardOutput)
    }
}

/// Writes what `fill` makes exactly as it is, unless `out` is a terminal.
pub fn write_data(
    mut out: impl Write + IsTerminal,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if out.is_terminal() {
        let mut data = Vec::new();
        fill(&mut data)?;
        out.write_all(harmless(&String::from_utf8_lossy(&data)).as_bytes())?;
        return out.flush();
    }
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    fill(&mut out).and_then(|()| out.flush())
}

/// A reader that has gone, as after `| head`, must not keep the files from being committed.
pub fn ignoring_closed_pipe(printed: Result<()>) -> Result<()> {
    printed.or_else(|error| if error.is_closed_pipe() { Ok(()) } else { Err(error) })
}

/// Whether `path` is a plain file, not a link, that an earlier run wrote.
pub fn is_earlier_output(path: &Path, kind: Kind) -> bool {
    fs::symlink_metadata(path).is_ok_and(|it| it.is_file())
        && kind::head(path).is_ok_and(|head| kind.is_earlier_output(&head))
}

/// Folders that go again unless there is a commit, the innermost first.
#[derive(Default)]
struct NewFolders(Vec<PathBuf>);

impl Drop for NewFolders {
    fn drop(&mut self) {
        self.0.iter().for_each(|folder| _ = fs::remove_dir(folder));
    }
}
