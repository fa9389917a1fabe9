//! Terms over bit vectors, and the facts that hold on one path.
//!
//! Terms are hash-consed and simplified as they are built, so most questions are settled by
//! comparing two numbers. A term of width 1 is a truth value.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::ir::{BinaryOp, Int, Name, Op, Type, Value};

/// A term is newer, and so larger, than its arguments.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub u32);

pub const FALSE: Term = Term(0);
pub const TRUE: Term = Term(1);

/// Below this depth, old terms are not simplified again.
const DEEPEST_REWRITE: u32 = 100;

/// The name of a variable, or of a function about which nothing is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Symbol {
    Fresh(u32),
    Constant(Value),
    Global(&'static Name),
    Operation(Op, Type),
    Intrinsic(&'static str),
    /// A property, of the arguments and of whatever the two numbers stand for.
    Property(&'static str, u32, u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Bits(u128),
    Apply(Symbol),
    Not,
    And,
    Ite,
    Equal,
    Less {
        signed: bool,
    },
    Binary(BinaryOp),
    /// Of an `add`, a `sub` or a `mul`.
    Overflows {
        op: BinaryOp,
        signed: bool,
    },
    Resize {
        signed: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Node {
    pub kind: Kind,
    pub width: u32,
    pub args: SmallVec<[Term; 4]>,
}

pub struct Terms {
    nodes: IndexSet<Node, FxBuildHasher>,
    facts: Vec<Term>,
    /// The constants that the facts make of some terms.
    known: IndexMap<Term, Term, FxBuildHasher>,
    resolved: FxHashMap<Term, Term>,
    variables: u32,
}

impl Terms {
    pub fn new() -> Self {
        let nodes = IndexSet::with_capacity_and_hasher(128, FxBuildHasher);
        let (facts, known, resolved) = Default::default();
        let mut terms = Self { nodes, facts, known, resolved, variables: 0 };
        assert_eq!([terms.number(1, 0), terms.number(1, 1)], [FALSE, TRUE]);
        terms
    }

    pub fn node(&self, term: Term) -> &Node {
        &self.nodes[term.0 as usize]
    }

    pub fn width(&self, term: Term) -> u32 {
        self.node(term).width
    }

    pub fn constant(&self, term: Term) -> Option<Int> {
        let Node { kind: Kind::Bits(bits), width, .. } = *self.node(term) else { return None };
        Some(Int::new(width, bits))
    }

    pub fn int(&mut self, int: Int) -> Term {
        let (kind, args) = (Kind::Bits(int.unsigned()), SmallVec::new());
        Term(self.nodes.insert_full(Node { kind, width: int.width(), args }).0 as u32)
    }

    pub fn number(&mut self, width: u32, bits: u128) -> Term {
        self.int(Int::new(width, bits))
    }

    pub fn fresh_symbol(&mut self) -> Symbol {
        self.variables += 1;
        Symbol::Fresh(self.variables)
    }

    pub fn fresh(&mut self, width: u32) -> Term {
        let symbol = self.fresh_symbol();
        self.apply(symbol, width, &[])
    }

    pub fn apply(&mut self, symbol: Symbol, width: u32, args: &[Term]) -> Term {
        self.build(Kind::Apply(symbol), width, args)
    }

    pub fn property(&mut self, name: &'static str, args: &[Term]) -> Term {
        self.apply(Symbol::Property(name, 0, 0), 1, args)
    }

    pub fn not(&mut self, a: Term) -> Term {
        self.build(Kind::Not, 1, &[a])
    }

    pub fn and(&mut self, a: Term, b: Term) -> Term {
        self.build(Kind::And, 1, &[a.min(b), a.max(b)])
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        if a == FALSE || b == FALSE {
            return self.current(a.max(b));
        }
        let neither = self.neither(a, b);
        self.not(neither)
    }

    pub fn neither(&mut self, a: Term, b: Term) -> Term {
        let (a, b) = (self.not(a), self.not(b));
        self.and(a, b)
    }

    pub fn any(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(FALSE, |any, term| self.or(any, term))
    }

    pub fn ite(&mut self, condition: Term, a: Term, b: Term) -> Term {
        self.build(Kind::Ite, self.width(a), &[condition, a, b])
    }

    pub fn equal(&mut self, a: Term, b: Term) -> Term {
        self.build(Kind::Equal, 1, &[a, b])
    }

    pub fn differ(&mut self, a: Term, b: Term) -> Term {
        let equal = self.equal(a, b);
        self.not(equal)
    }

    pub fn is(&mut self, a: Term, bits: u128) -> Term {
        let constant = self.number(self.width(a), bits);
        self.equal(a, constant)
    }

    pub fn less(&mut self, signed: bool, a: Term, b: Term) -> Term {
        self.build(Kind::Less { signed }, 1, &[a, b])
    }

    /// Unsigned. `bound` need not fit the width.
    pub fn below(&mut self, a: Term, bound: u128) -> Term {
        let constant = Int::new(self.width(a), bound);
        if constant.unsigned() != bound {
            return TRUE;
        }
        let constant = self.int(constant);
        self.less(false, a, constant)
    }

    pub fn is_negative(&mut self, a: Term) -> Term {
        let zero = self.number(self.width(a), 0);
        self.less(true, a, zero)
    }

    pub fn binary(&mut self, op: BinaryOp, a: Term, b: Term) -> Term {
        self.build(Kind::Binary(op), self.width(a), &[a, b])
    }

    pub fn binary_with(&mut self, op: BinaryOp, a: Term, bits: u128) -> Term {
        let constant = self.number(self.width(a), bits);
        self.binary(op, a, constant)
    }

    pub fn overflows(&mut self, op: BinaryOp, signed: bool, a: Term, b: Term) -> Term {
        self.build(Kind::Overflows { op, signed }, 1, &[a, b])
    }

    pub fn resize(&mut self, signed: bool, a: Term, width: u32) -> Term {
        self.build(Kind::Resize { signed: signed && width > self.width(a) }, width, &[a])
    }

    /// The term as a base and a constant that is added to it.
    pub fn split_offset(&self, term: Term) -> (Term, Int) {
        let Node { kind, width, args } = self.node(term);
        let offset = (*kind == Kind::Binary(BinaryOp::Add)).then(|| self.constant(args[1]));
        offset.flatten().map_or((term, Int::new(*width, 0)), |offset| (args[0], offset))
    }

    fn build(&mut self, kind: Kind, width: u32, args: &[Term]) -> Term {
        let args = args.iter().map(|&arg| self.current(arg)).collect();
        let mut node = Node { kind, width, args };
        self.order_arguments(&mut node);
        let simpler = self.simplify(&node);
        let term = simpler.unwrap_or_else(|| Term(self.nodes.insert_full(node).0 as u32));
        self.current(term)
    }

    /// Where the order does not matter, a constant comes last.
    fn order_arguments(&self, node: &mut Node) {
        let commutes = match node.kind {
            Kind::Binary(op) | Kind::Overflows { op, .. } => op.is_commutative(),
            kind => kind == Kind::Equal,
        };
        if commutes {
            node.args.sort_by_key(|&arg| (self.constant(arg).is_some(), arg));
        }
    }
}

/// Facts.
impl Terms {
    pub fn facts(&self) -> &[Term] {
        &self.facts
    }

    /// The constant that the term is known to be, or else the term.
    pub fn current(&self, term: Term) -> Term {
        self.known.get(&term).copied().unwrap_or(term)
    }

    /// The term, simplified again with all that has been learned since it was built.
    pub fn resolve(&mut self, term: Term) -> Term {
        self.rewrite(term, DEEPEST_REWRITE)
    }

    fn rewrite(&mut self, term: Term, depth: u32) -> Term {
        let term = self.current(term);
        if depth == 0 || self.node(term).args.is_empty() {
            return term;
        }
        if let Some(&resolved) = self.resolved.get(&term) {
            return resolved;
        }
        let Node { kind, width, args } = self.node(term).clone();
        let new: SmallVec<[_; 4]> = args.iter().map(|&arg| self.rewrite(arg, depth - 1)).collect();
        let resolved = if new == args { term } else { self.build(kind, width, &new) };
        self.resolved.insert(term, resolved);
        resolved
    }

    /// Adds a fact. False if it plainly contradicts the others.
    #[must_use]
    pub fn assume(&mut self, fact: Term) -> bool {
        let resolved = self.resolve(fact);
        if resolved > TRUE {
            self.facts.push(resolved);
            self.learn(resolved, true);
            self.learn(fact, true);
            self.resolved.clear();
        }
        resolved != FALSE
    }

    fn learn(&mut self, term: Term, is_true: bool) {
        let mut pending = vec![(term, is_true)];
        while let Some((term, is_true)) = pending.pop() {
            if term <= TRUE || self.known.contains_key(&term) {
                continue;
            }
            self.known.insert(term, if is_true { TRUE } else { FALSE });
            match (self.node(term).kind, &self.node(term).args[..]) {
                (Kind::Not, &[inner]) => pending.push((inner, !is_true)),
                (Kind::And, &[a, b]) if is_true => pending.extend([(a, true), (b, true)]),
                (Kind::Equal, &[a, b]) if is_true && self.constant(b).is_some() => {
                    self.known.entry(a).or_insert(b);
                }
                _ => {}
            }
        }
    }

    /// Whether simplifying alone shows that `goal` holds wherever `premise` does.
    pub fn plainly_implies(&mut self, premise: Term, goal: Term) -> bool {
        let (facts, known) = (self.facts.len(), self.known.len());
        let holds = !self.assume(premise) || self.resolve(goal) == TRUE;
        if self.facts.len() > facts {
            self.facts.truncate(facts);
            self.known.truncate(known);
            self.resolved.clear();
        }
        holds
    }
}
