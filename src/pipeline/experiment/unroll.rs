//! `!llvm.loop` on a loop's back edges tells the unroller how many copies to make.

use std::fmt::{self, Display};
use std::str::FromStr;

use indexmap::IndexSet;

use super::{Edits, Finding, Requests, select, split_at_colon};
use crate::demangle::demangle;
use crate::graph::Loops;
use crate::ir::Function;
use crate::module::Module;

use crate::pipeline::Plan;
use crate::pipeline::remarks::{Remark, RemarkKind};
use crate::text::{FunctionText, Kind, assignment, first, functions, is_number, symbol};
use crate::{Error, Result};

/// The unroller, with all its own initiatives switched off.
const UNROLLER: &str = "loop-unroll<no-partial;no-peeling;no-profile-peeling;no-runtime;\
    no-upperbound;full-unroll-max=0>";
/// LLVM obeys any count, until memory runs out.
const MAX_COPIES: u32 = 1024;
const HINT: &str = "!{!\"llvm.loop.unroll.";
const DISABLE: &str = "!{!\"llvm.loop.unroll.disable\"}";

/// `FUNC:LOOP=N`.
#[derive(Debug, Clone)]
pub struct Unroll {
    function: String,
    /// A source line or a header's label.
    place: String,
    copies: Copies,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Copies {
    Exactly(u32),
    OnePerTrip,
}

impl FromStr for Unroll {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.rsplit_once('=').and_then(|(left, n)| Some((split_at_colon(left)?, n)));
        let ((function, place), copies) = parts.ok_or("expected FUNC:LOOP=N or FUNC:LOOP=full")?;
        let copies = match copies.parse() {
            _ if copies == "full" => Copies::OnePerTrip,
            Ok(count @ 1..=MAX_COPIES) => Copies::Exactly(count),
            _ => return Err(format!("N is `full` or a number from 1 to {MAX_COPIES}")),
        };
        Ok(Self { function: function.to_owned(), place: place.to_owned(), copies })
    }
}

#[derive(Clone)]
struct Loop {
    header: String,
    line: Option<u32>,
    /// The positions of the blocks that jump back.
    latches: Vec<usize>,
    /// Whether the exit test comes before the body, and so runs once more than the body does.
    tests_first: bool,
}

impl Display for Loop {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "%{}", self.header)?;
        self.line.map_or(Ok(()), |line| write!(out, " (line {line})"))
    }
}

pub struct Marked {
    pub function: String,
    target: Loop,
    copies: Copies,
}

/// Counters must be in registers for trips to be counted, and only `transform-warning` owns up to
/// a failure. Unrolling a `for` loop fully leaves one copy too many behind a `br i1 false`.
pub(super) fn passes(marked: &[Marked]) -> String {
    let leaves_a_dead_copy = |it: &Marked| it.copies == Copies::OnePerTrip && it.target.tests_first;
    let sweeper = if marked.iter().any(leaves_a_dead_copy) { "sccp," } else { "" };
    format!("function(sroa<preserve-cfg>,{UNROLLER},{sweeper}transform-warning)")
}

pub(super) fn mark(edits: &mut Edits, module: &Module, requests: &Requests) -> Result<Vec<Marked>> {
    let definitions: Vec<_> = functions(edits.text).collect();
    let names: Vec<_> = definitions.iter().map(FunctionText::name).collect();
    // LLVM prints the nodes in the order of their numbers, with none left out.
    let metadata = edits.text.lines().filter(|line| line.starts_with('!')).filter_map(assignment);
    let nodes: Vec<&str> = metadata.filter(|it| is_number(&it.0[1..])).map(|it| it.1).collect();
    let mut marked: Vec<Marked> = Vec::new();
    for request in requests.unroll {
        let chosen = select(&request.function, "function", names.iter())?;
        let (earlier, mut others) = (marked.len(), Vec::new());
        for (definition, name) in definitions.iter().zip(&names).filter(|it| chosen.contains(it.1))
        {
            let loops = loops(&module.function(name)?);
            let Some(target) = request.choose(&loops).map_err(|it| it.about(demangle(name)))?
            else {
                others.extend(loops);
                continue;
            };
            if marked.iter().any(|it| it.function == *name && it.target.header == target.header) {
                return Err(Error::new(format!("--unroll names the loop {target} twice")));
            }
            attach(edits, definition, &nodes, nodes.len() + marked.len(), &target, request.copies);
            marked.push(Marked { function: name.clone(), target, copies: request.copies });
        }
        if marked.len() == earlier {
            return Err(request.no_such_loop(&others));
        }
    }
    if requests.are_alone && !marked.is_empty() {
        let is_pragma = |node: &&&str| {
            ["count", "full", "enable"].iter().any(|it| node.starts_with(&format!("{HINT}{it}\"")))
        };
        nodes.iter().filter(is_pragma).for_each(|node| edits.replace(node, DISABLE.to_owned()));
    }
    Ok(marked)
}

fn loops(f: &Function) -> Vec<Loop> {
    let natural = Loops::new(f, f.entry()).latches;
    let positions: rustc_hash::FxHashMap<_, _> = f.blocks().zip(0..).collect();
    let found = natural.iter().map(|(header, sources)| {
        let latches = || sources.iter().copied();
        Loop {
            header: f.label(*header),
            line: f.loop_line(*header, sources),
            latches: latches().map(|latch| positions[&latch]).collect(),
            tests_first: latches().all(|latch| f.successors(latch).count() == 1),
        }
    });
    found.collect()
}

impl Unroll {
    /// A bare number is a line before it is a label.
    fn choose(&self, loops: &[Loop]) -> Result<Option<Loop>> {
        let line = self.place.parse().ok();
        let on_line: Vec<_> = loops.iter().filter(|it| line.is_some() && it.line == line).collect();
        let label = symbol(self.place.trim_start_matches('%'));
        match on_line[..] {
            [] => Ok(loops.iter().find(|it| symbol(&it.header) == label).cloned()),
            [only] => Ok(Some(only.clone())),
            _ => Err(Error::new(format!("several loops start on line {}", self.place))
                .with_remedy(format!("name one by its header: {}", listed(on_line)))),
        }
    }

    fn no_such_loop(&self, loops: &[Loop]) -> Error {
        let error = Error::new(format!("no loop of `{}` matches `{}`", self.function, self.place));
        let lacks_lines =
            self.place.parse::<u32>().is_ok() && loops.iter().all(|it| it.line.is_none());
        error.with_remedy(match loops {
            [] => "it has no loops".to_owned(),
            _ if lacks_lines => format!("lines need debug info (-g); its loops: {}", listed(loops)),
            _ => format!("its loops: {}", listed(loops)),
        })
    }
}

fn listed<'a>(loops: impl IntoIterator<Item = &'a Loop>) -> String {
    loops.into_iter().map(Loop::to_string).collect::<Vec<_>>().join(", ")
}

/// Gives the loop a new node, with this `number`, that keeps what the old one said on other matters.
fn attach(
    edits: &mut Edits,
    function: &FunctionText,
    nodes: &[&str],
    number: usize,
    target: &Loop,
    copies: Copies,
) {
    let blocks = function.blocks();
    let node = |reference: &str| nodes.get(reference.strip_prefix('!')?.parse::<usize>().ok()?);
    let mut operands = Vec::new();
    for terminator in target.latches.iter().filter_map(|&latch| blocks[latch].instructions.last()) {
        let code = terminator.text;
        let attached = code.rsplit_once(", !llvm.loop ").and_then(|it| first(Kind::Metadata, it.1));
        let Some(reference) = attached.map(|token| token.text) else {
            edits.replace(&code[code.len()..], format!(", !llvm.loop !{number}"));
            continue;
        };

        let old = node(reference).and_then(|it| it.split_once("!{")?.1.strip_suffix('}'));
        operands = old.unwrap_or_default().split(", ").skip(1).map(str::to_owned).collect();
        edits.replace(reference, format!("!{number}"));
    }
    operands.retain(|operand| !node(operand).is_some_and(|it| it.starts_with(HINT)));
    operands.push(match copies {
        Copies::Exactly(1) => DISABLE.to_owned(),
        Copies::Exactly(count) => format!("{HINT}count\", i32 {count}}}"),
        Copies::OnePerTrip => format!("{HINT}full\"}}"),
    });
    edits.appendix += &format!("!{number} = distinct !{{!{number}, {}}}\n", operands.join(", "));
}

/// Remarks do not name their loop. They are shared out by line, and failing that by their factor.
pub(super) fn findings(marked: &[Marked], remarks: &[Remark], plan: &Plan) -> Vec<Finding> {
    let marked: Vec<_> = marked.iter().map(|it| Request::of(it, remarks, plan)).collect();
    let is_on_unrolling = |remark: &&Remark| {
        remark.pass == "loop-unroll" || remark.name == "FailedRequestedUnrolling"
    };
    let mut unclaimed: Vec<&Remark> = remarks.iter().filter(is_on_unrolling).collect();
    let mut successes = vec![None; marked.len()];
    for must_be_exact in [true, false] {
        for (request, success) in marked.iter().zip(&mut successes).filter(|it| it.1.is_none()) {
            let fits =
                |it: &&Remark| request.may_be_about(it) && request.was_met_by(it, must_be_exact);
            *success = unclaimed.iter().position(fits).map(|at| unclaimed.remove(at));
        }
    }
    let outcomes = marked.iter().zip(successes);
    outcomes.map(|(request, success)| request.finding(success, &unclaimed)).collect()
}

fn factor(remark: &Remark) -> Option<u32> {
    let count = remark.argument("UnrollCount")?.parse().ok();
    count.filter(|_| matches!(remark.kind, RemarkKind::Passed))
}

/// A marked loop as the unroller meets it.
struct Request<'a> {
    function: &'a str,
    /// That function, and those that it was inlined into.
    hosts: IndexSet<&'a str>,
    target: Loop,
    copies: Copies,
}

impl<'a> Request<'a> {
    fn of(marked: &'a Marked, remarks: &'a [Remark], plan: &Plan) -> Self {
        let Marked { function, target, copies } = marked;
        let mut hosts = IndexSet::from([function.as_str()]);
        for remark in remarks.iter().filter(|it| matches!(it.kind, RemarkKind::Passed)) {
            if remark.argument("Callee").is_some_and(|callee| hosts.contains(callee)) {
                hosts.insert(&remark.function);
            }
        }
        // Rotation moves the test to the end of the loop, by copying the header.
        let mut earlier = plan.places.iter().take_while(|it| !it.name.starts_with("loop-unroll"));
        let rotates =
            earlier.any(|it| it.name == "loop-rotate" && !it.options.contains("no-header"));
        let target = Loop { tests_first: target.tests_first && !rotates, ..target.clone() };
        Self { function, hosts, target, copies: *copies }
    }

    fn may_be_about(&self, remark: &Remark) -> bool {
        let lines = self.target.line.zip(remark.source.as_ref());
        self.hosts.contains(&*remark.function)
            && lines.is_none_or(|(line, source)| line == source.line)
    }

    fn was_met_by(&self, remark: &Remark, must_be_exact: bool) -> bool {
        let is_complete = remark.name == "FullyUnrolled";
        factor(remark).is_some_and(|factor| match self.copies {
            Copies::Exactly(1) => false,
            Copies::Exactly(count) => factor == count || (factor < count && !must_be_exact),
            Copies::OnePerTrip => is_complete,
        })
    }

    fn finding(&self, success: Option<&Remark>, unclaimed: &[&Remark]) -> Finding {
        let mut report: Vec<String> = success.iter().map(|remark| remark.message()).collect();
        let host = success.map(|remark| &remark.function).filter(|host| *host != self.function);
        report.extend(host.map(|it| format!("that was in {}, after inlining", demangle(it))));
        let mut made = success.and_then(factor);
        match success {
            Some(remark) if remark.name == "FullyUnrolled" && self.target.tests_first => {
                made = made.map(|tests| tests.saturating_sub(1));
                report.extend(
                    made.map(|n| format!("LLVM counts the last test too: the body runs {n} times")),
                );
            }
            Some(remark) if remark.message().contains("run-time trip count") => {
                report.push("a second, rolled loop runs the trips that are left over".to_owned());
            }
            Some(_) => {}
            None if self.copies == Copies::Exactly(1) => made = Some(1),
            None => {
                let reasons =
                    unclaimed.iter().filter(|it| self.may_be_about(it) && factor(it).is_none());
                report.extend(reasons.map(|it| it.message()).collect::<IndexSet<_>>());
                if report.is_empty() {
                    report.push(
                        "no unroller met it: it was gone by then, or the pipeline has none"
                            .to_owned(),
                    );
                }
            }
        }
        let amount = match self.copies {
            Copies::Exactly(count) => format!("by {count}"),
            Copies::OnePerTrip => "fully".to_owned(),
        };
        let request = format!("unroll {} of {} {amount}", self.target, demangle(self.function));
        let (function, granted) = (self.function.to_owned(), made.is_some());
        Finding { function, request, granted, factor: made, report }
    }
}
