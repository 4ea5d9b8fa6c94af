//! Turns single nodes into steps.

use super::{Planner, Way};
use crate::backend::plan::{Operation, Register};
use crate::graph::{Binary, Node, NodeId, Unary};

const ZERO: NodeId = NodeId::ZERO;
const ONE: NodeId = NodeId::ONE;

impl Planner {
    pub(super) fn place_step(&mut self, id: NodeId) -> Register {
        match self.analysis.graph.node(id) {
            Node::Cell(cell) => self.step(Operation::Tile(cell), &[]),
            Node::Unary(Unary::Neg, a) => self.step_on(Operation::Sub, &[ZERO, a]),
            Node::Unary(Unary::Not, condition) => self.choose(condition, ZERO, ONE),
            Node::Unary(Unary::Abs, a) => match self.analysis.graph.node(a) {
                Node::Binary(Binary::Sub, a, b) => self.step_on(Operation::Distance, &[a, b]),
                _ => self.step_on(Operation::Distance, &[a, ZERO]),
            },
            Node::Unary(op, a) => self.step_on(Operation::Unary(op), &[a]),
            Node::Binary(Binary::Less | Binary::LessEqual | Binary::Equal, ..) => self.choose(id, ONE, ZERO),
            Node::Binary(Binary::And, a, b) => self.choose(b, a, ZERO),
            Node::Binary(Binary::Or, a, b) => self.choose(b, ONE, a),
            Node::Binary(op, a, b) => self.step_on(arithmetic(op), &[a, b]),
            Node::Select(condition, a, b) => self.choose(condition, a, b),
            Node::Number(_) | Node::Parameter(_) => unreachable!("a constant takes no step"),
        }
    }

    /// A comparison and the choice that it makes are one step.
    fn choose(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> Register {
        let is_step = self.way(condition) == Way::Step;
        let (operation, a, b) = match self.analysis.graph.node(condition) {
            Node::Unary(Unary::Not, opposite) if is_step => return self.choose(opposite, otherwise, then),
            Node::Binary(Binary::Less, a, b) if is_step => (Operation::IfLess, a, b),
            Node::Binary(Binary::LessEqual, a, b) if is_step => (Operation::IfAtMost, a, b),
            Node::Binary(Binary::Equal, a, b) if is_step => (Operation::IfEqual, a, b),
            _ => (Operation::IfLess, ZERO, condition),
        };
        self.step_on(operation, &[a, b, then, otherwise])
    }

    fn step_on(&mut self, operation: Operation, operands: &[NodeId]) -> Register {
        let registers: Vec<Register> = operands.iter().map(|&operand| self.place(operand)).collect();
        self.step(operation, &registers)
    }
}

fn arithmetic(op: Binary) -> Operation {
    match op {
        Binary::Add => Operation::Add,
        Binary::Sub => Operation::Sub,
        Binary::Mul => Operation::Mul,
        Binary::Div => Operation::Div,
        Binary::Min => Operation::Min,
        Binary::Max => Operation::Max,
        _ => Operation::Binary(op),
    }
}
