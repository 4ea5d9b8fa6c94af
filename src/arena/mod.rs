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
mod seat;
pub mod stages;
#[cfg(not(target_family = "wasm"))]
mod threads;
#[cfg(target_family = "wasm")]
mod web_workers;
mod workers;

use base::error::Result;
use engine::game::{Game, Rank};
pub use in_order::play_in_order;
use players::Player;
use serde::{Deserialize, Serialize};
#[cfg(not(target_family = "wasm"))]
pub use threads::Threads;
use tuner::{Fixture, Outcome, Position};
#[cfg(target_family = "wasm")]
pub use web_workers::{Threads, help};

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

impl Batch {
    /// The games from `first` on that one of so many threads takes: all of one side, and at most `most`.
    /// The claims shrink to single games as the batch runs out, so that no thread idles for long at its end.
    fn claim(&self, first: usize, most: usize, threads: usize) -> std::ops::Range<usize> {
        let rest = &self.games[first..];
        let fair = (rest.len() / (2 * threads)).max(1).min(most);
        first..first + rest.iter().take(fair).take_while(|game| game.side == rest[0].side).count()
    }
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

#[cfg(test)]
pub struct Silent;

#[cfg(test)]
impl Watcher for Silent {
    fn progress(&mut self, _: f64, _: &dyn Fn() -> String) {}
    fn say(&mut self, _: &str) {}
    fn warn(&mut self, _: &str) {}
    fn interrupted(&mut self) -> bool {
        false
    }
}
