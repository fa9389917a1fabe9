//! Reading text as users save it, and writing files whole or not at all.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::{Error, Result};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| Error::io("read", path, &cause))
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
    replace(path, contents).map_err(|cause| Error::io("write", path, &cause))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // Renaming over a device or a pipe, such as /dev/null, would destroy it.
        return fs::write(path, contents);
    }
    let target = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let folder = target.parent().unwrap_or(&target);
    let _no_draft_left_behind = crate::tools::interrupt::postpone();
    let mut draft = tempfile::Builder::new()
        .prefix(".cfglens-")
        .make_in(folder, |draft| fs::File::create_new(draft))?;
    draft.as_file_mut().write_all(contents)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(&target)?;
    Ok(())
}
