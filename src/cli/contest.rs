//! What `compare` and `ablate` share.

use std::path::PathBuf;

use base::error::{Error, Result};
use base::seed::Seed;
use base::units::{self, counted};
use tuner::Objective;

use super::console::{self, Console};
use super::csv_file::GamesCsv;
use super::flags::{self, ArenaFlags, PlayerFlags};
use super::output::{self, Force};
use super::signals;
use crate::arena::Arena;
use crate::arena::league::{Format, League};
use crate::files::output::Output;

const DEFAULT_GAMES: u64 = 2000;

#[derive(clap::Args)]
pub struct ContestFlags {
    /// The most games a side: play stops sooner once the result is clear [default: 2000]
    #[arg(long, value_name = "N", value_parser = flags::count("games", 2..=units::MAX_GAMES))]
    games: Option<u64>,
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
    pub force: Force,
    #[command(flatten)]
    pub player: PlayerFlags,
    #[command(flatten)]
    pub arena: ArenaFlags,
}

impl ContestFlags {
    /// The most games a side. A league that plays by time has no limit of its own.
    pub fn cap(&self, is_timed: bool) -> u64 {
        self.games.unwrap_or(if is_timed { units::MAX_GAMES } else { DEFAULT_GAMES })
    }

    pub fn claim_csv(&self) -> Result<Option<Output>> {
        self.force.claim(&self.csv, output::GAMES)
    }

    /// With `all_play`, identical sides play too.
    pub fn play(
        &self,
        mut league: League,
        arena: &mut dyn Arena,
        all_play: bool,
        table: Option<&Output>,
    ) -> Result<League> {
        let cap = self.cap(league.time.is_some());
        let mut csv = GamesCsv::create(table)?;
        let play_identical = all_play || self.full || self.csv.is_some();
        let format = Format { cap, full: self.full, play_identical, seed: self.seed };
        league.play(&format, arena, &mut Console::new(), &mut |side, seed, outcome| {
            csv.game(&side.name, seed, outcome)
        })?;
        csv.finish()?;
        if league.is_one_player() {
            return Ok(league);
        }
        while let Some(side) = league.sides.iter().position(|side| side.tally.games() == 0) {
            let name = &league.sides[side].name;
            if signals::interrupt().requested() && (!league.is_forgiving || league.sides.len() <= 2) {
                console::say(format_args!("Interrupted before {name} had finished a game."));
                return Err(Error::interrupted());
            }
            let reason = Error::failure(format!("{name} had finished no game when play stopped"));
            league.leave_out(side, reason.help("allow more time: finished games are kept"), &mut Console::new())?;
        }
        if let Some(open) = league.pairs.iter().find(|pair| pair.is_open()) {
            let games = counted(open.games, "game");
            let more = format!("; to tell smaller gains, try --games {}", 10 * cap);
            let advice = if open.games == cap { &more } else { "" };
            console::say(format_args!("Not everything is decided after {games} a side{advice}."));
        }
        Ok(league)
    }
}
