//! `compile_commands.json`: finding it as clangd does, and the entry for a file.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::tools::{Language, watched};
use crate::{Error, Result, files};

const NAME: &str = "compile_commands.json";
const DEEPEST_RESPONSE_FILE: usize = 8;

/// How the build compiles one file.
#[derive(Debug, Deserialize)]
pub struct Entry {
    /// Where the compiler runs.
    pub directory: PathBuf,
    pub file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// The nearest database above `source`, which is a real path: in a folder, or in its `build`.
pub fn above(source: &Path) -> Option<PathBuf> {
    let places = |folder: &Path| [folder.join(NAME), folder.join("build").join(NAME)];
    let places = source.ancestors().skip(1).flat_map(places);
    places.inspect(|path| watched::depends_on([path])).find(|path| path.is_file())
}

/// The database that the user named, by its folder or by itself.
pub fn named(path: &Path) -> PathBuf {
    if path.is_file() { path.to_owned() } else { path.join(NAME) }
}

pub fn read(database: &Path) -> Result<Vec<Entry>> {
    watched::depends_on([database]);
    let mut entries = parse(&files::read(database)?).map_err(|error| {
        error.about(database.display()).with_remedy("generate it again, or add `--no-project`")
    })?;
    let folder = std::path::absolute(database).unwrap_or_default().with_file_name("");
    entries.iter_mut().for_each(|entry| entry.directory = folder.join(&entry.directory));
    Ok(entries)
}

pub fn parse(bytes: &[u8]) -> Result<Vec<Entry>> {
    serde_json::from_slice(&files::without_byte_order_mark(bytes))
        .map_err(|cause| Error::new(format!("not a compilation database: {cause}")))
}

/// The entry of `source`, a real path, or else that of the nearest file whose flags may serve.
pub fn entry_for<'e>(entries: &'e [Entry], source: &Path) -> Option<&'e Entry> {
    let language = Language::of(source).or_else(|| Language::of_header(source).flatten());
    let nearness = |entry: &Entry| {
        let path = entry.real_path();
        let shared = path.components().zip(source.components()).take_while(|(a, b)| a == b).count();
        let is_namesake = path.file_stem() == source.file_stem();
        (path == source, is_namesake, shared, std::cmp::Reverse(path.components().count()))
    };
    let fits = |entry: &&Entry| {
        let its_language = Language::of(&entry.file).filter(|&it| it != Language::Rust);
        entry.file.file_name() == source.file_name()
            || its_language.is_some() && (language.is_none() || language == its_language)
    };
    // Of equals the first counts, and `max_by_key` gives the last.
    entries.iter().rev().filter(fits).max_by_key(|entry| nearness(entry))
}

impl Entry {
    pub fn real_path(&self) -> PathBuf {
        let path = self.directory.join(&self.file);
        path.canonicalize().unwrap_or(path)
    }

    /// The compiler and its arguments, with each `@FILE` replaced by the words in that file.
    pub fn words(&self) -> Result<Vec<String>> {
        let mut words = match (&self.arguments, &self.command) {
            (Some(arguments), _) => arguments.clone(),
            (None, Some(command)) => split(command)?,
            (None, None) => return Err(Error::new("it has neither `arguments` nor `command`")),
        };
        for _ in 0..DEEPEST_RESPONSE_FILE {
            let expanded = words.iter().map(|word| match word.strip_prefix('@') {
                Some(name) if self.directory.join(name).is_file() => {
                    watched::depends_on([self.directory.join(name)]);
                    let bytes = files::read(&self.directory.join(name))?;
                    split(&String::from_utf8_lossy(&files::without_byte_order_mark(&bytes)))
                }
                _ => Ok(vec![word.clone()]),
            });
            words = expanded.collect::<Result<Vec<_>>>()?.concat();
            if words.len() > 1 << 20 {
                return Err(Error::new("its response files hold more than a million words"));
            }
        }
        Ok(words)
    }
}

fn split(command: &str) -> Result<Vec<String>> {
    shlex::split(&command.replace('\r', "")).ok_or_else(|| Error::new("a quote is not closed"))
}
