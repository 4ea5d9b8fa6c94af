//! `--csv FILE`: one row a game.

use std::fs::File;

use base::error::{Error, Result};
use base::seed::Seed;
use base::units::readable;
use engine::game::tile_value;
use tuner::Outcome;

use crate::files::output::Output;
use crate::report::{csv_text, has_only_columns};

const HEAD: [&str; 9] =
    ["player", "seed", "score", "moves", "top_tile", "nodes", "cpu_seconds", "seed_text", "forfeit"];

pub fn is_games_csv(text: &str) -> bool {
    has_only_columns(text, &HEAD.join(","))
}

/// The rows gather in a spool, so an earlier table stands until this one is finished.
pub struct GamesCsv<'a> {
    table: Option<(&'a Output, csv::Writer<File>)>,
    has_games: bool,
}

impl<'a> GamesCsv<'a> {
    pub fn create(output: Option<&'a Output>) -> Result<Self> {
        let open = |output: &'a Output| Ok::<_, Error>((output, csv::Writer::from_writer(output.spool()?)));
        let mut csv = Self { table: output.map(open).transpose()?, has_games: false };
        csv.write(|| HEAD.map(str::to_owned))?;
        Ok(csv)
    }

    pub fn game(&mut self, player: &str, seed: Seed, outcome: &Outcome) -> Result<()> {
        self.has_games = true;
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
                outcome.forfeit.map(|forfeit| forfeit.cause.name().replace(' ', "_")).unwrap_or_default(),
            ]
        })
    }

    fn write(&mut self, row: impl FnOnce() -> [String; HEAD.len()]) -> Result<()> {
        let Some((output, writer)) = &mut self.table else { return Ok(()) };
        writer.write_record(row()).map_err(|error| Error::writing(output.path(), &error.into()))
    }

    /// A table with no games replaces nothing.
    pub fn finish(self) -> Result<()> {
        let is_due = |(output, _): &(&Output, _)| self.has_games || !output.path().is_file();
        let Some((output, writer)) = self.table.filter(is_due) else { return Ok(()) };
        output.write_spool(writer.into_inner().map_err(|error| Error::writing(output.path(), error.error()))?)
    }
}

/// A spreadsheet keeps 15 digits of a number, and a seed has up to 16. With `_` between its thousands it stays text
/// there, and `--seed` reads it as it is.
fn seed_text(seed: Seed) -> String {
    readable(seed.0 as f64).replace(',', "_")
}
