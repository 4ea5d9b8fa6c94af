//! Weights turned into integers, so that a game is the same on every machine.

use base::parameter::Values;

use super::line::LineTerms;
use super::parameters::{DEATH, MARGIN, MAX_IN_CORNER, PATH_FADE, PATH_WEIGHT, TRUST};
use crate::game::nibbles::LINES;
use crate::game::{Board, Direction, plain};

/// An evaluation in the evaluator's own units.
pub type Value = i64;

/// Below every value: what a move that changes nothing is worth.
pub const ILLEGAL: Value = -(1 << 60);

pub const MAX_DEPTH: u8 = 32;

// Why nothing overflows: a board is within ±2⁴², a path of 32 boards at twice their value within ±2⁴⁹,
// 32 deaths within ±2⁵⁵, and an average sums 160 such values, which is below 2⁶³.
const BOARD_LIMIT: f64 = (1u64 << 42) as f64;
const DEATH_LIMIT: f64 = (1u64 << 50) as f64;
const MAX_SHARE: f64 = 2.0;

/// Shares are fixed-point numbers with this many bits behind the point.
const SHARE_BITS: u32 = 32;

/// The value of every line of nibbles by its slot: at the edge, and inside.
pub(super) type LineTable = [Value; 2 * LINES];

pub struct Evaluator {
    edge: LineTerms,
    inner: LineTerms,
    pub(super) table: Box<LineTable>,
    pub(super) corner: Value,
    /// No board evaluates higher.
    best: Value,
    death: Value,
    trust: Option<Value>,
    margin: Option<Value>,
    /// By the moves still to be searched: a board's share on the path, and the sum of that and all later shares.
    shares: [(i64, i64); 64],
    /// Integer units in one of the user's.
    scale: f64,
}

impl Evaluator {
    pub fn new(weights: &Values) -> Self {
        let (edge, inner) = (LineTerms::new(weights, false), LineTerms::new(weights, true));
        let bound = 4.0 * (edge.bound() + inner.bound()) + weights.of(&MAX_IN_CORNER).abs();
        let scale = BOARD_LIMIT / if bound > 1e-200 { bound } else { 1.0 };
        let round = |value: f64| (value * scale + 0.5f64.copysign(value)) as Value;
        let (edge, inner) = (edge.rounded(round), inner.rounded(round));

        let mut table: Box<LineTable> = vec![0; 2 * LINES].try_into().expect("the length is the table's");
        [&edge, &inner].into_iter().zip(table.as_chunks_mut().0).for_each(|(terms, half)| terms.tabulate(half));

        let mut shares = [(1 << SHARE_BITS, 1 << SHARE_BITS); 64];
        let (mut share, fade) = (weights.of(&PATH_WEIGHT), weights.of(&PATH_FADE));
        for left in 1..shares.len() {
            let fixed = (share.clamp(-MAX_SHARE, MAX_SHARE) * (1u64 << SHARE_BITS) as f64) as i64;
            shares[left] = (fixed, shares[left - 1].1 + fixed);
            share *= fade;
        }
        let corner = round(weights.of(&MAX_IN_CORNER));
        let gap = |name: &str| weights.get(name).map(|gap| (gap * scale).min(4.0 * BOARD_LIMIT) as Value);
        Self {
            best: 4 * (edge.ceiling() + inner.ceiling()) + corner.max(0),
            edge,
            inner,
            table,
            corner,
            death: (weights.of(&DEATH) * scale).clamp(-DEATH_LIMIT, DEATH_LIMIT) as Value,
            trust: gap(TRUST.name),
            margin: gap(MARGIN.name),
            shares,
            scale,
        }
    }

    /// Any board, without the big table.
    pub fn evaluate(&self, board: Board) -> Value {
        let ranks = board.ranks();
        let mut sum = self.corner * super::formula::max_in_corner(ranks, 1.0) as Value;
        for direction in [Direction::Left, Direction::Up] {
            for (index, terms) in [&self.edge, &self.inner, &self.inner, &self.edge].into_iter().enumerate() {
                sum += terms.value(plain::line_cells(direction, index).map(|cell| ranks[cell]));
            }
        }
        sum
    }

    /// What a board after a slide adds to its line's value, with `left` moves still to be searched below it.
    #[inline]
    pub fn on_path(&self, evaluation: Value, left: u8) -> Value {
        times(evaluation, self.shares[usize::from(left) % 64].0)
    }

    /// The value of a line that stays as good as this board for `left` more moves.
    #[inline]
    pub fn held(&self, evaluation: Value, left: u8) -> Value {
        times(evaluation, self.shares[usize::from(left) % 64].1)
    }

    /// The value of a dead board on which `left` moves, at least one, were still to be searched.
    #[inline]
    pub fn dead(&self, evaluation: Value, left: u8) -> Value {
        self.held(evaluation, left - 1) - self.death * Value::from(left)
    }

    /// The least that a line from a board this good may be worth, for the adversary to be believed.
    #[inline]
    pub fn believable(&self, evaluation: Value, left: u8) -> Option<Value> {
        self.trust.map(|trust| self.held(evaluation, left) - self.held(trust, left).abs())
    }

    /// How much a line may gain in `left` more moves, as far as a search that skips bad moves believes.
    #[inline]
    pub fn margin(&self, left: u8) -> Option<Value> {
        self.margin.map(|margin| self.held(margin, left).abs())
    }

    /// No board on which `left` moves, at least one, are still to be searched is worth more than this.
    pub fn ceiling(&self, left: u8) -> Value {
        let most = |left: u8| self.on_path(self.best, left).max(self.on_path(-2 * BOARD_LIMIT as Value, left));
        // One unit a move covers the rounding of the shares.
        (0..left).map(|left| most(left) + 1 - self.death.min(0)).sum()
    }

    pub fn in_user_units(&self, value: Value) -> f64 {
        value as f64 / self.scale
    }
}

#[inline]
fn times(value: Value, share: i64) -> Value {
    ((i128::from(value) * i128::from(share)) >> SHARE_BITS) as Value
}
