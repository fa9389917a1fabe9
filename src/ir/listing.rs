//! A function as a [`Listing`], for pictures and pages.

use std::sync::Arc;

use super::{BlockId, Function, InstId, Op, Printer};
use crate::text::listing::{Block, Edge, EdgeKind, Line, Listing, SourceLine};

impl Function {
    /// The ids of its blocks are those of the function, so they hold through a whole trace.
    pub(crate) fn listing(&self) -> Listing {
        Listing {
            name: self.name(),
            blocks: self.blocks().map(|block| self.listed_block(block)).collect(),
        }
    }

    pub(crate) fn listed_block(&self, block: BlockId) -> Block {
        let mut printer = Printer::new(self);
        let mut lines = Vec::new();
        for inst in self.insts(block) {
            for record in self.records(inst) {
                lines.push(Line {
                    code: printer.record(record).take(),
                    is_debug_record: true,
                    ..Line::default()
                });
            }
            let (code, metadata) =
                (printer.code(inst).take_line(), self.facts().spelled_out(&self[inst].metadata));
            lines.push(Line { code, metadata, source: self.source_line(inst), ..Line::default() });
        }
        let edges = self.successors(block).enumerate();
        Block {
            id: block.0,
            label: self.label(block),
            lines,
            weights: self.edge_weights(block),
            frequency: None,
            edges: edges
                .map(|(slot, target)| Edge { to: target.0, kind: self.edge_kind(block, slot) })
                .collect(),
            ends_in_unreachable: self.terminator_op(block) == Op::Unreachable,
            marks: Default::default(),
        }
    }

    pub(crate) fn source_line(&self, inst: InstId) -> Option<SourceLine> {
        let location =
            self.facts().location(self[inst].location()?).filter(|location| location.line > 0)?;
        let file = Arc::from(self.facts().file_of_scope(location.scope)?);
        Some(SourceLine { file, line: location.line, column: location.column })
    }

    /// The single weight that an `invoke` may have is a count of calls.
    fn edge_weights(&self, block: BlockId) -> Vec<u32> {
        let counts = self.weights(self.terminator(block)).map(|weights| weights.counts);
        counts.filter(|it| it.len() == self.successor_count(block)).unwrap_or_default()
    }

    fn edge_kind(&self, block: BlockId, slot: usize) -> EdgeKind {
        let terminator = &self[self.terminator(block)];
        match (terminator.op, slot) {
            _ if self.unwind_slot(block) == Some(slot) => EdgeKind::Unwind,
            (Op::Branch, 0) => EdgeKind::True,
            (Op::Branch, _) => EdgeKind::False,
            (Op::Switch, 0) => EdgeKind::Default,
            (Op::Switch, _) => {
                EdgeKind::Case(Printer::new(self).value(terminator.operands[slot]).take())
            }
            (Op::Invoke(_) | Op::CallBr(_), 0) => EdgeKind::Normal,
            (Op::CallBr(_) | Op::IndirectBr, _) => EdgeKind::Indirect,
            (Op::CatchSwitch { .. }, _) => EdgeKind::Handler,
            _ => EdgeKind::Jump,
        }
    }
}
