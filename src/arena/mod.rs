//! Plays batches of games behind one trait: on threads, on a cluster, or in an outside program.

pub mod bench;
pub mod child;
pub mod cluster;
pub mod league;
pub mod measure;
pub mod program;
mod referee;
mod threads;
mod workers;

use base::error::Result;
use base::parameter::Values;
use engine::game::Rank;
use engine::player::PlayerSpec;
use serde::{Deserialize, Serialize};
pub use threads::Threads;
use tuner::{Fixture, Outcome};

use crate::experiment::{Rung, Subject};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Contestant {
    BuiltIn(PlayerSpec),
    /// The parameters of an outside program.
    Program(Values),
}

impl Contestant {
    /// On a rung, that rung's budget replaces the player's.
    pub fn of(subject: &Subject, values: &Values, rung: Option<Rung>) -> Self {
        match subject {
            Subject::BuiltIn(spec) => {
                Self::BuiltIn(PlayerSpec { budget: rung.map(|rung| rung.budget).or(spec.budget), ..spec.with(values) })
            }
            Subject::Program(_) => Self::Program(values.clone()),
        }
    }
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
