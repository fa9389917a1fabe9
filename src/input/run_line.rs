//! The `RUN:` lines of LLVM's tests, read for their settings. They are never executed.

use std::path::Path;

use memchr::memmem;

use crate::rules::{Switch, Threshold};
use crate::{Error, Result, Simplifier};

/// Arguments that do not bear on what the pass does.
const HARMLESS: &str = "S f q disable-output disable-verify verify verify-each verify-dom-info \
    opaque-pointers enable-new-pm simplifycfg-require-and-preserve-domtree";
const WITH_A_VALUE: [&str; 7] = ["o", "p", "passes", "mtriple", "data-layout", "mcpu", "mattr"];
const NESTINGS: [&str; 5] = ["module", "cgscc", "function", "loop", "loop-mssa"];

/// The passes that a stranger's file may have us run, under their adaptors. They touch only the
/// module, where others write files or read them.
const SAFE_PASSES: [(&str, &str); 4] = [
    ("module", "always-inline globaldce globalopt ipsccp"),
    ("cgscc", "function-attrs inline"),
    ("loop-mssa", "indvars licm loop-deletion loop-rotate loop-simplifycfg simple-loop-unswitch"),
    (
        "function",
        "adce aggressive-instcombine bdce break-crit-edges correlated-propagation dce dse early-cse \
         gvn instcombine instsimplify jump-threading lcssa loop-simplify loop-unroll lower-expect \
         lower-switch mem2reg mergereturn reassociate sccp sroa tailcallelim",
    ),
];

/// What one line asks of `opt`.
#[derive(Debug, Default)]
pub struct RunLine {
    number: usize,
    options: Vec<String>,
    thresholds: Vec<String>,
    pub triple: Option<String>,
    pub layout: Option<String>,
    /// `-mcpu` and `-mattr`, which `opt` turns into attributes of each function.
    pub machine: Vec<String>,
    /// The passes before `simplifycfg`, each in its adaptor.
    passes: Vec<String>,
    has_simplifycfg: bool,
    ignored: Vec<String>,
}

/// Each command, with its continued lines joined.
fn commands(text: &[u8]) -> Vec<String> {
    let (mut commands, mut is_continued, mut end) = (Vec::<String>::new(), false, 0);
    for at in memmem::find_iter(text, "RUN:") {
        if at < end {
            continue;
        }
        let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |it| it + 1);
        end = memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |it| at + it);
        if !text[start..at].trim_ascii_start().starts_with(b";") {
            continue;
        }
        let line = String::from_utf8_lossy(text[at + "RUN:".len()..end].trim_ascii());
        match commands.last_mut().filter(|_| is_continued) {
            Some(command) => command.extend([" ", line.trim_end_matches('\\')]),
            None => commands.push(line.trim_end_matches('\\').to_owned()),
        }
        is_continued = line.ends_with('\\');
    }
    commands
}

/// The simple commands between the `|`, `&&` and `;` that stand outside quotes.
fn stages(command: &str) -> impl Iterator<Item = &str> {
    let (mut quote, mut previous) = (None, ' ');
    command.split(move |letter| {
        let is_redirection = std::mem::replace(&mut previous, letter) == '>';
        match (quote, letter) {
            (None, '\'' | '"') => quote = Some(letter),
            (Some(open), _) if open == letter => quote = None,
            _ => {}
        }
        quote.is_none() && matches!(letter, '|' | '&' | ';') && !is_redirection
    })
}

/// The number of the first line whose settings are not the default ones.
pub fn first_that_matters(text: &[u8]) -> Option<usize> {
    let lines = (1..).zip(commands(text)).filter_map(|(number, it)| RunLine::read(number, &it));
    lines.filter(RunLine::matters).map(|line| line.number).next()
}

impl RunLine {
    /// The line with this number, from 1.
    pub fn find(text: &[u8], number: usize) -> Result<Self> {
        let commands = commands(text);
        let read = |number: usize| Self::read(number, commands.get(number.checked_sub(1)?)?);
        read(number).ok_or_else(|| {
            let error = Error::new(match (1..=commands.len()).contains(&number) {
                true => format!("RUN line {number} is no command of opt that can be read"),
                false => format!("there is no RUN line {number}"),
            });
            let usable = (1..=commands.len()).filter(|&number| read(number).is_some());
            error.with_remedy(
                match usable.map(|it| it.to_string()).collect::<Vec<_>>().join(", ") {
                    numbers if numbers.is_empty() => "leave out `--like-run`".to_owned(),
                    numbers => format!("these run opt: {numbers}"),
                },
            )
        })
    }

    /// None unless the command runs `opt`.
    fn read(number: usize, command: &str) -> Option<Self> {
        let (mut line, mut runs_opt) = (Self { number, ..Self::default() }, false);
        for stage in stages(command) {
            let words = shlex::split(stage).unwrap_or_default();
            let is_opt = |word: &String| {
                let name = Path::new(word).file_name().and_then(|it| it.to_str());
                name.is_some_and(|it| it.trim_start_matches('%').split('-').next() == Some("opt"))
            };
            let is_prefix = |word: &&String| ["not", "--crash", "env"].contains(&word.as_str());
            match &words[words.iter().take_while(is_prefix).count()..] {
                [_, ..] if line.has_simplifycfg && is_opt(&words[0]) => {
                    line.ignored.push(stage.trim().to_owned());
                }
                [program, arguments @ ..] if is_opt(program) => {
                    runs_opt = true;
                    line.read_arguments(arguments);
                }
                // What comes before `opt` may make its input.
                [program, ..] if !runs_opt && !["llvm-as", "cat"].contains(&program.as_str()) => {
                    line.ignored.push(stage.trim().to_owned());
                }
                _ => {}
            }
        }
        if !line.has_simplifycfg {
            line.ignored.append(&mut line.passes);
        }
        runs_opt.then_some(line)
    }

    fn read_arguments(&mut self, arguments: &[String]) {
        let (mut words, mut overriding) = (arguments.iter().peekable(), Vec::new());
        while let Some(word) = words.next() {
            let Some(flag) = word.strip_prefix('-').map(|it| it.trim_start_matches('-')) else {
                let is_output = word.trim_start_matches(['1', '2']).starts_with('>');
                if is_output && word.ends_with('>') {
                    words.next();
                } else if !is_output && !matches!(word.trim_start_matches('<'), "" | "%s") {
                    self.ignored.push(word.clone());
                }
                continue;
            };
            let (name, value) = flag.split_once('=').map_or((flag, None), |(a, b)| (a, Some(b)));
            let is_value = |it: &&String| WITH_A_VALUE.contains(&name) || it.parse::<u32>().is_ok();
            let value = value.or_else(|| words.next_if(is_value).map(String::as_str));
            let is_switch = Switch::ALL.iter().any(|it| it.name() == name);
            match (name, value) {
                ("" | "o", _) => {}
                _ if HARMLESS.split(' ').any(|known| known == name) => {}
                ("passes" | "p", Some(passes)) => {
                    passes.split([',', '(', ')']).for_each(|pass| self.add_pass(pass.trim()));
                }
                ("mtriple", Some(it)) if is_plain(it) => self.triple = Some(it.to_owned()),
                ("data-layout", Some(it)) if is_plain(it) => self.layout = Some(it.to_owned()),
                ("mcpu" | "mattr", Some(it)) if is_plain(it) && !it.contains("help") => {
                    self.machine.push(format!("-{name}={it}"));
                }
                (_, None | Some("true" | "1")) if is_switch => overriding.push(name.to_owned()),
                (_, Some("false" | "0")) if is_switch => overriding.push(format!("no-{name}")),
                _ if Threshold::ALL.iter().any(|it| it.name() == name) => {
                    self.thresholds.push(format!("{name}={}", value.unwrap_or("true")));
                }
                // The old pass manager takes each pass as a flag.
                (_, None) if name == "simplifycfg" || safe_pass(name).is_some() => {
                    self.add_pass(name);
                }
                (_, None) => self.ignored.push(word.clone()),
                (_, Some(value)) => self.ignored.push(format!("-{name}={value}")),
            }
        }
        // In `opt` a flag wins over the option in brackets, wherever it stands.
        self.options.append(&mut overriding);
    }

    fn add_pass(&mut self, pass: &str) {
        let (name, options) = pass.trim_end_matches('>').split_once('<').unwrap_or((pass, ""));
        if NESTINGS.contains(&name) || matches!(name, "" | "verify" | "require" | "invalidate") {
            return;
        }
        match safe_pass(pass) {
            _ if self.has_simplifycfg => self.ignored.push(format!("then {pass}")),
            Some(nested) => self.passes.push(nested),
            None if matches!(name, "simplifycfg" | "simplify-cfg") => {
                self.has_simplifycfg = true;
                self.options.extend(options.split_terminator(';').map(str::to_owned));
            }
            None => self.ignored.push(pass.to_owned()),
        }
    }

    /// The pipeline to run first. One that the user gives takes its place.
    pub(super) fn prepare(&mut self, given: Option<&str>) -> Option<String> {
        if given.is_some() {
            self.ignored.append(&mut self.passes);
        }
        given.map(str::to_owned).or((!self.passes.is_empty()).then(|| self.passes.join(",")))
    }

    fn matters(&self) -> bool {
        self.has_simplifycfg && !self.settings().is_empty()
    }

    fn settings(&self) -> Vec<String> {
        let triple = self.triple.iter().map(|it| format!("-mtriple={it}"));
        let layout = self.layout.iter().map(|it| format!("-data-layout={it}"));
        let passes = self.passes.iter().map(|it| format!("first {it}"));
        let plain = self.options.iter().chain(&self.thresholds).chain(&self.machine).cloned();
        plain.chain(triple).chain(layout).chain(passes).collect()
    }

    /// Sets the options and thresholds that the profile has, and says what is and is not followed.
    pub fn configure(&self, mut simplifier: Simplifier) -> (Simplifier, String) {
        let (mut followed, mut ignored) = (self.settings(), self.ignored.clone());
        for (at, setting) in self.options.iter().chain(&self.thresholds).enumerate() {
            let set = match at < self.options.len() {
                true => simplifier.clone().options(setting),
                false => simplifier.clone().threshold(setting),
            };
            match set {
                Ok(set) => simplifier = set,
                Err(_) => {
                    followed.retain(|it| it != setting);
                    ignored.push(setting.clone());
                }
            }
        }
        let mut note = match followed.is_empty() {
            true => format!("RUN line {} gives no settings", self.number),
            false => format!("RUN line {} gives `{}`", self.number, followed.join("`, `")),
        };
        note.extend((!self.has_simplifycfg).then_some("; it does not name simplifycfg"));
        if !ignored.is_empty() {
            note += &format!("; could not follow `{}`", ignored.join("`, `"));
        }
        (simplifier, note)
    }
}

/// The pass in its adaptors, if it is safe to run.
fn safe_pass(pass: &str) -> Option<String> {
    let (name, options) = pass.trim_end_matches('>').split_once('<').unwrap_or((pass, ""));
    let name = match name {
        "functionattrs" => "function-attrs",
        "lowerswitch" => "lower-switch",
        _ => name,
    };
    let (adaptor, _) = SAFE_PASSES.iter().find(|(_, all)| all.split(' ').any(|it| it == name))?;
    let pass = match options {
        // Alone, it aborts unless one round is enough.
        "" if name == "instcombine" => "instcombine<no-verify-fixpoint>".to_owned(),
        "" => name.to_owned(),
        _ if options.split(';').all(is_plain) => format!("{name}<{options}>"),
        _ => return None,
    };
    Some(match *adaptor {
        "loop-mssa" => format!("function(loop-mssa({pass}))"),
        _ => format!("{adaptor}({pass})"),
    })
}

/// Whether it has no quote, path or substitution in it.
fn is_plain(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+,-.:=_".contains(&byte))
}
