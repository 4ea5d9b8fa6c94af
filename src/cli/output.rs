//! Files that a flag names for writing. A slip of the hand must not cost an experiment, weights or a run.

use std::fs::{self, File};
use std::path::Path;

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

pub fn refusal(path: &Path) -> Error {
    Error::input(format!("{} exists, and holds something else", path.display()))
        .help("it was left as it is: choose another name")
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, contents).map_err(|error| Error::writing(path, &error))
}
