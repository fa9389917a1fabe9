//! Reading a whole function.

use std::sync::Arc;

use super::inst::{InstReader, Targets};
use super::{Cursor, Read, Reader};
use crate::ir::function::Signature;
use crate::ir::{BlockId, Function, InstId, ModuleFacts, Name, Op, Record, UseListOrder};
use crate::text::{Instruction, Statement, find_unquoted, statements};

impl<'m> Reader<'m> {
    /// Reads `text`, from `define` to the closing brace. `facts` are this reader's own.
    /// Without an order, use lists are in the order of the text.
    pub fn function(
        &mut self,
        facts: &Arc<ModuleFacts>,
        text: &'m str,
        order: Option<&UseListOrder>,
    ) -> Read<Function> {
        let (header, body) = text.split_once('\n').unwrap_or((text, ""));
        (self.locals, self.labels) = Default::default();
        let signature = self.signature(header)?;
        let statements = statements(body);
        let (labels, inst_count) = self.declare_locals(&signature, &statements);
        if order.is_some_and(|order| order.operand_counts.len() != inst_count)
            || inst_count < labels.len()
        {
            return Cursor::new(header).fail();
        }

        let numbers = signature.arguments.iter().map(|argument| &argument.name).chain(&labels);
        let mut next_number = numbers.map(number_after).max().unwrap_or(0);
        let mut f = Function::with_blocks(facts.clone(), signature, labels, inst_count);
        let (mut block, mut records, mut targets) = (BlockId(0), Vec::new(), Targets::new());
        let mut operand_counts = order.into_iter().flat_map(|order| &order.operand_counts);
        for statement in statements {
            match statement {
                Statement::Label(label) => block = self.labels[label],
                Statement::Record(text) => records.push(self.record(text)?),
                Statement::Instruction(Instruction { result, operation: code, .. }) => {
                    targets.clear();
                    let mut inst = InstReader::read(self, code, &mut targets)?;
                    // An operand that stayed text would be a miscompile in waiting, so LLVM's count
                    // must agree. Whether it counts the values of cases depends on its version.
                    let count = (inst.operands.len() + targets.len()) as u32;
                    if operand_counts.next().is_some_and(|&it| it != count) && inst.op != Op::Switch
                    {
                        return Cursor::new(code).fail();
                    }
                    inst.name = result.map_or(Name::None, Name::parse);
                    next_number = next_number.max(number_after(&inst.name));
                    f.push_unlinked(block, inst, std::mem::take(&mut records), &targets);
                }
            }
        }
        f.next_number = next_number;
        f.link_uses(order.unwrap_or(&UseListOrder::default()));
        self.mark_addresses(&mut f);
        Ok(f)
    }

    fn signature(&mut self, line: &'m str) -> Read<Signature> {
        let header = self.header(line)?;

        let global = header.global.as_global().map_or_else(|| header.rest.fail(), Ok)?;
        let after = |keyword: &str| {
            let rest = header.rest.rest;
            Some(Cursor::new(&rest[find_unquoted(rest, keyword)? + keyword.len()..]))
        };
        let personality = after(" personality ").map(|mut text| self.typed_value(&mut text));
        Ok(Signature {
            global,
            header: line.to_owned(),
            arguments: header.arguments,
            personality: personality.transpose()?.map(|(_, value)| value),
            subprogram: after(" !dbg !").and_then(|mut text| text.number().ok()),
            entry_count: after(" !prof !").and_then(|mut text| text.number().ok()),
        })
    }

    /// Learns every name first, since a value may be used above its definition.
    /// Returns the labels and the number of instructions.
    fn declare_locals(
        &mut self,
        signature: &Signature,
        statements: &[Statement<'m>],
    ) -> (Vec<Name>, usize) {
        let (mut labels, mut inst_count) = (Vec::new(), 0);
        self.locals.reserve(statements.len());
        self.entry_number = None;
        if !matches!(statements.first(), Some(Statement::Label(_))) {
            // An unnamed entry is not printed. It has the number after those of the arguments.
            let names = signature.arguments.iter().map(|argument| &argument.name);
            let number = names.map(number_after).max().unwrap_or(0);
            self.entry_number = Some(number);
            labels.push(Name::Number(number));
        }
        for statement in statements {
            match *statement {
                Statement::Label(label) => {
                    self.labels.insert(label, BlockId(labels.len() as u32));
                    labels.push(Name::parse(label));
                }
                Statement::Instruction(Instruction { result, .. }) => {
                    if let Some(name) = result {
                        self.locals.insert(name, InstId(inst_count).into());
                    }
                    inst_count += 1;
                }
                Statement::Record(_) => {}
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
