//! Which flags of a build's command reach our clang.
//!
//! A database may come from a stranger, so only flags that are known to shape the code are kept.
//! One that names a file to write, or a plugin or program to run, is simply on no list.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::Result;
use crate::tools::{Language, Tool};

/// Flags whose value is something to read, in the same word or the next. Longer names come first.
const WITH_PATH: [&str; 11] = [
    "-isystem",
    "-iquote",
    "-idirafter",
    "-include",
    "-imacros",
    "-isysroot",
    "--sysroot=",
    "--sysroot",
    "--gcc-toolchain=",
    "-I",
    "-F",
];
const WITH_WORD: [&str; 6] = ["-D", "-U", "--target=", "-target", "-arch", "-x"];
/// These name a profile, after `=`.
pub const PROFILES: [&str; 4] =
    ["-fprofile-use", "-fprofile-instr-use", "-fprofile-sample-use", "-fauto-profile"];
/// The beginnings of other flags that are kept. Of the `-f` flags with a value, only these are.
const KEPT: &str = "-O -std= --std= -stdlib= -nostdinc -nostdlibinc -nobuiltininc -pthread -ansi \
    -undef -trigraphs -g1 -g2 -g3 -ggdb -gdwarf -gline-tables-only -gmlt -fvisibility= -ffp- \
    -fdenormal-fp-math -fexcess-precision= -fcomplex-arithmetic= -fsanitize= -fno-sanitize \
    -fsanitize-trap= -fsanitize-recover= -fcf-protection= -ftls-model= -ftemplate-depth \
    -fconstexpr- -fbracket-depth= -fms-compatibility-version= -fgnuc-version= -fpack-struct= \
    -fstrict-flex-arrays= -ftrivial-auto-var-init= -fveclib= -falign- -fzero-call-used-regs= \
    -fpatchable-function-entry= -fmacro-prefix-map= -fopenmp=lib -fopenmp-version=";
/// The beginnings of `-f` and `-m` flags that write files, run programs, or take the next word.
const NEVER: &str = "-fplugin -fmodule -module -fimplicit-module -fcxx-modules -ftime- -fsave- \
    -fdump -fstack-usage -ftest-coverage -fprofile-arcs -fprofile-generate -fprofile-instr-generate \
    -fcs-profile -fcoverage -fcrash -fproc-stat -fdiagnostics -fcolor -fsyntax-only -flto -fthin \
    -ffat-lto -fembed -fcodegen-data -foffload -fsycl -fcuda -fhip -fdriver -fdebug-compilation-dir \
    -fdiscard-value-names -fno-integrated -filelist -framework -force_load -mllvm -mmlir \
    -main-file-name -multi -mthread-model -meabi -include-pch";
/// Not worth a mention: warnings, and what says where the object and the dependencies go.
const UNREMARKABLE: [&str; 9] =
    ["-W", "-w", "-M", "-o", "-c", "-pipe", "-pedantic", "-fdiagnostics", "-X"];
const WRAPPERS: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];

#[derive(Debug, Default, PartialEq)]
pub struct Flags {
    /// Each flag, as one word or two.
    kept: Vec<Vec<String>>,
    pub dropped: Vec<String>,
    /// Where the command says so: by `-x`, or by a compiler such as `g++`.
    pub language: Option<Language>,
}

impl Flags {
    /// Sorts a command: a compiler, which is never run, and its arguments.
    pub fn of(command: &[String]) -> Self {
        let name = |word: &str| word.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        let mut words = command.iter().skip_while(|word| WRAPPERS.contains(&name(word).as_str()));
        let compiler = words.next().map(|word| name(word)).unwrap_or_default();
        let mut flags =
            Self { language: compiler.contains("++").then_some(Language::Cpp), ..Self::default() };
        flags.kept.extend(target_of(&compiler).map(|triple| vec![format!("--target={triple}")]));

        // What is handed on to the front end or the preprocessor is judged like any other flag.
        let unwrapped =
            words.filter(|word| !["-Xclang", "-Xpreprocessor"].contains(&word.as_str()));
        let mut words = unwrapped.flat_map(|word| match word.strip_prefix("-Wp,") {
            Some(list) => list.split(',').collect(),
            None => vec![word.as_str()],
        });
        while let Some(word) = words.next() {
            let is_never = NEVER.split(' ').any(|start| word.starts_with(start));
            let mut named = WITH_PATH.iter().chain(&WITH_WORD).filter(|_| !is_never);
            match named.find_map(|&name| Some((name, word.strip_prefix(name)?))) {
                Some((name, "")) => flags.keep(name, words.next().unwrap_or_default()),
                Some((name, value)) => flags.keep(name, value),
                None if !is_never && shapes_code(word) => flags.kept.push(vec![word.to_owned()]),
                None if is_remarkable(word) => flags.dropped.push(word.to_owned()),
                None => {}
            }
            if ["-mllvm", "-Xlinker", "-Xassembler"].contains(&word) {
                words.next();
            }
        }
        flags
    }

    fn keep(&mut self, name: &str, value: &str) {
        match (name, value) {
            ("-x", "c" | "c-header") => self.language = Some(Language::C),
            ("-x", "c++" | "c++-header") => self.language = Some(Language::Cpp),
            // clang would read more flags from the file after an `@`.
            _ if name == "-x" || value.starts_with('@') => {
                self.dropped.push(format!("{name}{value}"))
            }
            _ if name.ends_with('=') => self.kept.push(vec![format!("{name}{value}")]),
            _ => self.kept.push(vec![name.to_owned(), value.to_owned()]),
        }
    }

    /// Drops what `clang` rejects, as it does many of GCC's flags, by trying them on an empty file.
    pub fn fit_to(&mut self, clang: &Tool, language: Language, directory: &Path) -> Result<()> {
        loop {
            let tried = self.kept.iter().filter(|flag| !WITH_PATH.contains(&flag[0].as_str()));
            let job = clang.job().current_dir(directory).args(tried.flatten());
            let said =
                job.args(["-fsyntax-only", "-w", "-x", language.name(), "-"]).output()?.stderr;
            let said = String::from_utf8_lossy(&said);
            let errors = said.lines().filter(|line| line.contains("error: "));
            let quoted: Vec<_> =
                errors.flat_map(|line| line.split('\'').skip(1).step_by(2)).collect();
            let before = self.dropped.len();
            let rejected = self.kept.extract_if(.., |flag| is_among(flag, &quoted));
            self.dropped.extend(rejected.map(|flag| flag.join(" ")));
            if self.dropped.len() == before {
                return Ok(());
            }
        }
    }

    pub fn words(&self) -> impl Iterator<Item = OsString> {
        self.kept.iter().flatten().map(OsString::from)
    }
}

fn shapes_code(flag: &str) -> bool {
    let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
    let is_listed = flag == "-g"
        || flag.starts_with("-m")
        || flag.starts_with("-f") && (name == flag || PROFILES.contains(&name))
        || KEPT.split(' ').any(|start| flag.starts_with(start));
    is_listed && !value.split(',').any(|part| part.starts_with('@'))
}

fn is_remarkable(word: &str) -> bool {
    word.starts_with('-')
        && word != "--"
        && !UNREMARKABLE.iter().any(|start| word.starts_with(start))
}

/// Whether clang has quoted the flag, its name or its value. A profile that it cannot read is no
/// unknown flag, and must stop the real run.
fn is_among(flag: &[String], quoted: &[&str]) -> bool {
    let (name, value) = flag[0].split_at(flag[0].find('=').map_or(flag[0].len(), |at| at + 1));
    let is_meant = |&quote: &&str| quote == flag[0] || quote == name || quote == value;
    !PROFILES.contains(&name.trim_end_matches('=')) && quoted.iter().any(is_meant)
}

/// A cross compiler is named after its target: `aarch64-linux-gnu-gcc-12`.
fn target_of(compiler: &str) -> Option<&str> {
    let ends = ["-gcc", "-g++", "-clang", "-cc", "-c++"].into_iter();
    let triple = &compiler[..ends.filter_map(|end| compiler.find(end)).min()?];
    (triple.contains('-') && !triple.starts_with('@')).then_some(triple)
}

/// The user's own flags, with the paths in them made to hold in any folder.
pub fn with_absolute_paths(words: &[OsString]) -> Vec<OsString> {
    let absolute = |path: &OsStr| std::path::absolute(path).map_or(path.to_owned(), OsString::from);
    let mut names: Vec<_> = WITH_PATH.map(str::to_owned).into();
    names.extend(PROFILES.map(|name| format!("{name}=")).into_iter().chain(["@".to_owned()]));
    let previous = [None].into_iter().chain(words.iter().map(|word| word.to_str()));
    let convert = |(word, previous): (&OsString, Option<&str>)| {
        let text = word.to_str().unwrap_or_default();
        let joined = names.iter().find_map(|name| Some((name, text.strip_prefix(name)?)));
        match joined.filter(|(_, path)| !path.is_empty() && !path.starts_with('-')) {
            _ if previous.is_some_and(|it| WITH_PATH.contains(&it)) && Path::new(word).exists() => {
                absolute(word)
            }
            Some((name, path)) => [name.into(), absolute(path.as_ref())].join(OsStr::new("")),
            None => word.clone(),
        }
    };
    words.iter().zip(previous).map(convert).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted(command: &str) -> (String, String) {
        let flags = Flags::of(&shlex::split(command).unwrap());
        (flags.kept.concat().join(" "), flags.dropped.join(" "))
    }

    #[test]
    fn what_shapes_the_code_is_kept() {
        let (kept, dropped) = sorted(
            "ccache /x/aarch64-linux-gnu-gcc-12 -DA=1 -I inc -isystem/s -O3 -Wall -Werror -std=c11 -g \
             -Wp,-D_F=2,-MD,a.d -Xclang -include -Xclang p.h -fno-plt -mcpu=neoverse-n1 -o a.o -c a.c",
        );
        let expected = "--target=aarch64-linux-gnu -D A=1 -I inc -isystem /s -O3 -std=c11 -g \
                        -D _F=2 -include p.h -fno-plt -mcpu=neoverse-n1";
        assert_eq!((kept.as_str(), dropped.as_str()), (expected, ""));
    }

    #[test]
    fn nothing_that_writes_loads_or_runs_is_kept() {
        let flags = "-fplugin=p.so -fpass-plugin=p.so -Xclang -load -Xclang p.so -mllvm -load=p.so \
            -ftime-trace=a.c -ftime-trace -MF a.c -MJ a.c -save-temps -gen-cdb-fragment-path d \
            -module-dependency-dir d -fmodules -B d --config c -specs=s -wrapper w -D@more -I @more \
            -mtune=@more @more -x cuda -fopenmp-targets=nvptx64 -serialize-diagnostics a.c \
            -foptimization-record-file=a.c -fuse-ld=./ld -gsplit-dwarf --coverage -include-pch p";
        assert_eq!(sorted(&format!("./cc {flags}")).0, "");
    }
}
