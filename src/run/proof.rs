//! The end of a run of a student's whole file: that file plays under Python, before and after.
//!
//! The run's own games use our search. Only these show that the gain is there with the student's.

use std::time::{Duration, SystemTime};

use base::error::{Error, Result};
use base::parameter::Values;
use base::seed::Purpose;
use base::units::rough_duration;
use players::{Agent, Chosen, Heuristic, Player};
use tuner::stats::{Gain, Looks, Verdict};

use super::store::Store;
use crate::agent;
use crate::arena::keeping::Keeping;
use crate::arena::league::{Format, League, Likeness};
use crate::arena::{Arena, Watcher};
use crate::experiment::Experiment;
use crate::folder::proof::{Proof, ProofEnding, ProofGames, ProofResult};
use crate::system::clock::{self, Instant};
use crate::system::confinement;

const USUAL_TIME: Duration = Duration::from_secs(300);

/// For ending the agents' processes, and writing the files.
const LAST_WRITES: Duration = Duration::from_millis(300);

/// A side's. The looks are then at 40, 80, 160 games, and so on.
const MOST_GAMES: u64 = 1280;

/// An agent that forfeits every game, within so many moves on average, does not play at all.
const BROKEN_WITHIN_MOVES: f64 = 20.0;

#[derive(Debug, Clone, PartialEq)]
pub enum ProofPlan {
    Play {
        /// The most that it may take.
        time: Duration,
        /// That of the whole run.
        deadline: Option<SystemTime>,
    },
    /// With the reason.
    Skip(String),
}

impl ProofPlan {
    /// `None` unless the run's heuristic stands in an agent. No time is kept back for one that cannot play.
    pub(super) fn of(experiment: &Experiment, wanted: Option<Duration>, deadline: Option<SystemTime>) -> Option<Self> {
        experiment.player.heuristic().filter(|heuristic| heuristic.is_in_an_agent())?;
        let left = deadline.map(clock::until);
        Some(match why_not(experiment, wanted) {
            Some(reason) => Self::Skip(reason),
            None => Self::Play { time: share(wanted, left), deadline },
        })
    }

    pub fn time(&self) -> Duration {
        if let Self::Play { time, .. } = self { *time } else { Duration::ZERO }
    }

    pub(super) fn note(&self) -> String {
        match self {
            Self::Play { time, .. } => format!(
                "after the tuning, the agent itself plays before and after, for up to {}",
                rough_duration(time.as_secs_f64())
            ),
            Self::Skip(reason) => format!("the agent itself will not play: {reason}"),
        }
    }

    /// Stores the result, unless this champion has its proof already. Answers whether it was interrupted.
    pub(super) fn carry_out(
        &self,
        store: &mut Store,
        arena: Box<dyn Arena>,
        watcher: &mut dyn Watcher,
    ) -> Result<bool> {
        let weights = store.checkpoint.champion().weights;
        let earlier = store.proof.as_ref().filter(|proof| proof.weights == weights);
        let has_games = earlier.is_some_and(|proof| proof.games().is_some());
        if earlier.is_some_and(Proof::is_closed) || has_games && matches!(self, Self::Skip(_)) {
            return Ok(false);
        }
        let champion = store.experiment().player.with(&weights);
        let result = match (self, champion.heuristic().filter(|heuristic| has_new_numbers(heuristic))) {
            (_, None) => ProofResult::Skipped("the champion has the numbers that the file has".to_owned()),
            (Self::Skip(reason), _) => ProofResult::Skipped(reason.clone()),
            (Self::Play { time, deadline }, Some(heuristic)) => {
                let left = deadline.map(clock::until);
                let time = left.map_or(*time, |left| left.saturating_sub(LAST_WRITES).min(*time));
                let mut arena = Keeping::new(arena, true).in_folder(store.folder().proof_games());
                let played = play(
                    store.experiment(),
                    Agent::of(heuristic, store.experiment().player.rules()),
                    time,
                    &mut arena,
                    watcher,
                );
                played.map_or_else(|error| ProofResult::Skipped(error.headline()), ProofResult::Played)
            }
        };
        let proof = Proof::new(weights, result);
        let was_interrupted = proof.games().is_some_and(|games| games.ending == ProofEnding::Interrupted);
        store.save_proof(proof)?;
        store.warnings.drain(..).for_each(|warning| watcher.warn(&warning));
        Ok(was_interrupted)
    }
}

/// Of a run that has `left` until its deadline: a tenth if that is more than usual, and never more than half.
fn share(wanted: Option<Duration>, left: Option<Duration>) -> Duration {
    let Some(left) = left else { return wanted.unwrap_or(USUAL_TIME) };
    wanted.unwrap_or(USUAL_TIME.max(left / 10)).min(left / 2)
}

fn why_not(experiment: &Experiment, wanted: Option<Duration>) -> Option<String> {
    if wanted == Some(Duration::ZERO) {
        return Some("it was given no time".to_owned());
    }
    let failure = match experiment.player_of(&experiment.start()).own_agent("this run") {
        Ok(_) if confinement::is_confined() => return Some("the workbench starts no Python".to_owned()),
        Ok(agent) => agent::check(&agent).err(),
        Err(error) => Some(error),
    };
    failure.map(|error| error.headline())
}

fn has_new_numbers(heuristic: &Heuristic) -> bool {
    let is_new =
        |constant: &compiler::Constant| heuristic.weights.get(&constant.name).is_some_and(|it| it != constant.value);
    heuristic.constants().is_ok_and(|constants| constants.script.constants().iter().any(is_new))
}

/// As `compare` does. Of the games that the time cuts short, and of any that began after them, none counts.
fn play(
    experiment: &Experiment,
    after: Agent,
    time: Duration,
    arena: &mut dyn Arena,
    watcher: &mut dyn Watcher,
) -> Result<Box<ProofGames>> {
    watcher.say(&format!(
        "The tuning is saved. Now {} itself plays, before and after, until that is decided or for {}. Ctrl-C ends it.",
        after.python.name(),
        rough_duration(time.as_secs_f64())
    ));
    let before = Agent { numbers: Values::default(), ..after.clone() };
    let side = |(name, agent): (&str, Agent)| (name.to_owned(), Chosen::unnamed(Player::Agent(agent), true));
    let objective = experiment.objective;
    let mut league = League::new([("before", before), ("after", after)].map(side).into(), [(0, 1)], objective);
    // These are neither the run's games nor those of `compare`, which can so settle what is left open.
    let seed = experiment.seed.for_purpose(Purpose::Compare);
    let format = Format { cap: MOST_GAMES, full: false, play_identical: false, seed };
    let mut timed = Timed { watcher, began: Instant::now(), time };
    league.play(&format, arena, &mut timed, &mut |_, _, _| Ok(()))?;

    let [before, after] = [&league.sides[0], &league.sides[1]];
    let first_forfeit = [before, after].into_iter().find_map(|side| side.forfeits.by_cause().next()).map(|it| it.first);
    if let Some(forfeit) = first_forfeit.filter(|_| before.forfeits.games() == before.tally.games().max(1))
        && before.tally.moves.mean < BROKEN_WITHIN_MOVES
    {
        return Err(Error::input(format!("it forfeits every game at once ({}): {forfeit}", forfeit.cause.name())));
    }

    let pair = &league.pairs[0];
    let mut gain = pair.gain;
    let ending = if gain.verdict() != Verdict::Undecided {
        ProofEnding::Decided
    } else if pair.likeness == Likeness::SameGames {
        ProofEnding::SameGames
    } else if pair.games == MOST_GAMES {
        ProofEnding::AllGames
    } else if timed.watcher.interrupted() {
        ProofEnding::Interrupted
    } else {
        // The time was set beforehand, and no look follows. So this one takes the place of the last that was planned.
        let looks = Looks::doubling(MOST_GAMES, 1);
        gain = Gain::of(&after.tally.objective, &before.tally.objective, objective, looks.alpha(looks.at.len() - 1));
        ProofEnding::OutOfTime
    };
    Ok(Box::new(ProofGames {
        ending,
        before: before.tally.estimate(objective),
        after: after.tally.estimate(objective),
        gain,
        forfeits: [before, after].map(|side| side.forfeits.games()),
        first_forfeit: first_forfeit.map(|forfeit| format!("{}: {forfeit}", forfeit.cause.name())),
        seconds: timed.began.elapsed().as_secs_f64(),
    }))
}

/// Also interrupts when the time is up.
struct Timed<'a> {
    watcher: &'a mut dyn Watcher,
    began: Instant,
    time: Duration,
}

impl Watcher for Timed<'_> {
    fn progress(&mut self, done: f64, status: &dyn Fn() -> String) {
        let by_time = self.began.elapsed().div_duration_f64(self.time).min(1.0);
        self.watcher.progress(done.max(by_time), &|| format!("the agent itself: {}", status()));
    }

    fn say(&mut self, line: &str) {
        self.watcher.say(line);
    }

    fn warn(&mut self, line: &str) {
        self.watcher.warn(line);
    }

    fn interrupted(&mut self) -> bool {
        self.began.elapsed() >= self.time || self.watcher.interrupted()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_proof_has_five_minutes_but_never_more_than_half_of_a_run() {
        let minutes = |wanted: Option<u64>, left: Option<u64>| {
            share(wanted.map(Duration::from_mins), left.map(Duration::from_mins)).as_secs() / 60
        };
        assert_eq!([None, Some(4), Some(30), Some(480)].map(|left| minutes(None, left)), [5, 2, 5, 48]);
        assert_eq!([None, Some(30), Some(480)].map(|left| minutes(Some(20), left)), [20, 15, 20]);
    }
}
