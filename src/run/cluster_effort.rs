//! The effort of a new run on a large cluster.
//!
//! A generation ends with its last game, and the scheduler takes a while to get round all cores. A run that starts with
//! small generations, as it does on one machine, would leave most cores idle. `benches/cluster.py` has the model.

use std::time::Duration;

use base::error::{Error, Result};
use base::seed::Purpose;
use base::units::{counted, readable};
use tuner::optimizer::Effort;
use tuner::stats::Summary;
use tuner::{FirstEffort, Fixture, Setup};

use super::{Plan, plan};
use crate::arena::{Arena, Batch, Watcher};
use crate::experiment::Work;
use crate::system::clock::Instant;

/// Up to here, a run is just what it is on one machine.
const MOST_LOCAL_CORES: u64 = 32;

/// A generation should last so many seconds for each core, which is some rounds of the scheduler, and so many games.
const SECONDS_A_CORE: f64 = 0.006;
const GAMES_IN_A_ROW: f64 = 12.0;

/// CMA-ES needs many steps, however sure each is. So a run with a time limit gets shorter generations if it must.
const FEWEST_GENERATIONS: f64 = 100.0;

/// With so many whole games a candidate, drills have nothing to add, and their number would flood the tuner's machine.
const ENOUGH_WHOLE_GAMES: f64 = 100.0;

const TIMED_GAMES: u64 = 32;
const LONGEST_TIMING: Duration = Duration::from_secs(10);

/// A cluster, and the start's games on it.
#[derive(Default)]
struct Timing {
    cores: u64,
    seconds: Summary,
    moves: Summary,
}

impl Plan {
    /// The choice goes into the run's own experiment, so that the run repeats on any machine.
    pub fn fit_effort_to(&mut self, arena: &mut dyn Arena, watcher: &mut dyn Watcher) -> Result<()> {
        let is_open = self.experiment.tuning().is_some_and(|it| it.games.is_none() && it.first_effort.is_none());
        if !self.is_new || !is_open || !arena.is_a_cluster() {
            return Ok(());
        }
        let timing = self.time_games(arena, watcher)?;
        let effort = effort_for(&self.experiment.setup(None), &timing, self.stop(0.0).after);
        if let (Work::Tuning(tuning), Some((effort, may_drill))) = (&mut self.experiment.work, effort) {
            let FirstEffort { population, games } = effort;
            tuning.first_effort = Some(effort);
            tuning.drills &= may_drill;
            self.notes.push(format!(
                "for this cluster's {} cores, a generation starts at {population} candidates of {}; \
                 the run's experiment.toml has that as `first_effort`",
                readable(timing.cores as f64),
                counted(games, "game"),
            ));
        }
        Ok(())
    }

    /// It ends at once on a small cluster.
    fn time_games(&self, arena: &mut dyn Arena, watcher: &mut dyn Watcher) -> Result<Timing> {
        let experiment = &self.experiment;
        let seeds = experiment.seed.for_purpose(Purpose::Bench);
        let batch = Batch {
            sides: vec![plan::side(experiment, &self.folder, &experiment.start(), None)?],
            games: (0..TIMED_GAMES).map(|game| Fixture::whole(0, seeds.child(game))).collect(),
            stop_at: experiment.objective.goal(),
            ..Batch::default()
        };
        let mut timing = Timing::default();
        let mut began = None;
        arena.play(&batch, &mut |update| {
            update.notices.iter().for_each(|notice| watcher.warn(notice));
            timing.cores = update.cores.unwrap_or(timing.cores);
            for (_, outcome) in update.finished {
                timing.seconds.add(outcome.cpu_seconds);
                timing.moves.add(outcome.moves.into());
            }
            watcher.progress(0.0, &|| "timing a few games on the cluster".to_owned());
            let goes_on = match timing.cores {
                0 => self.deadline.is_none_or(|deadline| deadline.elapsed().is_err()),
                1..=MOST_LOCAL_CORES => false,
                _ => began.get_or_insert_with(Instant::now).elapsed() < LONGEST_TIMING,
            };
            goes_on && !watcher.interrupted()
        })?;
        if watcher.interrupted() { Err(Error::interrupted()) } else { Ok(timing) }
    }
}

/// Also says whether drills still pay. `None` if a local run's effort is enough. `time` is the run's limit.
fn effort_for(setup: &Setup, timing: &Timing, time: Option<Duration>) -> Option<(FirstEffort, bool)> {
    if timing.cores <= MOST_LOCAL_CORES {
        return None;
    }
    let cores = timing.cores as f64;
    // In whole games. Each core gets at least one, which takes no longer than if only some did.
    let work = if timing.seconds.mean > 0.0 {
        let seconds = SECONDS_A_CORE * cores + GAMES_IN_A_ROW * timing.seconds.mean;
        let seconds = time.map_or(seconds, |time| seconds.min(time.as_secs_f64() / FEWEST_GENERATIONS));
        cores * (seconds / timing.seconds.mean).max(1.0)
    } else {
        cores
    };
    let local = setup.first_effort();
    let may_drill = work < ENOUGH_WHOLE_GAMES * local.max_population() as f64;
    // What one of a candidate's games costs, which is less if drills take its place.
    const MANY: u64 = 3000;
    let cost = tuner::drilled_work(setup, 0, MANY, timing.moves.mean)
        .filter(|_| may_drill)
        .map_or(1.0, |work| work / MANY as f64);
    let all_games = (work / cost).ceil() as u64;

    // The population grows first, as it does during a run.
    let population = all_games.div_ceil(local.games).clamp(local.population, local.max_population());
    let most_games = Effort::MAX_GAMES_A_GENERATION / local.max_population();
    let games = all_games.div_ceil(population).min(most_games).max(local.games);
    ((population, games) != (local.population, local.games)).then_some((FirstEffort { population, games }, may_drill))
}

#[cfg(test)]
mod tests {
    use players::GridClues;

    use super::*;
    use crate::experiment::shipped;

    /// For `overnight`, if its games have so many moves of 10 µs.
    fn effort(cores: u64, moves: Option<f64>, minutes: u64) -> Option<(u64, u64, bool)> {
        let setup = shipped::open("overnight", GridClues::default()).unwrap().setup(None);
        let seconds = moves.map(|moves| 1e-5 * moves).into_iter().collect();
        let timing = Timing { cores, seconds, moves: moves.into_iter().collect() };
        let chosen = effort_for(&setup, &timing, Some(Duration::from_secs(60 * minutes)));
        chosen.map(|(effort, may_drill)| (effort.population, effort.games, may_drill))
    }

    #[test]
    fn only_a_large_cluster_gets_more_than_a_local_run() {
        assert_eq!(effort(32, Some(100.0), 480), None);
        let [small, large] = [33, 1024].map(|cores| effort(cores, Some(100.0), 480).unwrap());
        assert!(small.1 < large.1 && large.0 * large.1 <= Effort::MAX_GAMES_A_GENERATION);
        assert_eq!([64, 1024].map(|cores| effort(cores, Some(5600.0), 480).unwrap().2), [true, false]);
    }

    #[test]
    fn a_short_run_keeps_enough_generations_and_a_slow_player_gets_a_game_a_core() {
        let [short, long] = [2, 480].map(|minutes| effort(1024, Some(1000.0), minutes).unwrap().1);
        assert!(4 * short < long, "{short} {long}");
        assert_eq!(effort(10_240, None, 480), Some((128, 80, true)));
    }
}
