//! Finds the search to tune a student's whole file for. docs/matching.md explains how.

use std::time::Duration;

use base::error::{Error, Result};
use base::units::counted;
use engine::cancel::Cancel;
use engine::player::PlayerSpec;
use engine::player::matching::{self, Match};
use players::{Agent, BuiltIn};

use crate::agent::{watch, what_is_not_confined};
use crate::arena::Watcher;
use crate::experiment::Agreement;
use crate::player::Disk;
use crate::system::clock::Instant;

/// On the wall. Most agents need less, and a slow one gets more.
pub const USUAL_TIME: Duration = Duration::from_secs(10);

pub struct Matched {
    /// Its only weight, if any, is `death`.
    pub search: PlayerSpec,
    pub agreement: Agreement,
    /// On one core.
    pub agent_moves_a_second: f64,
}

/// `None` if the heuristic is in no agent. So it is if the agent cannot be watched, and the watcher is told why.
pub fn of(player: &BuiltIn, time: Duration, threads: usize, watcher: &mut dyn Watcher) -> Result<Option<Matched>> {
    let Some(heuristic) = player.heuristic().filter(|own| own.is_in_an_agent()) else { return Ok(None) };
    let agent = Agent::of(heuristic, player.spec.rules);
    let name = agent.python.name();
    let usual = format!("so the search is {}, which may be unlike its own; --player names another", player.spec);
    if heuristic.needs_python() {
        watcher.warn(&format!("to match the search of {name} takes a heuristic that compiles, {usual}"));
        return Ok(None);
    }
    if crate::system::confinement::is_confined() {
        watcher.warn(&format!("the workbench starts no Python to watch {name}, {usual}"));
        return Ok(None);
    }
    watcher.say(&format!("Watching {name} move, to find the search that is most like its own."));
    let (began, cancel) = (Instant::now(), Cancel::default());
    let watched = std::thread::scope(|scope| {
        let work = scope.spawn(|| watch_and_choose(player, &agent, time, threads, &cancel));
        while !work.is_finished() {
            watcher.progress(began.elapsed().div_duration_f64(2 * time).min(0.99), &|| format!("watching {name}"));
            if watcher.interrupted() {
                cancel.request();
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        work.join().expect("watching does not panic")
    });
    match watched {
        Ok((matched, warnings)) => {
            warnings.iter().for_each(|warning| watcher.warn(warning));
            Ok(Some(matched))
        }
        Err(_) if cancel.requested() => Err(Error::interrupted()),
        Err(error) => {
            watcher.warn(&format!("{name} cannot be watched, {usual}. {}", error.headline()));
            Ok(None)
        }
    }
}

fn watch_and_choose(
    player: &BuiltIn,
    agent: &Agent,
    time: Duration,
    threads: usize,
    cancel: &Cancel,
) -> Result<(Matched, Vec<String>)> {
    let evaluation = player.evaluation(&Disk)?;
    let profile = watch::profile(agent, time / 5, cancel)?;
    let moves = watch::moves(agent, &evaluation, time, threads, cancel)?;
    let sightings = profile.as_ref().map_or(&[][..], |profile| &profile.sightings);
    let agreement_of = |found: &Match| Agreement { share: found.agreement, boards: found.boards as u64 };
    let mut found = matching::choose(&moves.observations, sightings, &evaluation, cancel)?;
    // The profiler may have seen too few boards, or have miscounted the plies. So the usual depths are tried too.
    if agreement_of(&found).is_poor() && !sightings.is_empty() {
        let unguided = matching::choose(&moves.observations, &[], &evaluation, cancel)?;
        found = if unguided.agreement > found.agreement { unguided } else { found };
    }
    let agreement = agreement_of(&found);

    let mut warnings = Vec::from_iter(what_is_not_confined());
    let taken = player.heuristic().and_then(|own| own.functions.first()).map_or("", String::as_str);
    let is_another = |seen: &watch::LeafFunction| seen.name.rsplit('.').next() != taken.rsplit('.').next();
    if let Some(seen) = profile.map(|profile| profile.function).filter(|seen| agreement.is_poor() && is_another(seen)) {
        warnings.push(format!(
            "the agent seems to judge its boards with `{0}` ({1}:{2}), and not with `{taken}`: if so, add --function {0}",
            seen.name, seen.file, seen.line
        ));
    }
    warnings.extend(moves.forfeits.first().map(|first| {
        format!("{} forfeits on {}: {first}", agent.python.name(), counted(moves.forfeits.len() as u64, "board"))
    }));
    let search = PlayerSpec { rules: player.spec.rules, ..found.search };
    Ok((Matched { search, agreement, agent_moves_a_second: found.agent_moves_a_second }, warnings))
}
