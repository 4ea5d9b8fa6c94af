//! Plays batches of games behind one trait: on threads, on a cluster, or in an outside program.

pub mod bench;
pub mod cluster;
mod drill;
pub mod league;
pub mod measure;
mod objective;
pub mod program;
mod referee;
mod tally;
mod threads;
mod workers;

pub use drill::{Drill, Position};
pub use objective::Objective;
use serde::{Deserialize, Serialize};
pub use tally::Tally;
pub use threads::Threads;

use crate::error::Result;
use crate::game::Rank;
use crate::parameter::Values;
use crate::player::PlayerSpec;
use crate::seed::Seed;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Contestant {
    BuiltIn(PlayerSpec),
    /// The parameters of an outside program.
    Program(Values),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Batch {
    pub sides: Vec<Contestant>,
    /// Games are begun in this order.
    pub games: Vec<Fixture>,
    /// A game ends as soon as it has this tile.
    pub stop_at: Option<Rank>,
    /// Asks for the position this many moves before the end of each whole game.
    pub rewind: Option<u32>,
}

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
    pub nodes: u64,
    pub cpu_seconds: f64,
    pub slowest_move_seconds: f64,
    /// What `rewind` asked for, if the player died. A short game gives its first board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rewound: Option<Position>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Update {
    /// Games by their index in the batch. None comes twice.
    pub finished: Vec<(usize, Outcome)>,
    /// Trouble that the arena is getting over by itself.
    pub notices: Vec<String>,
}

pub trait Arena {
    /// Plays the batch, and calls `report` about ten times a second, with or without news. Once that answers `false`,
    /// the games under way are abandoned.
    fn play(&mut self, batch: &Batch, report: &mut dyn FnMut(Update) -> bool) -> Result<()>;
}

/// The front end of long work.
pub trait Watcher {
    /// `done` runs from 0 to 1.
    fn progress(&mut self, done: f64, status: &dyn Fn() -> String);
    fn say(&mut self, line: &str);
    fn warn(&mut self, line: &str);
    fn interrupted(&mut self) -> bool;
}

/// Plays until the batch is done or `go_on`, given the number of games finished, answers `false`.
/// Gives the games before the first unfinished one: later ones would be a sample of the quick, and so of the bad.
fn play_in_order(
    arena: &mut dyn Arena,
    batch: &Batch,
    watcher: &mut dyn Watcher,
    mut go_on: impl FnMut(&mut dyn Watcher, u64) -> bool,
) -> Result<Vec<Outcome>> {
    let (mut outcomes, mut finished) = (vec![None; batch.games.len()], 0);
    arena.play(batch, &mut |update| {
        update.notices.iter().for_each(|notice| watcher.warn(notice));
        finished += update.finished.len() as u64;
        update.finished.into_iter().for_each(|(index, outcome)| outcomes[index] = Some(outcome));
        go_on(watcher, finished) && !watcher.interrupted()
    })?;
    Ok(outcomes.into_iter().map_while(|outcome| outcome).collect())
}
