//! `evaluate` and `compare`.

use base::error::Result;
use base::units;
use engine::game::{Board, parse_tile};
use engine::player::Budget;
use players::{Choice, Player};
use pyo3::prelude::*;

use super::cluster::arena;
use super::errors::Raised;
use super::listener::watched;
use super::policy::WithPolicies;
use super::side::SideArgument;
use crate::analysis::lineup;
use crate::analysis::program_run::resolve_side;
use crate::arena::Watcher;
use crate::arena::league::Format;
use crate::arena::measure::{Amount, Assessment};
use crate::report::json;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct EvaluateOptions {
    games: String,
    seed: String,
    seeds: Option<Vec<String>>,
    stop_at: Option<String>,
    threads: Option<String>,
}

/// The summary, and each game's score and seed.
#[pyfunction]
pub fn evaluate(
    py: Python<'_>,
    side: SideArgument,
    options: EvaluateOptions,
    start: Option<Vec<Vec<f64>>>,
    link: Option<Py<PyAny>>,
) -> Result<(String, Vec<f64>, Vec<u64>), Raised> {
    watched(py, |mut listener| {
        let player = match side.resolved()? {
            Some(player) => player,
            None => {
                let player = resolve_side(&side.as_contender(None)?)?;
                player.warnings.iter().for_each(|warning| listener.warn(warning));
                player
            }
        };
        let amount = match options.seeds {
            Some(seeds) => Amount::Seeds(seeds.iter().map(|seed| units::seed(seed)).collect::<Result<_>>()?),
            None => Amount::Games(units::games(&options.games)?),
        };
        let assessment = Assessment {
            start: start.map(|rows| starting_board(&player.player, &rows)).transpose()?,
            player,
            amount,
            seed: units::seed(&options.seed)?,
            stop_at: options.stop_at.as_deref().map(parse_tile).transpose()?,
        };
        let others = arena(link, options.threads.as_deref(), &listener)?;
        let mut arena = WithPolicies::of(others, std::slice::from_ref(&side), &listener);
        let mut scores = Vec::new();
        let mut seeds = Vec::new();
        let measured = assessment.run(&mut arena, &mut listener, &mut |seed, outcome| {
            scores.push(outcome.score);
            seeds.push(seed.0);
            Ok(())
        })?;
        Ok((json::eval(&assessment, &measured), scores, seeds))
    })
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct CompareOptions {
    games: String,
    seed: String,
    objective: String,
    kind: Option<String>,
    threads: Option<String>,
}

#[pyfunction]
pub fn compare(
    py: Python<'_>,
    sides: Vec<SideArgument>,
    options: CompareOptions,
    budget: Vec<(String, String)>,
    start: Option<Vec<Vec<f64>>>,
    full: bool,
    link: Option<Py<PyAny>>,
) -> Result<String, Raised> {
    watched(py, |mut listener| {
        let format = Format {
            cap: units::count("games", &options.games, 2..=units::MAX_GAMES)?,
            full,
            play_identical: full,
            seed: units::seed(&options.seed)?,
        };
        let mut shared: Choice = options.kind.as_deref().map(str::parse).transpose()?.unwrap_or_default();
        for (key, value) in &budget {
            if shared.budget.replace(Budget::parse(key, value)?).is_some() {
                return Err(Budget::doubled());
            }
        }
        let named = |side: &SideArgument| Ok((side.label.clone(), side.as_contender(shared.kind)?));
        let choices = sides.iter().map(named).collect::<Result<_>>()?;
        let mut league = lineup(choices, &shared, options.objective.parse()?, &mut listener, &|_| None)?;
        for side in &league.sides {
            league.start = start.as_ref().map(|rows| starting_board(&side.player.player, rows)).transpose()?;
        }
        let mut arena = WithPolicies::of(arena(link, options.threads.as_deref(), &listener)?, &sides, &listener);
        league.play(&format, &mut arena, &mut listener, &mut |_, _, _| Ok(()))?;
        Ok(json::compare(&league))
    })
}

fn starting_board(player: &Player, rows: &[Vec<f64>]) -> Result<Board> {
    crate::player::starting_board(player, super::boards::of_rows(rows, Some(player.rules().size))?)
}
