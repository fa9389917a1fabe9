//! Reading text as users save it, and writing files whole or not at all.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::{Error, Result};

/// LLVM needs some ten times a module's size in memory, and an endless stream must end somewhere.
const LARGEST_INPUT: u64 = 1 << 30;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = |file: fs::File| read_within_limit(&file, file.metadata()?.len());
    fs::File::open(path).and_then(read).map_err(|cause| Error::io("read", path, &cause))
}

pub fn read_standard_input() -> Result<Vec<u8>> {
    read_within_limit(io::stdin(), 0)
        .map_err(|cause| Error::io("read", "standard input".as_ref(), &cause))
}

/// `known_len` is zero for a stream.
fn read_within_limit(input: impl Read, known_len: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("it is larger than 1 GiB, which is the limit");
    if known_len > LARGEST_INPUT {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(known_len as usize)?;
    let len = input.take(LARGEST_INPUT + 1).read_to_end(&mut bytes)?;
    if len as u64 > LARGEST_INPUT { Err(too_large()) } else { Ok(bytes) }
}

/// Text as UTF-8. Without a byte-order mark the bytes stay, since LLVM's names need not be UTF-8.
pub fn without_byte_order_mark(bytes: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) => Cow::Owned(encoding.decode(bytes).0.into_owned().into_bytes()),
        None => Cow::Borrowed(bytes),
    }
}

/// Replaces `path` in one step, so that a failure leaves the old file as it was.
pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(contents))
}

/// The same for contents that are made while they are written.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut Buffer) -> io::Result<()>) -> Result<()> {
    let fill = |file: &fs::File| {
        let mut buffer = io::BufWriter::with_capacity(1 << 16, file);
        fill(&mut buffer).and_then(|()| buffer.flush())
    };
    replace(path, fill).map_err(|cause| Error::io("write", path, &cause))
}

type Buffer<'file> = io::BufWriter<&'file fs::File>;

fn replace(path: &Path, fill: impl FnOnce(&fs::File) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // Renaming over a device or a pipe, such as /dev/null, would destroy it.
        return fill(&fs::File::create(path)?);
    }
    let target = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let folder = target.parent().unwrap_or(&target);
    let _no_draft_left_behind = crate::tools::interrupt::postpone();
    let draft = tempfile::Builder::new()
        .prefix(".cfglens-")
        .make_in(folder, |draft| fs::File::create_new(draft))?;
    fill(draft.as_file())?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(&target)?;
    Ok(())
}
