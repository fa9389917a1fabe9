//! A file of `examples/rules/`: `RULE.ll`, or `RULE.VARIANT.ll` for other flags or another target.

use std::fs;
use std::path::PathBuf;

use crate::support::{Run, command, project};

pub struct Fixture {
    /// Without the `.ll`.
    pub name: String,
    pub path: PathBuf,
    pub text: String,
}

impl Fixture {
    pub fn all() -> impl Iterator<Item = Self> {
        let folder = fs::read_dir(project("examples/rules")).unwrap();
        let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths.into_iter().map(Self::at)
    }

    pub fn at(path: PathBuf) -> Self {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        Self { name, text: fs::read_to_string(&path).unwrap(), path }
    }

    pub fn rule(&self) -> &str {
        self.name.split('.').next().unwrap()
    }

    /// Those of a first line `; args: …`, each with its value.
    pub fn flags(&self) -> Vec<[&str; 2]> {
        let line = self.text.lines().next().unwrap().strip_prefix("; args: ").unwrap_or("");
        let words: Vec<_> = line.split_whitespace().map(|word| word.trim_matches('\'')).collect();
        words.chunks(2).map(|pair| pair.try_into().expect("each flag has a value")).collect()
    }

    /// Runs a command on the file, with the rule alone.
    #[track_caller]
    pub fn alone(&self, arguments: &[&str]) -> String {
        let mut command = command(arguments);
        command.args(["--only", self.rule()]).args(self.flags().concat()).arg(&self.path);
        Run::of(&mut command).succeeds().stdout
    }

    /// Each reason that the rule gives, after the name of its function.
    pub fn refusals(&self) -> Vec<(String, String)> {
        let (report, prefix) =
            (self.alone(&["explain", "--why-not"]), format!("    {}: ", self.rule()));
        let (mut function, mut refusals) = ("", Vec::new());
        for line in report.lines() {
            if let Some(title) = line.strip_prefix('@') {
                function = title.split(':').next().unwrap();
            }
            refusals.extend(line.strip_prefix(&prefix).map(|why| (function.into(), why.into())));
        }
        refusals
    }

    /// The functions below a comment `; differs from opt VERSION: REASON`.
    pub fn marked_as_differing(&self, version: u32) -> Vec<&str> {
        let mark = format!("; differs from opt {version}:");
        let marked = self.text.split(&mark).skip(1).map(|rest| {
            assert!(rest.lines().next().unwrap().trim() != "", "{}: say why it differs", self.name);
            let (_, header) = rest.split_once("\ndefine ").expect("a function follows the mark");
            header.split_once('@').unwrap().1.split('(').next().unwrap()
        });
        marked.collect()
    }
}
