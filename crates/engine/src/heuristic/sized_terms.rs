//! The built-in terms on a board of another size than 4×4. A line's value is worked out when it is first met.

use base::parameter::Values;
use base::rules::Size;

use super::line::LineTerms;
use super::parameters::MAX_IN_CORNER;
use super::{Function, Value};
use crate::game::line_cache::{LARGEST, LineCache};
use crate::game::walled::{Line, Replies, Reply, Walled};
use crate::game::{Board, Rank, Spawns};

pub struct SizedTerms {
    size: Size,
    /// For the rows and then the columns: at the edge, and inside.
    lines: [[LineTerms; 2]; 2],
    known: LineCache<{ 1 << 15 }>,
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

    /// Of row or column `index`, among `count`.
    #[inline(always)]
    fn line_value(&self, line: Line, vertical: bool, index: usize, count: usize) -> i64 {
        let is_inner = (index != 0) & (index + 1 != count);
        self.known.get(line.key(is_inner), move || {
            self.lines[usize::from(vertical)][usize::from(is_inner)].value(line.ranks())
        })
    }

    #[inline(always)]
    fn sum_of_rows(&self, board: Walled, vertical: bool, count: usize) -> i64 {
        let mut sum = 0;
        board.for_each_row(
            #[inline(always)]
            |index, line| sum += self.line_value(line, vertical, index, count),
        );
        sum
    }

    #[inline(always)]
    fn evaluate(&self, board: Board) -> f64 {
        let Some(board) = board.walled() else { return f64::NAN };
        let (rows, columns) = (self.size.rows(), self.size.columns());
        let turned = board.transposed();
        let sum = self.sum_of_rows(board, false, rows) + self.sum_of_rows(turned, true, columns);
        let ends = |row| board.rank(row, 0).max(board.rank(row, columns - 1));
        let in_a_corner = ends(0).max(ends(rows - 1));
        let is_largest = (in_a_corner > 0) & !board.has_a_tile_above(in_a_corner);
        (sum + i64::from(is_largest) * self.corner) as f64 * self.unit
    }
}

/// What some lines add to a board's value, and their largest tiles.
#[derive(Clone, Copy, Default)]
struct Worth {
    sum: i64,
    top: Rank,
    in_a_corner: Rank,
}

impl SizedTerms {
    /// Fills in, by a spawn's code, the better value of the two slides along one axis.
    /// That is nearly all of a search's work, so no board is put together for it.
    pub(super) fn better_slides<V: Value>(&self, board: Walled, vertical: bool, cells: Spawns, best: &mut [V; 64]) {
        let (rows, columns) = (self.size.rows(), self.size.columns());
        let (count, length) = if vertical { (columns, rows) } else { (rows, columns) };
        crate::cpu::with_best_instructions(
            #[inline(always)]
            || {
                let replies = Replies::new(board, vertical);
                match length {
                    2 => self.value_replies::<V, 2>(&replies, vertical, count, cells, best),
                    3 => self.value_replies::<V, 3>(&replies, vertical, count, cells, best),
                    4 => self.value_replies::<V, 4>(&replies, vertical, count, cells, best),
                    _ => self.value_replies::<V, 5>(&replies, vertical, count, cells, best),
                }
            },
        );
    }

    #[inline(always)]
    fn worth<const LENGTH: usize>(&self, line: Line, vertical: bool, index: usize, count: usize) -> Worth {
        let at_an_edge = (index == 0) | (index + 1 == count);
        Worth {
            sum: self.line_value(line, vertical, index, count),
            top: (0..LENGTH).fold(0, |top, place| line.rank(place).max(top)),
            in_a_corner: Rank::from(at_an_edge) * line.rank(0).max(line.rank(LENGTH - 1)),
        }
    }

    /// For `count` lines of `LENGTH` cells.
    #[inline(always)]
    fn value_replies<V: Value, const LENGTH: usize>(
        &self,
        replies: &Replies,
        vertical: bool,
        count: usize,
        cells: Spawns,
        best: &mut [V; 64],
    ) {
        // By side and line: what all the other lines are worth.
        let mut rests = [[Worth::default(); Size::LONGEST_LINE]; 2];
        let mut across = [[replies.slid[0].row(0); LENGTH]; 2];
        for side in 0..2 {
            let mut parts = [Worth::default(); Size::LONGEST_LINE];
            replies.slid[side].for_each_row(
                #[inline(always)]
                |index, line| parts[index] = self.worth::<LENGTH>(line, vertical, index, count),
            );
            let (mut before, mut after) = (Worth::default(), Worth::default());
            for (first, last) in (0..Size::LONGEST_LINE).zip((0..Size::LONGEST_LINE).rev()) {
                rests[side][first] = rests[side][first].and(before);
                rests[side][last] = rests[side][last].and(after);
                (before, after) = (before.and(parts[first]), after.and(parts[last]));
            }
            let turned = replies.slid[side].transposed();
            across[side] = std::array::from_fn(|place| turned.row(place));
        }
        // The cells of one gap slide into the same line. So by line, tile and side, this is the last one, with its value.
        let mut latest = [[[(None, V::ILLEGAL); 2]; 2]; Size::LONGEST_LINE];
        replies.for_each(
            cells,
            #[inline(always)]
            |Reply { spawn, side, index, line }| {
                let (known, value) = &mut latest[index][usize::from(spawn.rank() - 1)][side];
                if *known != Some(line) {
                    let Worth { mut sum, top, in_a_corner } =
                        rests[side][index].and(self.worth::<LENGTH>(line, vertical, index, count));
                    for (place, other) in across[side].iter().enumerate() {
                        sum += self.line_value(other.with(index, line.rank(place)), !vertical, place, LENGTH);
                    }
                    *known = Some(line);
                    *value = V::from_f64((sum + i64::from(in_a_corner == top) * self.corner) as f64 * self.unit);
                }
                best[spawn.code() as usize] = best[spawn.code() as usize].max(*value);
            },
        );
    }
}

impl Worth {
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self {
            sum: self.sum + other.sum,
            top: self.top.max(other.top),
            in_a_corner: self.in_a_corner.max(other.in_a_corner),
        }
    }
}

impl Function for SizedTerms {
    fn sized_terms(&self) -> Option<&Self> {
        Some(self)
    }

    fn value(&self, board: Board) -> f64 {
        self.evaluate(board)
    }

    fn values_of_any(&self, boards: &[Board], values: &mut [f64]) {
        crate::cpu::with_best_instructions(
            #[inline(always)]
            || {
                for (value, &board) in values.iter_mut().zip(boards) {
                    *value = self.evaluate(board);
                }
            },
        );
    }
}
