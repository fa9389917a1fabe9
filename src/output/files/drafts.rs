//! Files that are written aside, and then take their places all together or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::tools::{Scratch, interrupt};
use crate::{Error, Result};

#[derive(Default)]
pub struct Drafts {
    /// A hidden folder in each target's folder, since a file is renamed only within its file system.
    folders: FxHashMap<PathBuf, Scratch>,
    drafts: Vec<Draft>,
}

struct Draft {
    /// The target as the user spelled it.
    name: PathBuf,
    target: PathBuf,
    path: PathBuf,
}

impl Drafts {
    /// Whether `target`'s folder takes files. This leaves nothing there, since LLVM may yet crash.
    pub fn try_folder_of(&self, target: &Path) -> io::Result<()> {
        let folder = target.with_file_name("");
        if self.folders.contains_key(&folder) {
            Ok(())
        } else {
            Scratch::hidden_in(&folder).map(drop)
        }
    }

    pub fn create(&mut self, name: &Path, target: PathBuf) -> io::Result<File> {
        // A signal could not remove a folder in which files keep appearing.
        let _not_while_cleaning_up = interrupt::postpone();
        let folder = target.with_file_name("");
        if !self.folders.contains_key(&folder) {
            self.folders.insert(folder.clone(), Scratch::hidden_in(&folder)?);
        }
        let path = self.folders[&folder].path().join(self.drafts.len().to_string());
        let file = File::create_new(&path)?;
        if let Ok(old) = fs::metadata(&target) {
            file.set_permissions(old.permissions())?;
        }
        self.drafts.push(Draft { name: name.to_owned(), target, path });
        Ok(file)
    }

    pub fn would_replace_any(&self) -> bool {
        self.drafts.iter().any(|draft| draft.target.exists())
    }

    /// Puts each draft in its place. If one cannot go there, the others come back.
    pub fn commit(&self) -> Result<()> {
        let _all_or_none = interrupt::postpone();
        let mut undo = Vec::new();
        for draft in &self.drafts {
            let (is_new, old) = (!draft.target.exists(), draft.path.with_extension("old"));
            // Where there are no hard links, only the way back is lost.
            let _ = fs::hard_link(&draft.target, &old);
            if let Err(cause) = fs::rename(&draft.path, &draft.target) {
                for (target, is_new, old) in undo {
                    let _ = if is_new { fs::remove_file(target) } else { fs::rename(old, target) };
                }
                return Err(Error::io("write", &draft.name, &cause));
            }
            undo.push((&draft.target, is_new, old));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_failure_takes_back_what_was_in_place() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, blocked] = ["old", "new", "blocked"].map(|it| folder.path().join(it));
        fs::write(&old, "precious").unwrap();
        let mut drafts = Drafts::default();
        for target in [&old, &new, &blocked] {
            drafts.create(target, target.clone()).unwrap();
        }
        fs::create_dir(&blocked).unwrap();
        assert!(drafts.commit().unwrap_err().to_string().contains("blocked"));
        assert_eq!(fs::read_to_string(old).unwrap(), "precious");
        assert!(!new.exists());
    }
}
