//! Any legal move.

use base::seed::{Purpose, Random, Seed};

use super::{Decision, Explanation, Strategy};
use crate::cancel::Cancel;
use crate::game::{Board, Direction};

/// A player's own randomness for one move. It depends on the game and the board alone, so it is apart from the spawns,
/// and how many numbers one move draws does not touch the next.
pub(super) fn stream(game: Seed, board: Board, thread: usize) -> Random {
    let (low, high) = board.bits();
    game.for_purpose(Purpose::Player).child(low).child(high ^ (thread as u64) << 16).random()
}

pub struct RandomPlayer(pub Seed);

impl Strategy for RandomPlayer {
    fn begin_game(&mut self, seed: Seed) {
        self.0 = seed;
    }

    fn choose(&mut self, board: Board, _: &Cancel) -> Decision {
        let pick = stream(self.0, board, 0).below(board.moves().count() as u32);
        let direction = board.moves().nth(pick as usize).map(|(direction, _)| direction);
        Decision { direction, ..Decision::default() }
    }

    fn explain(&mut self, board: Board, cancel: &Cancel) -> Explanation {
        let chance = 1.0 / board.moves().count() as f64;
        let values = Direction::ALL.map(|direction| board.slide(direction).map(|_| chance));
        Explanation { decision: self.choose(board, cancel), values, ..Explanation::default() }
    }
}
