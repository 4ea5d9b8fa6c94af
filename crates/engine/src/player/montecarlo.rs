//! Pure Monte Carlo: after each move, play at random to the end many times, and take the move that lives longest.

use std::sync::Arc;

use base::seed::Seed;

use super::{Budget, Decision, Explanation, Strategy, best_direction, random};
use crate::cancel::Cancel;
use crate::game::playout::{LANES, Lane, play_out};
use crate::game::{Board, Rules};
use crate::host::{Host, Timer, share_move};

pub struct MonteCarlo {
    rules: Rules,
    budget: Budget,
    host: Arc<dyn Host>,
    game: Seed,
}

/// The playouts after one move.
#[derive(Clone, Copy, Default)]
struct Playouts {
    count: u64,
    /// The moves that they lasted, in all.
    moves: u64,
}

impl MonteCarlo {
    pub fn new(rules: Rules, budget: Budget, host: Arc<dyn Host>) -> Self {
        Self { rules, budget, host, game: Seed(0) }
    }

    /// Each legal move gets an equal share of the lanes and of the playouts.
    fn play(&self, board: Board, thread: usize, timer: Option<Timer>, cancel: &Cancel) -> [Playouts; 4] {
        let mut random = random::stream(self.game, board, thread);
        let moves: Vec<_> = board.moves().collect();
        let legal = moves.len();
        let mut by_direction = [Playouts::default(); 4];
        if legal == 0 {
            return by_direction;
        }
        let lanes_each = LANES / legal;
        // Short rounds keep a deadline; long ones waste less on lanes that finish early.
        let (mut left_each, mut round) = match self.budget {
            Budget::Playouts(playouts) => (playouts as usize / legal, 250),
            _ => (usize::MAX, 1),
        };
        while left_each > 0 {
            let began = timer.map(Timer::elapsed);
            let each = left_each.min(round * lanes_each);
            let lanes: [Lane; LANES] = std::array::from_fn(|lane| {
                let playouts = if lane / legal < lanes_each { (each + lane / legal) / lanes_each } else { 0 };
                Lane { after: moves[lane % legal].1, playouts: playouts as u8 }
            });
            for (lane, lasted) in play_out(&lanes, self.rules, &mut random).into_iter().enumerate() {
                let playouts = &mut by_direction[moves[lane % legal].0 as usize];
                playouts.count += u64::from(lanes[lane].playouts);
                playouts.moves += u64::from(lasted);
            }
            left_each -= each;
            if let Some((timer, began)) = timer.zip(began) {
                round = ((round as f64 * timer.repeats_left(began) * 0.6) as usize).min(250);
            }
            if round == 0 || cancel.requested() {
                break;
            }
        }
        by_direction
    }
}

impl Strategy for MonteCarlo {
    fn begin_game(&mut self, seed: Seed) {
        self.game = seed;
    }

    fn explain(&mut self, board: Board, cancel: &Cancel) -> Explanation {
        let timer = self.budget.timer(&*self.host);
        let by_thread = share_move(timer, |thread| self.play(board, thread, timer, cancel));
        let sums = [0, 1, 2, 3].map(|direction| Playouts {
            count: by_thread.iter().map(|playouts| playouts[direction].count).sum(),
            moves: by_thread.iter().map(|playouts| playouts[direction].moves).sum(),
        });
        let values = sums.map(|sum| (sum.count > 0).then(|| sum.moves as f64 / sum.count as f64));
        let nodes = sums.iter().map(|sum| sum.count).sum();
        let decision = Decision { direction: best_direction(values), depth: 1, nodes, fault: None };
        Explanation { decision, values, ..Explanation::default() }
    }
}
