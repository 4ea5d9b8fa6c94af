//! The built-in terms on a board of another size than 4×4. A line's value is worked out when it is first met.

use base::parameter::Values;
use base::rules::Size;

use super::Function;
use super::line::LineTerms;
use super::parameters::MAX_IN_CORNER;
use crate::game::Board;
use crate::game::line_cache::{LARGEST, LineCache};
use crate::game::walled::Walled;

pub struct SizedTerms {
    size: Size,
    /// For the rows and then the columns: at the edge, and inside.
    lines: [[LineTerms; 2]; 2],
    known: LineCache<{ 1 << 14 }>,
    corner: i64,
    /// One of the integers, in the user's units. Their sum is exact in any order, so mirrored boards tie.
    unit: f64,
}

impl SizedTerms {
    pub fn new(weights: &Values, size: Size) -> Self {
        let of_length = |length| [false, true].map(|inner| LineTerms::new(weights, inner, length, size));
        let lines = [size.columns(), size.rows()].map(of_length);
        let corner = weights.of(&MAX_IN_CORNER);
        let bound = lines.as_flattened().iter().map(LineTerms::bound).fold(corner.abs(), f64::max);
        let unit = if bound > 1e-200 { bound } else { 1.0 } / LARGEST as f64;
        let round = |value: f64| (value / unit + 0.5f64.copysign(value)) as i64;
        let lines = lines.each_ref().map(|terms| terms.each_ref().map(|terms| terms.rounded(round)));
        Self { size, lines, known: LineCache::new(), corner: round(corner), unit }
    }

    /// `count` is the number of rows.
    #[inline(always)]
    fn sum_of_rows(&self, board: Walled, count: usize, terms: &[LineTerms; 2]) -> i64 {
        let mut sum = 0;
        board.for_each_row(
            #[inline(always)]
            |index, line| {
                let is_inner = index != 0 && index + 1 != count;
                sum += self.known.get(line.key(is_inner), move || terms[usize::from(is_inner)].value(line.ranks()));
            },
        );
        sum
    }

    #[inline(always)]
    fn evaluate(&self, board: Board) -> f64 {
        let Some(board) = board.walled() else { return f64::NAN };
        let (rows, columns) = (self.size.rows(), self.size.columns());
        let turned = board.transposed();
        let sum = self.sum_of_rows(board, rows, &self.lines[0]) + self.sum_of_rows(turned, columns, &self.lines[1]);
        let ends = |row| board.rank(row, 0).max(board.rank(row, columns - 1));
        let in_a_corner = ends(0).max(ends(rows - 1));
        let is_largest = (in_a_corner > 0) & !board.has_a_tile_above(in_a_corner);
        (sum + i64::from(is_largest) * self.corner) as f64 * self.unit
    }
}

impl Function for SizedTerms {
    fn value(&self, board: Board) -> f64 {
        self.evaluate(board)
    }

    fn values_of_any(&self, boards: &[Board], values: &mut [f64]) {
        crate::cpu::with_best_instructions(
            #[inline(always)]
            || {
                values.iter_mut().zip(boards).for_each(
                    #[inline(always)]
                    |(value, &board)| *value = self.evaluate(board),
                )
            },
        );
    }
}
