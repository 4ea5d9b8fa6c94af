//! `checkpoint.json`: a record of all that a resume needs, made from the tuner's state.

use std::io::ErrorKind;
use std::path::Path;

use base::error::{Error, Result};
use base::seed::Seed;
use players::GridClues;
use players::document::{Document, newer_format};
use serde::{Deserialize, Serialize};
use tuner::optimizer::{AnyOptimizer, Effort};
use tuner::stats::Summary;
use tuner::{Champions, Counts, Discovery, Positions, Record, State};

use super::Counters;
use crate::experiment::Experiment;
use crate::system::fs;

pub(super) const FORMAT: u64 = 1;

/// The fields that are not explained here are those of [`State`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    format: u64,
    /// Of how the run's player plays.
    #[serde(rename = "engine")]
    pub fingerprint: String,
    /// The experiment's identity as lines of TOML, which shows if the copy in the folder has been edited.
    experiment: Vec<String>,
    optimizer: AnyOptimizer,
    progress: Progress,
    pub counters: Counters,
    #[serde(default)]
    climbed: usize,
    work: u64,
    #[serde(default)]
    positions: Positions,
    #[serde(default, skip_serializing_if = "Discovery::has_not_begun")]
    discovery: Discovery,
    #[serde(default, rename = "scouted")]
    source_results: Summary,
    checked_at: u64,
    #[serde(rename = "standing")]
    champions: Champions,
    #[serde(rename = "closing")]
    final_champions: Option<Champions>,
    measured_after: u64,
    #[serde(rename = "closing_games")]
    final_games: u64,
    /// Set while the run is finished: the working seconds that it had been allowed.
    pub finished_within: Option<f64>,
    /// Set if an outside program seems to ignore its seeds. The champions' games are then no evidence.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ignores_seeds: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Progress {
    seed: Seed,
    generation: u64,
    effort: Effort,
}

impl Checkpoint {
    pub fn of(state: State, experiment: &Experiment, fingerprint: &str, counters: Counters) -> Self {
        Self {
            format: FORMAT,
            fingerprint: fingerprint.to_owned(),
            experiment: identity_lines(experiment),
            optimizer: state.optimizer,
            progress: Progress { seed: experiment.seed, generation: state.generation, effort: state.effort },
            counters,
            climbed: state.climbed,
            work: state.work,
            positions: state.positions,
            discovery: state.discovery,
            source_results: state.source_results,
            checked_at: state.checked_at,
            champions: state.champions,
            final_champions: state.final_champions,
            measured_after: state.measured_after,
            final_games: state.final_games,
            finished_within: None,
            ignores_seeds: false,
        }
    }

    pub fn state(&self) -> State {
        let Counters { games, tuning_games, drills, .. } = self.counters;
        State {
            generation: self.progress.generation,
            optimizer: self.optimizer.clone(),
            effort: self.progress.effort.clone(),
            counts: Counts { games, tuning_games, drills },
            climbed: self.climbed,
            work: self.work,
            checked_at: self.checked_at,
            positions: self.positions.clone(),
            discovery: self.discovery.clone(),
            source_results: self.source_results,
            champions: self.champions.clone(),
            final_champions: self.final_champions.clone(),
            measured_after: self.measured_after,
            final_games: self.final_games,
        }
    }

    pub fn generation(&self) -> u64 {
        self.progress.generation
    }

    /// The champions that `best.toml` shows.
    pub fn published(&self) -> &Champions {
        self.final_champions.as_ref().unwrap_or(&self.champions)
    }

    /// The generations of the champions that a run may still play or publish.
    pub fn winners(&self) -> impl Iterator<Item = u64> {
        [&self.champions, self.published()].into_iter().map(|champions| champions.champion().generation)
    }

    /// Whether a check has weighed the network of this generation against the champion. `moves` are a generation's.
    pub fn has_judged(&self, generation: u64, moves: u64) -> bool {
        let work = tuner::work_of(generation.saturating_mul(moves));
        self.measured_after >= generation || self.checked_at >= work.max(1)
    }

    /// The published champion, with only such evidence as may be quoted.
    pub fn champion(&self) -> Record {
        let champion = self.published().champion();
        if self.ignores_seeds { Record::new(champion.weights.clone(), champion.generation) } else { champion.clone() }
    }

    /// `None` if the file is missing or damaged. One that merely cannot be read is an error, as it may be sound.
    pub(super) fn read(path: &Path, experiment: &Experiment) -> Result<Option<Self>> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes.map_err(|error| Error::reading(path, &error))?,
        };
        let Ok(json) = serde_json::from_slice::<serde_json::Value>(&bytes) else { return Ok(None) };
        if let Some(format) = json["format"].as_u64().filter(|&format| format > FORMAT) {
            return Err(newer_format(format, FORMAT).about(path.display()));
        }
        let Some(Ok(checkpoint)) = super::migration::checkpoint(json).map(serde_json::from_value::<Self>) else {
            return Ok(None);
        };
        let Ok(recorded) = parse_identity(&checkpoint.experiment) else { return Ok(None) };
        refuse_edits(&recorded, &parse_identity(&identity_lines(experiment))?, path)?;

        let effort = &checkpoint.progress.effort;
        let coordinates = experiment.tuned().len() + checkpoint.discovery.term_count();
        let is_sound = checkpoint.optimizer.fits(coordinates) && effort.population > 1 && effort.games > 0;
        Ok(is_sound.then_some(checkpoint))
    }
}

fn identity_lines(experiment: &Experiment) -> Vec<String> {
    experiment.identity().to_toml().lines().filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

fn parse_identity(lines: &[String]) -> Result<Experiment> {
    Experiment::parse(
        &Document::parse("the checkpoint's experiment", &lines.join("\n"))?,
        Path::new(""),
        GridClues::default(),
    )
}

fn refuse_edits(recorded: &Experiment, present: &Experiment, checkpoint: &Path) -> Result<()> {
    let mut changes = present.changes_since(recorded);
    if changes.is_empty() && !present.tuned().keys().eq(recorded.tuned().keys()) {
        changes.push("the order of the parameters".to_owned());
    }
    if changes.is_empty() {
        return Ok(());
    }
    let file = checkpoint.with_file_name("experiment.toml");
    let help = "undo that to go on; or copy the file elsewhere, and tune the copy with --from this run and a new --out";
    Err(Error::input(format!("{} has been edited:\n  {}", file.display(), changes.join("\n  "))).help(help))
}
