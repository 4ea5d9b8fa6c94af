//! What holds for a node on every board: what it depends on, and the range of its values.

use base::rules::Size;
use base::tile::{MAX_RANK, USUAL_MAX_RANK, tile_value};

use super::{Binary, Node, Unary};
use crate::sizes::fits_into_usual;

/// No parameter is further from zero. With a bound, a weight times a tile is known to be finite.
pub const LARGEST_PARAMETER: f64 = 1e60;

/// A parameter from here on stands for a value that is not known, such as a counter. No finished graph has one.
pub(crate) const FIRST_UNKNOWN: u32 = 1 << 30;

const INFINITY: f64 = f64::INFINITY;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Facts {
    /// A cell's number is the bit that is set if the node depends on that cell.
    pub cells: u32,
    pub uses_parameters: bool,
    pub(crate) uses_unknowns: bool,
    /// Unless it is NaN, the value lies in `low..=high`.
    pub low: f64,
    pub high: f64,
    pub may_be_nan: bool,
    /// Where it is finite, the value is a whole number.
    pub whole: bool,
    /// The value is one that a cell can hold.
    pub(crate) tile: bool,
    /// The value follows from conditions alone, as a count does.
    pub(crate) discrete: bool,
    /// How many values a tree of selections chooses from; 1 for any other node.
    pub(crate) choices: u8,
}

impl Facts {
    pub fn is_condition(self) -> bool {
        self.whole && !self.may_be_nan && self.low >= 0.0 && self.high <= 1.0
    }

    pub fn is_finite(self) -> bool {
        !self.may_be_nan && self.low.is_finite() && self.high.is_finite()
    }

    pub(crate) fn allows(self, value: f64) -> bool {
        let fits_whole = !self.whole || value == value.trunc();
        self.low <= value && value <= self.high && fits_whole && (!self.tile || is_tile(value))
    }

    pub(super) fn only_value(self) -> Option<f64> {
        (self.low == self.high && !self.may_be_nan).then_some(self.low)
    }

    pub(crate) fn of(node: Node, known: &[Facts], size: Size) -> Self {
        let mut facts = match node {
            Node::Number(value) if value.is_nan() => Self::anything(),
            Node::Number(value) => {
                Self { tile: is_tile(value), ..Self::between(value, value).whole_if(value == value.trunc()) }
            }
            Node::Cell(cell) => {
                let top = if fits_into_usual(size) { USUAL_MAX_RANK } else { MAX_RANK };
                Self { cells: 1 << cell, tile: true, ..Self::between(0.0, tile_value(top).into()).whole_if(true) }
            }
            Node::Parameter(FIRST_UNKNOWN..) => Self { uses_parameters: true, uses_unknowns: true, ..Self::anything() },
            Node::Parameter(_) => {
                Self { uses_parameters: true, ..Self::between(-LARGEST_PARAMETER, LARGEST_PARAMETER) }
            }
            Node::Unary(op, a) => unary(op, known[a.index()]),
            Node::Binary(Binary::Mul, a, b) if a == b => {
                let size = unary(Unary::Abs, known[a.index()]);
                binary(Binary::Mul, size, size)
            }
            Node::Binary(op, a, b) => binary(op, known[a.index()], known[b.index()]),
            Node::Select(_, a, b) => {
                let choices = known[a.index()].choices.saturating_add(known[b.index()].choices);
                Self { choices, ..known[a.index()].either(known[b.index()]) }
            }
        };
        facts.discrete = !matches!(node, Node::Cell(_) | Node::Parameter(_));
        for operand in node.operands().map(|id| known[id.index()]) {
            facts.cells |= operand.cells;
            facts.uses_parameters |= operand.uses_parameters;
            facts.uses_unknowns |= operand.uses_unknowns;
            facts.discrete &= operand.discrete;
        }
        facts.discrete |= facts.is_condition();
        facts
    }

    fn between(low: f64, high: f64) -> Self {
        Self {
            cells: 0,
            uses_parameters: false,
            uses_unknowns: false,
            low,
            high,
            may_be_nan: false,
            whole: false,
            tile: false,
            discrete: false,
            choices: 1,
        }
    }

    fn anything() -> Self {
        Self::between(-INFINITY, INFINITY).nan_if(true)
    }

    fn condition(always: bool, never: bool) -> Self {
        Self::between(f64::from(always), f64::from(!never)).whole_if(true)
    }

    /// The range of an operation that has its extremes where its operands have theirs.
    fn corners(op: Binary, a: Self, b: Self) -> Self {
        let corners = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)].map(|(a, b)| op.apply(a, b));
        if corners.iter().any(|corner| corner.is_nan()) {
            return Self::anything();
        }
        let low = corners.into_iter().fold(INFINITY, f64::min);
        let high = corners.into_iter().fold(-INFINITY, f64::max);
        Self::between(low, high).nan_if(a.may_be_nan || b.may_be_nan)
    }

    fn either(self, other: Self) -> Self {
        let range = Self::between(self.low.min(other.low), self.high.max(other.high));
        let range = range.whole_if(self.whole && other.whole).nan_if(self.may_be_nan || other.may_be_nan);
        Self { tile: self.tile && other.tile, ..range }
    }

    /// Allows for the last bit of `libm`, which is not promised to be monotonic. Signs stay as they are.
    fn widened(self) -> Self {
        let slack = |bound: f64| if bound.is_finite() { bound.abs() * 1e-14 } else { 0.0 };
        Self { low: self.low - slack(self.low), high: self.high + slack(self.high), ..self }
    }

    fn whole_if(self, whole: bool) -> Self {
        Self { whole, ..self }
    }

    fn nan_if(self, nan: bool) -> Self {
        Self { may_be_nan: self.may_be_nan || nan, ..self }
    }
}

fn is_tile(value: f64) -> bool {
    let tile = value as u32;
    f64::from(tile) == value && (tile == 0 || (tile.is_power_of_two() && (2..=tile_value(MAX_RANK)).contains(&tile)))
}

fn unary(op: Unary, a: Facts) -> Facts {
    let rising_from =
        |start: f64| Facts::between(op.apply(a.low.max(start)), op.apply(a.high.max(start))).nan_if(a.low < start);
    let facts = match op {
        Unary::Neg => Facts::between(-a.high, -a.low).whole_if(a.whole),
        Unary::Abs => Facts::between(a.low.max(-a.high).max(0.0), a.high.max(-a.low)).whole_if(a.whole),
        Unary::Not => return Facts::condition(false, false),
        Unary::Floor | Unary::Ceil | Unary::Trunc | Unary::Round => rising_from(-INFINITY).whole_if(true),
        Unary::Exp | Unary::Tanh | Unary::Atan => rising_from(-INFINITY).widened(),
        Unary::Sqrt | Unary::Ln | Unary::Log2 | Unary::Log10 => rising_from(0.0).widened(),
        Unary::Log1p => rising_from(-1.0).widened(),
    };
    facts.nan_if(a.may_be_nan)
}

fn binary(op: Binary, a: Facts, b: Facts) -> Facts {
    let whole = a.whole && b.whole;
    let finite = a.is_finite() && b.is_finite();
    let ordered = !a.may_be_nan && !b.may_be_nan;
    let divides = finite && (b.low > 0.0 || b.high < 0.0);
    match op {
        Binary::Add | Binary::Sub => Facts::corners(op, a, b).whole_if(whole),
        Binary::Mul => Facts::corners(op, a, b).whole_if(whole).nan_if(!finite),
        Binary::Div if divides => Facts::corners(op, a, b),
        Binary::FloorDiv if divides => Facts::corners(op, a, b).whole_if(true),
        Binary::Mod if divides && whole => {
            Facts::between((b.low + 1.0).min(0.0), (b.high - 1.0).max(0.0)).whole_if(true)
        }
        Binary::Mod if divides => Facts::between(b.low.min(0.0), b.high.max(0.0)),
        Binary::Pow if ordered && a.low >= 0.0 => {
            let base = Facts { low: a.low.abs(), ..a };
            Facts::corners(op, base, b).widened().whole_if(whole && b.low >= 0.0)
        }
        Binary::Pow if finite && b.whole && b.low >= 0.0 => {
            let largest = libm::pow(a.high.max(-a.low).max(1.0), b.high);
            Facts::between(-largest, largest).widened().whole_if(whole)
        }
        Binary::Div | Binary::FloorDiv | Binary::Mod | Binary::Pow => Facts::anything(),
        Binary::Min | Binary::Max if ordered => {
            Facts { low: op.apply(a.low, b.low), high: op.apply(a.high, b.high), ..a.either(b) }
        }
        Binary::Min | Binary::Max => a.either(b),
        Binary::Less => Facts::condition(ordered && a.high < b.low, a.low >= b.high),
        Binary::LessEqual => Facts::condition(ordered && a.high <= b.low, a.low > b.high),
        Binary::Equal => {
            let excludes = |a: Facts, b: Facts| b.only_value().is_some_and(|value| !a.allows(value));
            Facts::condition(false, a.high < b.low || b.high < a.low || excludes(a, b) || excludes(b, a))
        }
        Binary::And | Binary::Or => Facts::condition(false, false),
        Binary::BitAnd => {
            let masks = [a, b].into_iter().filter(|mask| mask.low >= 0.0);
            match masks.map(|mask| mask.high).reduce(f64::min) {
                Some(high) => Facts::between(0.0, high).whole_if(true),
                None => Facts::between(i64::MIN as f64, i64::MAX as f64).whole_if(true),
            }
        }
    }
}
