//! The players of a comparison, set up so that it is fair.

use base::error::{Error, Result};
use engine::player::Budget;
use engine::player::settings::AFTER_SPAWN;

use super::{Choice, Chosen};
use crate::arena::Watcher;

/// Each side by its name, with `shared` filling in what it leaves unsaid.
pub fn lineup(
    sides: Vec<(String, Choice)>,
    shared: &Choice,
    watcher: &mut dyn Watcher,
) -> Result<Vec<(String, Chosen)>> {
    if sides.len() < 2 {
        return Err(
            Error::input("there is only one side").help("name two or more, as in: tune2048 compare untuned runs/quick")
        );
    }
    let (names, choices): (Vec<String>, Vec<Choice>) =
        sides.into_iter().map(|(name, choice)| (name, choice.or(shared))).unzip();
    let mut players: Vec<Chosen> = choices.iter().map(Choice::resolve).collect::<Result<_>>()?;
    borrow_a_player(&mut players, &choices)?;
    for (name, player) in names.iter().zip(&players) {
        watcher.say(&format!("{name}: {player}"));
        player.warnings.iter().for_each(|warning| watcher.warn(warning));
    }
    let are_weights = choices.iter().all(|choice| choice.kind == shared.kind && choice.budget == shared.budget);
    let search = |player: &Chosen| (player.spec.kind, player.spec.budget);
    if are_weights && players.iter().any(|player| search(player) != search(&players[0])) {
        watcher.warn(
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
