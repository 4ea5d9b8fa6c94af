//! `tune2048 compare`

use std::path::PathBuf;
use std::time::Duration;

use base::error::Result;
use base::units;
use players::Player;

use super::console::{self, Console};
use super::contest::ContestFlags;
use super::flags::StartFlag;
use super::{output, signals};
use crate::analysis::{exact, lineup};
use crate::arena::keeping::Keeping;
use crate::arena::league::League;
use crate::arena::outlook::outlook;
use crate::files::output::Output;
use crate::player;
use crate::report::{self, json, league_table};

/// Says which of some weights, players or agents is stronger, by how much, and how sure that is
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Two or more. Each is weights (a file, a Python file, a run's folder, a shipped name), a player with its own settings, agent:FILE, or a class as agent:FOLDER or agent:FILE.zip. A pattern in quotes stands for its files
    #[arg(required = true, value_name = "SIDE")]
    sides: Vec<String>,
    /// Play for this long, such as 8h, and give all sides equally many games
    #[arg(long = "for", value_name = "TIME", value_parser = units::duration)]
    duration: Option<Duration>,
    /// Write a page with the table, the score distributions, and strength against time
    #[arg(long, value_name = "PAGE")]
    out: Option<PathBuf>,
    /// Write CSV for a grade book: one row a side
    #[arg(long, value_name = "FILE")]
    grades: Option<PathBuf>,
    #[command(flatten)]
    start: StartFlag,
    #[command(flatten)]
    contest: ContestFlags,
}

const EXAMPLES: &str = "\
Examples:
  tune2048 compare untuned runs/quick
  tune2048 compare alphabeta:depth=3 expectimax:depth=3,weights=runs/mine greedy
  tune2048 compare alphabeta:depth=1..4 expectimax:depth=1..3 --games 200 --full --out lecture.html
  tune2048 compare agent:submissions.zip --time 200ms --for 8h --grades grades.csv";

impl Args {
    pub fn run(self) -> Result<()> {
        let page = self.contest.force.claim(&self.out, output::COMPARISON)?;
        let grades = self.contest.force.claim(&self.grades, output::GRADES)?;
        let games = self.contest.claim_csv()?;
        Output::check_distinct([&page, &grades, &games].into_iter().flatten())?;
        let league = self.league()?;
        let is_long =
            self.duration.is_some() || league.sides.iter().any(|side| matches!(side.player.player, Player::Agent(_)));
        let mut arena = Keeping::new(self.contest.arena.arena()?, is_long);
        let all_play = grades.is_some() || self.duration.is_some();
        let league = self.contest.play(league, &mut arena, all_play, games.as_ref())?;
        let written = [
            page.map_or(Ok(()), |page| page.write(report::league_page(&league))),
            grades.map_or(Ok(()), |grades| grades.write(report::grades(&league))),
        ];
        let text = if self.contest.arena.run.json { json::compare(&league) } else { console::inert(summary(&league)) };
        console::print(text)?;
        written.into_iter().collect::<Result<()>>()?;
        signals::ending()
    }

    fn league(&self) -> Result<League> {
        let names = self.sides.iter().flat_map(|side| sweep(side));
        let sides = names.map(|name| player::contender(&name).map(|choice| (name, choice))).collect::<Result<_>>()?;
        let shared = self.contest.player.choice()?;
        let cap = self.contest.cap(self.duration.is_some());
        let threads = self.contest.arena.local_threads();
        let outlook = |players: &[&Player]| outlook(players, self.duration, cap, threads);
        let league = lineup(sides, &shared, self.contest.objective, &mut Console::new(), &outlook)?;
        let mut start = None;
        for side in &league.sides {
            start = self.start.board(&side.player.player)?;
            exact::prepare(&side.player.player, self.contest.arena.run.threads(), &mut Console::new())?;
        }
        Ok(League { time: self.duration, start, ..league })
    }
}

/// `alphabeta:depth=1..3` is three sides.
fn sweep(side: &str) -> Vec<String> {
    let expand = || {
        let (before, rest) = side.split_once("depth=")?;
        let (range, after) = rest.split_at(rest.find(',').unwrap_or(rest.len()));
        let (first, last) = range.split_once("..")?;
        let first: u8 = first.parse().ok()?;
        let last: u8 = last.parse().ok()?;
        Some((first.min(last)..=first.max(last)).map(|depth| format!("{before}depth={depth}{after}")).collect())
    };
    expand().unwrap_or_else(|| vec![side.to_owned()])
}

fn summary(league: &League) -> String {
    let mut parts = Vec::new();
    parts.extend((league.games() > 0).then(|| league_table::table(league).to_string()));
    let lists = [
        (league_table::FORFEITS, league_table::forfeits(league)),
        (league_table::IDENTICAL, league_table::identical(league)),
        ("Left out", league_table::left_out(league)),
    ];
    for (title, rows) in lists.iter().filter(|(_, rows)| !rows.is_empty()) {
        let lines: String = rows.iter().map(|(name, text)| format!("\n  {name}: {text}")).collect();
        parts.push(format!("{title}:{lines}"));
    }
    parts.push(league_table::verdict(league));
    parts.join("\n\n")
}
