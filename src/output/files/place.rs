//! Where a path leads, whatever its spelling and its links.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub const STANDARD_OUTPUT: &str = "/dev/stdout";
/// As in Linux.
const MOST_LINKS: usize = 40;

pub enum Place {
    /// A plain file, which need not exist yet, by its real path.
    File(PathBuf),
    StandardOutput,
    StandardError,
    /// A device, a pipe or an open descriptor. It is appended to, since replacing would destroy it.
    Stream,
}

impl Place {
    pub fn of(path: &Path) -> io::Result<Self> {
        if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
            return Err(ErrorKind::IsADirectory.into());
        }
        // Link by link: `canonicalize` fails on a dangling one, and sees through a descriptor.
        let mut path = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::NotFound)?;
            let folder = folder.canonicalize()?;
            if folder == Path::new("/dev/fd")
                || folder.starts_with("/proc") && folder.ends_with("fd")
            {
                return Ok(match name.to_str() {
                    Some("1") => Self::StandardOutput,
                    Some("2") => Self::StandardError,
                    _ => Self::Stream,
                });
            }
            path = folder.join(name);
            match fs::symlink_metadata(&path) {
                Ok(found) if found.is_symlink() => path = folder.join(fs::read_link(&path)?),
                Ok(found) if !found.is_file() => return Ok(Self::Stream),
                Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(cause),
                _ => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("its symbolic links form a loop"))
    }
}

/// An existing plain file. All its names give the same value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Inode {
    number: (u64, u64),
    pub has_other_names: bool,
}

impl Inode {
    pub fn at(path: &Path) -> Option<Self> {
        Self::of(&fs::metadata(path).ok().filter(Metadata::is_file)?)
    }

    #[cfg(unix)]
    fn of(file: &Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        Some(Self { number: (file.dev(), file.ino()), has_other_names: file.nlink() > 1 })
    }

    #[cfg(not(unix))]
    fn of(_: &Metadata) -> Option<Self> {
        None
    }
}
