//! Which files a page may quote.
//!
//! Debug info can name any file, and so can `#line` in a source that we compile. A page gets passed
//! on, so a name is not enough. A checksum is: whoever wrote it had the file already.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use md5::{Digest, Md5};
use rustc_hash::{FxHashMap, FxHashSet};
use sha1::Sha1;
use sha2::Sha256;

use crate::ir::{ModuleFacts, Name};

const LARGEST_FILE: u64 = 16 << 20;
/// How much is read for one page.
pub const BUDGET: u64 = 256 << 20;

/// Why a file is not quoted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    Untrusted,
    TooLarge,
    Unreadable,
}

#[derive(Default)]
pub struct Trust {
    /// The real paths of files and folders that the user named.
    named: Vec<PathBuf>,
    checksums: FxHashSet<String>,
    /// Dumps and remarks give a file's name without its directory.
    directories: FxHashMap<String, String>,
}

impl Trust {
    pub fn new(named: Vec<PathBuf>, module: &ModuleFacts) -> Self {
        let mut trust = Self { named, ..Self::default() };
        let nodes = (0..).map_while(|node| Some((node, module.node(node)?)));
        for (file, _) in nodes.filter(|(_, text)| text.contains("!DIFile(")) {
            let field = |name| module.field(file, name).map(|it| Name::from(it).readable());
            trust.checksums.extend(field("checksum").map(|it| it.to_ascii_lowercase()));
            trust.directories.extend(field("filename").zip(field("directory")));
        }
        trust
    }

    /// The contents of the file that debug info calls `name`. What is read is taken off `budget`.
    pub fn read(&self, name: &str, budget: &mut u64) -> Result<Vec<u8>, Omission> {
        let in_directory = self.directories.get(name).map(|it| Path::new(it).join(name));
        let path =
            in_directory.into_iter().chain([name.into()]).find_map(|it| it.canonicalize().ok());
        let path = path.ok_or(Omission::Unreadable)?;
        let is_named = self.named.iter().any(|named| path.starts_with(named));
        if !is_named && self.checksums.is_empty() {
            return Err(Omission::Untrusted);
        }
        let bytes = read_plain_file(&path, budget)?;
        if is_named || self.knows(&bytes) { Ok(bytes) } else { Err(Omission::Untrusted) }
    }

    fn knows(&self, bytes: &[u8]) -> bool {
        let has = |digest: &[u8]| {
            self.checksums
                .contains(&digest.iter().map(|it| format!("{it:02x}")).collect::<String>())
        };
        has(&Md5::digest(bytes)) || has(&Sha1::digest(bytes)) || has(&Sha256::digest(bytes))
    }
}

fn read_plain_file(path: &Path, budget: &mut u64) -> Result<Vec<u8>, Omission> {
    // A pipe, a device or a file of /proc may never end. None of them has a length.
    let found = fs::metadata(path).ok().filter(|it| it.is_file() && it.len() > 0);
    let length = found.ok_or(Omission::Unreadable)?.len();
    if length > LARGEST_FILE.min(*budget) {
        return Err(Omission::TooLarge);
    }
    *budget -= length;
    let mut bytes = Vec::with_capacity(length as usize);
    let read = File::open(path).and_then(|file| file.take(length).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|_| Omission::Unreadable)
}
