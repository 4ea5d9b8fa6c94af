//! `tune2048 sweep`

use std::path::PathBuf;

use base::error::{Error, Result};
use base::seed::Seed;
use base::units;
use tuner::Objective;

use super::console::{self, Console};
use super::flags::{self, ArenaFlags, PlayerFlags};
use super::output::{self, Force};
use super::signals;
use crate::analysis::program_run::resolve_side;
use crate::analysis::sweep::{MAX_POINTS, Spacing, Sweep};
use crate::arena::league::Format;
use crate::files::output::Output;
use crate::report::{sweep_data, sweep_page, sweep_table};

/// Shows how the score depends on one parameter, or on two. Ctrl-C gives what it has so far
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A weight, a player.SETTING, or a constant or function of your heuristic. Values may follow: NAME=0..50, NAME=1,2,5
    #[arg(required = true, num_args = 1..=2, value_name = "NAME")]
    parameters: Vec<String>,
    /// Values in a range [default: 9, or 7 each for two parameters]
    #[arg(long, value_name = "N", value_parser = flags::count("steps", 2..=MAX_POINTS))]
    steps: Option<u64>,
    /// Space the values of a range by equal ratios
    #[arg(long)]
    log: bool,
    /// Games a point
    #[arg(long, value_name = "N", default_value = "200", value_parser = flags::count("games", 2..=units::MAX_GAMES))]
    games: u64,
    /// Another seed gives other games
    #[arg(long, value_name = "N", default_value = "1", value_parser = units::seed)]
    seed: Seed,
    /// mean-score, mean-moves, top-tile, or reach-4096 for any tile
    #[arg(long, value_name = "O", default_value = "mean-score")]
    objective: Objective,
    /// Write a page with the plot
    #[arg(long, value_name = "PAGE")]
    out: Option<PathBuf>,
    /// Write one row a point
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    player: PlayerFlags,
    #[command(flatten)]
    arena: ArenaFlags,
}

const EXAMPLES: &str = "\
Examples:
  tune2048 sweep merges --weights runs/quick --out merges.html
  tune2048 sweep merges=0..50 smoothness=1,3,10 --player greedy --csv grid.csv
  tune2048 sweep EMPTY_WEIGHT=1..1000 --log --weights mine.py --depth 2";

impl Args {
    pub fn run(self) -> Result<()> {
        let page = self.force.claim(&self.out, output::SWEEP_PAGE)?;
        let table = self.force.claim(&self.csv, output::SWEEP_TABLE)?;
        Output::check_distinct(page.iter().chain(&table))?;
        let steps = self.steps.unwrap_or(if self.parameters.len() == 1 { 9 } else { 7 });
        let spacing = Spacing { steps, is_log: self.log };
        let player = resolve_side(&self.player.choice()?).inspect(console::introduce)?;
        let mut sweep = Sweep::new(player, &self.parameters, spacing, self.objective)?;

        let mut arena = self.arena.arena()?;
        let mut watcher = Console::new();
        console::say(format_args!(
            "Playing {} at each of {} points.",
            units::counted(self.games, "game"),
            sweep.points.len()
        ));
        let format = Format { cap: self.games, full: true, play_identical: true, seed: self.seed };
        sweep.league.play(&format, arena.as_mut(), &mut watcher, &mut |_, _, _| Ok(()))?;
        drop(watcher);
        if sweep.league.games() == 0 {
            console::say("Interrupted before every point had finished a game.");
            return Err(Error::interrupted());
        }

        let written = [
            page.map_or(Ok(()), |page| page.write(sweep_page(&sweep))),
            table.map_or(Ok(()), |table| table.write(sweep_data::csv(&sweep))),
        ];
        if self.arena.run.json {
            console::print(sweep_data::json(&sweep, self.seed))?;
        } else {
            console::print(format_args!(
                "{}\n\n{}",
                sweep_table::summary(&sweep),
                console::inert(sweep_table::verdict(&sweep))
            ))?;
        }
        written.into_iter().collect::<Result<()>>()?;
        signals::ending()
    }
}
