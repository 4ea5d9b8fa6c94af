//! The player that looks every move up.

use std::sync::Arc;

use base::seed::Seed;
use engine::cancel::Cancel;
use engine::game::Board;
use engine::player::{Decision, Explanation, Strategy, best_direction};

use super::Solution;

pub struct Perfect(pub Arc<Solution>);

impl Strategy for Perfect {
    fn begin_game(&mut self, _: Seed) {}

    fn explain(&mut self, board: Board, _: &Cancel) -> Explanation {
        let Some(values) = self.0.values(board) else {
            let direction = board.moves().next().map(|(direction, _)| direction);
            let decision = Decision { direction, fault: Some(board), ..Decision::default() };
            return Explanation { decision, ..Explanation::default() };
        };
        let decision = Decision { direction: best_direction(values), ..Decision::default() };
        Explanation { decision, values, ..Explanation::default() }
    }
}
