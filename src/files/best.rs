//! `best.toml`: a run's champion, as a weights file with its evidence.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::parameter::Values;
use base::units::significant;
use engine::player::PlayerSpec;
use toml_edit::{Array, Item, Table, Value, value};
use tuner::stats::Estimate;
use tuner::{Objective, Record, Tally};

use super::document::Document;
use super::folder::network_name;
use super::weights_file::WeightsFile;
use super::{atomic, network_table, tables};
use crate::discovery::player_with;
use crate::experiment::{Experiment, Subject};

pub fn text(champion: &Record, experiment: &Experiment, fingerprint: &str) -> String {
    let (values, tables) = experiment.weights_and_tables(&champion.weights);
    let file = match &experiment.subject {
        Subject::BuiltIn(spec) => {
            let PlayerSpec { weights, heuristic, .. } = player_with(spec, &values);
            WeightsFile { weights, heuristic, ..WeightsFile::default() }
        }
        Subject::Program(_) => WeightsFile { weights: champion.weights.clone(), ..WeightsFile::default() },
    };
    let mut document = file.to_document();
    if let Some(generation) = tables {
        document.retain(|key, _| key != "weights" || !file.weights.is_empty());
        document["network"] = network_table::naming(&network_name(generation)).into();
    }
    document["player"] = Item::Table(tables::player(&experiment.subject, &values));
    if let Some(evidence) = evidence(&champion.evidence, experiment.objective, fingerprint) {
        document["evidence"] = Item::Table(evidence);
    }
    document.to_string()
}

/// `None` while there is no interval to quote.
fn evidence(games: &Tally, objective: Objective, fingerprint: &str) -> Option<Table> {
    let interval = |estimate: Estimate| Some(value(estimate.ci95?.into_iter().map(rounded).collect::<Array>()));
    let mut table = Table::new();
    table["games"] = value(games.games() as i64);
    table["mean_score"] = value(rounded(games.mean_score().mean));
    table["score_ci95"] = interval(games.mean_score())?;
    if objective != Objective::MeanScore {
        table["objective"] = value(objective.to_string());
        table["objective_mean"] = value(rounded(games.estimate(objective).mean));
        table["objective_ci95"] = interval(games.estimate(objective))?;
    }
    table["engine"] = value(fingerprint);
    Some(table)
}

fn rounded(figure: f64) -> Value {
    tables::number(if figure.abs() >= 1e3 { figure.round() } else { significant(figure, 4) })
}

/// Whether the file is missing, or holds one of these sets of the experiment's parameters.
pub fn is_accounted_for<'a>(path: &Path, experiment: &Experiment, mut known: impl Iterator<Item = &'a Values>) -> bool {
    let Ok(file) = Document::read(path).and_then(|document| WeightsFile::parse(&document)) else {
        return !path.exists();
    };
    known.any(|weights| match &experiment.subject {
        Subject::BuiltIn(spec) => {
            let source =
                |heuristic: &Option<engine::player::Heuristic>| heuristic.as_ref().map(|own| own.source.clone());
            let (weights, tables) = experiment.weights_and_tables(weights);
            let table_file = file.network.as_ref().and_then(|network| Path::new(&network.file).file_name()?.to_str());
            let spec = player_with(spec, &weights);
            spec.values() == file.values()
                && tables.map(network_name).as_deref() == table_file
                && source(&spec.heuristic) == source(&file.heuristic)
        }
        Subject::Program(_) => *weights == file.values(),
    })
}

/// Writes the file, but never over weights that the run cannot account for.
pub struct BestFile {
    path: PathBuf,
    /// What may be written over: the bytes that the run last found or left there.
    own: Vec<u8>,
}

impl BestFile {
    pub fn new(path: PathBuf, is_accounted_for: bool) -> Self {
        let own = if is_accounted_for { fs::read(&path).unwrap_or_default() } else { Vec::new() };
        Self { path, own }
    }

    /// Moves anything else out of the way, and says where it went.
    pub fn set_aside_foreign_weights(&mut self) -> Result<Option<PathBuf>> {
        match fs::read(&self.path) {
            Ok(found) if found.is_empty() || found == self.own => Ok(None),
            Ok(_) => {
                let mut names = (1..).map(|number| self.path.with_file_name(format!("best.kept-{number}.toml")));
                let kept = names.find(|name| !name.exists()).unwrap_or_default();
                atomic::rename(&self.path, &kept).map_err(|error| Error::writing(&kept, &error))?;
                Ok(Some(kept))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::reading(&self.path, &error)),
        }
    }

    pub fn write(&mut self, text: &str) -> Result<()> {
        if self.own != text.as_bytes() || !self.path.exists() {
            atomic::replace(&self.path, text)?;
            self.own = text.into();
        }
        Ok(())
    }
}
