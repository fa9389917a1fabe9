//! Telling a log of LLVM's dumps from a module, and reading it a line at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memmem;

use super::{Loader, is_source};
use crate::{Error, Result, files};

/// How much is read to find out whether it is a log.
const HEAD: usize = 32 << 20;
/// The rest of a longer line is skipped. Only the contents of a global get so long.
const LONGEST_LINE: u64 = 16 << 20;
const CRASHES: [&str; 5] = [
    "PLEASE submit a bug report",
    "Stack dump:",
    "LLVM ERROR",
    "UNREACHABLE executed",
    "Segmentation fault",
];

pub enum Contents {
    Log(LogFile),
    /// Anything else, with its bytes if they cannot be read a second time.
    Other(Option<Vec<u8>>),
}

/// A log of any size, as UTF-8.
pub struct LogFile {
    pub name: String,
    reader: Box<dyn BufRead>,
}

impl Loader<'_> {
    /// Looks at the start of the input. `-` is standard input.
    pub fn sniff(&self, path: &Path) -> Result<Contents> {
        if self.language.is_some() || is_source(path) {
            return Ok(Contents::Other(None));
        }
        let is_piped = path.as_os_str() == "-";
        let name = if is_piped { "<stdin>".into() } else { path.to_string_lossy().into_owned() };
        let failed = |cause| Error::io("read", name.as_ref(), &cause);
        let raw: Box<dyn Read> = match is_piped {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(path).map_err(failed)?),
        };
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(raw);
        let (mut rest, mut head) = (BufReader::with_capacity(1 << 16, decoded), Vec::new());
        let is_log = read_head(&mut rest, &mut head).map_err(failed)?;
        let reader = Cursor::new(head).chain(rest);
        Ok(if is_log {
            Contents::Log(LogFile { name, reader: Box::new(reader) })
        } else if !is_piped && path.is_file() && !path.starts_with("/dev") {
            Contents::Other(None)
        } else {
            Contents::Other(Some(files::read_within_limit(reader, 0).map_err(failed)?))
        })
    }
}

/// Whether it is a log. One dump alone is a paste, unless a crash follows or it fills the head.
fn read_head(input: &mut impl BufRead, head: &mut Vec<u8>) -> io::Result<bool> {
    let mut has_banner = false;
    while head.len() < HEAD {
        let start = head.len();
        if input.take((HEAD - start) as u64).read_until(b'\n', head)? == 0 {
            return Ok(false);
        }
        let line = String::from_utf8_lossy(&head[start..]);
        let is_banner = banner_text(&line).is_some();
        if has_banner && (is_banner || tells_of_a_crash(&line)) {
            return Ok(true);
        }
        has_banner |= is_banner;
    }
    Ok(has_banner)
}

/// Whether text that has been read whole has several banners.
pub(super) fn is_log(bytes: &[u8]) -> bool {
    // A comment sign and a space may stand before it.
    let starts_a_line = |&at: &usize| at <= 2 || bytes[at - 3..at].contains(&b'\n');
    memmem::find_iter(bytes, "*** IR Dump ").filter(starts_a_line).nth(1).is_some()
}

/// What follows `*** IR ` in the line above a dump, which may be made a comment of IR or of MIR.
pub fn banner_text(line: &str) -> Option<&str> {
    let line = line.strip_prefix("; ").or_else(|| line.strip_prefix("# ")).unwrap_or(line);
    let text = line.strip_prefix("*** IR ")?;
    ["Dump ", "Pass ", "Deleted "].iter().any(|word| text.starts_with(word)).then_some(text)
}

pub fn tells_of_a_crash(line: &str) -> bool {
    CRASHES.iter().any(|start| line.starts_with(start))
        || line.trim_end().ends_with("' failed.") && line.contains(": Assertion `")
}

impl LogFile {
    /// Hands over each line without its line end, and says whether the last one had an end.
    pub fn read_lines(&mut self, mut on_line: impl FnMut(&str)) -> Result<bool> {
        let failed = |cause| Error::io("read", self.name.as_ref(), &cause);
        let (mut line, mut has_end) = (Vec::new(), true);
        loop {
            line.clear();
            let length = (&mut self.reader).take(LONGEST_LINE).read_until(b'\n', &mut line);
            match length.map_err(failed)? as u64 {
                0 => return Ok(has_end),
                LONGEST_LINE if !line.ends_with(b"\n") => {
                    self.reader.skip_until(b'\n').map_err(failed)?;
                }
                _ => has_end = line.ends_with(b"\n"),
            }
            match str::from_utf8(line.trim_ascii_end()) {
                Ok(text) => on_line(text),
                Err(_) => on_line(&String::from_utf8_lossy(line.trim_ascii_end())),
            }
        }
    }
}
