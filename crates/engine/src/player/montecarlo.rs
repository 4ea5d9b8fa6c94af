//! Pure Monte Carlo: after each move, play at random to the end many times, and take the move that lives longest.

use std::time::Instant;

use base::seed::Seed;

use super::{Budget, Decision, Explanation, Strategy, best_direction, on_threads, random};
use crate::cancel::Cancel;
use crate::game::Board;
use crate::game::playout::{LANES, Lane, play_out};

pub struct MonteCarlo {
    budget: Budget,
    threads: usize,
    game: Seed,
}

/// By direction: playouts, and the moves that they lasted.
type Tally = [(u64, u64); 4];

impl MonteCarlo {
    pub fn new(budget: Budget, threads: usize) -> Self {
        Self { budget, threads, game: Seed(0) }
    }

    /// Each legal move gets an equal share of the lanes and of the playouts.
    fn tally(&self, board: Board, thread: usize, deadline: Option<Instant>, cancel: &Cancel) -> Tally {
        let mut random = random::stream(self.game, board, thread);
        let (mut moves, mut legal) = ([(0, board); 4], 0);
        for (direction, after) in board.moves() {
            (moves[legal], legal) = ((direction as usize, after), legal + 1);
        }
        let mut tally = Tally::default();
        if legal == 0 {
            return tally;
        }
        let lanes_each = LANES / legal;
        // Short rounds keep a deadline; long ones waste less on lanes that finish early.
        let (mut left_each, mut round) = match self.budget {
            Budget::Playouts(playouts) => (playouts as usize / legal, 250),
            _ => (usize::MAX, 1),
        };
        while left_each > 0 {
            let began = deadline.map(|_| Instant::now());
            let each = left_each.min(round * lanes_each);
            let lanes: [Lane; LANES] = std::array::from_fn(|lane| {
                let playouts = if lane / legal < lanes_each { (each + lane / legal) / lanes_each } else { 0 };
                Lane { after: moves[lane % legal].1, playouts: playouts as u8 }
            });
            for (lane, lasted) in play_out(&lanes, &mut random).into_iter().enumerate() {
                let (playouts, total) = &mut tally[moves[lane % legal].0];
                (*playouts, *total) = (*playouts + u64::from(lanes[lane].playouts), *total + u64::from(lasted));
            }
            left_each -= each;
            if let Some((began, deadline)) = began.zip(deadline) {
                let rounds_left = deadline.saturating_duration_since(Instant::now()).div_duration_f64(began.elapsed());
                round = ((round as f64 * rounds_left * 0.6) as usize).min(250);
            }
            if round == 0 || cancel.requested() {
                break;
            }
        }
        tally
    }
}

impl Strategy for MonteCarlo {
    fn begin_game(&mut self, seed: Seed) {
        self.game = seed;
    }

    fn choose(&mut self, board: Board, cancel: &Cancel) -> Decision {
        self.explain(board, cancel).decision
    }

    fn explain(&mut self, board: Board, cancel: &Cancel) -> Explanation {
        let deadline = self.budget.deadline();
        let tallies = on_threads(self.threads, |thread| self.tally(board, thread, deadline, cancel));
        let sums = [0, 1, 2, 3].map(|index| {
            tallies.iter().fold((0, 0), |(playouts, moves), tally| (playouts + tally[index].0, moves + tally[index].1))
        });
        let values = sums.map(|(playouts, moves)| (playouts > 0).then(|| moves as f64 / playouts as f64));
        let decision =
            Decision { direction: best_direction(values), depth: 1, nodes: sums.iter().map(|sum| sum.0).sum() };
        Explanation { decision, values, ..Explanation::default() }
    }
}
