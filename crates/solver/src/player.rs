//! Any search, with the tables in front of it.

use std::sync::Arc;

use base::parameter::Values;
use base::seed::Seed;
use engine::cancel::Cancel;
use engine::game::{Board, Direction};
use engine::heuristic::MAX_DEPTH;
use engine::player::settings::{LEAST_CHANCE, LEAST_TIGHT_CHANCE};
use engine::player::{Decision, Explanation, Strategy};

use crate::{Chances, Tables};

pub struct WithTables {
    search: Box<dyn Strategy>,
    tables: Arc<Tables>,
    least_chance: f64,
    least_tight_chance: f64,
}

impl WithTables {
    pub fn new(search: Box<dyn Strategy>, tables: Arc<Tables>, settings: &Values) -> Self {
        let [least_chance, least_tight_chance] =
            [&LEAST_CHANCE, &LEAST_TIGHT_CHANCE].map(|setting| settings.of(setting));
        Self { search, tables, least_chance, least_tight_chance }
    }

    /// Below some chance the search does better, as it may give the formation up and save the game.
    fn trusts(&self, chances: &Chances) -> bool {
        chances.best() >= if chances.is_tight() { self.least_tight_chance } else { self.least_chance }
    }

    /// `None` where no table is to be followed.
    fn by_table(&mut self, board: Board, cancel: &Cancel) -> Option<Explanation> {
        let answer = self.tables.chances(board).find(|answer| answer.as_ref().map_or(true, |it| self.trusts(it)))?;
        let Ok(chances) = answer else {
            let direction = board.moves().next().map(|(direction, _)| direction);
            let decision = Decision { direction, fault: Some(board), ..Decision::default() };
            return Some(Explanation { decision, ..Explanation::default() });
        };
        let mut decision = Decision { direction: Some(chances.best_move()), ..Decision::default() };
        // Once the goal is certain, the table no longer cares what the board will be like afterwards. The search does.
        if chances.best_moves().count() > 1 {
            let Explanation { values, decision: searched, .. } = self.search.explain(lowered(board), cancel);
            let direction =
                chances.best_moves().reduce(|a, b| if values[b as usize] > values[a as usize] { b } else { a });
            decision = Decision { direction, depth: 0, ..searched };
        }
        let values = Direction::ALL.map(|it| board.slide(it).map(|_| chances.by_move[it as usize].unwrap_or(0.0)));
        Some(Explanation { decision, values, is_from_a_table: true, ..Explanation::default() })
    }
}

impl Strategy for WithTables {
    fn begin_game(&mut self, seed: Seed) {
        self.search.begin_game(seed);
    }

    fn choose(&mut self, board: Board, cancel: &Cancel) -> Decision {
        self.by_table(board, cancel).map_or_else(|| self.search.choose(lowered(board), cancel), |it| it.decision)
    }

    fn explain(&mut self, board: Board, cancel: &Cancel) -> Explanation {
        self.by_table(board, cancel).unwrap_or_else(|| self.search.explain(lowered(board), cancel))
    }
}

/// A board with the same moves that the fast kernels can take. They know no 65536, so the largest tiles are halved.
///
/// Only those above a missing tile are, and so no two become equal. A board with no such gap stays as it is.
pub fn lowered(mut board: Board) -> Board {
    while board.size().is_usual() && board.as_nibbles(MAX_DEPTH.into()).is_none() {
        let ranks = board.ranks();
        let Some(gap) = (3..board.top_rank()).rfind(|rank| !ranks.contains(rank)) else { break };
        board = Board::from_ranks(ranks.map(|rank| rank - u8::from(rank > gap)));
    }
    board
}
