//! From source code to bitcode, with the settings of the project that it lies in.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Loader;
use super::project::cargo::{self, Workspace};
use super::project::database::{self, Entry};
use super::project::flags::{self, Flags};
use crate::tools::{Compilation, Language};
use crate::{Error, Module, Result, files};

const MOST_FLAGS_NAMED: usize = 6;

/// How a module was made from source.
#[derive(Debug, Clone)]
pub struct Build {
    pub language: Language,
    /// What follows `-O`.
    pub level: char,
    /// A profile that the flags name: whether it is of samples, and its path.
    profile: Option<(bool, PathBuf)>,
    /// What the flags hand on to LLVM itself, with `-mllvm` or `-Cllvm-args`.
    pub llvm_arguments: Vec<String>,
    /// The real path of the source.
    pub file: Option<PathBuf>,
    /// Whether the module holds much else, so that only that file's functions are chosen.
    pub is_wider: bool,
    /// The path of the file's module in its crate, if Cargo built it.
    pub module: Option<String>,
}

impl Build {
    fn new(language: Language, flags: &[OsString], directory: &Path, file: Option<&Path>) -> Self {
        // rustc takes `-C NAME` and `-CNAME` alike.
        let words = flags.iter().filter_map(|it| it.to_str()).map(|it| it.trim_start_matches("-C"));
        let level = words.clone().rev().find_map(|flag| match (language, flag) {
            (Language::Rust, "-O") | (_, "-Ofast" | "-O4") => Some('3'),
            (_, "-O" | "-Og") => Some('1'),
            _ => flag.strip_prefix("-O").or(flag.strip_prefix("opt-level="))?.parse().ok(),
        });
        let profile = words.rev().find_map(|flag| {
            let (name, path) = flag.split_once('=').unwrap_or((flag, ""));
            (flags::PROFILES.contains(&name) || name == "profile-use").then_some(())?;
            let path = Some(directory.join(path))
                .filter(|it| it.is_file())
                .unwrap_or_else(|| directory.join(path).join("default.profdata"));
            Some((name.contains("sample") || name.contains("auto"), path))
        });
        let pairs =
            flags.windows(2).filter(|pair| pair[0] == "-mllvm").filter_map(|it| it[1].to_str());
        let lists = flags
            .iter()
            .filter_map(|it| it.to_str()?.trim_start_matches("-C").strip_prefix("llvm-args="));
        let llvm_arguments =
            pairs.chain(lists.flat_map(str::split_whitespace)).map(str::to_owned).collect();
        let file = file.map(Path::to_owned);
        Self {
            language,
            level: level.unwrap_or('0'),
            profile,
            llvm_arguments,
            file,
            is_wider: false,
            module: None,
        }
    }

    /// The arguments with which `opt` applies the profile in a pipeline such as `default<O2>`.
    /// There are none where the front end has applied it, as it does with counts of its own.
    pub fn profile_arguments(&self, module: &Module) -> Vec<String> {
        let Some((is_of_samples, path)) = &self.profile else { return Vec::new() };
        if module.facts().module_flag("ProfileSummary").is_some() {
            return Vec::new();
        }
        let kind = if *is_of_samples { "sample" } else { "instr" };
        vec![
            format!("-pgo-kind=pgo-{kind}-use-pipeline"),
            format!("-profile-file={}", path.display()),
        ]
    }
}

/// The level of one of LLVM's standard pipelines in `passes`, such as `default<O2>`.
pub fn level_of(passes: &str) -> Option<char> {
    let mut starts = ["default<O", "link<O", "lto<O"].iter();
    starts
        .find_map(|it| passes.split_once(it)?.1.chars().next())
        .filter(|it| "0123sz".contains(*it))
}

/// Whether the file is source code by its name, a header, or a Cargo package.
pub fn is_source(path: &Path) -> bool {
    Language::of(path).is_some()
        || Language::of_header(path).is_some()
        || path.ends_with(cargo::MANIFEST)
}

impl Loader<'_> {
    /// The front end's output, as bitcode.
    pub(super) fn compile(&self, path: &Path) -> Result<(Vec<u8>, Build)> {
        let language = self.language.or(Language::of(path));
        if let (Some(language), true) = (language, path.as_os_str() == "-") {
            let text =
                self.contents.map_or_else(files::read_standard_input, |it| Ok(it.to_vec()))?;
            return self.compile_alone(path, &text, language, None);
        }
        let text = files::read(path)?;
        let file = path.canonicalize().unwrap_or(path.to_owned());
        let is_rust = language == Some(Language::Rust) || path.ends_with(cargo::MANIFEST);
        let in_project = match is_rust {
            _ if self.project.no_project => Ok(None),
            true => self.with_cargo(&file),
            false => self.with_database(&file, &text),
        };
        if let Some(compiled) = in_project.map_err(|error| error.about(path.display()))? {
            return Ok(compiled);
        }
        let language = language.or(Language::of_header(path).map(|it| it.unwrap_or(Language::C)));
        let language = language.ok_or_else(|| {
            Error::new(format!("{} cannot be compiled without its project", path.display()))
        })?;
        self.compile_alone(path, &text, language, Some(&file))
    }

    fn compile_alone(
        &self,
        path: &Path,
        text: &[u8],
        language: Language,
        file: Option<&Path>,
    ) -> Result<(Vec<u8>, Build)> {
        if self.project.is_for_cargo() {
            (self.note)(format!(
                "no Cargo target holds {}, so Cargo's flags are not used",
                path.display()
            ));
        }
        let flags = self.flags(language, path, [], self.compiler_args);
        let compilation =
            Compilation { path, text, language, directory: Path::new("."), flags: &flags };
        let bitcode = compilation.run().map_err(|error| {
            error.about(if file.is_some() { path } else { Path::new("<stdin>") }.display())
        })?;
        let build = Build::new(language, &flags, compilation.directory, file);
        Ok((bitcode, Build { is_wider: Language::of_header(path).is_some(), ..build }))
    }

    /// Of two flags the later counts: the command's own choice, the project's, the pipeline's, the user's.
    fn flags(
        &self,
        language: Language,
        path: &Path,
        project: impl IntoIterator<Item = OsString>,
        user: &[OsString],
    ) -> Vec<OsString> {
        let is_header = Language::of_header(path).is_some();
        let mut flags = vec![language.level_flag(self.usual_level).into()];
        flags.extend(
            (self.with_line_tables || is_header).then(|| language.line_tables_flag().into()),
        );
        // A header's functions are `static` or `inline`, and nothing in it calls them.
        flags.extend(is_header.then(|| "-femit-all-decls".into()));
        flags.extend(project);
        flags.extend(self.named_level().map(|level| language.level_flag(level).into()));
        flags.extend_from_slice(user);
        flags
    }

    fn named_level(&self) -> Option<char> {
        self.prepare.into_iter().chain(self.passes).find_map(level_of)
    }

    fn with_database(&self, file: &Path, text: &[u8]) -> Result<Option<(Vec<u8>, Build)>> {
        let named = self.project.database.map(database::named);
        let Some(database) = named.or_else(|| database::above(file)) else { return Ok(None) };
        let entries = database::read(&database)?;
        let Some(entry) = database::entry_for(&entries, file) else {
            (self.note)(format!(
                "{} has no entry for a file like this, so it is compiled alone",
                database.display()
            ));
            return Ok(None);
        };
        let (language, flags) = self.flags_of(entry, file, &database).map_err(|error| {
            error.about(format_args!(
                "{}: the entry of {}",
                database.display(),
                entry.file.display()
            ))
        })?;
        // The build's own spelling of the path is part of a static function's name in a profile.
        let path = if entry.real_path() == file { &entry.file } else { file };
        let flags = self.flags(
            language,
            path,
            flags.words(),
            &flags::with_absolute_paths(self.compiler_args),
        );
        let bitcode =
            Compilation { path, text, language, directory: &entry.directory, flags: &flags }
                .run()
                .map_err(|error| {
                    error.with_remedy(match Language::of_header(file) {
                Some(_) => {
                    "if the header needs others before it, name a source file that includes it"
                }
                None => {
                    "if the build generates headers, run it first; `--no-project` ignores its flags"
                }
            })
                })?;
        let build = Build::new(language, &flags, &entry.directory, Some(file));
        Ok(Some((bitcode, Build { is_wider: Language::of_header(file).is_some(), ..build })))
    }

    fn flags_of(&self, entry: &Entry, file: &Path, database: &Path) -> Result<(Language, Flags)> {
        if !entry.directory.is_dir() {
            let error =
                Error::new(format!("its folder {} does not exist", entry.directory.display()));
            return Err(error.with_remedy("generate the database again, or add `--no-project`"));
        }
        let mut flags = Flags::of(&entry.words()?);
        let by_name = Language::of_header(file).flatten().or(Language::of(&entry.file));
        let language = self.language.or(flags.language).or(by_name).unwrap_or(Language::C);
        flags.fit_to(&language.compiler()?, language, &entry.directory)?;

        let whose = if entry.real_path() == file {
            String::new()
        } else {
            format!(" of {}", entry.file.display())
        };
        let mut note = format!("using the flags{whose} in {}", database.display());
        if let count @ 1.. = flags.dropped.len() {
            note +=
                &format!(", without {}", flags.dropped[..count.min(MOST_FLAGS_NAMED)].join(" "));
            note.extend(
                (count > MOST_FLAGS_NAMED)
                    .then(|| format!(" and {} more", count - MOST_FLAGS_NAMED)),
            );
        }
        (self.note)(note);
        Ok((language, flags))
    }

    fn with_cargo(&self, path: &Path) -> Result<Option<(Vec<u8>, Build)>> {
        let file = Some(path).filter(|path| !path.ends_with(cargo::MANIFEST));
        let Some(manifest) = cargo::manifest_above(path) else { return Ok(None) };
        let workspace = match Workspace::of(manifest) {
            Err(error) if file.is_some() && !self.project.is_for_cargo() => {
                (self.note)(format!("compiling the file alone, since {error}"));
                return Ok(None);
            }
            workspace => workspace?,
        };
        let Some(unit) = workspace.unit(file, &self.project)? else { return Ok(None) };
        let named_level = self.named_level();
        let release = self.project.release || named_level.unwrap_or(self.usual_level) != '0';
        let mut flags = Vec::from_iter(named_level.map(|it| Language::Rust.level_flag(it).into()));
        flags.extend_from_slice(self.compiler_args);
        let built = workspace.build(&unit, &self.project, release, &flags, self.note)?;
        if file.is_some_and(|file| !built.sources.iter().any(|it| it == file))
            && !self.project.names_a_cargo_target()
        {
            (self.note)("this build leaves the file out, so it is compiled alone; `--features` may bring it in".to_owned());
            return Ok(None);
        }
        let from_environment = std::env::var("RUSTFLAGS").unwrap_or_default();
        let mut all = vec![Language::Rust.level_flag(built.level).into()];
        all.extend(
            flags.into_iter().chain(from_environment.split_whitespace().map(OsString::from)),
        );
        let build = Build::new(Language::Rust, &all, Path::new("."), file);
        Ok(Some((
            built.bitcode,
            Build { is_wider: file.is_some(), module: Some(unit.module), ..build },
        )))
    }
}
