//! The plain kernel. It takes any board, and plays those of other sizes, and those on which a 65536 is in sight.

use super::{Kernel, Tracer, Value};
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
    pub tracer: Option<&'a dyn Tracer<V>>,
}

impl<'a, V: Value> Plain<'a, V> {
    pub fn new(evaluate: EvaluateAll<'a, V>) -> Self {
        Self { evaluate, adds_points: false, lists_successors: false, tracer: None }
    }

    /// By a spawn's code, the better evaluation of the two slides along one axis.
    #[inline(never)]
    fn better_slides(self, board: Board, vertical: bool, cells: Spawns) -> [V; 64] {
        let (mut boards, mut count) = ([board; MOST_BOARDS], 0);
        // By spawn and side: where its board stands in that list. A slide that shifts nothing has none.
        let mut places = [[MOST_BOARDS as u8; 2]; 64];
        // Neighbouring cells of a line often slide into the same board, which is evaluated once.
        // So by line, tile and side, this is the board that was listed last.
        let mut latest = [[[0; 2]; 2]; 8];
        let spawns = Spawns::with_twos(cells.twos().bits());
        for spawn in spawns {
            let before = board.with(spawn);
            let latest = &mut latest[board.line_of(spawn, vertical) % 8][usize::from(spawn.rank() - 1)];
            for (side, after) in before.slides_along(vertical).into_iter().enumerate() {
                if after == before {
                    continue;
                }
                if boards[latest[side]] != after {
                    (boards[count], latest[side]) = (after, count);
                    count += 1;
                }
                places[spawn.code() as usize][side] = latest[side] as u8;
            }
        }
        let mut values = [V::ILLEGAL; MOST_BOARDS + 1];
        (self.evaluate)(&boards[..count], &mut values[..count]);
        let mut best = [V::ILLEGAL; 64];
        for spawn in spawns {
            let [one, other] = places[spawn.code() as usize].map(|place| values[usize::from(place)]);
            // Both slides of a line score the same.
            let points = self.points(board.with(spawn), Direction::along(vertical)[usize::from(one == V::ILLEGAL)]);
            best[spawn.code() as usize] = one.max(other) + points;
        }
        best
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
        let best = self.better_slides(board, vertical, cells);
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
