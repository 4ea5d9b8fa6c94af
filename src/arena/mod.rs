//! Plays batches of games behind one trait: on threads, on a cluster, or in an outside program.

pub mod bench;
pub mod cluster;
pub mod forfeits;
pub mod guests;
mod in_order;
pub mod keeping;
pub mod league;
pub mod measure;
pub mod outlook;
pub mod probes;
pub mod program;
mod referee;
pub mod stages;
mod threads;
mod workers;

use base::error::Result;
use engine::game::{Game, Rank};
pub use in_order::play_in_order;
use players::Player;
use serde::{Deserialize, Serialize};
pub use threads::Threads;
use tuner::{Fixture, Outcome, Position};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Batch {
    pub sides: Vec<Player>,
    /// Games are begun in this order.
    pub games: Vec<Fixture>,
    /// A game ends as soon as it has this tile.
    pub stop_at: Option<Rank>,
    /// Asks for the position this many moves before the end of each whole game.
    pub rewind: Option<u32>,
    /// Whole games begin here, and not with two new tiles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Position>,
}

/// How far a game has come.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Progress {
    pub moves: u32,
    pub score: u32,
    pub top: Rank,
}

impl Progress {
    fn of(game: &Game) -> Self {
        Self { moves: game.moves(), score: game.score(), top: game.board().top_rank() }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Update {
    /// Games by their index in the batch. None comes twice.
    pub finished: Vec<(usize, Outcome)>,
    /// How far some long games have come, the latest last. Only games on this machine's threads tell.
    pub under_way: Vec<(usize, Progress)>,
    /// Trouble that the arena is getting over by itself.
    pub notices: Vec<String>,
    /// News that is no trouble.
    pub notes: Vec<String>,
    /// A cluster tells how many games it can play at once, as soon as it has workers.
    pub cores: Option<u64>,
}

pub trait Arena {
    /// Plays the batch, and calls `report` about ten times a second, with or without news. Once that answers `false`,
    /// the games under way are abandoned.
    fn play(&mut self, batch: &Batch, report: &mut dyn FnMut(Update) -> bool) -> Result<()>;

    fn is_a_cluster(&self) -> bool {
        false
    }

    /// Whether the games so far seem to have been the same whatever their seeds.
    fn ignores_seeds(&self) -> bool {
        false
    }
}

/// The front end of long work.
pub trait Watcher {
    /// `done` runs from 0 to 1.
    fn progress(&mut self, done: f64, status: &dyn Fn() -> String);
    fn say(&mut self, line: &str);
    fn warn(&mut self, line: &str);
    /// A run has finished a generation, and this is its row of `log --csv`.
    fn generation(&mut self, _row: &dyn Fn() -> String) {}
    fn interrupted(&mut self) -> bool;
}
