//! Files that a flag names for writing. A slip of the hand must not cost an experiment, weights or a run.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use base::error::{Error, Result};

/// For a CSV file, a page, a picture or a recording. An older one is replaced.
pub fn check(path: &Path) -> Result<()> {
    let is_source = path.extension().is_some_and(|ending| ending == "toml" || ending == "py");
    let is_of_a_run = ["log.jsonl", "checkpoint.json"].iter().any(|name| path.ends_with(name));
    if (is_source || is_of_a_run) && path.is_file() {
        return Err(refusal(path));
    }
    // A bad path is found before the games, not after them.
    File::options().append(true).create(true).open(path).map(drop).map_err(|error| Error::writing(path, &error))
}

/// As [`check`], for a page that is made from `sources`.
pub fn check_page(page: &Path, sources: &[PathBuf]) -> Result<()> {
    let is_the_page = |source: PathBuf| page.canonicalize().is_ok_and(|page| page == source);
    if sources.iter().any(|source| source.canonicalize().is_ok_and(is_the_page)) {
        return Err(Error::input(format!("{} is what the report is made from", page.display()))
            .help("give --out the name of a new .html file"));
    }
    check(page)
}

/// Where the page of a recorded game goes if no flag names one.
pub fn replay_of(game: &Path) -> PathBuf {
    let is_page = game.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("html"));
    game.with_extension(if is_page { "replay.html" } else { "html" })
}

pub fn refusal(path: &Path) -> Error {
    Error::input(format!("{} exists, and holds something else", path.display()))
        .help("it was left as it is: choose another name")
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, contents).map_err(|error| Error::writing(path, &error))
}
