//! The experiments that are built in, and finding an experiment by path or by name.

use std::path::Path;

use base::error::{Cause, Error, Result};

use crate::experiment::Experiment;
use crate::files::document::Document;

macro_rules! shipped {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../experiments/", $name, ".toml")))),*]
    };
}

const EXPERIMENTS: &[(&str, &str)] = shipped![
    "quick",
    "overnight",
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
    "strongest"
];

pub const DEFAULT: &str = "quick";

pub fn names() -> impl Iterator<Item = &'static str> {
    EXPERIMENTS.iter().map(|(name, _)| *name)
}

pub fn text(name: &str) -> Option<&'static str> {
    EXPERIMENTS.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}

/// A file, or else a shipped name.
pub fn open(source: &str) -> Result<Experiment> {
    let (path, with_ending) = (Path::new(source), format!("{source}.toml"));
    match text(source) {
        Some(text) if !path.is_file() => Experiment::parse(&Document::parse(source, text)?, Path::new(".")),
        _ if path.is_dir() => Err(Error::input(format!("{source} is a folder, not an experiment"))
            .help(format!("to go on with the run in it: tune2048 tune --out {}", crate::shell::shell_word(source)))),
        _ if path.exists() => read(path),
        _ if Path::new(&with_ending).is_file() => read(Path::new(&with_ending)),
        _ => Err(Error::new(Cause::Unreadable, format!("there is no experiment file or shipped name `{source}`"))
            .help(format!("check the path, or use one of: {}", names().collect::<Vec<_>>().join(", ")))),
    }
}

pub(super) fn read(path: &Path) -> Result<Experiment> {
    let absolute = std::path::absolute(path).map_err(|error| Error::reading(path, &error))?;
    Experiment::parse(&Document::read(path)?, absolute.parent().unwrap_or(Path::new(".")))
}
