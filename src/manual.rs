//! The manual of the rules, made from the rules themselves. Each example is really run.

use crate::driver::all_rules;
use crate::rules::{About, Switch};
use crate::terminal::{self, BOLD, DIM};
use crate::{Error, Module, Profile, Result, Simplifier};

const LINE_WIDTH: usize = 92;

/// All that the manual says of one rule.
pub struct RulePage {
    pub rule: &'static About,
    /// The profiles that have it, with any options that it needs there.
    pub availability: String,
    /// Without its indentation.
    pub picture: String,
    /// The command that runs the example.
    pub command: String,
    pub before: String,
    pub explanations: Vec<String>,
    pub after: String,
}

impl RulePage {
    pub fn all(is_wanted: impl Fn(&About) -> bool) -> Result<Vec<Self>> {
        all_rules().into_iter().filter(|rule| is_wanted(rule)).map(Self::of).collect()
    }

    /// The page of a rule from outside the crate, whose example is not run.
    pub fn of_own(rule: &'static About) -> Self {
        let [command, before, after] = Default::default();
        let (availability, picture) = ("none".to_owned(), textwrap::dedent(rule.picture));
        Self { rule, availability, picture, command, before, explanations: Vec::new(), after }
    }

    fn of(rule: &'static About) -> Result<Self> {
        let first_line = rule.example.lines().next().unwrap_or("");
        let arguments = first_line.strip_prefix("; args: ").unwrap_or("");
        let module = Module::parse(rule.name, rule.example)?;
        let trace = example_simplifier(arguments)?
            .only(&[rule.name])?
            .trace(module.function("example")?)?;
        let quoted = arguments
            .split(' ')
            .map(|word| if word.contains(';') { format!("'{word}'") } else { word.to_owned() });
        let (name, arguments) = (rule.name, quoted.collect::<Vec<_>>().join(" "));
        let command = format!("cfglens explain examples/rules/{name}.ll --only {name} {arguments}");
        let additions =
            trace.after().additions().iter().map(|addition| format!("{}\n", addition.definition));
        Ok(Self {
            rule,
            availability: availability(rule),
            picture: textwrap::dedent(rule.picture).trim_matches('\n').to_owned(),
            command: command.trim_end().to_owned(),
            before: without_comments(&trace.before().to_string()),
            explanations: trace.steps().iter().map(|step| step.explanation().to_owned()).collect(),
            after: additions.collect::<String>() + &without_comments(&trace.after().to_string()),
        })
    }

    fn for_terminal(&self) -> String {
        let Self { rule, availability, command, .. } = self;
        let About { name, llvm, summary, soundness, source, .. } = rule;
        let [picture, before, after] =
            [&self.picture, &self.before, &self.after].map(|text| textwrap::indent(text, "    "));
        let [soundness, steps] = [soundness, &*self.explanations.join("\n")]
            .map(|text| textwrap::fill(text, LINE_WIDTH));
        format!(
            "{BOLD}{name}{BOLD:#}\n{summary}\n\n{picture}\n\n{soundness}\n\n\
             In LLVM:  {llvm}\nProfiles: {availability}\nSource:   {source}\n\n\
             {BOLD}Example{BOLD:#}  {DIM}{command}{DIM:#}\n\n{before}\n{steps}\n\n{after}"
        )
    }

    fn markdown(&self) -> String {
        let Self { rule, availability, picture, command, before, after, .. } = self;
        let About { name, llvm, summary, soundness, source, .. } = rule;
        let steps = self.explanations.join(" ");
        format!(
            "## {name}\n\n{summary}\n\n```text\n{picture}\n```\n\n{soundness}\n\n\
             In LLVM: `{llvm}`. Profiles: {availability}. [Source](../{source}).\n\n\
             <details><summary>Example</summary>\n\n`{command}`\n\n```llvm\n{before}```\n\n{steps}\n\n\
             ```llvm\n{after}```\n\n</details>\n"
        )
    }
}

/// From the first line of an example.
fn example_simplifier(arguments: &str) -> Result<Simplifier> {
    let words: Vec<_> = arguments.split_whitespace().map(|word| word.trim_matches('\'')).collect();
    let profile = Profile::ALL
        .into_iter()
        .find(|profile| words.contains(&profile.name()))
        .unwrap_or_default();
    words.chunks_exact(2).try_fold(Simplifier::new(profile), |simplifier, pair| match pair[0] {
        "--options" => simplifier.options(pair[1]),
        "--threshold" => simplifier.threshold(pair[1]),
        _ => Ok(simplifier),
    })
}

fn without_comments(function: &str) -> String {
    let lines = function.lines().filter(|line| !line.is_empty());
    lines.flat_map(|line| [line.split(" ; ").next().unwrap_or(line).trim_end(), "\n"]).collect()
}

fn availability(rule: &About) -> String {
    let profiles = Profile::ALL.into_iter().filter_map(|profile| {
        let (_, needs) = profile.rules().find(|(other, _)| other.name == rule.name)?;
        let needs: Vec<_> = needs
            .into_iter()
            .filter(|&switch| !profile.tables().defaults.has(switch))
            .map(Switch::name)
            .collect();
        Some(if needs.is_empty() {
            profile.name().to_owned()
        } else {
            format!("{} with `{}`", profile.name(), needs.join(";"))
        })
    });
    profiles.collect::<Vec<_>>().join(", ")
}

/// The page of the rule with this name, or of each that redoes this function of LLVM's.
pub fn pages(name: &str) -> Result<String> {
    let pages = RulePage::all(|rule| rule.name == name || rule.llvm.eq_ignore_ascii_case(name))?;
    if pages.is_empty() {
        return Err(Error::unknown("rule", name, all_rules().iter().map(|rule| rule.name)));
    }
    Ok(pages.iter().map(RulePage::for_terminal).collect::<Vec<_>>().join("\n"))
}

/// One line per rule: of one profile, section by section, or of all.
pub fn table(profile: Option<Profile>) -> String {
    let row = |rule: &About| {
        let has_it = |profile: &Profile| profile.rules().any(|(other, _)| other.name == rule.name);
        let profiles: Vec<_> = Profile::ALL.into_iter().filter(has_it).map(Profile::name).collect();
        vec![rule.name.to_owned(), profiles.join(" "), rule.summary.to_owned()]
    };
    let Some(profile) = profile else {
        return terminal::table(
            &["rule", "profiles", "what it does"],
            all_rules().into_iter().map(row),
        );
    };
    let sections =
        profile.tables().sections().into_iter().filter(|(_, stages)| !stages.is_empty()).map(
            |(title, stages)| {
                let rules = stages.iter().flat_map(|stage| stage.rules);
                let lines =
                    rules.map(|rule| format!("  {:<34} {}\n", rule.about.name, rule.about.summary));
                format!("{BOLD}{title}{BOLD:#}\n{}", lines.collect::<String>())
            },
        );
    sections.collect::<Vec<_>>().join("\n")
}

/// The text of `docs/rules.md`.
pub fn reference() -> Result<String> {
    let mut text = String::from(
        "# Rule reference\n\nMade by `cfglens rules --markdown` from the rules' own source files. \
         `cfglens rules NAME` shows one page,\nand `cfglens rules --profile NAME` the order in which a profile tries them.\n\n\
         | Rule | In LLVM | What it does |\n|---|---|---|\n",
    );
    for About { name, llvm, summary, .. } in all_rules() {
        text += &format!("| [{name}](#{name}) | `{llvm}` | {summary} |\n");
    }
    Ok(RulePage::all(|_| true)?.iter().fold(text, |text, page| text + "\n" + &page.markdown()))
}
