//! The experiments that are built in, and finding an experiment by path or by name.

use std::path::{Path, PathBuf};

use base::error::{Cause, Error, Result};
use base::seed::mix;
use engine::player::GridForm;

use super::{heuristic_experiment, heuristic_table};
use crate::agent;
use crate::experiment::{Experiment, Origin};
use crate::files::document::Document;
use crate::files::weights_file::WeightsFile;
use crate::heuristic::GridClues;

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
    "expectimax-2",
    "expectimax-3",
    "worst-tile",
    "deep",
    "fast",
    "strongest",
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
    let path = agent::path_in(source).unwrap_or(Path::new(source));
    let with_ending = format!("{source}.toml");
    let own_file = |path: &Path| {
        let document = match heuristic_table::is_python(path) {
            true => Document::parse(
                source,
                &text_for_python(source, &path.file_name().unwrap_or_default().to_string_lossy(), clues)?,
            )?,
            false => Document::read(path)?,
        };
        let experiment = Experiment::parse_with(&document, &directory_of(path)?, clues)?;
        experiment.check_size(&document)?;
        Ok(Experiment { origin: Some(Origin::File), ..experiment })
    };
    match text(source) {
        Some(text) if !path.is_file() => {
            let experiment = Experiment::parse(&Document::parse(source, text)?, Path::new("."))?;
            Ok(Experiment { origin: Some(Origin::Shipped(source.to_owned())), ..experiment })
        }
        _ if path.is_dir() => Err(Error::input(format!("{source} is a folder, not an experiment"))
            .help(format!("to go on with the run in it: tune2048 tune --out {}", crate::shell::shell_word(source)))),
        _ if path.exists() => own_file(path),
        _ if Path::new(&with_ending).is_file() => own_file(Path::new(&with_ending)),
        _ => Err(Error::new(Cause::Unreadable, format!("there is no experiment file or shipped name `{source}`"))
            .help(format!("check the path, or use one of: {}", names().collect::<Vec<_>>().join(", ")))),
    }
}

/// Weights that hold nothing but a heuristic and its player read as an experiment too. They are data all the same.
pub fn is_weights(source: &str) -> bool {
    // A form of the grid that is still open does not make them an experiment.
    let reads = |document: Document| {
        GridForm::ALL.into_iter().any(|form| WeightsFile::parse_with(&document, GridClues::named(Some(form))).is_ok())
    };
    let is_weights = |path: &str| Document::read(Path::new(path)).is_ok_and(reads);
    is_weights(source) || !Path::new(source).exists() && is_weights(&format!("{source}.toml"))
}

/// For a new run, from text that is in no file. Its paths start at the working folder.
pub fn from_document(document: &Document, clues: GridClues) -> Result<Experiment> {
    let experiment = Experiment::parse_with(document, &directory_of(Path::new("here"))?, clues)?;
    experiment.check_size(document)?;
    Ok(Experiment { origin: Some(Origin::File), ..experiment })
}

/// The experiment that tunes a Python file, or `agent:FILE`, which it is to call `name`.
pub fn text_for_python(source: &str, name: &str, clues: GridClues) -> Result<String> {
    let file = agent::path_in(source).map_or_else(|| heuristic_table::open(Path::new(source), clues), agent::read_file);
    heuristic_experiment::text(&file?, name)
}

pub(super) fn read(path: &Path) -> Result<Experiment> {
    Experiment::parse(&Document::read(path)?, &directory_of(path)?)
}

fn directory_of(file: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(file).map_err(|error| Error::reading(file, &error))?;
    Ok(absolute.parent().unwrap_or(Path::new(".")).to_owned())
}

/// Whether a run was started with this shipped experiment, in whatever form it had then.
pub fn was_started_with(saved: &Experiment, name: &str) -> bool {
    match &saved.origin {
        Some(origin) => *origin == Origin::Shipped(name.to_owned()),
        None => FIRST_RELEASE.contains(&(name, shape(saved))),
    }
}

/// The first release's runs do not name their origin. They are known by the shapes that its experiments had.
const FIRST_RELEASE: &[(&str, u32)] = &[
    ("quick", 0x2c988eba),
    ("overnight", 0xbf401964),
    ("five-heuristics", 0x88f32fee),
    ("random-search", 0x2c988eba),
    ("course", 0x57231ad4),
    ("uct", 0x8ee12db5),
    ("greedy", 0x4bfadf09),
    ("alphabeta-2", 0xa6325217),
    ("alphabeta-3", 0xf2db4bb4),
    ("alphabeta-4", 0xe8f6a001),
    ("expectimax-2", 0x54937c87),
    ("expectimax-3", 0x2275f634),
    ("worst-tile", 0xf6c69e36),
    ("deep", 0x61becf85),
    ("fast", 0x7e503826),
    ("strongest", 0x166f446b),
];

/// A hash of what no flag of `tune` can change.
fn shape(experiment: &Experiment) -> u32 {
    let mut numbers = vec![experiment.step.to_bits()];
    numbers.extend(format!("{} {}", experiment.subject, experiment.objective).bytes().map(u64::from));
    for (name, range) in &experiment.tuned {
        numbers.extend(name.bytes().map(u64::from));
        numbers.extend([range.min, range.max].map(f64::to_bits));
    }
    numbers.into_iter().fold(0, mix) as u32
}
