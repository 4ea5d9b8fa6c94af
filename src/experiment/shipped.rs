//! The experiments that are built in, and finding an experiment by path or by name.

use std::path::{Path, PathBuf};

use base::error::{Cause, Error, Result};
use compiler::GridForm;
use players::document::Document;
use players::{Agent, GridClues, is_python, weights_file};

use super::{Experiment, Origin, for_python};
use crate::player::{self, Disk};
use crate::system::fs::{self, Lookup};
use crate::system::shell::shell_word;
use crate::system::text_file::read_document;

macro_rules! shipped {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../experiments/", $name, ".toml")))),*]
    };
}

const EXPERIMENTS: &[(&str, &str)] = shipped![
    "quick",
    "overnight",
    "discover",
    "learn",
    "learn-overnight",
    "five-heuristics",
    "random-search",
    "course",
    "uct",
    "greedy",
    "alphabeta-2",
    "alphabeta-3",
    "alphabeta-4",
    "discovered-4",
    "expectimax-2",
    "expectimax-3",
    "worst-tile",
    "alphabeta-3x3",
    "expectimax-3x3",
    "deep",
    "master",
    "network"
];

pub const DEFAULT: &str = "quick";

pub fn names() -> impl Iterator<Item = &'static str> {
    EXPERIMENTS.iter().map(|(name, _)| *name)
}

pub fn text(name: &str) -> Option<&'static str> {
    EXPERIMENTS.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}

/// For a new run: a file, or else a shipped name.
pub fn open(source: &str, clues: GridClues) -> Result<Experiment> {
    let path = Agent::path_in(source).unwrap_or(Path::new(source));
    let with_ending = format!("{source}.toml");
    let own_file = |path: &Path| {
        let document = match is_python(path) {
            true => Document::parse(
                source,
                &text_for_python(source, &path.file_name().unwrap_or_default().to_string_lossy(), clues)?,
            )?,
            false => read_document(path)?,
        };
        let experiment = Experiment::parse(&document, &directory_of(path)?, clues)?;
        experiment.check_size(&document)?;
        Ok(Experiment { origin: Some(Origin::File), ..experiment })
    };
    match text(source) {
        Some(text) if !path.is_a_file() => {
            let experiment = Experiment::parse(&Document::parse(source, text)?, Path::new("."), clues)?;
            Ok(Experiment { origin: Some(Origin::Shipped(source.to_owned())), ..experiment })
        }
        _ if path.is_a_folder() => {
            let help = match path.join("experiment.toml").is_a_file() {
                true => format!("to go on with the run in it: tune2048 tune --out {}", shell_word(source)),
                false => "name an experiment file, a Python file, or a shipped experiment, such as quick".into(),
            };
            Err(Error::input(format!("{source} is a folder, not an experiment")).help(help))
        }
        _ if path.is_there() => own_file(path),
        _ if Path::new(&with_ending).is_a_file() => own_file(Path::new(&with_ending)),
        _ => Err(Error::new(Cause::Unreadable, format!("there is no experiment file or shipped name `{source}`"))
            .help(format!("check the path, or use one of: {}", names().collect::<Vec<_>>().join(", ")))),
    }
}

/// Weights that hold nothing but a heuristic and its player read as an experiment too. They are data all the same.
pub fn is_weights(source: &str) -> bool {
    // A form of the grid that is still open does not make them an experiment.
    let reads = |document: Document| {
        GridForm::ALL
            .into_iter()
            .any(|form| weights_file::parse(&document, GridClues::named(Some(form)), &Disk).is_ok())
    };
    let is_weights = |path: &str| read_document(Path::new(path)).is_ok_and(reads);
    is_weights(source) || !Path::new(source).is_there() && is_weights(&format!("{source}.toml"))
}

/// For a new run, from text that is in no file. Its paths start at the working folder.
pub fn from_document(document: &Document, clues: GridClues) -> Result<Experiment> {
    let experiment = Experiment::parse(document, &directory_of(Path::new("here"))?, clues)?;
    experiment.check_size(document)?;
    Ok(Experiment { origin: Some(Origin::File), ..experiment })
}

/// The experiment that tunes a Python file, or `agent:FILE`, which it is to call `name`.
pub fn text_for_python(source: &str, name: &str, clues: GridClues) -> Result<String> {
    for_python::text(&player::open_python(source, clues)?.player, name)
}

pub fn read(path: &Path) -> Result<Experiment> {
    Experiment::parse(&read_document(path)?, &directory_of(path)?, GridClues::default())
}

fn directory_of(file: &Path) -> Result<PathBuf> {
    let absolute = fs::absolute(file).map_err(|error| Error::reading(file, &error))?;
    Ok(absolute.parent().unwrap_or(Path::new(".")).to_owned())
}
