//! Fills a random graph with code. The vocabulary is small, so that blocks often resemble each
//! other and tests often imply each other, which is what rules feed on.

use std::fmt::Write;

use fastrand::Rng;

use super::graph::{Exit, Graph};

/// Starts the lines that only the reference copy runs: they report undefined behaviour beforehand.
pub const GUARD: &str = "; guard: ";

const KINDS_OF_INSTRUCTION: u8 = 18;
const PREDICATES: [&str; 11] =
    ["eq", "eq", "eq", "eq", "ne", "ne", "ult", "ugt", "slt", "sgt", "sle"];
const OPERATIONS: [&str; 8] = ["add", "add", "sub", "and", "or", "xor", "mul", "and"];

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Bool,
    Int,
    Pointer,
}

impl Type {
    fn name(self) -> &'static str {
        ["i1", "i32", "ptr"][self as usize]
    }
}

type Values = Vec<(Type, String)>;

struct Writer<'a> {
    rng: &'a mut Rng,
    name: &'a str,
    graph: &'a Graph,
    /// Out of 8: how often a block is empty, and how often a phi's input is a constant.
    emptiness: u8,
    constancy: u8,
    /// The kind of half of this function's instructions.
    favourite: u8,
    /// The values that the current block may use, oldest first.
    scope: Values,
    count: usize,
    text: String,
}

/// A constant of the kind that the generated code compares with.
pub fn small_number(rng: &mut Rng) -> i32 {
    match rng.u8(..16) {
        0 => [i32::MIN, i32::MAX, 255, 256, 64, 32, 16][rng.usize(..7)],
        1..=5 => rng.i32(-3..13),
        _ => rng.i32(0..5),
    }
}

pub fn random(rng: &mut Rng, name: &str) -> String {
    let graph = Graph::random(rng);
    // Lookup tables need every arm empty and every input constant, which chance alone rarely gives.
    let (emptiness, constancy) =
        if rng.u8(..4) == 0 { (8, 8) } else { (rng.u8(1..8), rng.u8(2..8)) };
    let favourite = rng.u8(..KINDS_OF_INSTRUCTION);
    let (scope, text) = (Vec::new(), String::new());
    let mut writer =
        Writer { rng, name, graph: &graph, emptiness, constancy, favourite, scope, count: 0, text };
    let arguments =
        [(Type::Pointer, "%p"), (Type::Int, "%c"), (Type::Int, "%b"), (Type::Int, "%a")];

    // Bodies first: a phi's inputs come from the scopes at the ends of other blocks.
    let (mut blocks, mut scopes) = (Vec::new(), Vec::<Values>::new());
    for node in 0..graph.nodes.len() {
        writer.scope = match graph.earlier_dominators(node).last() {
            Some(&dominator) => scopes[dominator].clone(),
            None => arguments.map(|(ty, name)| (ty, name.to_owned())).to_vec(),
        };
        let phis = writer.declare_phis(node);
        writer.body(node);
        blocks.push((phis, std::mem::take(&mut writer.text)));
        scopes.push(writer.scope.clone());
    }
    let mut text = format!(
        "define i32 @{name}(i32 %a, i32 %b, i32 %c, ptr %p) personality ptr @__gxx_personality_v0 {{\n"
    );
    for (node, (phis, body)) in blocks.iter().enumerate() {
        writeln!(text, "n{node}:").unwrap();
        text.extend(phis.iter().map(|(ty, name)| writer.phi(node, *ty, name, &scopes)));
        text.push_str(body);
    }
    text + "}\n"
}

impl Writer<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn line(&mut self, line: impl AsRef<str>) {
        writeln!(self.text, "  {}", line.as_ref()).unwrap();
    }

    fn fresh(&mut self) -> String {
        self.count += 1;
        format!("%v{}", self.count)
    }

    /// An instruction whose result only the caller uses.
    fn temporary(&mut self, instruction: String) -> String {
        let name = self.fresh();
        self.line(format!("{name} = {instruction}"));
        name
    }

    fn define(&mut self, ty: Type, instruction: String) -> String {
        let name = self.temporary(instruction);
        self.scope.push((ty, name.clone()));
        name
    }

    fn undefined_if(&mut self, comparison: String) {
        let name = self.fresh();
        self.line(format!("{GUARD}{name} = icmp {comparison}"));
        self.line(format!("{GUARD}call void @undefined_if(i1 zeroext {name})"));
    }

    fn constant(&mut self, ty: Type) -> String {
        match ty {
            Type::Bool => self.rng.bool().to_string(),
            Type::Int => small_number(self.rng).to_string(),
            Type::Pointer => {
                let second = "getelementptr inbounds (i8, ptr @cells, i64 4)";
                self.pick(&["@cells", "@cells", "@cells", second, second, "null"]).to_owned()
            }
        }
    }

    /// Mostly the newest value of the type.
    fn value(&mut self, ty: Type) -> String {
        let names: Vec<_> = self.scope.iter().filter(|it| it.0 == ty).map(|it| &it.1).collect();
        match names.last() {
            None => self.constant(ty),
            Some(newest) if self.rng.u8(..3) > 0 => newest.to_string(),
            Some(_) => names[self.rng.usize(..names.len())].clone(),
        }
    }

    fn operand(&mut self, ty: Type, constancy: u8) -> String {
        if self.rng.u8(..8) < constancy { self.constant(ty) } else { self.value(ty) }
    }

    fn declare_phis(&mut self, node: usize) -> Values {
        let count = match self.graph.predecessors(node).len() {
            0 => 0,
            1 => self.pick(&[0, 0, 0, 0, 0, 0, 0, 1]),
            _ => self.pick(&[0, 0, 1, 1, 1, 1, 2, 4]),
        };
        let types = [Type::Int, Type::Int, Type::Int, Type::Int, Type::Bool, Type::Pointer];
        let phis: Values = (0..count).map(|_| (self.pick(&types), self.fresh())).collect();
        self.scope.extend(phis.iter().cloned());
        phis
    }

    fn phi(&mut self, node: usize, ty: Type, name: &str, scopes: &[Values]) -> String {
        let mut entries: Vec<String> = Vec::new();
        let step = small_number(self.rng);
        let style = if ty == Type::Int && self.constancy == 8 { self.rng.u8(..4) } else { 0 };
        for edges in self.graph.predecessors(node).chunk_by(|a, b| a == b) {
            self.scope.clone_from(&scopes[edges[0]]);
            let value = match style {
                1 => step.wrapping_mul(edges[0] as i32).to_string(),
                2 => self.pick(&[step, 1, 1]).to_string(),
                _ => self.operand(ty, self.constancy),
            };
            entries.extend(edges.iter().map(|from| format!("[ {value}, %n{from} ]")));
        }
        if self.rng.u8(..4) == 0 {
            self.rng.shuffle(&mut entries);
        }
        format!("  {name} = phi {} {}\n", ty.name(), entries.join(", "))
    }

    fn body(&mut self, node: usize) {
        if self.graph.nodes[node].is_landing_pad {
            self.line(format!("%pad{node} = landingpad {{ ptr, i32 }} cleanup"));
        }
        if self.rng.u8(..8) >= self.emptiness {
            // Siblings that draw from the same seed get the same code, which can be hoisted or sunk.
            let twin = Rng::with_seed(self.graph.nodes.len() as u64 + u64::from(self.constancy));
            let own = if self.rng.u8(..3) == 0 { twin } else { self.rng.fork() };
            let outer = std::mem::replace(self.rng, own);
            (0..self.pick(&[1, 1, 1, 2, 2, 4])).for_each(|_| self.instruction());
            *self.rng = outer;
        }
        if self.graph.nodes[node].successors.iter().any(|&to| to <= node) {
            self.line("call void @tick()");
        }
        self.terminator(node);
    }

    fn instruction(&mut self) {
        let (x, y) = (self.value(Type::Int), self.operand(Type::Int, 5));
        match if self.rng.bool() { self.favourite } else { self.rng.u8(..KINDS_OF_INSTRUCTION) } {
            0..=5 => {
                let operation = self.pick(&OPERATIONS);
                self.define(Type::Int, format!("{operation} i32 {x}, {y}"));
            }
            6 => {
                let operation = self.pick(&["udiv", "urem", "sdiv"]);
                self.undefined_if(format!("eq i32 {y}, 0"));
                self.undefined_if(format!("eq i32 {x}, {}", i32::MIN));
                self.define(Type::Int, format!("{operation} i32 {x}, {y}"));
            }
            7..=11 => {
                let pointer = self.operand(Type::Pointer, 5);
                self.undefined_if(format!("eq ptr {pointer}, null"));
                if self.rng.u8(..3) == 0 {
                    self.define(Type::Int, format!("load i32, ptr {pointer}"));
                } else {
                    self.line(format!("store i32 {y}, ptr {pointer}"));
                }
            }
            12 => {
                let (condition, x) = (self.condition(), self.operand(Type::Int, 4));
                self.define(Type::Int, format!("select i1 {condition}, i32 {x}, i32 {y}"));
            }
            13 => _ = self.comparison(),
            14 => _ = self.define(Type::Int, format!("call i32 @clobber(i32 {y})")),
            _ => self.line(format!("call void @effect(i32 {y})")),
        }
    }

    fn comparison(&mut self) -> String {
        let (x, y) = (self.value(Type::Int), self.operand(Type::Int, 7));
        let predicate = self.pick(&PREDICATES);
        let instruction = match self.rng.u8(..16) {
            0 => format!("icmp eq ptr {}, null", self.value(Type::Pointer)),
            _ => format!("icmp {predicate} i32 {x}, {y}"),
        };
        self.define(Type::Bool, instruction)
    }

    fn condition(&mut self) -> String {
        let has_bool = self.scope.iter().any(|it| it.0 == Type::Bool);
        match self.rng.u8(..24) {
            0 => self.constant(Type::Bool),
            1..=6 if has_bool => self.value(Type::Bool),
            7..=9 => {
                let mut all = self.comparison();
                let operation = self.pick(&["or", "or", "and", "select"]);
                for _ in 0..self.rng.usize(1..4) {
                    let next = self.comparison();
                    all = self.temporary(match operation {
                        "select" => format!("select i1 {all}, i1 true, i1 {next}"),
                        _ => format!("{operation} i1 {all}, {next}"),
                    });
                }
                all
            }
            _ => self.comparison(),
        }
    }

    fn terminator(&mut self, node: usize) {
        let source = &self.graph.nodes[node];
        let labels: Vec<_> = source.successors.iter().map(|to| format!("label %n{to}")).collect();
        let line = match source.exit {
            Exit::Jump => format!("br {}", labels[0]),
            Exit::Branch => {
                format!("br i1 {}, {}{}", self.condition(), labels.join(", "), self.weights(2))
            }
            Exit::Switch => self.switch(&labels) + &self.weights(labels.len()),
            Exit::Indirect => {
                let condition = self.condition();
                let [x, y] = [(); 2].map(|()| self.pick(&source.successors));
                let [x, y] = [x, y].map(|to| format!("ptr blockaddress(@{}, %n{to})", self.name));
                let address = self.temporary(format!("select i1 {condition}, {x}, {y}"));
                format!("indirectbr ptr {address}, [{}]", labels.join(", "))
            }
            Exit::Invoke => {
                let callee = self.pick(&["may_throw", "may_throw", "effect"]);
                let argument = self.operand(Type::Int, 4);
                format!(
                    "invoke void @{callee}(i32 {argument}) to {} unwind {}",
                    labels[0], labels[1]
                )
            }
            Exit::Return if self.rng.bool() => format!("ret i32 {}", self.digest()),
            Exit::Return => format!("ret i32 {}", self.operand(Type::Int, 1)),
            Exit::Resume => format!("resume {{ ptr, i32 }} %pad{node}"),
            Exit::Unreachable => {
                self.undefined_if("eq i32 0, 0".to_owned());
                "unreachable".to_owned()
            }
        };
        self.line(line);
    }

    /// A number that depends on the newest values, so that a wrong phi is noticed.
    fn digest(&mut self) -> String {
        let mut digest = "1".to_owned();
        for (ty, name) in self.scope.clone().into_iter().rev().take(4) {
            let number = match ty {
                Type::Int => name,
                Type::Bool => self.temporary(format!("zext i1 {name} to i32")),
                Type::Pointer => {
                    let is_first = self.temporary(format!("icmp eq ptr {name}, @cells"));
                    self.temporary(format!("zext i1 {is_first} to i32"))
                }
            };
            let scaled = self.temporary(format!("mul i32 {digest}, 31"));
            digest = self.temporary(format!("add i32 {scaled}, {number}"));
        }
        digest
    }

    fn switch(&mut self, labels: &[String]) -> String {
        let (x, k) = (self.value(Type::Int), small_number(self.rng));
        let (ty, value) = match self.rng.u8(..12) {
            0 => ("i32", self.temporary(format!("and i32 {x}, {}", k | 1))),
            1 => ("i32", self.temporary(format!("add i32 {x}, {k}"))),
            2 => ("i32", self.temporary(format!("call i32 @llvm.umin.i32(i32 {x}, i32 {k})"))),
            3 => ("i4", self.temporary(format!("trunc i32 {x} to i4"))),
            4 => {
                let (condition, other) = (self.condition(), self.operand(Type::Int, 6));
                ("i32", self.temporary(format!("select i1 {condition}, i32 {k}, i32 {other}")))
            }
            _ => ("i32", x),
        };
        let (first, style) = (self.pick(&[0, 0, 0, 1, 2, -2]), self.rng.u8(..8));
        let mut text = format!("switch {ty} {value}, {} [", labels[0]);
        for (label, index) in labels[1..].iter().zip(0..) {
            let case: i32 = match style {
                _ if ty == "i4" => (first + index + 8) % 16 - 8,
                0 => 1 << index,
                1 => first + 4 * index,
                2 | 3 => first + index + index / 2,
                _ => first + index,
            };
            write!(text, " {ty} {case}, {label}").unwrap();
        }
        text + " ]"
    }

    fn weights(&mut self, count: usize) -> String {
        if self.rng.u8(..8) > 0 {
            return String::new();
        }
        let weight = |_| format!(", i32 {}", self.pick(&[0, 1, 7, 2000, i32::MAX]));
        format!(", !prof !{{!\"branch_weights\"{}}}", (0..count).map(weight).collect::<String>())
    }
}
