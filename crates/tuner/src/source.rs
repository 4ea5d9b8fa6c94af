//! Where the tuner gets its games.

use std::fmt;

use base::error::Error;
use base::parameter::Values;

use crate::{Fixture, Outcome, Position};

pub trait GameSource {
    /// The outcomes, in order. Only the final measurement may get fewer than it asks for: those before the first game
    /// that there was no time to finish.
    fn play(&mut self, schedule: &Schedule) -> Result<Vec<Outcome>, Halt>;
}

/// The run's player, as it is at some point of the run.
#[derive(Debug, Clone, PartialEq)]
pub enum Contender {
    /// In a run that tunes: a value for each parameter.
    Weights(Values),
    /// In a run that learns: the network as it was saved after this generation.
    Network(u64),
}

/// Games to be played, and who plays them.
#[derive(Debug, Clone)]
pub struct Schedule {
    pub sides: Vec<Contender>,
    pub games: Vec<Fixture>,
    pub stage: Stage,
    /// Asks for the position this many moves before the end of each whole game.
    pub rewind: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stage {
    /// A game may end once its objective is known.
    Tuning {
        /// The rung whose budget is played, or `None` for the player's own.
        rung: Option<usize>,
        /// If there are drills among the games: the moves of a whole one.
        moves_a_game: Option<f64>,
    },
    /// Whole games of weights that are far from the estimate. Most are short, so they say nothing of the run's speed.
    Scouting { rung: Option<usize> },
    /// A check of the champion: whole games at the player's own budget.
    Check,
    /// The last check, which may take this share of the time that is left.
    Final { share_of_time: f64 },
}

/// Why a step was not finished.
#[derive(Debug)]
pub enum Halt {
    /// It is time for the final measurement.
    OutOfTime,
    /// The evaluation fails with weights that the run cannot do without.
    Fault(Fault),
    Failed(Error),
}

/// An evaluation that gave no value.
#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    pub contender: Contender,
    pub position: Position,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfTime => f.write_str("it is time for the final measurement"),
            Self::Fault(_) => f.write_str("the evaluation failed"),
            Self::Failed(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Halt {}
