//! `best.toml`: a run's champion, as a weights file with its evidence.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use players::{Evaluator, GridClues, NetworkFile, Player, weights_file};
use toml_edit::Item;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;
use tuner::{Contender, Tally};

use super::evidence::{self, Tie};
use super::{Folder, History, network_name, set_aside};
use crate::experiment::Experiment;
use crate::player::Disk;
use crate::system::atomic;
use crate::system::fs::{self, Lookup};
use crate::system::text_file::read_document;

pub fn text(
    contender: &Contender,
    games: &Tally,
    folder: &Folder,
    experiment: &Experiment,
    fingerprint: &str,
) -> String {
    let mut player = experiment.player_of(contender);
    let tables = experiment.tables_of(contender);
    let checksum = tables.and_then(|generation| folder.recorded_checksum(experiment, generation));
    if let (Player::BuiltIn(player), Some(generation)) = (&mut player, tables) {
        let network = NetworkFile { file: network_name(generation), checksum: checksum.unwrap_or_default() };
        player.evaluator = Evaluator::Network(network);
    }
    let mut document = weights_file::write(&player, true);
    if let Some(table) = document.get_mut("network").and_then(Item::as_table_mut).filter(|_| checksum.is_none()) {
        table.remove("checksum");
    }
    evidence::append(&mut document, games, experiment.objective, fingerprint);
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
    let champion = history.champions.last().map_or_else(|| experiment.start(), |check| check.contender(experiment));
    let champions_tables = experiment.tables_of(&champion);
    let file = read(&folder.best());
    let is_held = |contender: &Contender| file.as_ref().is_some_and(|file| holds(file, folder, experiment, contender));
    let mut saved = folder.own_networks().into_iter().filter(|_| experiment.recipe().is_some());
    let newer = saved.find(|&saved| Some(saved) > champions_tables && is_held(&Contender::Network(saved)));
    if newer.is_none() && !is_held(&champion) && folder.best().is_there() {
        return Holding::Edited;
    }
    if let Some(generation) = newer.or(champions_tables).filter(|&generation| folder.network(generation).is_there()) {
        let named = file.as_ref().and_then(Player::network);
        let is_as_named = |found: NetworkFile| named.is_none_or(|named| named.checksum == found.checksum);
        if !folder.identify(experiment, generation).is_ok_and(is_as_named) {
            return Holding::SwappedTables(folder.network(generation));
        }
    }
    newer.map_or(Holding::Champion, Holding::NewerTables)
}

/// `None` if it is no weights file, or has been changed since its evidence was added.
fn read(path: &Path) -> Option<Player> {
    let document = read_document(path).ok().filter(|document| evidence::tie(document) != Tie::Broken)?;
    Some(weights_file::parse(&document, GridClues::default(), &Disk).ok()?.player)
}

fn holds(file: &Player, folder: &Folder, experiment: &Experiment, contender: &Contender) -> bool {
    let own = experiment.player_of(contender);
    let source = |player: &Player| player.python().map(|python| python.source.clone());
    let tables = experiment.tables_of(contender).and_then(|generation| fs::absolute(folder.network(generation)).ok());
    own.values() == file.values()
        && own.rules() == file.rules()
        && (own.kind(), own.budget(), source(&own)) == (file.kind(), file.budget(), source(file))
        && tables.as_deref() == file.network().map(|network| Path::new(&network.file))
}

/// Whether the file is missing, or holds one of these contenders.
pub fn is_accounted_for(folder: &Folder, experiment: &Experiment, known: impl IntoIterator<Item = Contender>) -> bool {
    match read(&folder.best()) {
        Some(file) => known.into_iter().any(|contender| holds(&file, folder, experiment, &contender)),
        None => !folder.best().is_there(),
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
        if self.own != text.as_bytes() || !self.path.is_there() {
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
