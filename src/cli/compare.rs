//! `tune2048 compare`

use std::path::PathBuf;

use base::error::Result;

use super::contest::ContestFlags;
use super::{console, output, signals};
use crate::arena::league::League;
use crate::player::{Choice, Chosen, lineup};
use crate::report::{self, json, league_table};

/// Says which of some weights or players is stronger, by how much, and how sure that is
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Two or more. Each is weights (a file, a Python file, a run's folder, a shipped name) or a player with its own settings
    #[arg(required = true, value_name = "SIDE")]
    sides: Vec<String>,
    /// Write a page with the table, the score distributions, and strength against time
    #[arg(long, value_name = "PAGE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    contest: ContestFlags,
}

const EXAMPLES: &str = "\
Examples:
  tune2048 compare untuned runs/quick
  tune2048 compare alphabeta:depth=3 expectimax:depth=3,weights=runs/mine greedy
  tune2048 compare alphabeta:depth=1..4 expectimax:depth=1..3 --games 200 --full --out lecture.html";

impl Args {
    pub fn run(self) -> Result<()> {
        let players = self.players()?;
        self.out.as_deref().map(output::check).transpose()?;
        let pairs: Vec<_> = (0..players.len()).flat_map(|b| (0..b).map(move |a| (a, b))).collect();
        let league = self.contest.play(League::new(players, pairs, self.contest.objective))?;
        self.out.iter().try_for_each(|path| output::write(path, report::league_page(&league)))?;
        if self.contest.arena.run.json {
            console::print(json::compare(&league))?;
        } else if league.games() == 0 {
            console::print(league_table::verdict(&league))?;
        } else {
            console::print(format_args!("{}\n\n{}", league_table::table(&league), league_table::verdict(&league)))?;
        }
        signals::ending()
    }

    fn players(&self) -> Result<Vec<(String, Chosen)>> {
        let names = self.sides.iter().flat_map(|side| sweep(side));
        let sides = names.map(|name| Choice::contender(&name).map(|choice| (name, choice))).collect::<Result<_>>()?;
        lineup(sides, &self.contest.player.choice()?, &mut console::Console::new())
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
