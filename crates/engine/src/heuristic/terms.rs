//! The built-in terms, with their weights turned into integers, so that sums are exact in any order.

use base::parameter::Values;

use super::line::LineTerms;
use super::parameters::MAX_IN_CORNER;
use super::{
    Evaluator, Function, Kernel, KernelChoice, KernelTask, MAX_DEPTH, NibbleTask, OnNibbles, Packed, Plain, Portable,
    Tracer, Units, with_packed_kernel,
};
use crate::game::nibbles::LINES;
use crate::game::{Board, Odds, Size};

// Why nothing overflows: a board is within ±2⁴², a path of 32 boards at twice their value within ±2⁴⁹,
// 32 deaths within ±2⁵⁵, and an average sums 160 such values, which is below 2⁶³.
// Odds in finer parts than tenths make that sum longer, and the limits as much lower.
const BOARD_LIMIT: f64 = (1u64 << 42) as f64;
const DEATH_LIMIT: f64 = (1u64 << 50) as f64;

/// The value of every line of nibbles by its slot: at the edge, and inside.
pub(super) type LineTable = [i64; 2 * LINES];

pub struct Terms {
    edge: LineTerms,
    inner: LineTerms,
    pub(super) table: Box<LineTable>,
    pub(super) corner: i64,
    /// Integer units in one of the user's.
    scale: f64,
    /// The share of the limits that is used.
    room: f64,
}

impl Terms {
    pub fn new(weights: &Values) -> Self {
        Self::for_odds(weights, Odds::USUAL)
    }

    pub fn for_odds(weights: &Values, odds: Odds) -> Self {
        let [edge, inner] = [false, true].map(|inner| LineTerms::new(weights, inner, 4, Size::USUAL));
        let room = 1.0 / f64::from(odds.all().div_ceil(10));
        let bound = 4.0 * (edge.bound() + inner.bound()) + weights.of(&MAX_IN_CORNER).abs();
        let scale = room * BOARD_LIMIT / if bound > 1e-200 { bound } else { 1.0 };
        let round = |value: f64| (value * scale + 0.5f64.copysign(value)) as i64;
        let edge = edge.rounded(round);
        let inner = inner.rounded(round);

        let mut table: Box<LineTable> = vec![0; 2 * LINES].try_into().expect("the length is the table's");
        [&edge, &inner].into_iter().zip(table.as_chunks_mut().0).for_each(|(terms, half)| terms.tabulate(half));
        Self { edge, inner, table, corner: round(weights.of(&MAX_IN_CORNER)), scale, room }
    }

    /// Any board, without the big table.
    pub(crate) fn evaluate(&self, board: Board) -> i64 {
        let ranks = board.ranks();
        let mut sum = self.corner * super::formula::max_in_corner(&board.cells(), 1.0) as i64;
        for (index, terms) in [&self.edge, &self.inner, &self.inner, &self.edge].into_iter().enumerate() {
            sum += terms.value((0..4).map(|column| ranks[4 * index + column]));
            sum += terms.value((0..4).map(|row| ranks[4 * row + index]));
        }
        sum
    }

    /// What one row or column adds, by its slot and in the user's units. All that is left is `max_in_corner`.
    pub fn line(&self, slot: u16, is_inner: bool) -> f64 {
        self.in_user_units(self.table[usize::from(is_inner) * LINES + usize::from(slot)])
    }

    pub(crate) fn in_user_units(&self, value: i64) -> f64 {
        value as f64 / self.scale
    }
}

/// The terms in the user's units, for a function that mixes them with others.
impl Function for Terms {
    fn value(&self, board: Board) -> f64 {
        self.in_user_units(self.evaluate(board))
    }

    fn values_of_any(&self, boards: &[Board], values: &mut [f64]) {
        let kernel = Packed::new(self, Portable);
        for (value, &board) in values.iter_mut().zip(boards) {
            *value =
                self.in_user_units(board.as_nibbles(0).map_or_else(|| self.evaluate(board), |it| kernel.evaluate(it)));
        }
    }

    fn values(&self, boards: &[u64], values: &mut [f64]) {
        let kernel = Packed::new(self, Portable);
        for (value, &board) in values.iter_mut().zip(boards) {
            *value = self.in_user_units(kernel.evaluate(board));
        }
    }
}

impl Evaluator for Terms {
    type Value = i64;

    fn units(&self) -> Units {
        let best = 4 * (self.edge.ceiling() + self.inner.ceiling()) + self.corner.max(0);
        Units {
            scale: self.scale,
            range: Some(-2.0 * self.room * BOARD_LIMIT..=best as f64),
            largest_gap: 4.0 * self.room * BOARD_LIMIT,
            largest_death: Some(self.room * DEATH_LIMIT),
        }
    }

    #[inline(always)]
    fn with_kernel<T: KernelTask<i64>>(&self, board: Board, task: T) -> (T::Output, Option<Board>) {
        let Some(nibbles) = board.as_nibbles(MAX_DEPTH.into()) else {
            return self.with_plain_kernel(board, None, task);
        };
        (with_packed_kernel(self, OnNibbles(task, nibbles)), None)
    }
}

impl KernelChoice for Terms {
    #[inline(always)]
    fn with_nibble_kernel(&self, task: impl NibbleTask<i64>) -> Option<Board> {
        with_packed_kernel(self, task);
        None
    }

    #[inline(always)]
    fn with_plain_kernel<T: KernelTask<i64>>(
        &self,
        board: Board,
        tracer: Option<&dyn Tracer<i64>>,
        task: T,
    ) -> (T::Output, Option<Board>) {
        let evaluate = |boards: &[Board], values: &mut [i64]| {
            values.iter_mut().zip(boards).for_each(|(value, &board)| *value = self.evaluate(board));
        };
        (task.run(Plain { tracer, lists_successors: true, ..Plain::new(&evaluate) }, board), None)
    }
}
