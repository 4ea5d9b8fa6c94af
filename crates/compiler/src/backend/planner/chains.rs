//! Regroups long chains of `min`, `max`, `and` or `or` by window.

use std::collections::BTreeMap;

use super::Planner;
use crate::backend::plan::{Operation, Register};
use crate::backend::window::Window;
use crate::graph::{Binary, Node, NodeId};

/// From this many windows on, their conditions are counted.
const FEWEST_COUNTED: usize = 3;

impl Planner {
    /// With a NaN among them, the order of the operands would matter.
    pub(super) fn is_chain(&mut self, id: NodeId, op: Binary) -> bool {
        let is_link = matches!(self.analysis.graph.node(id), Node::Binary(own, ..) if own == op);
        let info = self.info(id);
        is_link && !info.is_constant() && info.window().is_none() && !info.facts.may_be_nan
    }

    pub(super) fn place_chain(&mut self, id: NodeId, op: Binary) -> Register {
        let mut by_window: BTreeMap<Window, Vec<NodeId>> = BTreeMap::new();
        let mut others = Vec::new();
        for operand in self.operands_of_chain(id, op) {
            match self.info(operand).window() {
                Some(window) => by_window.entry(window).or_default().push(operand),
                None => others.push(operand),
            }
        }
        let windows: Vec<NodeId> = by_window.into_values().map(|operands| self.join(op, operands)).collect();

        let mut registers: Vec<Register> = others.into_iter().map(|other| self.place(other)).collect();
        match self.count(op, &windows) {
            Some(register) => registers.push(register),
            None => registers.extend(windows.into_iter().map(|window| self.place(window))),
        }
        // In pairs, so that few steps wait for each other.
        while registers.len() > 1 {
            let join = |pair: &[Register]| match *pair {
                [a, b] => self.step(
                    if matches!(op, Binary::Min | Binary::And) { Operation::Min } else { Operation::Max },
                    &[a, b],
                ),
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

    /// Whether all or any of the windows' conditions hold, from how many do.
    fn count(&mut self, op: Binary, conditions: &[NodeId]) -> Option<Register> {
        let needed = match op {
            _ if conditions.len() < FEWEST_COUNTED || !self.tables.has_room() => return None,
            Binary::And => self.analysis.graph.number(conditions.len() as f64),
            Binary::Or => NodeId::ONE,
            _ => return None,
        };
        let count = self.field_sum(conditions).unwrap_or_else(|| self.real_sum(conditions));
        let operands = [self.place(needed), count, self.place(NodeId::ONE), Register::ZERO];
        Some(self.step(Operation::IfAtMost, &operands))
    }
}
