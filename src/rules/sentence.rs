//! Explanations that cost next to nothing until someone reads them.

use smallvec::SmallVec;

use crate::analysis::speculation::Hazard;
use crate::analysis::vocabulary::Unknown;
use crate::ir::{BlockId, Function, InstId, Int, LARGE, Printer, Type, Value};

/// A list is cut short after this many members, and an instruction after this many characters.
const LONGEST_LIST: usize = 6;
const LONGEST_CODE: usize = 100;

/// Fixed words with a `{}` for each fact. Make one with [`sentence!`](crate::sentence).
#[derive(Debug, Clone)]
pub struct Sentence {
    words: &'static str,
    facts: SmallVec<[Fact; 3]>,
}

/// Something that a sentence mentions.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Fact {
    /// Reads `%label`.
    Block(BlockId),
    /// Reads as the whole instruction, in backquotes.
    Inst(InstId),
    /// Reads `%name`, or as the constant.
    Value(Value),
    /// Reads as a number.
    Number(i64),
    /// Reads as it is.
    Words(&'static str),
    /// Reads "a, b and c".
    List(Vec<Fact>),
    /// Reads as part of the sentence.
    Clause(Box<Sentence>),
}

/// A [`Sentence`]: `sentence!("{} jumps to {}", block, target)`.
#[macro_export]
macro_rules! sentence {
    ($words:literal $(, $fact:expr)* $(,)?) => {{
        // Never run: it has the compiler count the facts against the `{}`s.
        let _ = || format!($words $(, stringify!($fact))*);
        $crate::Sentence::new($words, [$($crate::Fact::from($fact)),*])
    }};
}

impl Sentence {
    #[doc(hidden)]
    pub fn new(words: &'static str, facts: impl IntoIterator<Item = Fact>) -> Self {
        Self { words, facts: facts.into_iter().collect() }
    }

    /// Without the facts, so the same for all that one guard says.
    pub(crate) fn words(&self) -> &'static str {
        self.words
    }

    /// In words, with names as they are in `f`.
    pub(crate) fn spell(&self, f: &Function) -> String {
        let mut facts = self.facts.iter().map(|fact| fact.spell(f));
        self.words
            .split("{}")
            .map(|words| words.to_owned() + &facts.next().unwrap_or_default())
            .collect()
    }

    /// The blocks that it names, in order, and the instructions. With `abridged`, those that a
    /// long list only counts are left out.
    pub(crate) fn mentions(&self, abridged: bool) -> (Vec<BlockId>, Vec<InstId>) {
        let (mut blocks, mut insts) = (Vec::new(), Vec::new());
        let mut pending: Vec<_> = self.facts.iter().rev().collect();
        while let Some(fact) = pending.pop() {
            match fact {
                Fact::Block(block) => blocks.push(*block),
                Fact::Inst(inst) | Fact::Value(Value::Inst(inst)) => insts.push(*inst),
                Fact::List(members) if abridged => pending.extend(shown(members).iter().rev()),
                Fact::List(members) => pending.extend(members.iter().rev()),
                Fact::Clause(clause) => pending.extend(clause.facts.iter().rev()),
                _ => {}
            }
        }
        (blocks, insts)
    }
}

impl Fact {
    fn spell(&self, f: &Function) -> String {
        match self {
            Self::Block(block) => format!("%{}", f.label(*block)),
            Self::Inst(inst) => {
                format!("`{}`", shortened(Printer::new(f).abridged_code(*inst, LARGE).take_line()))
            }
            Self::Value(value) => shortened(Printer::new(f).value(*value).take()),
            Self::Number(number) => number.to_string(),
            Self::Words(words) => (*words).to_owned(),
            Self::Clause(clause) => clause.spell(f),
            Self::List(members) => {
                let mut names: Vec<_> =
                    shown(members).iter().map(|member| member.spell(f)).collect();
                let last = if names.len() < members.len() {
                    Some(format!("{} more", members.len() - names.len()))
                } else {
                    names.pop()
                };
                match last {
                    None => "nothing".to_owned(),
                    Some(only) if names.is_empty() => only,
                    Some(last) => format!("{} and {last}", names.join(", ")),
                }
            }
        }
    }
}

fn shown(members: &[Fact]) -> &[Fact] {
    if members.len() > LONGEST_LIST { &members[..LONGEST_LIST - 1] } else { members }
}

fn shortened(code: String) -> String {
    code.char_indices()
        .nth(LONGEST_CODE)
        .map_or_else(|| code.clone(), |(cut, _)| format!("{}…", &code[..cut]))
}

macro_rules! facts_from {
    ($($source:ty => $make:expr),* $(,)?) => {
        $(impl From<$source> for Fact {
            fn from(source: $source) -> Self {
                ($make)(source)
            }
        })*
    };
}

facts_from! {
    BlockId => Fact::Block,
    InstId => Fact::Inst,
    Value => Fact::Value,
    Int => |int| Fact::Value(Value::from(int)),
    Type => |ty: Type| Fact::Words(internment::Intern::new(ty.to_string()).as_ref().as_str()),
    Hazard => |hazard| match hazard {
        Hazard::Unknown(unknown) => Fact::from(unknown),
        _ => Fact::Words(hazard.words()),
    },
    Unknown => |Unknown { kind, name }| {
        sentence!("has the {} `{}`, which cfglens does not know", kind, name).into()
    },
    bool => |truth| Fact::Words(if truth { "true" } else { "false" }),
    &'static str => Fact::Words,
    Sentence => |clause| Fact::Clause(Box::new(clause)),
    i64 => Fact::Number,
    u32 => |number: u32| Fact::Number(number.into()),
    u64 => |number: u64| Fact::Number(number.try_into().unwrap_or(i64::MAX)),
    usize => |number: usize| Fact::from(number as u64),
}

impl<T: Into<Fact> + Copy> From<&[T]> for Fact {
    fn from(members: &[T]) -> Self {
        Self::List(members.iter().map(|&member| member.into()).collect())
    }
}
