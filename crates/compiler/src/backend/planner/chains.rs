//! Regroups long chains of `min`, `max`, `and` or `or` by line.

use std::collections::BTreeMap;

use super::Planner;
use crate::backend::plan::{Operation, Register};
use crate::graph::{Binary, Node, NodeId};

/// From this many lines on, their conditions are counted in a field.
const FEWEST_COUNTED: usize = 3;

impl Planner {
    /// With a NaN among them, the order of the operands would matter.
    pub(super) fn is_chain(&mut self, id: NodeId, op: Binary) -> bool {
        let is_link = matches!(self.analysis.graph.node(id), Node::Binary(own, ..) if own == op);
        let info = self.info(id);
        is_link && info.is_wide() && !info.facts.may_be_nan
    }

    pub(super) fn place_chain(&mut self, id: NodeId, op: Binary) -> Register {
        let mut by_line: BTreeMap<usize, Vec<NodeId>> = BTreeMap::new();
        let mut others = Vec::new();
        for operand in self.operands_of_chain(id, op) {
            match self.info(operand).line() {
                Some(line) => by_line.entry(line).or_default().push(operand),
                None => others.push(operand),
            }
        }
        let lines: Vec<NodeId> = by_line.into_values().map(|operands| self.join(op, operands)).collect();

        let mut registers: Vec<Register> = others.into_iter().map(|other| self.place(other)).collect();
        match self.count(op, &lines) {
            Some(register) => registers.push(register),
            None => registers.extend(lines.into_iter().map(|line| self.place(line))),
        }
        // In pairs, so that few steps wait for each other.
        while registers.len() > 1 {
            let join = |pair: &[Register]| match *pair {
                [a, b] => self.step(Operation::Binary(op, a, b)),
                _ => pair[0],
            };
            registers = registers.chunks(2).map(join).collect();
        }
        registers[0]
    }

    fn operands_of_chain(&mut self, id: NodeId, op: Binary) -> Vec<NodeId> {
        let mut operands = Vec::new();
        let mut pending = vec![id];
        while let Some(next) = pending.pop() {
            let info = self.info(next);
            if next == id || (self.is_chain(next, op) && info.users <= 1 && info.largest_of.is_none()) {
                pending.extend(self.analysis.graph.node(next).operands());
            } else {
                operands.push(next);
            }
        }
        operands
    }

    /// Whether all or any of the lines' conditions hold, from how many do.
    fn count(&mut self, op: Binary, conditions: &[NodeId]) -> Option<Register> {
        let needed = match op {
            _ if conditions.len() < FEWEST_COUNTED || !self.tables.has_room() => return None,
            Binary::And => self.analysis.graph.number(conditions.len() as f64),
            Binary::Or => NodeId::ONE,
            _ => return None,
        };
        let count = self.field_sum(conditions)?;
        let needed = self.place(needed);
        Some(self.step(Operation::Binary(Binary::LessEqual, needed, count)))
    }
}
