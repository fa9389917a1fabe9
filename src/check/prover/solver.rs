//! Asking Z3, in SMT-LIB, whether some terms can all be true. No name from the module reaches it.

use std::collections::BTreeSet;
use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::Cause;
use super::term::{Kind, Node, Term, Terms};
use crate::ir::BinaryOp;
use crate::tools::z3::{Answer, Session, Z3};

/// After so many hard questions, a proof is given up.
const MOST_TIME_OUTS: u32 = 3;

const MOST_REMEMBERED: usize = 20_000;

pub struct Solver<'z> {
    session: Option<Session<'z>>,
    /// A path is run again for each of its forks, and must get the same answers each time.
    answers: FxHashMap<String, Result<bool, Cause>>,
    time_outs: u32,
    questions: u32,
    most_questions: u32,
}

impl<'z> Solver<'z> {
    pub fn new(z3: Option<&'z Z3>) -> Self {
        let answers = FxHashMap::default();
        Self {
            session: z3.map(Z3::session),
            answers,
            time_outs: 0,
            questions: 0,
            most_questions: 0,
        }
    }

    /// Renews the allowance of questions. Not to be called while paths are being explored.
    pub fn start_afresh(&mut self, most_questions: u32) {
        (self.time_outs, self.questions, self.most_questions) = (0, 0, most_questions);
        self.answers.retain(|_, answer| answer.is_ok());
        if self.answers.len() > MOST_REMEMBERED {
            self.answers.clear();
        }
    }

    pub fn is_available(&self) -> bool {
        self.session.is_some()
            && self.time_outs < MOST_TIME_OUTS
            && self.questions < self.most_questions
    }

    /// For another attempt at the same proof. Hard questions stay hard, so time-outs still count.
    pub fn renew_questions(&mut self) {
        self.questions = 0;
        self.answers.retain(|_, answer| *answer != Err(Cause::TooLarge));
    }

    /// Whether `term` can be true together with the facts.
    pub fn is_possible(&mut self, terms: &Terms, term: Term) -> Result<bool, Cause> {
        if self.session.is_none() {
            return Err(Cause::NoSolver);
        }
        let (script, _) = script(terms, term, &[]);
        if let Some(answer) = self.answers.get(&script) {
            return answer.clone();
        }
        let answer = self.ask(&script, &[]).map(|model| model.is_some());
        self.answers.insert(script, answer.clone());
        answer
    }

    /// Values of the `wanted` terms with which `term` and the facts are true.
    pub fn example(&mut self, terms: &Terms, term: Term, wanted: &[Term]) -> Option<Vec<u128>> {
        let (script, names) = script(terms, term, wanted);
        self.ask(&script, &names).ok()?
    }

    fn ask(&mut self, script: &str, wanted: &[String]) -> Result<Option<Vec<u128>>, Cause> {
        let session = self.session.as_mut().ok_or(Cause::NoSolver)?;
        self.questions += 1;
        if self.time_outs >= MOST_TIME_OUTS {
            return Err(Cause::TimeOut);
        } else if self.questions > self.most_questions {
            return Err(Cause::TooLarge);
        }
        match session.check(script, wanted) {
            Ok(Answer::Satisfied(values)) => Ok(Some(values)),
            Ok(Answer::Unsatisfiable) => Ok(None),
            Ok(Answer::GaveUp) => {
                self.time_outs += 1;
                Err(Cause::TimeOut)
            }
            Err(error) => Err(Cause::SolverFailed(error.to_string())),
        }
    }
}

/// Also returns the names of the constants that equal the `wanted` terms.
fn script(terms: &Terms, goal: Term, wanted: &[Term]) -> (String, Vec<String>) {
    let asserted: Vec<_> = terms.facts().iter().copied().chain([goal]).collect();
    let (mut used, mut pending) = (BTreeSet::new(), [&asserted, wanted].concat());
    while let Some(term) = pending.pop() {
        if used.insert(term) {
            pending.extend(&terms.node(term).args);
        }
    }
    let mut writer = Writer { terms, used: used.into_iter().collect(), functions: IndexSet::new() };
    let (mut head, mut body) = (String::new(), String::from("(assert"));
    for (number, term) in writer.used.clone().into_iter().enumerate() {
        _ = write!(body, " (let ((t{number} {}))", writer.expression(terms.node(term), &mut head));
    }
    body += " (and true";
    asserted.iter().for_each(|&term| _ = write!(body, " {}", writer.name(term)));
    let names: Vec<_> = (0..wanted.len()).map(|number| format!("w{number}")).collect();
    for (name, &term) in names.iter().zip(wanted) {
        _ = writeln!(head, "(declare-const {name} (_ BitVec {}))", terms.width(term));
        _ = write!(body, " (= {name} {})", writer.bits(term));
    }
    (head + &body + &")".repeat(writer.used.len() + 2), names)
}

struct Writer<'t> {
    terms: &'t Terms,
    /// In order. Terms are named by their place here, so that like questions get the same text.
    used: Vec<Term>,
    functions: IndexSet<(Kind, String)>,
}

impl Writer<'_> {
    fn name(&self, term: Term) -> String {
        format!("t{}", self.used.binary_search(&term).expect("arguments are used too"))
    }

    /// As a bit vector, even if it is a truth value.
    fn bits(&self, term: Term) -> String {
        match self.terms.width(term) {
            1 => format!("(ite {} #b1 #b0)", self.name(term)),
            _ => self.name(term),
        }
    }

    fn extended(&self, term: Term, signed: bool, by: u32) -> String {
        format!("((_ {}_extend {by}) {})", if signed { "sign" } else { "zero" }, self.bits(term))
    }

    fn expression(&mut self, node: &Node, declarations: &mut String) -> String {
        let Node { kind, width, ref args } = *node;
        let operator = match kind {
            Kind::Bits(bits) if width == 1 => return (bits == 1).to_string(),
            Kind::Bits(bits) => return format!("(_ bv{bits} {width})"),
            Kind::Apply(_) if args.is_empty() => return self.function(node, declarations),
            Kind::Apply(_) => &self.function(node, declarations),
            Kind::Not => "not",
            Kind::And => "and",
            Kind::Ite => "ite",
            Kind::Equal => "=",
            Kind::Binary(op) => &format!("bv{}", op.keyword()),
            Kind::Less { signed } => {
                let (a, b) = (self.bits(args[0]), self.bits(args[1]));
                return format!("(bv{}lt {a} {b})", if signed { 's' } else { 'u' });
            }
            Kind::Overflows { op, signed } => return self.overflow(op, signed, args[0], args[1]),
            Kind::Resize { signed } => return self.resized(args[0], signed, width),
        };
        let args: Vec<_> = args.iter().map(|&arg| self.name(arg)).collect();
        format!("({operator} {})", args.join(" "))
    }

    fn function(&mut self, node: &Node, declarations: &mut String) -> String {
        let sort = |width| if width == 1 { "Bool".into() } else { format!("(_ BitVec {width})") };
        let args: Vec<_> = node.args.iter().map(|&arg| sort(self.terms.width(arg))).collect();
        let signature = format!("({}) {}", args.join(" "), sort(node.width));
        let (number, is_new) = self.functions.insert_full((node.kind, signature.clone()));
        if is_new {
            _ = writeln!(declarations, "(declare-fun f{number} {signature})");
        }
        format!("f{number}")
    }

    /// The result differs from that at a width where all results fit.
    fn overflow(&self, op: BinaryOp, signed: bool, a: Term, b: Term) -> String {
        let spare = if op == BinaryOp::Mul { self.terms.width(a) } else { 1 };
        let (op, extend) = (op.keyword(), if signed { "sign" } else { "zero" });
        let narrow = format!("(bv{op} {} {})", self.bits(a), self.bits(b));
        let [a, b] = [a, b].map(|term| self.extended(term, signed, spare));
        format!("(distinct (bv{op} {a} {b}) ((_ {extend}_extend {spare}) {narrow}))")
    }

    fn resized(&self, term: Term, signed: bool, width: u32) -> String {
        match width.checked_sub(self.terms.width(term)) {
            Some(more) => self.extended(term, signed, more),
            None if width == 1 => format!("(= ((_ extract 0 0) {}) #b1)", self.name(term)),
            None => format!("((_ extract {} 0) {})", width - 1, self.name(term)),
        }
    }
}
