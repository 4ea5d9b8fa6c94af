//! Builds operations in their simplest form. No rule changes a value, except for the sign of a zero.

use super::{Binary, Graph, Node, NodeId, Unary};

const ZERO: NodeId = NodeId::ZERO;
const ONE: NodeId = NodeId::ONE;

/// A test for equality moves into the arms of a selection among at most this many values.
const MOST_CHOICES: u8 = 8;
/// How many summands are searched for the part that two sums share.
const MOST_SUMMANDS: usize = 64;

impl Graph {
    pub fn unary(&mut self, op: Unary, a: NodeId) -> NodeId {
        let facts = self.facts(a);
        match (op, self.node(a)) {
            (_, Node::Number(value)) => self.number(op.apply(value)),
            (Unary::Neg, Node::Unary(Unary::Neg, inner)) | (Unary::Not, Node::Unary(Unary::Not, inner)) => inner,
            (Unary::Abs, _) if facts.low >= 0.0 => a,
            (Unary::Floor | Unary::Ceil | Unary::Trunc | Unary::Round, _) if facts.whole => a,
            _ => self.intern(Node::Unary(op, a)),
        }
    }

    pub fn binary(&mut self, op: Binary, a: NodeId, b: NodeId) -> NodeId {
        if let (Some(a), Some(b)) = (self.constant(a), self.constant(b)) {
            return self.number(op.apply(a, b));
        }
        let left = self.facts(a);
        let right = self.facts(b);
        let ordered = !left.may_be_nan && !right.may_be_nan;
        match op {
            Binary::Add if a == ZERO => b,
            Binary::Add | Binary::Sub if b == ZERO => a,
            Binary::Sub if a == ZERO => self.unary(Unary::Neg, b),
            Binary::Sub if a == b && left.is_finite() => ZERO,
            Binary::Mul if a == ONE => b,
            Binary::Mul | Binary::Div | Binary::Pow if b == ONE => a,
            Binary::Pow if b == ZERO || a == ONE => ONE,
            Binary::Pow if self.constant(b) == Some(2.0) => self.binary(Binary::Mul, a, a),
            Binary::Min | Binary::Max if a == b => a,
            Binary::Min if left.high <= right.low => a,
            Binary::Max if left.low >= right.high => a,
            Binary::Min if ordered && right.high <= left.low => b,
            Binary::Max if ordered && right.low >= left.high => b,
            Binary::Less => self.less(a, b),
            Binary::LessEqual if ordered => {
                let greater = self.less(b, a);
                self.not(greater)
            }
            Binary::Equal => self.equal(a, b),
            Binary::And => self.and(a, b),
            Binary::Or => self.or(a, b),
            Binary::Mul => self.intern(Node::Binary(op, a.min(b), a.max(b))),
            // A sum keeps its order: `select` looks for the running total on the left.
            _ => self.intern(Node::Binary(op, a, b)),
        }
    }

    pub fn not(&mut self, condition: NodeId) -> NodeId {
        self.unary(Unary::Not, condition)
    }

    pub fn and(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.connect(Binary::And, ZERO, a, b)
    }

    pub fn or(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.connect(Binary::Or, ONE, a, b)
    }

    /// `and` or `or`; `decisive` is the operand that settles it alone.
    fn connect(&mut self, op: Binary, decisive: NodeId, a: NodeId, b: NodeId) -> NodeId {
        let (first, second) = (a.min(b), a.max(b));
        if first == decisive || second == decisive || self.node(second) == Node::Unary(Unary::Not, first) {
            decisive
        } else if second <= ONE || first <= ONE || first == second {
            second
        } else {
            self.intern(Node::Binary(op, first, second))
        }
    }

    pub fn less(&mut self, a: NodeId, b: NodeId) -> NodeId {
        match (self.node(a), self.node(b)) {
            (Node::Number(a), Node::Number(b)) => self.number(f64::from(a < b)),
            _ if a == b => ZERO,
            (_, Node::Binary(Binary::Sub, x, y)) if a == ZERO => self.less(y, x),
            (Node::Binary(Binary::Sub, x, y), _) if b == ZERO => self.less(x, y),
            // `tile > 0`, `tile != 0` and `if tile` become one node.
            _ if a == ZERO && self.facts(b).low >= 0.0 && !self.facts(b).may_be_nan => self.nonzero(b),
            _ => self.intern(Node::Binary(Binary::Less, a, b)),
        }
    }

    /// The condition that a number counts as true.
    pub fn nonzero(&mut self, a: NodeId) -> NodeId {
        let zero = self.equal(a, ZERO);
        self.not(zero)
    }

    pub fn equal(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let facts = self.facts(a);
        match (self.node(a), self.node(b)) {
            (Node::Number(a), Node::Number(b)) => self.number(f64::from(a == b)),
            (Node::Number(_), _) => self.equal(b, a),
            _ if a == b && !facts.may_be_nan => ONE,
            _ if b == ZERO && facts.is_condition() => self.not(a),
            _ if b == ONE && facts.is_condition() => a,
            (Node::Unary(Unary::Abs | Unary::Neg, x), _) if b == ZERO => self.equal(x, ZERO),
            (Node::Binary(Binary::Sub, x, y), _) if b == ZERO && facts.is_finite() => self.equal(x, y),
            // This leaves tests of plain cells, which the solver can relate to each other.
            (Node::Select(condition, x, y), Node::Number(_)) if facts.choices <= MOST_CHOICES && !facts.discrete => {
                let x = self.equal(x, b);
                let y = self.equal(y, b);
                self.select(condition, x, y)
            }
            (_, Node::Number(_)) => self.intern(Node::Binary(Binary::Equal, a, b)),
            _ => self.intern(Node::Binary(Binary::Equal, a.min(b), a.max(b))),
        }
    }

    /// `a` where the condition holds, and `b` elsewhere.
    ///
    /// What both arms share moves out of the selection: `select(c, x + e, x)` is built as `x + select(c, e, 0)`, and
    /// likewise for `min` and `max`. A line's share of a total then depends on that line alone.
    pub fn select(&mut self, condition: NodeId, a: NodeId, b: NodeId) -> NodeId {
        match (self.node(condition), self.node(a), self.node(b)) {
            _ if condition == ONE || a == b => return a,
            _ if condition == ZERO => return b,
            (Node::Unary(Unary::Not, opposite), ..) => return self.select(opposite, b, a),
            (_, Node::Select(inner, a, _), _) if inner == condition => return self.select(condition, a, b),
            (_, _, Node::Select(inner, _, b)) if inner == condition => return self.select(condition, a, b),
            (Node::Binary(Binary::Less, x, y), ..) if (x, y) == (b, a) => return self.binary(Binary::Max, b, a),
            (Node::Binary(Binary::Less, x, y), ..) if (x, y) == (a, b) => return self.binary(Binary::Min, b, a),
            _ => {}
        }
        self.select_condition(condition, a, b)
            .or_else(|| self.select_update(condition, a, b))
            .or_else(|| self.select_sum(condition, a, b))
            .unwrap_or_else(|| self.intern(Node::Select(condition, a, b)))
    }

    /// A flag that a branch sets or clears.
    fn select_condition(&mut self, condition: NodeId, a: NodeId, b: NodeId) -> Option<NodeId> {
        if !self.facts(a).is_condition() || !self.facts(b).is_condition() || a.min(b) > ONE {
            return None;
        }
        let (applies, fixed, other) = if a <= ONE { (condition, a, b) } else { (self.not(condition), b, a) };
        if fixed == ONE {
            return Some(self.or(applies, other));
        }
        let spared = self.not(applies);
        Some(self.and(spared, other))
    }

    /// One arm is the other, combined with something more.
    fn select_update(&mut self, condition: NodeId, a: NodeId, b: NodeId) -> Option<NodeId> {
        let (old, new) = (a.min(b), a.max(b));
        let Node::Binary(op, x, y) = self.node(new) else { return None };
        let neutral = match op {
            Binary::Add | Binary::Or => 0.0,
            Binary::And => 1.0,
            Binary::Min => f64::INFINITY,
            Binary::Max => f64::NEG_INFINITY,
            _ => return None,
        };
        let commutes = !self.facts(x).may_be_nan && !self.facts(y).may_be_nan || op == Binary::Add;
        let more = match old {
            _ if old == x => y,
            _ if old == y && commutes => x,
            _ => return None,
        };
        let neutral = self.number(neutral);
        let change =
            if new == a { self.select(condition, more, neutral) } else { self.select(condition, neutral, more) };
        Some(self.binary(op, old, change))
    }

    /// Both arms add to, or take from, the same running total.
    fn select_sum(&mut self, condition: NodeId, a: NodeId, b: NodeId) -> Option<NodeId> {
        let mut totals = [a, b];
        let mut summands = Vec::new();
        while totals[0] != totals[1] {
            // Only the later node can be built on the earlier one.
            let arm = usize::from(totals[1] > totals[0]);
            let Node::Binary(op @ (Binary::Add | Binary::Sub), total, summand) = self.node(totals[arm]) else {
                return None;
            };
            if summands.len() == MOST_SUMMANDS {
                return None;
            }
            totals[arm] = total;
            summands.push((arm, op, summand));
        }
        let mut total = totals[0];
        for (arm, op, summand) in summands.into_iter().rev() {
            let mut arms = [ZERO; 2];
            arms[arm] = summand;
            let share = self.select_summand(condition, arms[0], arms[1]);
            total = self.binary(op, total, share);
        }
        Some(total)
    }

    fn select_summand(&mut self, condition: NodeId, a: NodeId, b: NodeId) -> NodeId {
        self.select_condition(condition, a, b).unwrap_or_else(|| self.intern(Node::Select(condition, a, b)))
    }
}
