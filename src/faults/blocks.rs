//! Cutting a body into blocks, and numbering what has no name, as LLVM's parser does.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{Definition, key, shown};
use super::{Finding, Source};
use crate::text::listing::FaultKind;
use crate::text::written::{Function, Instruction, Statement};

pub struct Body<'a, 't> {
    pub source: &'a Source<'t>,
    /// At least one.
    pub blocks: Vec<Block<'a, 't>>,
    /// Blocks and values share their names. Each has its definitions in order.
    pub names: FxHashMap<Cow<'t, str>, Vec<Definition<'t>>>,
}

pub struct Block<'a, 't> {
    /// As LLVM would print it.
    pub label: String,
    /// Its label in the text, or else its first token.
    pub at: &'t str,
    pub instructions: Vec<&'a Instruction<'t>>,
    /// The position of its first terminator.
    end: Option<usize>,
}

impl<'a, 't> Block<'a, 't> {
    pub fn terminator(&self) -> Option<&'a Instruction<'t>> {
        self.end.map(|at| self.instructions[at])
    }

    pub fn ends_well(&self) -> bool {
        self.end.is_some_and(|at| at + 1 == self.instructions.len())
    }
}

impl<'a, 't> Body<'a, 't> {
    pub fn new(function: &'a Function<'t>, source: &'a Source<'t>) -> Self {
        let body = Self { source, blocks: Vec::new(), names: FxHashMap::default() };
        let mut cutter = Cutter { body, survey: Survey::of(function), next_number: 0 };
        for &name in &function.parameters {
            cutter.define(name, Definition::Parameter(name.unwrap_or(function.printed_name)));
        }
        for (at, statement) in function.statements.iter().enumerate() {
            let rest = &function.statements[at + 1..];
            match statement {
                Statement::Label(label) => cutter.start_block(Some(label), label),
                Statement::LabelComment(number) => cutter.follow_comment(number, rest),
                Statement::Instruction(instruction) => cutter.add(instruction, rest),
            }
        }
        if cutter.body.blocks.is_empty() {
            cutter.start_block(None, function.printed_name);
        }
        cutter.body
    }

    pub fn definitions(&self, name: &str) -> &[Definition<'t>] {
        self.names.get(key(name).as_ref()).map_or(&[], Vec::as_slice)
    }

    /// The first, if there are several.
    pub fn block_named(&self, name: &str) -> Option<usize> {
        self.definitions(name).iter().find_map(Definition::block)
    }

    /// One for each slot whose label exists.
    pub fn successors(&self, block: usize) -> impl Iterator<Item = usize> {
        let targets = self.blocks[block].terminator().into_iter().flat_map(Instruction::targets);
        targets.filter_map(|name| self.block_named(name))
    }

    /// Then there is no telling where the edges were meant to go.
    pub fn has_duplicate_labels(&self) -> bool {
        self.names.values().any(|all| all.iter().filter_map(Definition::block).count() > 1)
    }

    /// Each with its block and its position there.
    pub fn instructions(&self) -> impl Iterator<Item = ((usize, usize), &'a Instruction<'t>)> {
        self.blocks.iter().enumerate().flat_map(|(number, block)| {
            block.instructions.iter().enumerate().map(move |(at, &it)| ((number, at), it))
        })
    }
}

/// What the whole function says about names.
#[derive(Default)]
struct Survey<'t> {
    defined: FxHashSet<Cow<'t, str>>,
    used_as_labels: FxHashSet<Cow<'t, str>>,
    blocks_with_phis: FxHashSet<Cow<'t, str>>,
}

impl<'t> Survey<'t> {
    fn of(function: &Function<'t>) -> Self {
        let mut survey = Self::default();
        for statement in &function.statements {
            match statement {
                Statement::Label(label) => survey.defined.extend([key(label)]),
                Statement::LabelComment(_) => {}
                Statement::Instruction(it) => {
                    survey.defined.extend(it.result().map(key));
                    let sources = it.phi_entries().into_iter().flatten().map(|entry| entry.block);
                    survey.used_as_labels.extend(it.targets().chain(sources).map(key));
                }
            }
        }
        for pair in function.statements.windows(2) {
            if let [Statement::Label(label), Statement::Instruction(first)] = pair
                && first.opcode() == "phi"
            {
                survey.blocks_with_phis.insert(key(label));
            }
        }
        survey
    }

    /// Whether a branch or a phi needs an unnamed block to have this number.
    fn wants(&self, number: &str) -> bool {
        self.used_as_labels.contains(number) && !self.defined.contains(number)
    }
}

struct Cutter<'a, 't> {
    body: Body<'a, 't>,
    survey: Survey<'t>,
    next_number: u64,
}

impl<'a, 't> Cutter<'a, 't> {
    /// Returns the name, which is the next number if none is given.
    fn define(&mut self, name: Option<&'t str>, definition: Definition<'t>) -> String {
        let known_as = name.map_or_else(|| self.next_number.to_string().into(), key);
        let label = name.map_or(&*known_as, shown).to_owned();
        // Where the text gives that number to something else, it means that.
        if name.is_some() || !self.survey.defined.contains(&known_as) {
            if let Ok(number) = known_as.parse::<u32>() {
                self.next_number = u64::from(number) + 1;
            }
            self.body.names.entry(known_as).or_default().push(definition);
        }
        label
    }

    fn start_block(&mut self, name: Option<&'t str>, at: &'t str) {
        let label = self.define(name, Definition::Block(self.body.blocks.len(), at));
        self.body.blocks.push(Block { label, at, instructions: Vec::new(), end: None });
    }

    fn is_between_blocks(&self) -> bool {
        self.body.blocks.last().is_none_or(|block| block.end.is_some())
    }

    /// LLVM ignores the comment, so in edited text it may be out of date.
    fn follow_comment(&mut self, number: &'t str, rest: &[Statement]) {
        let is_free =
            !self.survey.defined.contains(number) && !self.body.names.contains_key(number);
        let next = self.next_number.to_string();
        let is_believed = match self.is_between_blocks() {
            true => number == next || self.survey.wants(number) && !self.survey.wants(&next),
            false => self.survey.wants(number),
        };
        let has_code = matches!(rest.first(), Some(Statement::Instruction(_)));
        if is_free && is_believed && (has_code || self.survey.wants(number)) {
            self.start_block(Some(number), number);
        }
    }

    fn add(&mut self, instruction: &'a Instruction<'t>, rest: &[Statement<'t>]) {
        let at = instruction.ends()[0];
        let last = self.body.blocks.last();
        if last.is_none_or(|it| it.ends_well() && self.makes_valid_block(instruction, rest)) {
            self.start_block(None, at);
        }
        let number = self.body.blocks.len() - 1;
        let block = &mut self.body.blocks[number];
        let site = (number, block.instructions.len());
        block.end = block.end.or(instruction.is_terminator().then_some(site.1));
        block.instructions.push(instruction);
        if instruction.result().is_some() || instruction.gives_value() {
            self.define(instruction.result(), Definition::Instruction(site, at));
        }
    }

    /// Code after a terminator starts an unnamed block. Where that block could not be valid, and
    /// nothing refers to it, the writer cannot have meant one.
    fn makes_valid_block(&self, first: &Instruction<'t>, rest: &[Statement<'t>]) -> bool {
        let number = self.next_number.to_string();
        let rest = rest.iter().take_while(|it| !matches!(it, Statement::Label(_)));
        let rest = rest.filter_map(|statement| match statement {
            Statement::Instruction(instruction) => Some(instruction),
            _ => None,
        });
        let feeds_phi = |terminator: &Instruction| {
            terminator.targets().any(|it| self.survey.blocks_with_phis.contains(key(it).as_ref()))
        };
        let terminator = [first].into_iter().chain(rest).find(|it| it.is_terminator());
        self.survey.wants(&number)
            || !self.survey.defined.contains(number.as_str())
                && terminator.is_some_and(|it| !feeds_phi(it))
    }
}

/// Each block ends with its only terminator.
pub fn check<'t>(body: &Body<'_, 't>) -> Vec<Finding<'t>> {
    let line = |instruction: &Instruction| body.source.line(instruction.ends()[0]);
    let fault = |(number, block): (usize, &Block<'_, 't>)| {
        let Block { label, at, instructions, end } = block;
        if let Some(end) = *end {
            let (terminator, stray) = (instructions[end], instructions.get(end + 1)?);
            let (opcode, line) = (terminator.opcode(), line(terminator));
            let message =
                format!("this comes after the `{opcode}` on line {line}, which ends %{label}");
            let kind = FaultKind::CodeAfterTerminator;
            return Some(Finding::new(kind, (number, end + 1), stray.ends()[0], message));
        }
        let message = match instructions.last() {
            None => format!("%{label} has no terminator: it is empty"),
            Some(last) => format!(
                "%{label} has no terminator, such as `br` or `ret`, after the `{}` on line {}",
                last.opcode(),
                line(last)
            ),
        };
        let is_unlabelled = instructions.first().is_some_and(|it| std::ptr::eq(it.ends()[0], *at));
        let at = instructions.last().filter(|_| is_unlabelled).map_or(*at, |it| it.ends()[0]);
        let finding = Finding::new(FaultKind::MissingTerminator, (number, 0), at, message);
        Some(Finding { instruction: instructions.len().checked_sub(1), ..finding })
    };
    body.blocks.iter().enumerate().filter(|(_, it)| !it.ends_well()).filter_map(fault).collect()
}
