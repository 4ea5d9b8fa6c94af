//! `--csv FILE`: one row a game.

use std::fs::File;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::seed::Seed;
use base::units::readable;
use engine::game::tile_value;
use tuner::Outcome;

use crate::report::csv_text;

const HEAD: [&str; 8] = ["player", "seed", "score", "moves", "top_tile", "nodes", "cpu_seconds", "seed_text"];

pub struct GamesCsv(Option<(PathBuf, csv::Writer<File>)>);

impl GamesCsv {
    /// Opens the file before any game is played, so that a bad path costs none.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        let open = |path: &Path| {
            super::output::check(path)?;
            let file = File::create(path).map_err(|error| Error::writing(path, &error))?;
            Ok((path.to_owned(), csv::Writer::from_writer(file)))
        };
        let mut csv = Self(path.map(open).transpose()?);
        csv.write(|| HEAD.map(str::to_owned))?;
        Ok(csv)
    }

    pub fn game(&mut self, player: &str, seed: Seed, outcome: &Outcome) -> Result<()> {
        self.write(|| {
            [
                csv_text(player),
                seed.0.to_string(),
                outcome.score.to_string(),
                outcome.moves.to_string(),
                tile_value(outcome.top).to_string(),
                outcome.nodes.to_string(),
                format!("{:.6}", outcome.cpu_seconds),
                seed_text(seed),
            ]
        })
    }

    fn write(&mut self, row: impl FnOnce() -> [String; HEAD.len()]) -> Result<()> {
        let Some((path, writer)) = &mut self.0 else { return Ok(()) };
        writer.write_record(row()).map_err(|error| Error::writing(path, &error.into()))
    }

    pub fn finish(self) -> Result<()> {
        self.0.map_or(Ok(()), |(path, mut writer)| writer.flush().map_err(|error| Error::writing(&path, &error)))
    }
}

/// A spreadsheet keeps 15 digits of a number, and a seed has up to 16. With `_` between its thousands it stays text
/// there, and `--seed` reads it as it is.
fn seed_text(seed: Seed) -> String {
    readable(seed.0 as f64).replace(',', "_")
}
