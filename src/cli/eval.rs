//! `tune2048 eval`

use std::path::PathBuf;
use std::time::Duration;

use base::error::{Error, Result};
use base::seed::Seed;
use base::units::{self, readable, rough_duration};
use engine::game::{Rank, parse_tile, tile_value};
use players::Player;
use tuner::Tally;

use super::console::{self, Console};
use super::csv_file::GamesCsv;
use super::flags::{ArenaFlags, PlayerFlags, StartFlag};
use super::output::{self, Force};
use super::signals;
use crate::analysis::exact::{self, ExactMean};
use crate::analysis::program_run::resolve_side;
use crate::arena::measure::{Amount, Assessment, Measurement};
use crate::report::{Table, figures, json, prospect};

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
    /// Play no games, and give the true mean, with its share of perfect play. For boards of up to nine cells
    #[arg(long, conflicts_with_all = ["games", "duration", "seed", "csv", "cluster"])]
    exact: bool,
    #[command(flatten)]
    start: StartFlag,
    /// Write one row a game
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    player: PlayerFlags,
    #[command(flatten)]
    arena: ArenaFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let table = self.force.claim(&self.csv, output::GAMES)?;
        let amount = self.duration.map_or(Amount::Games(self.games), Amount::Time);
        let player = resolve_side(&self.player.choice()?).inspect(console::introduce)?;
        if matches!(player.player, Player::Command(_)) && self.stop_at.is_some() {
            return Err(Error::input("an outside program gives only a score").help("leave out --stop-at"));
        }
        let start = self.start.board(&player.player)?;
        let threads = self.arena.run.threads();
        if self.exact {
            let exact = ExactMean::of(&player.player, start, self.stop_at, threads, &mut Console::new())?;
            return console::print(match self.arena.run.json {
                true => prospect::exact_json(&player, &exact, self.stop_at),
                false => prospect::exact_text(player.player.rules(), &exact, self.stop_at),
            });
        }
        exact::prepare(&player.player, threads, &mut Console::new())?;
        let assessment = Assessment { player, amount, seed: self.seed, stop_at: self.stop_at, start };
        let name = assessment.player.to_string();
        let mut csv = GamesCsv::create(table.as_ref())?;
        let measured = assessment.run(self.arena.arena()?.as_mut(), &mut Console::new(), &mut |seed, outcome| {
            csv.game(&name, seed, outcome)
        })?;
        csv.finish()?;
        if self.arena.run.json {
            console::print(json::eval(&assessment, &measured))?;
        } else {
            console::print(summary(&assessment, &measured))?;
            deaths(&measured).into_iter().chain(uncounted(&measured)).try_for_each(console::print)?;
        }
        if measured.tally.games() == 0 {
            console::say("For a mean, use --games, allow more time, or give the player a smaller budget.");
        }
        signals::ending()
    }
}

fn summary(assessment: &Assessment, measured: &Measurement) -> String {
    let Measurement { tally, cost, .. } = measured;
    if tally.games() == 0 {
        let time = rough_duration(measured.seconds);
        return format!("The first game was still unfinished after {time}, so there is no mean.");
    }
    let rate = |rank: Rank| {
        let range = figures::rate_range(tally, rank).map(|range| format!(" (95%: {range})"));
        format!("{:>6}{}", figures::rate(tally, rank), range.unwrap_or_default())
    };
    let mut lines = vec![
        format!("Mean score     {}", figures::mean(tally.mean_score())),
        format!("Median score   {}", readable(measured.median())),
    ];
    lines.extend(measured.forfeits.by_cause().map(|forfeited| format!("Forfeits       {forfeited}")));
    if matches!(assessment.player.player, Player::Command(_)) {
        return lines.join("\n");
    }
    lines.push(format!("Mean moves     {}", readable(tally.moves.mean)));
    for rank in Tally::telling_ranks([tally], 5) {
        lines.push(format!("Reached {:<6} {}", tile_value(rank), rate(rank)));
    }
    if let Some(rank) = assessment.stop_at {
        lines.push(format!("Success        {}", rate(rank)));
        let moves = measured.moves_to_goal();
        lines.extend((moves.games > 0).then(|| format!("Moves to {:<5} {}", tile_value(rank), figures::mean(moves))));
    }
    lines.push(format!(
        "Speed          {} moves a second; {} and {} nodes a move; slowest move {}",
        readable(measured.moves_a_second()),
        rough_duration(cost.seconds_a_move()),
        readable(cost.nodes_a_move()),
        rough_duration(cost.slowest_move_seconds)
    ));
    lines.join("\n")
}

/// At which stages the games died. `None` if none did.
fn deaths(measured: &Measurement) -> Option<String> {
    let stages = measured.stages.deaths();
    let all: u64 = stages.iter().map(|at| at.deaths).sum();
    // A long tail of rare early deaths would bury the rest.
    let first_shown = stages.iter().position(|at| 100 * at.deaths >= all)?;
    let mut table = Table::new(["two largest tiles", "games died", "of those that came so far", "95%"]);
    if first_shown > 0 {
        let earlier: u64 = stages[..first_shown].iter().map(|at| at.deaths).sum();
        table.row(["earlier".to_owned(), readable(earlier as f64)]);
    }
    for at in &stages[first_shown..] {
        let range = at.ci95().map(figures::percent_range).unwrap_or_default();
        let rate = at.ci95().map_or(format!("{} of {}", at.deaths, at.reached), |_| figures::percent(at.rate()));
        table.row([at.stage.to_string(), readable(at.deaths as f64), rate, range]);
    }
    Some(format!("\nWhere it dies:\n{table}"))
}

/// How far the games have come that are part of no mean. `None` if there are none.
fn uncounted(measured: &Measurement) -> Option<String> {
    let mut table = Table::new(["game", "moves", "score", "top tile"]);
    for (state, games) in [("unfinished", &measured.unfinished), ("ended", &measured.ended_later)] {
        for game in games {
            let moves = readable(game.moves.into());
            let score = readable(game.score.into());
            table.row([state.to_owned(), moves, score, game.top_tile.to_string()]);
        }
    }
    let heading = "These games had come this far. They are in no mean, which would favour the short ones:";
    (!table.rows.is_empty()).then(|| format!("\n{heading}\n{table}"))
}
