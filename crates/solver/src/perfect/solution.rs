//! A solved game, read from the bytes of its file.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use engine::game::{Board, Rules};
use rustc_hash::FxHashMap;

use super::Prospect;
use super::file::{self, Summary};
use super::packing::{Packing, layer};
use crate::{Bytes, Damage};

/// Of the boards that no game reaches, so many are worked out. They take about 250 MB.
const MOST_STRAYS: usize = 14_000_000;

pub struct Solution {
    summary: Summary,
    packing: Packing,
    bytes: Bytes,
    layers: Vec<Range<usize>>,
    /// The values of boards that only a typed position leads to.
    strays: Mutex<FxHashMap<u64, f64>>,
}

impl Solution {
    pub fn file_name(rules: Rules) -> String {
        format!("{}.solution", rules.tag())
    }

    pub fn open(rules: Rules, bytes: Bytes) -> Result<Self, Damage> {
        let (summary, layers) = file::read((*bytes).as_ref(), rules)?;
        Ok(Self { summary, packing: Packing::new(rules.size), bytes, layers, strays: Mutex::default() })
    }

    /// The positions that a game can reach, mirror images counted once.
    pub fn states(&self) -> u64 {
        self.summary.states
    }

    /// Of a whole game.
    pub fn prospect(&self) -> &Prospect {
        &self.summary.prospect
    }

    /// By direction: the points that perfect play expects from here on, the move's own included.
    /// `None` for a board that is too far from any game.
    pub fn values(&self, board: Board) -> Option<[Option<f64>; 4]> {
        let board = Packing::pack(board);
        let (at, mut values) = (layer(board), [None; 4]);
        for (direction, after, points) in self.packing.moves(board) {
            let stray = || self.work_out(after, at, &mut self.strays.lock().unwrap_or_else(PoisonError::into_inner));
            values[direction as usize] = Some(f64::from(points) + self.stored(after, at).or_else(stray)?);
        }
        Some(values)
    }

    /// Of the best move, or 0 if there is none.
    pub fn value(&self, board: Board) -> Option<f64> {
        Some(self.values(board)?.into_iter().flatten().fold(0.0, f64::max))
    }

    fn stored(&self, after: u64, layer: usize) -> Option<f64> {
        file::find(&(*self.bytes).as_ref()[self.layers.get(layer)?.clone()], self.packing.canonical(after))
    }

    /// Plain expectimax to the end of the game. It is short, as most lines soon meet a board that is stored.
    fn work_out(&self, after: u64, layer: usize, strays: &mut FxHashMap<u64, f64>) -> Option<f64> {
        let after = self.packing.canonical(after);
        if let Some(known) = strays.get(&after).copied().or_else(|| self.stored(after, layer)) {
            return Some(known);
        }
        let mut sum = 0.0;
        for rank in [1, 2] {
            for (board, chance) in self.packing.spawns(after, rank, self.summary.rules.odds) {
                let mut best = 0.0;
                for (_, next, points) in self.packing.moves(board) {
                    best = f64::max(best, f64::from(points) + self.work_out(next, layer + usize::from(rank), strays)?);
                }
                sum += chance * best;
            }
        }
        (strays.len() < MOST_STRAYS).then(|| *strays.entry(after).or_insert(sum))
    }
}
