//! The kinds of node, and what each computes.

use std::hash::{Hash, Hasher};

/// A node's place in its graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

impl NodeId {
    /// The number 0, and the condition that never holds, in every graph.
    pub const ZERO: Self = Self(0);
    /// The number 1, and the condition that always holds, in every graph.
    pub const ONE: Self = Self(1);

    pub(super) fn at(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Node {
    Number(f64),
    /// The tile value on the cell of this number: 0, or a power of two from 2 up.
    Cell(u8),
    Parameter(u32),
    Unary(Unary, NodeId),
    Binary(Binary, NodeId, NodeId),
    /// A condition, the value where it holds, and the value where it does not. The other one may be NaN.
    Select(NodeId, NodeId, NodeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Neg,
    Abs,
    /// Of a condition.
    Not,
    Floor,
    Ceil,
    Trunc,
    /// Halves go to the even neighbour.
    Round,
    Sqrt,
    Exp,
    Ln,
    Log2,
    Log10,
    Log1p,
    Tanh,
    Atan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    /// Python's `//`.
    FloorDiv,
    /// Python's `%`, which has the sign of the divisor.
    Mod,
    Pow,
    /// `if b < a { b } else { a }`, as in Python.
    Min,
    /// `if a < b { b } else { a }`, as in Python.
    Max,
    Less,
    LessEqual,
    Equal,
    /// Of two conditions.
    And,
    /// Of two conditions.
    Or,
    /// Of two whole numbers, as `i64`. Python's `|` and `^` are written with it.
    BitAnd,
}

impl Unary {
    #[inline]
    pub fn apply(self, a: f64) -> f64 {
        match self {
            Self::Neg => -a,
            Self::Abs => a.abs(),
            Self::Not => f64::from(a == 0.0),
            Self::Floor => a.floor(),
            Self::Ceil => a.ceil(),
            Self::Trunc => a.trunc(),
            Self::Round => a.round_ties_even(),
            Self::Sqrt => a.sqrt(),
            Self::Exp => libm::exp(a),
            Self::Ln => libm::log(a),
            Self::Log2 => libm::log2(a),
            Self::Log10 => libm::log10(a),
            Self::Log1p => libm::log1p(a),
            Self::Tanh => libm::tanh(a),
            Self::Atan => libm::atan(a),
        }
    }
}

impl Binary {
    #[inline]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::FloorDiv => floor_div(a, b),
            Self::Mod => modulo(a, b),
            Self::Pow => libm::pow(a, b),
            Self::Min if b < a => b,
            Self::Max if a < b => b,
            Self::Min | Self::Max => a,
            Self::Less => f64::from(a < b),
            Self::LessEqual => f64::from(a <= b),
            Self::Equal => f64::from(a == b),
            Self::And => f64::from(a != 0.0 && b != 0.0),
            Self::Or => f64::from(a != 0.0 || b != 0.0),
            Self::BitAnd => (a as i64 & b as i64) as f64,
        }
    }
}

fn modulo(a: f64, b: f64) -> f64 {
    let rest = libm::fmod(a, b);
    if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest }
}

/// Not `(a / b).floor()`: `1 // 0.1` is 9, as 0.1 is a little more than a tenth.
fn floor_div(a: f64, b: f64) -> f64 {
    if b == 0.0 {
        return a / b;
    }
    let rest = libm::fmod(a, b);
    let borrow = f64::from(rest != 0.0 && (rest < 0.0) != (b < 0.0));
    let quotient = (a - rest) / b - borrow;
    quotient.floor() + f64::from(quotient - quotient.floor() > 0.5)
}

impl Node {
    pub fn operands(self) -> impl Iterator<Item = NodeId> {
        let operands = match self {
            Self::Number(_) | Self::Cell(_) | Self::Parameter(_) => [None, None, None],
            Self::Unary(_, a) => [Some(a), None, None],
            Self::Binary(_, a, b) => [Some(a), Some(b), None],
            Self::Select(condition, a, b) => [Some(condition), Some(a), Some(b)],
        };
        operands.into_iter().flatten()
    }

    /// The node's value, from those of its operands. A cell or a parameter has none of its own, and gives NaN.
    #[inline]
    pub fn apply(self, value: impl Fn(NodeId) -> f64) -> f64 {
        match self {
            Self::Number(number) => number,
            Self::Cell(_) | Self::Parameter(_) => f64::NAN,
            Self::Unary(op, a) => op.apply(value(a)),
            Self::Binary(op, a, b) => op.apply(value(a), value(b)),
            Self::Select(condition, a, b) => value(if value(condition) != 0.0 { a } else { b }),
        }
    }

    /// Numbers compare by their bits here, so that a NaN is equal to itself.
    fn key(self) -> [u32; 4] {
        match self {
            Self::Number(value) => [0, value.to_bits() as u32, (value.to_bits() >> 32) as u32, 0],
            Self::Cell(cell) => [1, cell.into(), 0, 0],
            Self::Parameter(parameter) => [2, parameter, 0, 0],
            Self::Unary(op, a) => [3, op as u32, a.0, 0],
            Self::Binary(op, a, b) => [4, op as u32, a.0, b.0],
            Self::Select(condition, a, b) => [5, condition.0, a.0, b.0],
        }
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}
