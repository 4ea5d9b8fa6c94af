//! The players of a comparison, set up so that it is fair.

use base::error::{Error, Result};
use base::rules::NamedRules;
use base::units::some_of;
use engine::player::Budget;
use players::{Choice, Player};
use tuner::Objective;

use super::roster::{Entrant, Roster};
use crate::agent::what_is_not_confined;
use crate::arena::Watcher;
use crate::arena::league::{League, LeftOut};

/// A league of each side against each, with `shared` filling in what a side leaves unsaid.
/// `outlook` is asked before any agent is loaded, which may take long.
pub fn lineup(
    sides: Vec<(String, Choice)>,
    shared: &Choice,
    objective: Objective,
    watcher: &mut dyn Watcher,
    outlook: &dyn Fn(&[&Player]) -> Option<String>,
) -> Result<League> {
    let mut roster = Roster::read(sides, shared)?;
    roster.notes.iter().for_each(|note| watcher.say(note));
    if !roster.skipped.is_empty() {
        let names: Vec<&str> = roster.skipped.iter().map(|entry| &*entry.name).collect();
        watcher.say(&format!("Skipping what is no agent: {}.", some_of(&names)));
    }
    refuse_different_rules(&roster.entrants)?;
    roster.lend_a_search()?.iter().for_each(|line| watcher.say(line));
    if roster.entrants.len() >= 2 {
        let players: Vec<&Player> = roster.entrants.iter().map(|entrant| &entrant.player.player).collect();
        if players.iter().any(|player| matches!(player, Player::Agent(_))) {
            what_is_not_confined().iter().for_each(|warning| watcher.warn(warning));
        }
        outlook(&players).iter().for_each(|line| watcher.say(line));
        roster.check(watcher)?;
    }
    let refusal = (roster.entrants.len() < 2).then(|| too_few(&mut roster));
    for LeftOut { name, reason, .. } in &roster.left_out {
        watcher.warn(&format!("{name} is left out: {reason}"));
    }
    refusal.map_or(Ok(()), Err)?;
    introduce(&roster.entrants, shared, watcher);
    refuse_unfit_flags(&roster.entrants, shared, objective)?;

    let players: Vec<_> = roster.entrants.into_iter().map(|entrant| (entrant.name, entrant.player)).collect();
    let pairs: Vec<_> = (0..players.len()).flat_map(|b| (0..b).map(move |a| (a, b))).collect();
    let left_out = [roster.left_out, roster.skipped].concat();
    Ok(League { is_forgiving: true, left_out, ..League::new(players, pairs, objective) })
}

fn refuse_different_rules(entrants: &[Entrant]) -> Result<()> {
    let rules = |entrant: &Entrant| entrant.player.player.rules();
    let Some([a, b]) = entrants.array_windows().find(|[a, b]| rules(a) != rules(b)) else { return Ok(()) };
    let (first, second) = (rules(a), rules(b));
    let (usual, unusual) = if first.is_usual() { (first, second) } else { (second, first) };
    // A network, for one, keeps to the usual board.
    let named = NamedRules { size: Some(unusual.size), odds: Some(unusual.odds) };
    let suits_all = entrants.iter().all(|entrant| entrant.player.player.clone().change_rules(named).is_ok());
    let other = if suits_all { unusual } else { usual };
    let flags = NamedRules {
        size: (first.size != second.size).then_some(other.size),
        odds: (first.odds != second.odds).then_some(other.odds),
    };
    let message = format!("{} plays on {first} and {} on {second}, so their scores cannot be compared", a.name, b.name);
    Err(Error::input(message).help(format!("give all sides the same rules, as with{}", flags.flags())))
}

/// The reason of an entry that was left out becomes the error.
fn too_few(roster: &mut Roster) -> Error {
    let count = if roster.entrants.is_empty() { "no" } else { "only one" };
    let error = Error::input(format!("there is {count} side"));
    let error = error.help("name two or more, as in: tune2048 compare untuned runs/quick");
    roster.left_out.pop().map_or(error, |entry| entry.reason)
}

fn introduce(entrants: &[Entrant], shared: &Choice, watcher: &mut dyn Watcher) {
    let said = what_is_not_confined();
    for Entrant { name, player, .. } in entrants {
        watcher.say(&format!("{name}: {player}"));
        player
            .warnings
            .iter()
            .filter(|warning| Some(*warning) != said.as_ref())
            .for_each(|warning| watcher.warn(warning));
    }
    let is_weights = |Entrant { choice, player, .. }: &Entrant| {
        choice.kind == shared.kind && choice.budget == shared.budget && player.player.kind().is_some()
    };
    let search = |entrant: &Entrant| (entrant.player.player.kind(), entrant.player.player.budget());
    if entrants.iter().all(is_weights) && entrants.iter().any(|entrant| search(entrant) != search(&entrants[0])) {
        watcher.warn(
            "each side plays with the player and budget that its weights name, and these differ; --player and a budget flag give all the same",
        );
    }
}

fn refuse_unfit_flags(entrants: &[Entrant], shared: &Choice, objective: Objective) -> Result<()> {
    let players = || entrants.iter().map(|entrant| &entrant.player.player);
    if let Some(budget) = shared.budget.filter(|&budget| players().all(|player| player.budget() != Some(budget))) {
        return Err(Error::input(format!("no side would use --{}", Budget::key(budget))).help("leave it out"));
    }
    shared.refuse_idle_grid(players())?;
    if objective != Objective::MeanScore && players().any(|player| matches!(player, Player::Command(_))) {
        return Err(Error::input("an outside program gives only a score").help("leave out --objective"));
    }
    Ok(())
}
