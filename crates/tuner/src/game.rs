//! A game as the tuner sees it: what it asks for, and what it is told.

use base::seed::Seed;
use base::tile::Rank;
use serde::{Deserialize, Serialize};

use crate::{Drill, Forfeit, Position};

/// One game to be played.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Fixture {
    pub side: usize,
    pub seed: Seed,
    /// `None` for a whole game.
    pub drill: Option<Drill>,
}

impl Fixture {
    pub fn whole(side: usize, seed: Seed) -> Self {
        Self { side, seed, drill: None }
    }
}

/// How one game went. An outside program gives only the score.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub score: f64,
    pub moves: u32,
    pub top: Rank,
    /// The second largest tile at the end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second: Option<Rank>,
    pub nodes: u64,
    pub cpu_seconds: f64,
    pub slowest_move_seconds: f64,
    /// What `rewind` asked for, if the player died. A short game gives its first board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rewound: Option<Position>,
    /// The position on which the player's evaluation failed. The game was given up there, and has no result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<Position>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<Forfeit>,
}
