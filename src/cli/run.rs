//! `cfglens run`

use std::path::PathBuf;
use std::process::ExitCode;

use super::input::InputArgs;
use super::options::RuleArgs;
use super::pictures::{self, PictureArgs};
use super::{console, page};
use crate::check::interpreter::{
    Choice, Comparison, Ending, Finding, Limits, Program, Setup, judge, judge_any_choice,
};
use crate::demangle::demangle;
use crate::input::Input;
use crate::json::object;
use crate::output::origin::Origin;
use crate::output::runs::Runs;
use crate::render::text;
use crate::terminal::printable;
use crate::{Error, Function, Module, Result};

const FOUND_A_DIFFERENCE: u8 = 3;
const MOST_NAMES: usize = 8;

/// Interpret a function before and after simplifying, and compare the two runs
#[derive(clap::Args)]
#[command(
    after_help = r#"Values: 9  -1.5  'c'  true  null  poison  undef  "text"  [1,2]  i8[0;64]  {i32 1, ptr null}  <1,2>  @global
The exit status is 3 if the simplified function does what the original could not.

Examples:
  cfglens run examples/poison.ll --args 1,0
  cfglens run examples/poison.ll --args 1,32 --profile llvm9 -o paths.html"#
)]
pub struct Args {
    /// The arguments, with commas between them
    #[arg(
        long,
        value_name = "VALUE,…",
        allow_hyphen_values = true,
        default_value = "",
        hide_default_value = true
    )]
    args: String,

    /// What an external function returns, call by call, or `throw` [default: zero]
    #[arg(long, value_name = "NAME=VALUE,…")]
    returns: Vec<String>,

    /// What a variable holds at the start [default: its initialiser]
    #[arg(long = "global", value_name = "NAME=VALUE")]
    globals: Vec<String>,

    /// What `undef` and `freeze` choose: zeros, ones, a seed for random bits, or freeze=N,… [default: try a few]
    #[arg(long, value_name = "HOW", value_parser = choice)]
    choose: Option<Choice>,

    /// End a run after this many instructions
    #[arg(long, value_name = "N", default_value_t = Limits::default().steps)]
    #[arg(value_parser = clap::value_parser!(u64).range(..=1_000_000_000))]
    max_steps: u64,

    /// End a run that needs more memory than this
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().memory)]
    #[arg(value_parser = clap::value_parser!(u64).range(..=1 << 28))]
    max_memory: u64,

    /// Print both runs as JSON
    #[arg(long)]
    json: bool,

    /// Draw the paths: into this folder, or on one page if the name ends in .html
    #[arg(short, long, value_name = "DIR|FILE.html")]
    output: Option<PathBuf>,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    pictures: PictureArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

fn choice(text: &str) -> Result<Choice, &'static str> {
    match text {
        "zeros" => Ok(Choice::Zeros),
        "ones" => Ok(Choice::Ones),
        _ => match text.strip_prefix("freeze=") {
            Some(list) => list
                .split(',')
                .map(|it| it.parse().map(i128::cast_unsigned))
                .collect::<Result<_, _>>()
                .map(Choice::Frozen),
            None => text.parse().map(Choice::Random),
        }
        .map_err(|_| "expected zeros, ones, a seed, or freeze=N,…"),
    }
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        pictures::leave_room_for_json(self.output.as_deref().filter(|_| self.json))?;
        let (input, simplifier) = self.rules.load(&self.input, false)?;
        let before = sole_function(&input)?;
        let name = before.name();
        let about =
            |error: Error| error.about(format_args!("{}: function @{name}", input.module.name()));
        let limits = Limits { steps: self.max_steps, memory: self.max_memory, ..Limits::default() };
        let setup = Setup::parse(&before, &self.args, &self.returns, &self.globals, limits)
            .map_err(about)?;
        let mut after = before.clone();
        let outcome =
            simplifier.run(&mut after).map_err(|error| error.about(input.module.name()))?;
        let [old, new] = [&before, &after].map(Program::new);
        let comparison = match &self.choose {
            Some(choice) => judge(&old, &new, &setup, choice),
            None => judge_any_choice(&old, &new, &setup),
        };

        let call = format!("{} on ({})", demangle(&name), self.args);
        let runs = Runs { versions: [&before, &after], comparison: &comparison, call: &call };
        self.draw(&runs, &input.module)?;
        if self.json {
            let Comparison { before, after, finding } = &comparison;
            let ((verdict, reason), steps) = (finding.in_words(), outcome.steps());
            console::print_json(
                &object! { version: 1, function: &name, steps, verdict, reason, before, after },
            )?;
        } else {
            pictures::report(
                self.output.as_deref(),
                format_args!("{}\n\n{}", printable(&call), text::runs(&name, &comparison)),
            )?;
        }
        if outcome.steps() == 0 && self.rules.stop_after != Some(0) {
            self.input.loading.note_nothing_changed();
        }
        if comparison.before.effects.iter().any(|effect| effect.is_assumed) {
            console::note(
                "external functions are not run; `--returns NAME=VALUE` says what one returns",
            );
        }
        status(&comparison).map_err(about)
    }

    fn draw(&self, runs: &Runs, module: &Module) -> Result<()> {
        let Some(path) = &self.output else { return Ok(()) };
        let outputs = self.input.loading.outputs([&self.input.path]);
        if let Some(output) = page::reserve(&outputs, path)? {
            return page::commit(outputs, output, path, &runs.page());
        }
        let origin = Origin::of(&self.input.path, || module.text().to_owned());
        let gallery = self.pictures.gallery(outputs, path, origin, false)?;
        runs.draw(&gallery)?;
        pictures::close(gallery).map(drop)
    }
}

fn sole_function(Input { module, chosen, .. }: &Input) -> Result<Function> {
    if let [index] = chosen[..] {
        return module.lift(index);
    }
    let mut names: Vec<_> = chosen
        .iter()
        .take(MOST_NAMES)
        .map(|&at| module.definitions()[at].name.readable())
        .collect();
    names.extend((chosen.len() > MOST_NAMES).then(|| "…".to_owned()));
    let error = Error::new(format!(
        "{}: `run` takes one function, and there are {}",
        module.name(),
        chosen.len()
    ));
    Err(if names.is_empty() {
        error
    } else {
        error.with_remedy(format!("choose with -f: {}", names.join(", ")))
    })
}

/// A run that could not be finished is a failure, unless it has already shown a difference.
fn status(Comparison { before, after, finding }: &Comparison) -> Result<ExitCode> {
    if matches!(finding, Finding::Wrong(_)) {
        return Ok(ExitCode::from(FOUND_A_DIFFERENCE));
    }
    // What follows undefined behaviour is of no interest.
    let runs = [before, after].into_iter().take_while(|run| run.ending != Ending::Undefined);
    for (ending, stop) in runs.filter_map(|run| Some((run.ending, run.stopped.as_ref()?))) {
        match ending {
            Ending::Limit => {
                let remedy = "if the run is not endless, raise --max-steps or --max-memory";
                return Err(Error::new(&stop.reason).with_remedy(remedy));
            }
            Ending::Unmodelled if stop.reason.contains("the contents of") => {
                let remedy = "`--global NAME=VALUE` fills a variable; --max-memory makes room";
                return Err(Error::new(stop).with_remedy(remedy));
            }
            Ending::Unmodelled => return Err(Error::new(stop)),
            _ => {}
        }
    }
    Ok(ExitCode::SUCCESS)
}
