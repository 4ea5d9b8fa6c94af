//! The lines of `log.jsonl`. Weights are in the user's units, and results in the objective's.

use base::parameter::Values;
use serde::{Deserialize, Serialize};
pub use tuner::Drills;
use tuner::stats::{Estimate, Gain};
use tuner::{Contender, MoveTimes, Tally};

use crate::experiment::Experiment;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "nearly all events are generations")]
pub enum Event {
    Start(Startup),
    Resume(Startup),
    Generation(Generation),
    Champion(Box<Champion>),
    Note(Note),
    Stop(Closing),
}

impl Event {
    pub(super) const NAMES: [&str; 6] = ["start", "resume", "generation", "champion", "note", "stop"];
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Counters {
    /// All games; those of them that were for tuning; and those of these that were drills.
    pub games: u64,
    pub tuning_games: u64,
    #[serde(default)]
    pub drills: u64,
    /// Time at work: none passes while the machine sleeps or the run is stopped.
    pub seconds: f64,
    /// Time inside games, summed over all cores and machines.
    pub cpu_seconds: f64,
}

impl Counters {
    pub fn new(counts: tuner::Counts, seconds: f64, cpu_seconds: f64) -> Self {
        Self { games: counts.games, tuning_games: counts.tuning_games, drills: counts.drills, seconds, cpu_seconds }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Startup {
    pub generation: u64,
    pub format: u64,
    pub time: String,
    pub version: String,
    pub engine: String,
    pub parent: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Generation {
    pub generation: u64,
    #[serde(flatten)]
    pub counters: Counters,
    /// The budget that was played, if it was a lower rung's.
    #[serde(default)]
    pub rung: Option<String>,
    /// Set if the candidates played drills. Each one's result is then the share that it survived.
    #[serde(default)]
    pub drilled: Option<Drills>,
    pub games_each: u64,
    /// In the objective's units. It is the mean over all candidates, which scatter around the estimate and so lie below
    /// it; or, if they played drills, over the estimate's latest whole games.
    pub mean: f64,
    pub standard_error: f64,
    /// The geometric mean of `spread`.
    pub step_size: f64,
    /// The optimiser's best guess after this generation.
    pub estimate: Values,
    /// The next samples' standard deviation, as a share of each parameter's range.
    pub spread: Values,
    pub candidates: Vec<Candidate>,
    /// Set in a run that learns a network. It has no candidates, and `mean` is that of its `games_each` whole games.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub learned: Option<Learned>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Learned {
    /// In the whole run.
    pub moves: u64,
    /// Spent on writing the tables, since the generation before.
    pub saving_seconds: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Candidate {
    pub weights: Values,
    pub result: f64,
}

/// Games that chose nothing.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Evidence {
    #[serde(flatten)]
    pub estimate: Estimate,
    pub tally: Tally,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Champion {
    pub generation: u64,
    #[serde(flatten)]
    pub counters: Counters,
    /// Whether this is a run's final measurement.
    pub closing: bool,
    /// The generation whose estimate the champion is; 0 while nothing has beaten the start.
    pub from_generation: u64,
    pub weights: Values,
    pub evidence: Evidence,
    pub start: Evidence,
    pub over_start: Option<Gain>,
    pub shipped: Option<Shipped>,
    #[serde(default)]
    pub mean_move_ms: MoveTimes,
    /// Only in the final measurement of a run that discovers terms.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub terms: Vec<TermWorth>,
    /// Set if an outside program seems to ignore its seeds. There is then no evidence.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ignores_seeds: bool,
}

/// The points that the champion loses when a term's weight is set to 0, and nothing else is changed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TermWorth {
    /// The name of its weight.
    pub term: String,
    /// Those without it.
    pub games: u64,
    pub worth: Gain,
}

/// The default weights of the same player.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Shipped {
    pub name: String,
    pub estimate: Estimate,
    pub over_shipped: Gain,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Note {
    pub generation: u64,
    pub message: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Closing {
    pub generation: u64,
    #[serde(flatten)]
    pub counters: Counters,
    pub time: String,
    pub reason: Reason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Finished,
    Interrupted,
    Failed,
}

pub fn now() -> String {
    let now = jiff::Timestamp::try_from(crate::system::clock::now()).unwrap_or_default();
    now.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}

impl Startup {
    pub fn new(generation: u64, engine: &str, parent: Option<String>) -> Self {
        let format = super::checkpoint::FORMAT;
        let version = env!("CARGO_PKG_VERSION").to_owned();
        Self { generation, format, time: now(), version, engine: engine.to_owned(), parent }
    }
}

impl Champion {
    pub fn contender(&self, experiment: &Experiment) -> Contender {
        experiment.contender(&self.weights, self.from_generation)
    }
}

/// As the log and `--json` give a contender. In a run that learns, `network` is the generation of its tables.
pub fn as_weights(contender: Contender) -> Values {
    match contender {
        Contender::Weights(weights) => weights,
        Contender::Network(generation) => [("network", generation as f64)].into_iter().collect(),
    }
}
