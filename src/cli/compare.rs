//! `tune2048 compare`

use std::path::PathBuf;

use base::error::{Error, Result};
use engine::player::Budget;
use engine::player::settings::AFTER_SPAWN;

use super::contest::ContestFlags;
use super::{console, output, signals};
use crate::arena::league::League;
use crate::player::{Choice, Chosen};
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
        let names: Vec<String> = self.sides.iter().flat_map(|side| sweep(side)).collect();
        if names.len() < 2 {
            return Err(Error::input("there is only one side")
                .help("name two or more, as in: tune2048 compare untuned runs/quick"));
        }
        let shared = self.contest.player.choice()?;
        let choices: Vec<Choice> =
            names.iter().map(|name| Ok(Choice::contender(name)?.or(&shared))).collect::<Result<_>>()?;
        let mut players: Vec<Chosen> = choices.iter().map(Choice::resolve).collect::<Result<_>>()?;
        borrow_a_player(&mut players, &choices)?;
        for (name, player) in names.iter().zip(&players) {
            console::say(format_args!("{name}: {player}"));
            player.warnings.iter().for_each(console::warn);
        }
        let are_weights = choices.iter().all(|choice| choice.kind == shared.kind && choice.budget == shared.budget);
        let search = |player: &Chosen| (player.spec.kind, player.spec.budget);
        if are_weights && players.iter().any(|player| search(player) != search(&players[0])) {
            console::warn(
                "each side plays with the player and budget that its weights name, and these differ; --player and a budget flag give all the same",
            );
        }
        if let Some(budget) =
            shared.budget.filter(|&budget| players.iter().all(|player| player.spec.budget != Some(budget)))
        {
            return Err(Error::input(format!("no side would use --{}", Budget::key(budget))).help("leave it out"));
        }
        Ok(names.into_iter().zip(players).collect())
    }
}

/// Weights that name no player would get the default budget. To be fair they borrow another side's player.
fn borrow_a_player(players: &mut [Chosen], choices: &[Choice]) -> Result<()> {
    let lender = players.iter().find(|player| player.is_specified && player.spec.kind.uses_weights());
    let Some(model) = lender.map(|player| player.spec.clone()) else { return Ok(()) };
    for (player, choice) in players.iter_mut().zip(choices) {
        let budget_fits = choice.budget.is_none_or(|budget| model.kind.check(budget).is_ok());
        if !player.is_specified && budget_fits {
            let budget = choice.budget.or(model.budget);
            // A heuristic is written for boards before the new tile or after it, whatever its numbers are.
            let after_spawn =
                model.settings.iter().filter(|(name, _)| *name == AFTER_SPAWN.name && player.spec.heuristic.is_some());
            let settings = after_spawn.chain(choice.settings.iter()).collect();
            *player = Choice { kind: Some(model.kind), budget, settings, ..choice.clone() }.resolve()?;
        }
    }
    Ok(())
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
