//! All that a resume needs. Its size does not grow with the run.

use std::path::Path;

use base::error::{Error, Result};
use serde::{Deserialize, Serialize};
use tuner::Positions;
use tuner::optimizer::{AnyOptimizer, CmaEs, Effort, Progress, RandomSearch};
use tuner::stats::Summary;

use super::{Record, Standing};
use crate::experiment::{Experiment, Method};
use crate::files::document::newer_format;

pub(super) const FORMAT: u64 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    format: u64,
    pub engine: String,
    /// The experiment's identity, which shows if the copy in the folder has been edited.
    experiment: Vec<String>,
    pub optimizer: AnyOptimizer,
    pub progress: Progress,
    pub counters: Counters,
    /// The rungs of the ladder that are finished.
    #[serde(default)]
    pub climbed: usize,
    /// The tuning since then, in whole games: drills count by their moves.
    #[serde(default)]
    pub work: u64,
    #[serde(default)]
    pub positions: Positions,
    /// The results of the whole games that have found positions since the last check of the champion.
    #[serde(default)]
    pub scouted: Summary,
    /// The work at that check.
    pub checked_at: u64,
    pub standing: Standing,
    /// The standing after a final measurement. It is kept apart, so that a run that is given more time goes on
    /// exactly as one that never stopped.
    pub closing: Option<Standing>,
    /// The games of all final measurements.
    pub closing_games: u64,
    /// Set while the run is finished: the working seconds that it had been allowed.
    pub finished_within: Option<f64>,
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

impl Checkpoint {
    pub fn new(experiment: &Experiment, engine: &str) -> Self {
        let start = experiment.start_point();
        Self {
            format: FORMAT,
            engine: engine.to_owned(),
            experiment: experiment.identity(),
            progress: Progress::new(experiment.seed, Effort::new(start.len(), experiment.population, experiment.games)),
            optimizer: match experiment.method {
                Method::CmaEs => CmaEs::new(start, experiment.step).into(),
                Method::Random => RandomSearch::new(start).into(),
            },
            counters: Counters::default(),
            climbed: 0,
            work: 0,
            positions: Positions::default(),
            scouted: Summary::default(),
            checked_at: 0,
            standing: Standing::new(Record::new(experiment.start_values(), 0)),
            closing: None,
            closing_games: 0,
            finished_within: None,
        }
    }

    /// The standing that `best.toml` shows.
    pub fn published(&self) -> &Standing {
        self.closing.as_ref().unwrap_or(&self.standing)
    }

    /// `None` if the file is missing or damaged.
    pub(super) fn read(path: &Path, experiment: &Experiment) -> Result<Option<Self>> {
        let json = std::fs::read(path).ok().and_then(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes).ok());
        let Some(json) = json else { return Ok(None) };
        if let Some(format) = json["format"].as_u64().filter(|&format| format > FORMAT) {
            return Err(newer_format(format, FORMAT).about(path.display()));
        }
        let is_sound = |checkpoint: &Self| {
            let effort = &checkpoint.progress.effort;
            checkpoint.optimizer.fits(experiment.tuned.len()) && effort.population > 1 && effort.games > 0
        };
        let Ok(mut checkpoint) = serde_json::from_value::<Self>(json) else { return Ok(None) };
        checkpoint.work = checkpoint.work.max(checkpoint.checked_at);
        if checkpoint.experiment != experiment.identity() {
            let changes = experiment.changes_since(&checkpoint.experiment);
            let changes =
                if changes.is_empty() { "the order of the parameters".to_owned() } else { changes.join("\n  ") };
            let file = path.with_file_name("experiment.toml");
            let help = "undo that to go on; or copy the file elsewhere, and tune the copy with --from this run and a new --out";
            return Err(Error::input(format!("{} has been edited:\n  {changes}", file.display())).help(help));
        }
        Ok(Some(checkpoint).filter(is_sound))
    }
}
