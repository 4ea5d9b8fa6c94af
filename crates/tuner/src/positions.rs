//! Late positions of the run's own recent games, from which candidates are drilled.

use std::collections::VecDeque;

use base::seed::Random;
use serde::{Deserialize, Serialize};

use crate::stats::Summary;
use crate::{Objective, Outcome, Position};

/// The later half of all games is kept, within these limits: earlier ones were played by weaker weights.
const KEPT: (usize, usize) = (32, 512);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Positions {
    /// The oldest first: where a drill may start, and its whole game's moves and result.
    games: VecDeque<(Position, u32, f64)>,
    seen: usize,
}

impl Positions {
    pub fn add(&mut self, outcome: &Outcome, objective: Objective) {
        self.games.extend(outcome.rewound.map(|position| (position, outcome.moves, objective.of(outcome))));
        self.seen += 1;
        if self.games.len() > (self.seen / 2).clamp(KEPT.0, KEPT.1) {
            self.games.pop_front();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    pub fn draw(&self, random: &mut Random) -> Option<Position> {
        self.games.get(random.below(self.games.len() as u32) as usize).map(|game| game.0)
    }

    /// Of the games that the positions came from.
    pub fn mean_moves(&self) -> f64 {
        self.games.iter().map(|game| f64::from(game.1)).collect::<Summary>().mean
    }

    /// The results of the latest `count` games, or of enough to give a steady mean.
    pub fn latest(&self, count: usize) -> Summary {
        self.games.iter().rev().take(count.max(KEPT.0).max(self.games.len() / 2)).map(|game| game.2).collect()
    }
}
