//! The plain kernel. It takes any board, and plays those of other sizes, and those on which a 65536 is in sight.

use std::hint::select_unpredictable;

use super::{Kernel, SizedTerms, Tracer, Value};
use crate::game::{Board, Direction, Spawn, Spawns};

/// Fills in the evaluation of each board.
pub type EvaluateAll<'a, V> = &'a dyn Fn(&[Board], &mut [V]);

/// The most boards that are evaluated in one call: two slides after each tile on each cell.
pub const MOST_BOARDS: usize = 4 * base::rules::Size::MOST_CELLS;

#[derive(Clone, Copy)]
pub struct Plain<'a, V> {
    pub evaluate: EvaluateAll<'a, V>,
    pub adds_points: bool,
    pub lists_successors: bool,
    /// If that is all of the evaluation.
    pub sized_terms: Option<&'a SizedTerms>,
    pub tracer: Option<&'a dyn Tracer<V>>,
}

impl<'a, V: Value> Plain<'a, V> {
    pub fn new(evaluate: EvaluateAll<'a, V>) -> Self {
        Self { evaluate, adds_points: false, lists_successors: false, sized_terms: None, tracer: None }
    }

    /// Fills in, by a spawn's code, the better evaluation of the two slides along one axis.
    #[inline(never)]
    fn better_slides(self, board: Board, vertical: bool, cells: Spawns, best: &mut [V; 64]) {
        if let Some((terms, board)) = self.sized_terms.zip(board.walled()) {
            return terms.better_slides(board, vertical, cells, best);
        }
        // A full board's few spawns should not pay for the room that an empty one's need.
        match cells.cells() {
            ..=4 => self.better_of_up_to::<16>(board, vertical, cells, best),
            _ => self.better_of_up_to::<MOST_BOARDS>(board, vertical, cells, best),
        }
    }

    #[inline(always)]
    fn better_of_up_to<const SLIDES: usize>(self, board: Board, vertical: bool, cells: Spawns, best: &mut [V; 64]) {
        let (mut boards, mut count) = ([Board::default(); SLIDES], 0);
        // Each legal slide: its spawn, its side, and where its board stands in that list.
        let (mut slides, mut legal) = ([(Spawn::default(), 0, 0); SLIDES], 0);
        // Neighbouring cells of a line often slide into the same board, which is evaluated once.
        // So by tile and side, this is the board that was listed last.
        let mut latest = [[(board, 0); 2]; 2];
        board.replies_along(
            vertical,
            cells,
            #[inline(always)]
            |spawn, side, after| {
                let (known, place) = &mut latest[usize::from(spawn.rank() - 1)][side % 2];
                let is_new = *known != after;
                boards[count] = after;
                (*known, *place) = (after, select_unpredictable(is_new, count as u8, *place));
                count += usize::from(is_new);
                slides[legal] = (spawn, side as u8, *place);
                legal += 1;
            },
        );
        let mut values = [V::ZERO; SLIDES];
        (self.evaluate)(&boards[..count], &mut values[..count]);
        for &(spawn, side, place) in &slides[..legal] {
            let value = values[usize::from(place)]
                + self.points(board.with(spawn), Direction::along(vertical)[usize::from(side) % 2]);
            best[spawn.code() as usize] = best[spawn.code() as usize].max(value);
        }
    }

    #[inline(never)]
    fn points_scored(board: Board, direction: Direction) -> V {
        board.slide(direction).map_or(V::ZERO, |(_, points)| V::from_f64(points.into()))
    }
}

impl<V: Value> Kernel for Plain<'_, V> {
    type Position = Board;
    type Value = V;

    fn evaluate(self, board: Board) -> V {
        let mut value = [V::ZERO];
        (self.evaluate)(&[board], &mut value);
        value[0]
    }

    #[inline(never)]
    fn slides(self, board: Board) -> ([Board; 4], [V; 4]) {
        let ([up, down], [left, right]) = (board.slides_along(true), board.slides_along(false));
        let after = [up, down, left, right];
        let (mut legal, mut directions, mut count) = (after, Direction::ALL, 0);
        for direction in Direction::ALL {
            (legal[count], directions[count]) = (after[direction as usize], direction);
            count += usize::from(after[direction as usize] != board);
        }
        let (mut values, mut evaluations) = ([V::ZERO; 4], [V::ILLEGAL; 4]);
        (self.evaluate)(&legal[..count], &mut values[..count]);
        for (&direction, value) in directions[..count].iter().zip(values) {
            evaluations[direction as usize] = value + self.points(board, direction);
        }
        (after, evaluations)
    }

    fn replies(self, board: Board, vertical: bool, cells: Spawns, mut each: impl FnMut(Spawn, [V; 2])) {
        let mut best = [V::ILLEGAL; 64];
        self.better_slides(board, vertical, cells, &mut best);
        cells.twos().for_each(|two| each(two, [two, two.as_four()].map(|spawn| best[spawn.code() as usize])));
    }

    /// A trace follows one board at a time.
    fn lists_successors(self) -> bool {
        self.lists_successors && self.tracer.is_none()
    }

    #[inline(always)]
    fn points(self, board: Board, direction: Direction) -> V {
        if self.adds_points { Self::points_scored(board, direction) } else { V::ZERO }
    }

    fn tracer(&self) -> Option<&dyn Tracer<V>> {
        self.tracer
    }
}
