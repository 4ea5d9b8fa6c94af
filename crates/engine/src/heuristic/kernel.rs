//! What a search needs of a board. Searches are written once against this, so every kernel plays the same moves.

use super::{Evaluator, ILLEGAL, Value};
use crate::game::{Board, Direction, Spawn, Spawns};

pub trait Position: Copy {
    fn board(self) -> Board;
    fn spawns(self) -> Spawns;
    fn with(self, spawn: Spawn) -> Self;
}

pub trait Kernel: Copy {
    type Position: Position;

    /// Runs `work` with this kernel's instructions. Each function of a search that is not inlined must enter it.
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        outlined(work)
    }

    fn evaluate(self, position: Self::Position) -> Value;

    /// By direction: the board after each slide, and its evaluation, which is [`ILLEGAL`] if no tile moves.
    fn slides(self, position: Self::Position) -> ([Self::Position; 4], [Value; 4]);

    /// Gives `each` the 2 of each of `cells`, and for a 2 and for a 4 there the better evaluation of the two slides
    /// along one axis.
    fn replies(self, position: Self::Position, vertical: bool, cells: Spawns, each: impl FnMut(Spawn, [Value; 2]));
}

#[inline(never)]
fn outlined<R>(work: impl FnOnce() -> R) -> R {
    work()
}

impl Position for Board {
    fn board(self) -> Board {
        self
    }

    fn spawns(self) -> Spawns {
        Board::spawns(self)
    }

    fn with(self, spawn: Spawn) -> Board {
        Board::with(self, spawn)
    }
}

/// A board of nibbles.
impl Position for u64 {
    #[inline(always)]
    fn board(self) -> Board {
        Board::from_nibbles(self)
    }

    #[inline(always)]
    fn spawns(self) -> Spawns {
        Spawns::on_empty(self)
    }

    #[inline(always)]
    fn with(self, spawn: Spawn) -> u64 {
        self | spawn.bit()
    }
}

/// The plain kernel. It takes any board, and plays those on which a 65536 is in sight.
#[derive(Clone, Copy)]
pub struct Wide<'a>(pub &'a Evaluator);

impl Wide<'_> {
    #[inline(never)]
    fn slide(self, board: Board, direction: Direction) -> (Board, Value) {
        board.slide(direction).map_or((board, ILLEGAL), |(after, _)| (after, self.evaluate(after)))
    }
}

impl Kernel for Wide<'_> {
    type Position = Board;

    fn evaluate(self, board: Board) -> Value {
        self.0.evaluate(board)
    }

    fn slides(self, board: Board) -> ([Board; 4], [Value; 4]) {
        let slides = Direction::ALL.map(|direction| self.slide(board, direction));
        (slides.map(|(after, _)| after), slides.map(|(_, evaluation)| evaluation))
    }

    fn replies(self, board: Board, vertical: bool, cells: Spawns, mut each: impl FnMut(Spawn, [Value; 2])) {
        let [one, other] =
            if vertical { [Direction::Up, Direction::Down] } else { [Direction::Left, Direction::Right] };
        let better = |spawn| self.slide(board.with(spawn), one).1.max(self.slide(board.with(spawn), other).1);
        cells.twos().for_each(|two| each(two, [better(two), better(two.as_four())]));
    }
}
