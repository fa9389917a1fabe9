//! Reading a whole function.

use std::sync::Arc;

use super::inst::Targets;
use super::{Cursor, Read, Reader, Unreadable};
use crate::ir::function::Signature;
use crate::ir::{BlockId, Function, InstId, ModuleFacts, Name, Op, Outline, Record, Value};

/// A line of a body, with any lines that continue it.
enum Item<'m> {
    Label(&'m str),
    Record(&'m str),
    Inst { name: &'m str, code: &'m str },
}

impl<'m> Reader<'m> {
    /// Reads `text`, from `define` to the closing brace. `facts` are this reader's own.
    /// Without an outline, use lists are in the order of the text.
    pub fn function(
        &mut self,
        facts: &Arc<ModuleFacts>,
        text: &'m str,
        outline: Option<&Outline>,
    ) -> Read<Function> {
        let (header, body) = text.split_once('\n').unwrap_or((text, ""));
        (self.locals, self.labels) = Default::default();
        let signature = self.signature(header)?;
        let items = items(body)?;
        let (labels, inst_count) = self.declare_locals(&signature, &items);
        if outline.is_some_and(|outline| outline.operand_counts.len() != inst_count)
            || inst_count < labels.len()
        {
            return Cursor::new(header).fail();
        }

        let numbers = signature.arguments.iter().map(|argument| &argument.name).chain(&labels);
        let mut next_number = numbers.map(number_after).max().unwrap_or(0);
        let mut f = Function::with_blocks(facts.clone(), signature, labels, inst_count);
        let (mut block, mut records, mut targets) = (BlockId(0), Vec::new(), Targets::new());
        let mut operand_counts = outline.into_iter().flat_map(|outline| &outline.operand_counts);
        for item in items {
            match item {
                Item::Label(label) => block = self.labels[label],
                Item::Record(text) => records.push(self.record(text)?),
                Item::Inst { name, code } => {
                    targets.clear();
                    let mut inst = self.inst(Cursor::new(code), &mut targets)?;
                    // An operand that stayed text would be a miscompile in waiting, so LLVM's count
                    // must agree. Whether it counts the values of cases depends on its version.
                    let expected = operand_counts.next().map(|&count| count as usize);
                    if inst.op != Op::Switch
                        && expected
                            .is_some_and(|count| count != inst.operands.len() + targets.len())
                    {
                        return Cursor::new(code).fail();
                    }
                    inst.name = if name.is_empty() { Name::None } else { Name::parse(name) };
                    next_number = next_number.max(number_after(&inst.name));
                    f.push_unlinked(block, inst, std::mem::take(&mut records), &targets);
                }
            }
        }
        f.next_number = next_number;
        f.link_uses(outline.unwrap_or(&Outline::default()));
        self.mark_addresses(&mut f);
        Ok(f)
    }

    fn signature(&mut self, line: &'m str) -> Read<Signature> {
        let header = self.header(line)?;
        self.locals.extend(header.spellings.into_iter().zip((0..).map(Value::Arg)));
        let (mut rest, mut personality, mut subprogram, mut entry_count) =
            (header.rest, None, None, None);
        while let Some(next) = rest.peek() {
            if rest.eat(" personality ") {
                personality = Some(self.typed_value(&mut rest)?.1);
            } else if rest.eat(" !dbg !") {
                subprogram = rest.number().ok();
            } else if rest.eat(" !prof !") {
                entry_count = rest.number().ok();
            } else if next == b'"' {
                rest.quoted()?;
            } else {
                rest.skip_char();
            }
        }
        let global = header.global.as_global().map_or_else(|| rest.fail(), Ok)?;
        Ok(Signature {
            global,
            header: line.to_owned(),
            arguments: header.arguments,
            personality,
            subprogram,
            entry_count,
        })
    }

    /// Learns every name first, since a value may be used above its definition.
    /// Returns the labels and the number of instructions.
    fn declare_locals(&mut self, signature: &Signature, items: &[Item<'m>]) -> (Vec<Name>, usize) {
        let (mut labels, mut inst_count) = (Vec::new(), 0);
        self.locals.reserve(items.len());
        self.entry_number = None;
        if !matches!(items.first(), Some(Item::Label(_))) {
            // An unnamed entry is not printed. It has the number after those of the arguments.
            let number = signature
                .arguments
                .iter()
                .map(|argument| number_after(&argument.name))
                .max()
                .unwrap_or(0);
            self.entry_number = Some(number);
            labels.push(Name::Number(number));
        }
        for item in items {
            match *item {
                Item::Label(label) => {
                    self.labels.insert(label, BlockId(labels.len() as u32));
                    labels.push(Name::parse(label));
                }
                Item::Inst { name, .. } => {
                    if !name.is_empty() {
                        self.locals.insert(name, InstId(inst_count).into());
                    }
                    inst_count += 1;
                }
                Item::Record(_) => {}
            }
        }
        (labels, inst_count as usize)
    }

    fn record(&mut self, text: &'m str) -> Read<Record> {
        let template = self.template(&mut Cursor::new(text), usize::MAX, |_| false)?;
        Ok(Record { template: template.text.into(), values: template.values.into_iter().collect() })
    }

    fn mark_addresses(&self, f: &mut Function) {
        for mention in self.facts.address_mentions(&f.global().name) {
            if let Some(&block) = self.labels.get(mention.label.to_string().as_str()) {
                f.blocks[block.index()].address_taken = true;
                f.addresses.insert(mention.label.clone(), block);
            }
        }
    }
}

fn number_after(name: &Name) -> u32 {
    if let Name::Number(number) = name { number.saturating_add(1) } else { 0 }
}

fn items(body: &str) -> Result<Vec<Item<'_>>, Unreadable> {
    let continues = |rest: &str| {
        rest.starts_with("  ]") || rest.starts_with("    ") && !rest.starts_with("    #")
    };
    let mut items = Vec::with_capacity(body.len() / 40);
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', body.as_bytes()) {
        if continues(&body[end + 1..]) {
            continue;
        }
        let mut line = Cursor::new(&body[start..end]);
        start = end + 1;
        if line.eat("    ") {
            items.push(Item::Record(line.rest));
        } else if line.eat("  %") {
            let name = line.name()?;
            line.expect(" = ")?;
            items.push(Item::Inst { name, code: line.rest });
        } else if line.eat("  ") {
            items.push(Item::Inst { name: "", code: line.rest });
        } else if !matches!(line.peek(), None | Some(b'}' | b';')) {
            items.push(Item::Label(line.name()?));
        }
    }
    Ok(items)
}
