//! `alwaysinline` or `noinline` on a call decides that one call, whatever its callee says.

use std::str::FromStr;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{Edits, Finding, Requests, select, split_at_colon};
use crate::Result;
use crate::demangle::demangle;

use crate::pipeline::remarks::Remark;
use crate::pipeline::remarks::RemarkKind;
use crate::pipeline::{Input, Optimizer};
use crate::terminal::count;
use crate::text::{Cursor, Kind, assignment, first, functions, symbol};

const ALWAYS: &str = "alwaysinline";
const NEVER: &str = "noinline";

/// `CALLEE` or `CALLER:CALLEE`.
#[derive(Debug, Clone)]
pub struct Calls {
    caller: Option<String>,
    callee: String,
}

impl FromStr for Calls {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (caller, callee) = split_at_colon(text).map_or((None, text), |(a, b)| (Some(a), b));
        if callee.is_empty() || caller == Some("") {
            return Err("expected CALLEE or CALLER:CALLEE");
        }
        Ok(Self { caller: caller.map(str::to_owned), callee: callee.to_owned() })
    }
}

/// The marked calls from one function to another.
pub struct Marked {
    pub caller: String,
    callee: String,
    count: usize,
    /// Whether they are to be inlined, or to be kept.
    pub is_wanted: bool,
}

/// A call, or a function's `define` line: a name, its arguments, and then attributes.
pub(super) struct Site<'a> {
    callee: String,
    /// What follows the arguments.
    tail: &'a str,
}

impl<'a> Site<'a> {
    pub fn read(line: &'a str) -> Option<Self> {
        let callee = first(Kind::Global, line)?;
        let mut text = Some(Cursor::new(&line[callee.span.end..])).filter(|text| text.at("("))?;
        text.bracketed().ok()?;
        Some(Self { callee: symbol(callee.name()), tail: text.rest })
    }

    /// Its group of attributes, such as `#3`.
    pub fn group(&self) -> Option<&'a str> {
        first(Kind::AttributeGroup, self.tail).map(|group| group.text)
    }

    pub fn add(&self, edits: &mut Edits, attributes: &str) {
        if let Some(group) = self.group() {
            return edits.replace(group, format!("{attributes} {group}"));
        }
        let tail =
            self.tail.trim_start_matches(" local_unnamed_addr").trim_start_matches(" unnamed_addr");
        let space = tail.strip_prefix(" addrspace(").and_then(|it| it.split_once(')'));
        edits.replace(&space.map_or(tail, |(_, rest)| rest)[..0], format!(" {attributes}"));
    }
}

/// What each `#3` stands for.
pub(super) struct Groups<'a>(FxHashMap<&'a str, &'a str>);

impl<'a> Groups<'a> {
    pub fn of(text: &'a str) -> Self {
        Self(
            text.lines()
                .filter(|it| it.starts_with("attributes "))
                .filter_map(assignment)
                .collect(),
        )
    }

    pub fn has(&self, site: &Site, attribute: &str) -> bool {
        let attributes = site.group().and_then(|group| self.0.get(group));
        attributes.is_some_and(|it| it.contains(&format!(" {attribute} ")))
    }

    /// Gives the site `attribute`, in place of its opposite.
    fn set(&self, edits: &mut Edits, site: &Site, attribute: &str) {
        let opposite = if attribute == ALWAYS { NEVER } else { ALWAYS };
        match site.group() {
            Some(group) if self.has(site, opposite) => {
                let attributes =
                    self.0[group].replace(&format!(" {opposite} "), &format!(" {attribute} "));
                let number = self.0.len() + edits.replacements.len();
                edits.appendix += &format!("attributes #{number} = {attributes}\n");
                edits.replace(group, format!("#{number}"));
            }
            _ => site.add(edits, attribute),
        }
    }
}

/// The `define` line of each function, and each direct call with its caller.
#[derive(Default)]
struct Sites<'a> {
    headers: IndexMap<String, Site<'a>>,
    calls: Vec<(String, Site<'a>)>,
}

impl<'a> Sites<'a> {
    fn of(text: &'a str) -> Self {
        let mut sites = Self::default();
        for function in functions(text) {
            let caller = function.name();
            sites.headers.extend(Site::read(function.header).map(|site| (caller.clone(), site)));
            let calls = function.body.lines().filter_map(Site::read);
            let calls = calls.filter(|site| !site.callee.starts_with("llvm."));
            sites.calls.extend(calls.map(|site| (caller.clone(), site)));
        }
        sites
    }

    /// The positions of the calls that are meant.
    fn select(&self, wanted: &Calls) -> Result<Vec<usize>> {
        let callers =
            select(wanted.caller.as_deref().unwrap_or("*"), "function", self.headers.keys())?;
        let theirs =
            || self.calls.iter().enumerate().filter(|(_, (caller, _))| callers.contains(caller));
        let what = match &wanted.caller {
            Some(caller) => format!("function that `{caller}` calls"),
            None => "called function".to_owned(),
        };
        let callees = select(&wanted.callee, &what, theirs().map(|(_, (_, site))| &site.callee))?;
        let meant = theirs().filter(|(_, (_, site))| callees.contains(&site.callee));
        Ok(meant.map(|(position, _)| position).collect())
    }
}

pub(super) fn mark(edits: &mut Edits, requests: &Requests) -> Result<Vec<Marked>> {
    let (sites, groups) = (Sites::of(edits.text), Groups::of(edits.text));
    let mut wishes = vec![None; sites.calls.len()];
    for request in requests.inline {
        sites.select(request)?.into_iter().for_each(|at| wishes[at] = Some(true));
    }
    for request in requests.no_inline {
        // A call through a pointer may become a direct one later, so the callee is marked too.
        let callees = select(&request.callee, "", sites.headers.keys()).ok();
        let callees = callees.filter(|_| request.caller.is_none());
        for &callee in callees.iter().flatten() {
            groups.set(edits, &sites.headers[callee], NEVER);
        }
        let calls =
            sites.select(request).or_else(|error| callees.map(|_| Vec::new()).ok_or(error))?;
        calls.into_iter().for_each(|at| wishes[at] = Some(false));
    }

    if requests.inlines_no_others {
        // Calls that become direct later are kept too. The mark on a call overrules its callee's.
        sites.headers.values().for_each(|header| groups.set(edits, header, NEVER));
    }

    let is_forced = |site: &Site| groups.has(site, ALWAYS);
    let overrules = requests.inlines_no_others || requests.are_alone && !requests.inline.is_empty();
    let mut counts: IndexMap<_, usize> = IndexMap::new();
    for ((caller, site), wish) in sites.calls.iter().zip(wishes) {
        if let Some(is_wanted) = wish {
            groups.set(edits, site, if is_wanted { ALWAYS } else { NEVER });
            *counts.entry((caller.clone(), site.callee.clone(), is_wanted)).or_default() += 1;
        } else if overrules
            && (is_forced(site) || sites.headers.get(&site.callee).is_some_and(is_forced))
        {
            groups.set(edits, site, NEVER);
        }
    }
    let marked = |((caller, callee, is_wanted), count)| Marked { caller, callee, count, is_wanted };
    Ok(counts.into_iter().map(marked).collect())
}

pub(super) fn findings(
    marked: &[Marked],
    remarks: &[Remark],
    optimizer: &Optimizer,
    input: &Input,
) -> Result<Vec<Finding>> {
    let mut findings: Vec<_> = marked.iter().map(|calls| calls.finding(remarks)).collect();
    let is_unexplained = |finding: &Finding| !finding.granted && finding.report.is_empty();
    if findings.iter().any(is_unexplained) {
        // `always-inline` passes over what it cannot do in silence. The full inliner says why.
        let inliner =
            Optimizer { passes: "cgscc(inline)".to_owned(), held_back: None, ..optimizer.clone() };
        let remarks = inliner.remarks(input, &[])?;
        for (finding, calls) in findings.iter_mut().zip(marked).filter(|it| is_unexplained(it.0)) {
            let second_opinion = calls.finding(&remarks);
            finding.report = match second_opinion.granted {
                true => vec![
                    "it can be inlined, but no inliner of this pipeline met the call".to_owned(),
                ],
                false => second_opinion.report,
            };
        }
    }
    Ok(findings)
}

impl Marked {
    fn finding(&self, remarks: &[Remark]) -> Finding {
        let is_ours = |remark: &&Remark| {
            remark.function == self.caller && remark.argument("Callee") == Some(&self.callee)
        };
        let remarks: Vec<_> = remarks.iter().filter(is_ours).collect();
        let inlined = remarks.iter().any(|remark| matches!(remark.kind, RemarkKind::Passed));
        let [caller, callee] = [&self.caller, &self.callee].map(|symbol| demangle(symbol));
        let mut report: Vec<_> = remarks.iter().map(|remark| remark.message()).collect();
        report.dedup();
        let calls = count(self.count, "call");
        let request = match self.is_wanted {
            true => format!("inline {callee} into {caller} ({calls})"),
            false => format!("keep {callee} out of {caller} ({calls})"),
        };
        let (function, granted) = (self.caller.clone(), inlined == self.is_wanted);
        Finding { function, request, granted, factor: None, report }
    }
}
