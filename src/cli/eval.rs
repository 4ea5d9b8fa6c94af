//! `tune2048 eval`

use std::path::PathBuf;
use std::time::Duration;

use base::error::{Error, Result};
use base::seed::Seed;
use base::units::{self, readable, rough_duration};
use engine::game::{Rank, parse_tile};
use tuner::Tally;
use tuner::stats::Estimate;

use super::console::{self, Console};
use super::csv_file::GamesCsv;
use super::flags::{ArenaFlags, PlayerFlags};
use super::signals;
use crate::arena::measure::{Amount, Assessment, Measurement};
use crate::report::league_table::percent;

/// Measures one player, on seeds that tuning never uses. Ctrl-C gives what it has so far
#[derive(clap::Args)]
pub struct Args {
    /// Games to play
    #[arg(long, value_name = "N", default_value = "200", value_parser = units::games)]
    games: u64,
    /// Play for this long instead, such as 5m
    #[arg(long = "for", value_name = "TIME", conflicts_with = "games", value_parser = units::duration)]
    duration: Option<Duration>,
    /// Another seed gives other games
    #[arg(long, value_name = "N", default_value = "1", value_parser = units::seed)]
    seed: Seed,
    /// End each game at this tile, and give the success rate and the moves that it took
    #[arg(long, value_name = "TILE", value_parser = parse_tile)]
    stop_at: Option<Rank>,
    /// Write one row a game
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    player: PlayerFlags,
    #[command(flatten)]
    arena: ArenaFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let amount = self.duration.map_or(Amount::Games(self.games), Amount::Time);
        let assessment = Assessment { player: self.player.resolve()?, amount, seed: self.seed, stop_at: self.stop_at };
        let (mut csv, name) = (GamesCsv::create(self.csv.as_deref())?, assessment.player.to_string());
        let measured = assessment.run(self.arena.arena()?.as_mut(), &mut Console::new(), &mut |seed, outcome| {
            csv.game(&name, seed, outcome)
        })?;
        csv.finish()?;
        if measured.tally.games() == 0 {
            let error = Error::failure("the first game was not finished, and later ones count only after it")
                .help("use --games, allow more time, or give the player a smaller budget");
            return signals::ending().inspect_err(|_| console::say("The first game was not finished.")).and(Err(error));
        }
        if self.arena.run.json {
            console::print(assessment.json(&measured))
        } else {
            console::print(summary(&assessment, &measured))
        }?;
        signals::ending()
    }
}

fn summary(assessment: &Assessment, measured: &Measurement) -> String {
    let Measurement { tally, cost, .. } = measured;
    let rate = |rank: Rank| {
        let rate = tally.rate(rank);
        (rate.tile, format!("{:>6} (95%: {} to {})", percent(rate.rate), percent(rate.ci95[0]), percent(rate.ci95[1])))
    };
    let mut lines = vec![
        format!("Mean score     {}", tally.mean_score()),
        format!("Median score   {}", readable(measured.median())),
        format!("Mean moves     {}", readable(tally.moves.mean)),
    ];
    lines.extend(Tally::telling_ranks([tally], 5).map(rate).map(|(tile, rate)| format!("Reached {tile:<6} {rate}")));
    if let Some((tile, success)) = assessment.stop_at.map(rate) {
        lines.push(format!("Success        {success}"));
        let moves = Estimate::of(&measured.moves_to_goal, false);
        lines.extend((moves.games > 0).then(|| format!("Moves to {tile:<5} {moves}")));
    }
    lines.push(format!(
        "Speed          {} moves a second; {} and {} nodes a move; slowest move {}",
        readable(cost.moves as f64 / measured.seconds),
        rough_duration(cost.seconds_a_move()),
        readable(cost.nodes_a_move()),
        rough_duration(cost.slowest_move_seconds)
    ));
    lines.join("\n")
}
