//! What `compare` and `ablate` share.

use std::path::PathBuf;

use base::error::{Error, Result};
use base::seed::Seed;
use base::units::{self, counted};
use tuner::Objective;

use super::console::{self, Console};
use super::csv_file::GamesCsv;
use super::flags::{self, ArenaFlags, PlayerFlags};
use crate::arena::league::{League, Rules};

#[derive(clap::Args)]
pub struct ContestFlags {
    /// The most games a side: play stops sooner once the result is clear
    #[arg(long, value_name = "N", default_value = "2000", value_parser = flags::count("games", 2..=units::MAX_GAMES))]
    games: u64,
    /// Play all of --games even then, for narrower intervals
    #[arg(long)]
    full: bool,
    /// Another seed gives other games
    #[arg(long, value_name = "N", default_value = "1", value_parser = units::seed)]
    seed: Seed,
    /// mean-score, mean-moves, top-tile, or reach-4096 for any tile
    #[arg(long, value_name = "O", default_value = "mean-score")]
    pub objective: Objective,
    /// Write one row a game
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    pub player: PlayerFlags,
    #[command(flatten)]
    pub arena: ArenaFlags,
}

impl ContestFlags {
    pub fn play(&self, mut league: League) -> Result<League> {
        let mut csv = GamesCsv::create(self.csv.as_deref())?;
        let play_identical = self.full || self.csv.is_some();
        let rules = Rules { cap: self.games, full: self.full, play_identical, seed: self.seed };
        league.play(&rules, self.arena.arena()?.as_mut(), &mut Console::new(), &mut |side, seed, outcome| {
            csv.game(&side.name, seed, outcome)
        })?;
        csv.finish()?;
        if league.is_one_player() {
            return Ok(league);
        }
        if let Some(side) = league.sides.iter().find(|side| side.tally.games() == 0) {
            console::say(format_args!("Interrupted before {} had finished a game.", side.name));
            return Err(Error::interrupted());
        }
        if let Some(open) = league.pairs.iter().find(|pair| pair.is_open()) {
            let games = counted(open.games, "game");
            let more = format!("; to tell smaller gains, try --games {}", 10 * self.games);
            let advice = if open.games == self.games { &more } else { "" };
            console::say(format_args!("Not everything is decided after {games} a side{advice}."));
        }
        Ok(league)
    }
}
