//! Having Cargo build the target that a Rust file belongs to.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cargo_metadata::{Artifact, Message, Metadata, Package, Target};
use walkdir::{DirEntry, WalkDir};

use super::Choice;
use super::rust_source::module_path;
use crate::terminal::Notify;
use crate::tools::{self, Job, Language, Program, Tool, dependencies, watched};
use crate::{Error, Result, files};

pub const MANIFEST: &str = "Cargo.toml";
const TIME_LIMIT: Duration = Duration::from_secs(4 * 3600);
/// Cargo's flags for the kinds of target, the one that is preferred first.
const KINDS: [&str; 5] = ["--lib", "--bin", "--example", "--test", "--bench"];

pub struct Workspace {
    cargo: Tool,
    manifest: PathBuf,
    metadata: Metadata,
}

/// One target of one package.
pub struct Unit<'w> {
    package: &'w Package,
    target: &'w Target,
    kind: &'static str,
    /// The path of the module that the file is, as `a::b`, with the crate's name.
    pub module: String,
}

pub struct Built {
    pub bitcode: Vec<u8>,
    pub level: char,
    /// The real paths of the files that went into it.
    pub sources: Vec<PathBuf>,
}

pub fn manifest_above(path: &Path) -> Option<PathBuf> {
    path.ancestors().map(|folder| folder.join(MANIFEST)).find(|manifest| manifest.is_file())
}

impl Workspace {
    /// This builds nothing, and runs no code of the project's.
    pub fn of(manifest: PathBuf) -> Result<Self> {
        // The workspace's manifest is one of those above, and may be what is broken.
        watched::depends_on(manifest.ancestors().skip(1).map(|folder| folder.join(MANIFEST)));
        let cargo = Program::Cargo.find()?;
        let job = cargo.job().current_dir(&manifest.with_file_name(""));
        let json = job.args(["metadata", "--no-deps", "--format-version=1"]).stdout()?;
        let metadata = serde_json::from_slice(&json)
            .map_err(|cause| Error::new(format!("cannot read `cargo metadata`: {cause}")))?;
        Ok(Self { cargo, manifest, metadata })
    }

    /// The target that `choice` names or that may hold `file`. Without a file, the package's main one.
    pub fn unit(&self, file: Option<&Path>, choice: &Choice) -> Result<Option<Unit<'_>>> {
        let mut units = Vec::new();
        for package in self.packages(file, choice)? {
            let kinds = package.targets.iter().filter_map(|it| Some((it, kind_of(it)?)));
            units.extend(kinds.map(|(target, kind)| Unit {
                package,
                target,
                kind,
                module: target.name.replace('-', "_"),
            }));
        }
        let is_own = |unit: &Unit| unit.package.manifest_path == self.manifest;
        units.sort_by_key(|unit| (!is_own(unit), KINDS.iter().position(|&kind| kind == unit.kind)));
        let named = [("--bin", choice.bin), ("--example", choice.example)];
        if let Some((kind, name)) = named.iter().find_map(|&(kind, name)| Some((kind, name?))) {
            units.retain(|unit| unit.kind == kind);
            let unknown = Error::unknown(
                &format!("`{kind}`"),
                name,
                units.iter().map(|unit| unit.target.name.as_str()),
            );
            return units
                .into_iter()
                .find(|unit| unit.target.name == name)
                .map(|unit| Some(unit.around(file).0))
                .ok_or(unknown);
        }
        units.retain(|unit| !choice.lib || unit.kind == "--lib");
        if file.is_some() && !choice.lib {
            // A target's own root file is not taken for a module of another.
            units.sort_by_key(|unit| unit.target.src_path.canonicalize().ok().as_deref() != file);
            let mut found = units.into_iter().map(|unit| unit.around(file));
            return Ok(found.find(|(_, holds_file)| *holds_file).map(|(unit, _)| unit));
        }
        let best = units.first().map(|unit| (unit.kind, is_own(unit)));
        units.retain(|unit| Some((unit.kind, is_own(unit))) == best);
        match units.len() {
            1 => Ok(units.pop().map(|unit| unit.around(file).0)),
            0 => Err(Error::new("the package has no such target")),
            _ => {
                let mut flags: Vec<_> = units.iter().map(|unit| unit.flags().join(" ")).collect();
                flags.sort();
                Err(Error::new("there are several targets to choose from")
                    .with_remedy(format!("add `{}`", flags.join("` or `"))))
            }
        }
    }

    fn packages(&self, file: Option<&Path>, choice: &Choice) -> Result<Vec<&Package>> {
        let all = self.metadata.packages.iter();

        let Some(name) = choice.package.or(choice.database.and_then(Path::to_str)) else {
            let own = all.clone().filter(|it| it.manifest_path == self.manifest);
            let is_enough =
                own.clone().next().is_some() && file.is_none() || file.is_some() && choice.lib;
            return Ok(if is_enough { own.collect() } else { all.collect() });
        };
        let unknown = || Error::unknown("package", name, all.clone().map(|it| it.name.as_str()));
        Ok(vec![all.clone().find(|it| it.name.as_str() == name).ok_or_else(unknown)?])
    }

    /// Builds the unit, and gives the IR that rustc hands to LLVM. `extra` goes to that rustc.
    pub fn build(
        &self,
        unit: &Unit,
        choice: &Choice,
        release: bool,
        extra: &[OsString],
        note: Notify,
    ) -> Result<Built> {
        // Other flags in the user's own folder would make the next `cargo build` start again.
        let folder = self.metadata.target_directory.join("cfglens");
        let profile = if release { "release" } else { "dev" };
        note(format!(
            "building `{}` with Cargo's {profile} profile in {folder}; build scripts and procedural macros will run",
            unit.flags().join(" ")
        ));
        let mut job = self.cargo.job().current_dir(&self.manifest.with_file_name(""));
        job = job.args(["rustc", "--message-format=json-render-diagnostics", "--color=never"]);
        job = job.args(["--profile", profile, "--target-dir", folder.as_str()]).args(unit.flags());
        job = job.args(choice.features.iter().map(|list| format!("--features={list}")));
        job = job.args(choice.all_features.then_some("--all-features"));
        job = job.args(choice.no_default_features.then_some("--no-default-features"));
        // With LTO rustc would write the IR of the whole program, after it is optimised.
        job = job.args(
            ["lto", "incremental"].map(|it| format!("--config=profile.{profile}.{it}=false")),
        );
        job = job
            .args(["--", "--emit=llvm-bc", "-Cdebuginfo=line-tables-only"])
            .args(tools::RUSTC_FLAGS);
        job = job.args(extra).time_limit(TIME_LIMIT, "try again: Cargo goes on where it was");
        let root = self.metadata.workspace_root.as_std_path();
        watched::depends_on(self.settings());
        let messages = run(job, note).inspect_err(|error| {
            watched::depends_on(self.rust_files());
            watched::depends_on(dependencies::in_rust_complaint(&error.to_string(), root));
        })?;

        let artifact =
            Message::parse_stream(&messages[..]).flatten().find_map(|message| match message {
                Message::CompilerArtifact(it)
                    if it.package_id == unit.package.id
                        && it.target.src_path == unit.target.src_path
                        && kind_of(&it.target) == Some(unit.kind) =>
                {
                    Some(it)
                }
                _ => None,
            });
        let found = artifact.and_then(|artifact| Some((bitcode_of(&artifact)?, artifact)));
        let (bitcode, artifact) = found.ok_or_else(|| {
            Error::new(format!("Cargo left no LLVM IR in {folder}"))
                .with_remedy("delete that folder, and try again")
        })?;
        let read_for =
            |product: &Path| dependencies::in_makefile(&product.with_extension("d"), root);
        // Cargo's list, unlike rustc's, has build scripts and the local packages that this one uses.
        let all = artifact.filenames.iter().flat_map(|product| read_for(product.as_ref()));
        watched::depends_on(all.filter(|file| !file.starts_with(&folder)));
        let sources = read_for(&bitcode).into_iter().filter_map(|file| file.canonicalize().ok());
        let level = artifact.profile.opt_level.chars().next().unwrap_or('0');
        Ok(Built { bitcode: files::read(&bitcode)?, level, sources: sources.collect() })
    }

    /// The folders of the workspace's packages, and of the local ones that they use.
    fn local_packages(&self) -> BTreeSet<&Path> {
        let members = self.metadata.packages.iter();
        let used = members.clone().flat_map(|it| &it.dependencies).map(|it| it.path.as_deref());
        let folders = members.map(|it| it.manifest_path.parent()).chain(used);
        folders.flatten().map(AsRef::as_ref).collect()
    }

    /// The files beside the source that say how it is built.
    fn settings(&self) -> impl Iterator<Item = PathBuf> {
        let root = self.metadata.workspace_root.as_std_path();
        let manifests = self.local_packages().into_iter().map(|folder| folder.join(MANIFEST));
        manifests.chain(["Cargo.lock", ".cargo/config.toml"].map(|name| root.join(name)))
    }

    /// A failed build lists no files, and may be mended in another than the one that it blames.
    fn rust_files(&self) -> impl Iterator<Item = PathBuf> {
        let is_passed_over = |it: &DirEntry| {
            let is_hidden = it.depth() > 0 && it.file_name().as_encoded_bytes().starts_with(b".");
            is_hidden || it.path() == self.metadata.target_directory
        };
        let walk = move |folder| {
            WalkDir::new(folder).into_iter().filter_entry(move |it| !is_passed_over(it))
        };
        let files = self.local_packages().into_iter().flat_map(walk).flatten();
        files.map(DirEntry::into_path).filter(|file| Language::of(file) == Some(Language::Rust))
    }
}

impl Unit<'_> {
    fn flags(&self) -> Vec<&str> {
        let name = (self.kind != "--lib").then_some(self.target.name.as_str());
        ["--package", &self.package.name, self.kind].into_iter().chain(name).collect()
    }

    /// With the module that `file` is, and whether the unit may hold it.
    fn around(mut self, file: Option<&Path>) -> (Self, bool) {
        let path = file.and_then(|file| module_path(self.target.src_path.as_ref(), file));
        self.module.extend(path.as_deref());
        (self, path.is_some())
    }
}

fn kind_of(target: &Target) -> Option<&'static str> {
    let others = [target.is_bin(), target.is_example(), target.is_test(), target.is_bench()];
    let position = others.iter().position(|&is| is).map_or(0, |at| at + 1);
    (!target.is_custom_build()).then_some(KINDS[position])
}

/// Passes on what Cargo says as it goes, and gives its JSON.
fn run(job: Job, note: Notify) -> Result<Vec<u8>> {
    let mut complaints = Vec::new();
    let output = job.stream_stderr(|line| {
        let line = String::from_utf8_lossy(line);
        let is_progress =
            line.starts_with("  ") && line.trim_start().starts_with(char::is_uppercase);
        if line.starts_with("error") || !complaints.is_empty() {
            complaints.push(line.into_owned());
        } else if is_progress && !line.contains("Finished") && !line.contains("Downloaded") {
            note(format!("cargo: {}", line.trim_start()));
        }
        Ok(ControlFlow::Continue(()))
    })?;
    let output = output.expect("nothing stopped Cargo");
    if output.status.success() {
        return Ok(output.stdout);
    }
    let error = tools::failure("cargo", output.status, complaints.join("\n").as_bytes());
    Err(error.with_remedy("mend the build, or compile the file alone with `--no-project`"))
}

/// rustc writes `NAME-HASH.bc` beside its product. Cargo may name only a link to that, or a copy.
fn bitcode_of(artifact: &Artifact) -> Option<PathBuf> {
    let stamp = |path: &Path| path.metadata().and_then(|it| Ok((it.len(), it.modified()?))).ok();
    artifact.filenames.iter().find_map(|product| {
        let (folder, wanted) = (product.parent()?, stamp(product.as_ref())?);
        let beside = [folder.join("deps"), folder.to_owned()]
            .into_iter()
            .flat_map(std::fs::read_dir)
            .flatten()
            .flatten();
        let mut twins = beside.map(|entry| entry.path()).filter(|path| stamp(path) == Some(wanted));
        twins.find_map(|twin| {
            let stem = twin.file_stem()?.to_str()?;
            let stems = [Some(stem), stem.strip_prefix("lib")].into_iter().flatten();
            stems.map(|stem| twin.with_file_name(format!("{stem}.bc"))).find(|path| path.is_file())
        })
    })
}
