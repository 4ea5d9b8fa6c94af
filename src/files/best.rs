//! `best.toml`: a run's champion, as a weights file with its evidence.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::parameter::Values;
use engine::player::{Heuristic, NetworkFile, PlayerSpec};
use toml_edit::Item;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;
use tuner::Record;

use super::document::Document;
use super::evidence::{self, Tie};
use super::folder::{network_name, set_aside};
use super::weights_file::WeightsFile;
use super::{Folder, History, atomic, network_table, tables};
use crate::discovery::player_with;
use crate::experiment::{Experiment, Subject};

pub fn text(champion: &Record, folder: &Folder, experiment: &Experiment, fingerprint: &str) -> String {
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
        let file = network_name(generation);
        document["network"] = Item::Table(match folder.recorded_checksum(experiment, generation) {
            Some(checksum) => network_table::write(Some(&NetworkFile { file, checksum }), None),
            None => network_table::naming(&file),
        });
    }
    document["player"] = Item::Table(tables::player(&experiment.subject, &values));
    evidence::append(&mut document, &champion.evidence, experiment.objective, fingerprint);
    document.to_string()
}

/// What a run's folder stands for, when it is named as weights.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Holding {
    /// The player of the log's last check, or the start if there was none. The run's evidence is about this alone.
    Champion,
    /// The network that was saved after this generation, which is later than the last check.
    NewerTables(u64),
    /// `best.toml` is none of those.
    Edited,
    /// It names this table file, which is not the one that the run wrote.
    SwappedTables(PathBuf),
}

pub fn holding(folder: &Folder, experiment: &Experiment, history: &History) -> Holding {
    let champion = history.champions.last().map_or_else(|| experiment.start_values(), |check| check.weights.clone());
    let (_, champions_tables) = experiment.weights_and_tables(&champion);
    let file = read(&folder.best());
    let is_held = |weights: &Values| file.as_ref().is_some_and(|file| holds(file, folder, experiment, weights));
    let mut saved = folder.own_networks().into_iter().filter(|_| experiment.recipe.is_some());
    let newer = saved.find(|&saved| Some(saved) > champions_tables && is_held(&tuner::network_after(saved)));
    if newer.is_none() && !is_held(&champion) && folder.best().exists() {
        return Holding::Edited;
    }
    if let Some(generation) = newer.or(champions_tables).filter(|&generation| folder.network(generation).exists()) {
        let named = file.and_then(|file| file.network);
        let is_as_named = |found: NetworkFile| named.is_none_or(|named| named.checksum == found.checksum);
        if !folder.identify(experiment, generation).is_ok_and(is_as_named) {
            return Holding::SwappedTables(folder.network(generation));
        }
    }
    newer.map_or(Holding::Champion, Holding::NewerTables)
}

/// `None` if it is no weights file, or has been changed since its evidence was added.
fn read(path: &Path) -> Option<WeightsFile> {
    let document = Document::read(path).ok().filter(|document| evidence::tie(document) != Tie::Broken)?;
    WeightsFile::parse(&document).ok()
}

/// Whether the file is the run's player with this set of the experiment's parameters.
fn holds(file: &WeightsFile, folder: &Folder, experiment: &Experiment, weights: &Values) -> bool {
    let Subject::BuiltIn(spec) = &experiment.subject else { return *weights == file.values() };
    let source = |heuristic: &Option<Heuristic>| heuristic.as_ref().map(|own| own.source.clone());
    let (weights, tables) = experiment.weights_and_tables(weights);
    let table_file = tables.and_then(|generation| std::path::absolute(folder.network(generation)).ok());
    let spec = player_with(spec, &weights);
    spec.values() == file.values()
        && file.player.as_ref().is_some_and(|player| (player.kind, player.budget) == (spec.kind, spec.budget))
        && table_file.as_deref() == file.network.as_ref().map(|network| Path::new(&network.file))
        && source(&spec.heuristic) == source(&file.heuristic)
}

/// Whether the file is missing, or holds one of these sets of the experiment's parameters.
pub fn is_accounted_for<'a>(
    folder: &Folder,
    experiment: &Experiment,
    mut known: impl Iterator<Item = &'a Values>,
) -> bool {
    match read(&folder.best()) {
        Some(file) => known.any(|weights| holds(&file, folder, experiment, weights)),
        None => !folder.best().exists(),
    }
}

/// Writes the file, but never over weights that the run cannot account for.
pub struct BestFile {
    path: PathBuf,
    /// What may be written over: the bytes that the run last found or left there.
    own: Vec<u8>,
}

impl BestFile {
    pub fn new(path: PathBuf, is_accounted_for: bool) -> Self {
        let own = fs::read(&path).ok().filter(|found| is_accounted_for && !has_a_comment(found));
        Self { path, own: own.unwrap_or_default() }
    }

    /// Moves anything else out of the way, and says where it went.
    pub fn set_aside_foreign_weights(&mut self) -> Result<Option<String>> {
        match fs::read(&self.path) {
            Ok(found) if found.is_empty() || found == self.own => Ok(None),
            Ok(_) => set_aside(&self.path).map(Some),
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

/// A run writes none, so it would be the user's.
fn has_a_comment(toml: &[u8]) -> bool {
    Source::new(&String::from_utf8_lossy(toml)).lex().any(|token| token.kind() == TokenKind::Comment)
}
