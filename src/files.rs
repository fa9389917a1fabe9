//! Reading text as users save it, and writing scratch files.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read};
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
pub fn read_within_limit(input: impl Read, known_len: u64) -> io::Result<Vec<u8>> {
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

/// For a file in a scratch folder. The user's files are written by `output`.
pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    fs::write(path, contents).map_err(|cause| Error::io("write", path, &cause))
}
