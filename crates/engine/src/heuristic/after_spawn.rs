//! An evaluation that looks at a board once the new tile is on it.

use std::sync::Arc;

use super::{Function, Real};
use crate::game::{Board, Odds, Spawn, Spawns};

/// How the values after all possible new tiles become one.
#[derive(Clone, Copy)]
pub enum NewTile {
    Worst,
    Average,
}

pub struct AfterSpawn {
    pub function: Arc<dyn Function>,
    pub tile: NewTile,
    pub odds: Odds,
}

/// The most boards in one call of the function.
const BATCH: usize = 512;

impl AfterSpawn {
    /// `values` has one for each of `spawns` that can come. A full board, which is a dead one, has only its own.
    fn combine(&self, spawns: Spawns, values: &[f64]) -> f64 {
        if spawns.is_empty() {
            return values[0];
        }
        let values = values.iter().map(|value| value.clamp(-Real::LIMIT, Real::LIMIT));
        match self.tile {
            NewTile::Worst => {
                values.fold(f64::INFINITY, |worst, value| if value < worst || value.is_nan() { value } else { worst })
            }
            NewTile::Average => {
                let sum: f64 = spawns
                    .possible(self.odds)
                    .zip(values)
                    .map(|(spawn, value)| spawn.weight(self.odds) as f64 * value)
                    .sum();
                sum / spawns.weight(self.odds) as f64
            }
        }
    }
}

/// The boards that [`AfterSpawn::combine`] wants the values of.
fn spawned(board: Board, odds: Odds) -> impl Iterator<Item = Board> {
    let spawns = board.spawns().possible(odds);
    spawns.map(move |spawn: Spawn| board.with(spawn)).chain(spawns.is_empty().then_some(board))
}

impl Function for AfterSpawn {
    fn value(&self, board: Board) -> f64 {
        let boards: Vec<Board> = spawned(board, self.odds).collect();
        let mut values = vec![0.0; boards.len()];
        self.function.values_of_any(&boards, &mut values);
        self.combine(board.spawns(), &values)
    }

    fn values(&self, boards: &[u64], values: &mut [f64]) {
        let mut batch = [0; BATCH];
        let mut answers = [0.0; BATCH];
        for (boards, values) in boards.chunks(BATCH / 32).zip(values.chunks_mut(BATCH / 32)) {
            let mut count = 0;
            for &board in boards {
                spawned(Board::from_nibbles(board), self.odds).for_each(|spawned| {
                    batch[count] = spawned.bits().0;
                    count += 1;
                });
            }
            self.function.values(&batch[..count], &mut answers[..count]);
            let mut rest = &answers[..count];
            for (value, &board) in values.iter_mut().zip(boards) {
                let spawns = Spawns::on_empty(board);
                let own;
                (own, rest) = rest.split_at(spawns.possible(self.odds).bits().count_ones().max(1) as usize);
                *value = self.combine(spawns, own);
            }
        }
    }

    fn is_quick(&self) -> bool {
        self.function.is_quick()
    }

    fn adds_points(&self) -> bool {
        self.function.adds_points()
    }

    fn failing_board(&self, board: Board) -> Board {
        spawned(board, self.odds).find(|&board| self.function.value(board).is_nan()).unwrap_or(board)
    }
}
