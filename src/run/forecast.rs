//! What a run's time will buy, from a few seconds of its games. Nothing is written.

use base::error::{Error, Result};
use base::parameter::Values;
use base::seed::Purpose;
use engine::game::Board;
use serde::Serialize;
use tuner::stats::Summary;
use tuner::{Contender, FinalSize, Fixture, Setup, State};

use super::learning::Learning;
use super::{Plan, plan};
use crate::arena::{Arena, Batch, Watcher};
use crate::experiment::{Recipe, Rung};
use crate::folder::Checkpoint;
use crate::player;
use crate::system::clock::Instant;

/// A sample ends after the first of these if it has some games, and after the second in any case.
const SAMPLE_SECONDS: f64 = 1.5;
const LONGEST_SAMPLE_SECONDS: f64 = 6.0;
const SOME_GAMES: u64 = 8;
const SAMPLE_GAMES: u64 = 20_000;

/// What the checks of the champion leave, if its gain is small.
const TUNING_SHARE: f64 = 0.75;
const LEARNING_SHARE: f64 = 0.93;

/// A score's standard deviation over its mean, for when too few games have ended to measure it.
const USUAL_SPREAD: f64 = 0.45;

#[derive(Debug, Serialize)]
pub struct Forecast {
    pub sample_games: u64,
    /// The objective's mean and spread at the start. Both are 0 if no game ended.
    pub start_mean: f64,
    pub spread: f64,
    /// Of the start, or of the shipped weights if their games take longer: a player that improves comes to that.
    pub games_per_second: f64,
    /// Whether games are so slow that too few ended, and the figures are only what cannot be passed.
    pub is_upper_bound: bool,
    pub seconds: f64,
    /// The most that the heuristic's own agent then plays, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof_seconds: Option<f64>,
    /// Whole games at the player's own budget; drills count by their moves.
    pub games: u64,
    /// The champion's games in the final measurement, if its gain is small. A large gain needs fewer.
    pub evidence_games: u64,
    /// What that measurement would show in four runs of five: in the objective's units, and as a share of the mean.
    pub smallest_gain: f64,
    pub smallest_share: f64,
}

/// Of a run that learns a network.
#[derive(Debug, Serialize)]
pub struct LearningForecast {
    pub network: String,
    /// The most that it can take.
    pub memory_bytes: u64,
    pub moves_per_second: f64,
    pub seconds: f64,
    pub moves: u64,
    /// The champion's games in the final measurement.
    pub evidence_games: u64,
}

#[derive(Default)]
struct Sample {
    results: Summary,
    moves: Summary,
    games_per_second: f64,
}

impl Plan {
    pub fn forecast_learning(&self, recipe: &Recipe) -> Result<LearningForecast> {
        let experiment = &self.experiment;
        let checkpoint = self.saved_checkpoint()?;
        let generation = checkpoint.as_ref().map_or(0, Checkpoint::generation);
        let worked = checkpoint.map_or(0.0, |saved| saved.counters.seconds);

        let mut learning = Learning::open(experiment, recipe, &self.folder, generation, self.threads)?;
        // The first generation also pays for the memory that it touches.
        learning.learn(0);
        let began = Instant::now();
        let mut timed = 0;
        while began.elapsed().as_secs_f64() < SAMPLE_SECONDS {
            timed += 1;
            learning.learn(timed);
        }
        let moves_per_second = (timed * recipe.moves) as f64 / began.elapsed().as_secs_f64();

        let stop = self.stop(worked);
        let by_time = stop.after.map(|after| (after.as_secs_f64() - worked).max(0.0));
        let moves_up_to = |last: u64| last.saturating_sub(generation) as f64 * recipe.moves as f64;
        let by_generations = stop.generations.map(|last| moves_up_to(last) / moves_per_second / LEARNING_SHARE);
        let seconds = by_time.into_iter().chain(by_generations).fold(f64::INFINITY, f64::min);
        let moves = (seconds * LEARNING_SHARE * moves_per_second).round() as u64;
        let work = tuner::work_of(moves.saturating_add(generation * recipe.moves));
        Ok(LearningForecast {
            network: recipe.shape()?.to_string(),
            memory_bytes: recipe.bytes_needed()?,
            moves_per_second,
            seconds,
            moves,
            evidence_games: FinalSize::new(work, 0, true, false).evidence,
        })
    }

    pub fn forecast(&self, arena: &mut dyn Arena, watcher: &mut dyn Watcher) -> Result<Forecast> {
        let experiment = &self.experiment;
        self.check_player(watcher)?;
        let checkpoint = self.saved_checkpoint()?;
        let worked = checkpoint.as_ref().map_or(0.0, |saved| saved.counters.seconds);
        let setup = experiment.setup(self.shipped_weights().map(|(_, weights)| weights));
        let state = checkpoint.as_ref().map_or_else(|| State::new(&setup), Checkpoint::state);

        let weights = &state.published().champion().weights;
        let start = self.sample(weights, None, arena, watcher)?;
        let is_upper_bound = start.results.count < SOME_GAMES;
        let stronger = setup.shipped.as_ref().filter(|&shipped| shipped != weights && !is_upper_bound);
        let stronger = stronger.map(|shipped| self.sample(shipped, None, arena, watcher)).transpose()?;
        let slowest =
            stronger.as_ref().filter(|other| other.games_per_second < start.games_per_second).unwrap_or(&start);
        let rate = slowest.games_per_second;

        let stop = self.stop(worked);
        let mut seconds = stop.after.map_or(f64::INFINITY, |after| (after.as_secs_f64() - worked).max(0.0));
        let last = stop.generations.unwrap_or(u64::MAX);

        // A rung's games take time, and buy no evidence.
        let mut generation = state.generation;
        let mut seconds_on_rungs = 0.0;
        while let Some((rung, end)) = experiment.rung_after(generation).filter(|_| generation < last) {
            let sample = self.sample(weights, Some(rung), arena, watcher)?;
            let work = most_work(&setup, &State::new(&setup), end.min(last) - generation, sample.moves.mean);
            seconds_on_rungs += work / sample.games_per_second;
            generation = end;
        }
        if stop.generations.is_some() {
            let top = if state.rung(&setup).is_some() { &State::new(&setup) } else { &state };
            let generations = last.saturating_sub(generation);
            // The start's games may be too short for drills, which the stronger player's would allow.
            let work = [&start, slowest].map(|sample| most_work(&setup, top, generations, sample.moves.mean));
            let work = work[0].max(work[1]);
            let least_final = FinalSize::new(0, 0, false, setup.discover).games(0) as f64;
            seconds = seconds.min(seconds_on_rungs + (work / TUNING_SHARE).max(work + least_final) / rate);
        }
        let games = (seconds - seconds_on_rungs).max(0.0) * rate;
        let work = state.work_at_the_top(&setup) + (games * TUNING_SHARE) as u64;
        let evidence_games = FinalSize::new(work, u64::MAX, true, setup.discover).evidence;

        let start_mean = start.results.mean;
        let spread = match experiment.objective.is_rate() {
            true => 0.5,
            false if is_upper_bound => USUAL_SPREAD * start_mean.abs(),
            false => start.results.variance().sqrt(),
        };
        // The start gathers about as many games. 2.8 standard errors give a test at 5% a power of 80%.
        let errors = 2.8 * (2.0 / evidence_games as f64).sqrt();
        Ok(Forecast {
            sample_games: start.results.count,
            start_mean,
            spread,
            games_per_second: rate,
            is_upper_bound,
            seconds,
            proof_seconds: self.proof.as_ref().map(|proof| proof.time().as_secs_f64()),
            games: games as u64,
            evidence_games,
            smallest_gain: errors * spread,
            smallest_share: errors * if start_mean > 0.0 { spread / start_mean } else { USUAL_SPREAD },
        })
    }

    /// The one that the run would go on from.
    fn saved_checkpoint(&self) -> Result<Option<Checkpoint>> {
        let is_begun = self.folder.saved_experiment()?.is_some_and(|saved| !self.folder.failed_at_once(&saved));
        Ok(if is_begun { self.folder.checkpoint(&self.experiment)?.0 } else { None })
    }

    fn sample(
        &self,
        weights: &Values,
        rung: Option<Rung>,
        arena: &mut dyn Arena,
        watcher: &mut dyn Watcher,
    ) -> Result<Sample> {
        let experiment = &self.experiment;
        let seeds = experiment.seed.for_purpose(Purpose::Bench);
        let batch = Batch {
            sides: vec![plan::side(experiment, &self.folder, &Contender::Weights(weights.clone()), rung)?],
            games: (0..SAMPLE_GAMES).map(|game| Fixture::whole(0, seeds.child(game))).collect(),
            stop_at: experiment.objective.goal(),
            ..Batch::default()
        };
        let began = Instant::now();
        let mut sample = Sample::default();
        let mut under_way = std::collections::HashSet::new();
        let mut seconds = 0.0;
        let mut fault = None;
        arena.play(&batch, &mut |update| {
            update.notices.iter().for_each(|notice| watcher.warn(notice));
            under_way.extend(update.under_way.iter().map(|(game, _)| *game));
            for (game, outcome) in update.finished {
                under_way.remove(&game);
                fault = fault.or(outcome.fault);
                sample.results.add(experiment.objective.of(&outcome));
                sample.moves.add(outcome.moves.into());
            }
            seconds = began.elapsed().as_secs_f64();
            let enough = if sample.results.count >= SOME_GAMES { SAMPLE_SECONDS } else { LONGEST_SAMPLE_SECONDS };
            watcher.progress(seconds / enough, &|| "timing a few games".to_owned());
            seconds < enough && fault.is_none() && !watcher.interrupted()
        })?;
        if watcher.interrupted() {
            return Err(Error::interrupted());
        }
        if let Some(position) = fault {
            return Err(player::fault(&batch.sides[0], Board::from_cells(&position.0)));
        }
        // With too few games, those under way count as if they had just ended.
        let ended = sample.results.count;
        let games = if ended < SOME_GAMES { (ended + under_way.len() as u64).max(1) } else { ended };
        Ok(Sample { games_per_second: games as f64 / seconds, ..sample })
    }
}

/// The work of so many more generations, in whole games, if the effort grows whenever it may.
fn most_work(setup: &Setup, state: &State, generations: u64, moves_a_game: f64) -> f64 {
    let in_opening = setup.opening().saturating_sub(state.generation).min(generations);
    let generations = generations - in_opening;
    let mut effort = state.effort.clone();
    effort.games = effort.games.max(setup.first_effort().games);
    let simulated = generations.min(1000);
    let mut work = (in_opening * state.effort.population * state.effort.games) as f64;
    let mut last = 0.0;
    for _ in 0..simulated {
        let drilled = tuner::drilled_work(setup, state.work + work as u64, effort.games, moves_a_game);
        last = effort.population as f64 * drilled.unwrap_or(effort.games as f64);
        work += last;
        effort.adapt(0.0);
    }
    work + (generations - simulated) as f64 * last
}
