//! An evaluation that looks at a board once the new tile is on it.

use std::sync::Arc;

use super::{Function, Real};
use crate::game::{Board, Spawn, Spawns};

/// How the values after all possible new tiles become one.
#[derive(Clone, Copy)]
pub enum NewTile {
    Worst,
    Average,
}

pub struct AfterSpawn {
    pub function: Arc<dyn Function>,
    pub tile: NewTile,
}

/// The most boards in one call of the function.
const BATCH: usize = 512;

impl AfterSpawn {
    /// `values` has one for each of `spawns`. A full board, which is a dead one, has only its own.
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
                let sum: f64 = spawns.zip(values).map(|(spawn, value)| spawn.tenths() as f64 * value).sum();
                sum / f64::from(10 * spawns.cells())
            }
        }
    }
}

/// The boards that [`AfterSpawn::combine`] wants the values of.
fn spawned(board: Board) -> impl Iterator<Item = Board> {
    let spawns = board.spawns();
    spawns.map(move |spawn: Spawn| board.with(spawn)).chain(spawns.is_empty().then_some(board))
}

impl Function for AfterSpawn {
    fn value(&self, board: Board) -> f64 {
        let values: Vec<f64> = spawned(board).map(|board| self.function.value(board)).collect();
        self.combine(board.spawns(), &values)
    }

    fn values(&self, boards: &[u64], values: &mut [f64]) {
        let mut batch = [0; BATCH];
        let mut answers = [0.0; BATCH];
        for (boards, values) in boards.chunks(BATCH / 32).zip(values.chunks_mut(BATCH / 32)) {
            let mut count = 0;
            for &board in boards {
                spawned(Board::from_nibbles(board)).for_each(|spawned| {
                    batch[count] = spawned.bits().0;
                    count += 1;
                });
            }
            self.function.values(&batch[..count], &mut answers[..count]);
            let mut rest = &answers[..count];
            for (value, &board) in values.iter_mut().zip(boards) {
                let spawns = Spawns::on_empty(board);
                let own;
                (own, rest) = rest.split_at((2 * spawns.cells() as usize).max(1));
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
        spawned(board).find(|&board| self.function.value(board).is_nan()).unwrap_or(board)
    }
}
