//! `--csv FILE`: one row a game.

use std::fs::File;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::seed::Seed;
use engine::game::tile_value;
use tuner::Outcome;

use crate::report::csv_text;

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
        csv.write(|| ["player", "seed", "score", "moves", "top_tile", "nodes", "cpu_seconds"].map(str::to_owned))?;
        Ok(csv)
    }

    pub fn game(&mut self, player: &str, seed: Seed, outcome: &Outcome) -> Result<()> {
        let Outcome { score, moves, top, nodes, cpu_seconds, .. } = outcome;
        self.write(|| {
            let numbers = [seed.0, *score as u64, (*moves).into(), tile_value(*top).into(), *nodes]
                .map(|number| number.to_string());
            let [seed, score, moves, top, nodes] = numbers;
            [csv_text(player), seed, score, moves, top, nodes, format!("{cpu_seconds:.6}")]
        })
    }

    fn write(&mut self, row: impl FnOnce() -> [String; 7]) -> Result<()> {
        let Some((path, writer)) = &mut self.0 else { return Ok(()) };
        writer.write_record(row()).map_err(|error| Error::writing(path, &error.into()))
    }

    pub fn finish(self) -> Result<()> {
        self.0.map_or(Ok(()), |(path, mut writer)| writer.flush().map_err(|error| Error::writing(&path, &error)))
    }
}
