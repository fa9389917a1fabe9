//! What would change a branch's fate. Each candidate is compiled, and offered only if it works.

use rayon::prelude::*;

use super::answer::{Branch, Fate, Kind, Remedy};
use super::atlas::Atlas;
use super::compiler::Compiler;
use crate::Module;
use crate::ir::{Function, InstId, Metadata, Op, Weights};
use crate::pipeline::Input;
use crate::text::assembly::{Effect, machine_instructions};
use crate::text::{functions, locals, span_in, spliced};
use crate::tools::Language;

/// The weights that `__builtin_expect` stands for.
const LIKELY: [u32; 2] = [2000, 1];

/// Flags, with what they do.
const AGAINST_BACK_END_JUMPS: [(&str, &str); 3] = [
    ("-x86-cmov-converter=false", "Stop x86's back end from turning conditional moves into jumps"),
    ("-disable-cgp-select2branch", "Stop `codegenprepare` from turning selects into branches"),
    ("-disable-select-optimize", "Turn `select-optimize` off"),
];
const AGAINST_COPIES_OF_LOOPS: [(&str, &str); 2] = [
    ("-unroll-runtime=false", "Do not unroll loops whose number of trips is unknown"),
    (
        "-vectorize-loops=false -interleave-loops=false -unroll-runtime=false",
        "Neither vectorise nor unroll such loops",
    ),
];
const FOR_JUMPS: [(&str, &str); 2] = [
    (
        "-two-entry-phi-node-folding-threshold=0 -phi-node-folding-threshold=0 -speculate-one-expensive-inst=false",
        "Give simplifycfg no budget for speculating",
    ),
    ("-x86-cmov-converter-force-all", "Have x86's back end turn all conditional moves into jumps"),
];

struct Candidate {
    change: String,
    flags: Vec<String>,
    /// In place of the module as loaded.
    text: Option<String>,
}

pub struct Trials<'a> {
    pub compiler: &'a Compiler,
    pub atlas: &'a Atlas,
    pub module: &'a Module,
    pub functions: &'a [Function],
    pub language: Option<Language>,
    /// How many jumps the whole assembly has.
    pub all_jumps: usize,
}

impl Trials<'_> {
    pub fn remedies(&self, index: usize, branch: &Branch) -> Vec<Remedy> {
        let mut candidates = flags_for(branch);
        candidates.extend(self.hints(branch));
        candidates.extend(self.promise(branch));
        let attempts = candidates.into_par_iter().filter_map(|it| self.attempt(index, branch, it));
        let mut remedies: Vec<_> = attempts.collect();
        // More flags for the same result are not worth offering.
        remedies.dedup_by(|later, earlier| {
            let flags = later.flag.as_ref().zip(earlier.flag.as_ref());
            later.jumps == earlier.jumps && flags.is_some_and(|(more, fewer)| more.contains(fewer))
        });
        remedies
    }

    /// A flag that this target lacks fails to compile, and is no remedy.
    fn attempt(&self, index: usize, branch: &Branch, candidate: Candidate) -> Option<Remedy> {
        let changed = candidate.text.map(|text| Input::Bytes(text.into_bytes()));
        let (_, assembly) = self.compiler.compile(changed.as_ref(), &candidate.flags).ok()?;
        let (mut jumps, mut moves, mut all_jumps) = (0, 0, 0);
        for inst in machine_instructions(&assembly) {
            let position = inst.source.and_then(|it| self.atlas.position(&it));
            let is_its = position.and_then(|it| self.atlas.branch_near(it)) == Some(index);
            all_jumps += usize::from(inst.effect.is_jump());
            jumps += usize::from(is_its && inst.effect.is_jump());
            moves += usize::from(is_its && inst.effect == Effect::ConditionalMove);
        }
        // A jump that has only lost its position is not gone. But one that is gone may let its loop
        // be vectorised, which adds others.
        let works = match branch.jumps() {
            0 => jumps > 0,
            before => jumps < before && (all_jumps < self.all_jumps || moves > branch.moves()),
        };
        let flag = (!candidate.flags.is_empty()).then(|| self.spelled(&candidate.flags));
        works.then_some(Remedy { change: candidate.change, flag, jumps, moves })
    }

    fn spelled(&self, flags: &[String]) -> String {
        let spell = |flag: &String| match self.language {
            Some(Language::Rust) => format!("-Cllvm-args={flag}"),
            Some(_) => format!("-mllvm {flag}"),
            None => flag.clone(),
        };
        flags.iter().map(spell).collect::<Vec<_>>().join(" ")
    }

    /// `__builtin_unpredictable` for a jump, and `__builtin_expect` for a select. The front end
    /// makes metadata of both, so that is what is added.
    fn hints(&self, branch: &Branch) -> Vec<Candidate> {
        let name = |c: &str, rust: &str, ir: &str| match self.language {
            Some(Language::Rust) => rust.to_owned(),
            Some(_) => c.to_owned(),
            None => ir.to_owned(),
        };
        if !matches!(branch.kind, Kind::Test | Kind::Select) {
            return Vec::new();
        } else if branch.jumps() > 0 {
            let change = name(
                "Wrap the condition in `__builtin_unpredictable`",
                "Mark the choice as unpredictable, as `std::hint::select_unpredictable` does",
                "Mark it `!unpredictable`",
            );
            let mark = |f: &mut Function, inst| {
                f.set_metadata(inst, "unpredictable", Some(Metadata::tuple(&[])))
            };
            return vec![self.edited(branch, change, mark)];
        }
        let (function, inst) = branch.sites[0];
        let how = name(
            "with `__builtin_expect`",
            "with `std::hint::cold_path` on the other",
            "with branch weights",
        );
        let expecting = |side: usize| {
            let change = format!(
                "Say that {} is likely, {how}",
                self.side(&self.functions[function], inst, side)
            );
            let counts = vec![LIKELY[side], LIKELY[1 - side]];
            self.edited(branch, change, |f, inst| {
                f.set_weights(inst, Weights { counts: counts.clone(), expected: true })
            })
        };
        vec![expecting(0), expecting(1)]
    }

    /// Not "true" or "false": the front end swaps the targets for a `!`.
    fn side(&self, f: &Function, inst: InstId, side: usize) -> String {
        if f[inst].op != Op::Branch {
            return ["its first value", "its second value"][side].to_owned();
        }
        let target = f.successor(f.block_of(inst), side);
        let line = f.insts(target).find_map(|inst| self.atlas.position_of(f, inst));
        match line.filter(|_| self.language.is_some()) {
            Some(at) => format!("the way to line {}, column {}", at.line, at.column),
            None => format!("the way to %{}", f.label(target)),
        }
    }

    fn edited(
        &self,
        branch: &Branch,
        change: String,
        edit: impl Fn(&mut Function, InstId),
    ) -> Candidate {
        let edit_all = |sites: &[(usize, InstId)]| {
            let mut f = self.functions[sites[0].0].clone();
            for &(_, inst) in sites {
                if matches!(f[inst].op, Op::Branch | Op::Select) {
                    edit(&mut f, inst);
                }
            }
            f
        };
        let changed: Vec<_> = branch.sites.chunk_by(|a, b| a.0 == b.0).map(edit_all).collect();
        Candidate { change, flags: Vec::new(), text: Some(self.module.print_with(&changed)) }
    }

    /// That the parameter which a refused load goes through can always be read.
    fn promise(&self, branch: &Branch) -> Option<Candidate> {
        let copy = branch.copies.iter().find(|copy| copy.reason.is_some())?;
        let (name, bytes, align) = copy.reason.as_ref()?.access.as_ref()?;
        let text = self.module.text();
        let header = functions(text).find(|it| it.name() == copy.holder)?.header;
        let (_, parameter) = locals(header).find(|(_, local)| local.get(1..) == Some(name))?;
        let start = span_in(text, parameter).start;
        let attributes = format!("noundef align {align} dereferenceable({bytes}) ");
        let way = match self.language {
            Some(Language::C) => format!(", as the parameter `{name}[static 1]` does"),
            Some(_) => ", as a reference does".to_owned(),
            None => String::new(),
        };
        let change = format!("Promise that `{name}` is dereferenceable, and so never null{way}");
        Some(Candidate {
            change,
            flags: Vec::new(),
            text: Some(spliced(text, std::iter::once((start..start, &attributes)))),
        })
    }
}

fn flags_for(branch: &Branch) -> Vec<Candidate> {
    let listed: &[_] = match (branch.fate, branch.kind) {
        (Fate::SelectToJump, _) | (_, Kind::Added) => &AGAINST_BACK_END_JUMPS,
        (_, Kind::LoopTest) if branch.jumps() > 1 => &AGAINST_COPIES_OF_LOOPS,
        (Fate::Select | Fate::Merged, _) => &FOR_JUMPS,
        _ => &[],
    };
    let words = |flags: &str| flags.split(' ').map(str::to_owned).collect();
    let mut all: Vec<(Vec<String>, &str)> =
        listed.iter().map(|(flags, change)| (words(flags), *change)).collect();
    if let Some(reason) = branch.reason().filter(|reason| !reason.flags.is_empty()) {
        let staying = [reason.flags.clone(), words(AGAINST_BACK_END_JUMPS[0].0)].concat();
        all.push((reason.flags.clone(), "Lift the limit that refused"));
        all.push((
            staying,
            "Lift the limit that refused, and stop x86's back end from making a jump again",
        ));
    }
    let candidate =
        |(flags, change): (_, &str)| Candidate { change: change.to_owned(), flags, text: None };
    all.into_iter().map(candidate).collect()
}
