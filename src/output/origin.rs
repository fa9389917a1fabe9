//! Which module a picture is of, so that two modules with a `main` can share a folder.
//!
//! Each picture ends in a remark such as `cfglens drew this from a.c (1f0c55e2)`.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use md5::{Digest, Md5};
use rustc_hash::FxHashMap;

use super::format::Format;
use crate::render::names::file_stems;
use crate::terminal::{Notify, count};

const REMARK: &str = "cfglens drew this from ";
const AND: &str = " and ";
/// The remark is within this many bytes of the end.
const TAIL: u64 = 256;
const STREAM: &str = "stdin";
const LONGEST_NAME: usize = 32;

pub struct Origin {
    name: String,
    /// Tells files of one name apart, without giving away where they are.
    fingerprint: String,
    /// The module that it is compared with, if any.
    counterpart: Option<Box<Self>>,
}

impl Origin {
    /// A file is known by its place, which outlasts an edit. A stream has only its `contents`.
    pub fn of(input: &Path, contents: impl FnOnce() -> String) -> Self {
        let file = input.canonicalize().ok().filter(|it| it.is_file() && input != "-");
        let Some(file) = file else { return Self::new(STREAM, contents().as_bytes()) };
        // Within a repository, so that every checkout of it draws the same bytes.
        let repository = file.ancestors().find(|it| it.join(".git").exists());
        let place = repository.and_then(|it| file.strip_prefix(it.parent()?).ok()).unwrap_or(&file);
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        Self::new(&name, place.as_os_str().as_encoded_bytes())
    }

    fn new(name: &str, identity: &[u8]) -> Self {
        let mut name = file_stems(&[name]).remove(0);
        name.truncate(LONGEST_NAME);
        let fingerprint = Md5::digest(identity)[..4].iter().map(|it| format!("{it:02x}")).collect();
        Self { name, fingerprint, counterpart: None }
    }

    pub fn compared_with(self, other: Self) -> Self {
        Self { counterpart: Some(Box::new(other)), ..self }
    }

    fn is(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }

    pub fn remark(&self) -> String {
        let modules = [self].into_iter().chain(self.counterpart.as_deref());
        let named = modules.map(|it| format!("{} ({})", it.name, it.fingerprint));
        REMARK.to_owned() + &Vec::from_iter(named).join(AND)
    }

    fn of_picture(path: &Path) -> Option<Self> {
        let length = fs::metadata(path).ok().filter(|it| it.is_file())?.len();
        let (mut file, mut tail) = (File::open(path).ok()?, Vec::new());
        file.seek(SeekFrom::Start(length.saturating_sub(TAIL))).ok()?;
        file.read_to_end(&mut tail).ok()?;
        let tail = String::from_utf8_lossy(&tail);
        Self::read(tail.rsplit_once(REMARK)?.1)
    }

    fn read(remark: &str) -> Option<Self> {
        let (name, rest) = remark.split_once(" (")?;
        let (fingerprint, rest) = rest.split_once(')')?;
        let counterpart = rest.strip_prefix(AND).and_then(Self::read).map(Box::new);
        Some(Self { name: name.to_owned(), fingerprint: fingerprint.to_owned(), counterpart })
    }
}

/// The names that one module's pictures may have in a folder.
pub struct Claims {
    pub origin: Origin,
    /// The pictures that are there, `STEM.KIND.EXTENSION`, by their stem in lower case.
    earlier: FxHashMap<String, Vec<PathBuf>>,
    /// For each function that met another module's for the first time, what came of it.
    clashes: Vec<String>,
}

impl Claims {
    pub fn new(origin: Origin, folder: Option<&Path>) -> Self {
        let mut earlier = FxHashMap::<_, Vec<_>>::default();
        let entries = folder.into_iter().flat_map(fs::read_dir).flatten().flatten();
        for path in entries.map(|it| it.path()) {
            if let Some((stem, _)) = Format::parse_name(&path) {
                earlier.entry(stem.to_lowercase()).or_default().push(path);
            }
        }
        earlier.values_mut().for_each(|paths| paths.sort_unstable());
        Self { origin, earlier, clashes: Vec::new() }
    }

    /// `usual`, unless another module has it. Then the name of this one is added.
    pub fn stem(&mut self, usual: String) -> String {
        let Some(other) = self.owner(&usual) else { return usual };
        let Origin { name, fingerprint, counterpart } = &self.origin;
        if other.is(&self.origin) {
            if let Some((was, _)) =
                other.counterpart.zip(counterpart.as_ref()).filter(|(was, is)| !was.is(is))
            {
                self.clashes.push(format!(
                    "{usual}.* was a comparison with {}, and is drawn over",
                    was.name
                ));
            }
            return usual;
        }
        if name == STREAM && other.name == STREAM {
            // It may well be the same module, edited.
            self.clashes.push(format!("{usual}.* was of other piped input, and is drawn over"));
            return usual;
        }
        let mut own = format!("{usual}~{name}");
        if name != STREAM && self.owner(&own).is_some_and(|it| !it.is(&self.origin)) {
            own += &format!("~{fingerprint}");
        }
        if !self.owner(&own).is_some_and(|it| it.is(&self.origin)) {
            let other =
                format!("{}{}", if other.name == *name { "another " } else { "" }, other.name);
            self.clashes.push(format!("{usual}.* is of {other} and stays, so this one is {own}.*"));
        }
        own
    }

    fn owner(&self, stem: &str) -> Option<Origin> {
        self.earlier.get(&stem.to_lowercase())?.iter().find_map(|path| Origin::of_picture(path))
    }

    pub fn report(&self, note: Notify) {
        match self.clashes.as_slice() {
            [] => {}
            [only] => note(only.clone()),
            [first, rest @ ..] => {
                note(format!("{first}; likewise {}", count(rest.len(), "more function")));
            }
        }
    }
}
