//! What a run's time will buy, from a few seconds of its games. Nothing is written.

use std::time::Instant;

use base::error::{Error, Result};
use base::seed::Purpose;
use serde::Serialize;
use tuner::Fixture;
use tuner::optimizer::Effort;
use tuner::stats::Summary;

use super::{Plan, confirm};
use crate::arena::{Arena, Batch, Watcher};

const SAMPLE_SECONDS: f64 = 3.0;
const SAMPLE_GAMES: u64 = 20_000;

#[derive(Debug, Serialize)]
pub struct Forecast {
    pub sample_games: u64,
    /// The objective's mean and spread at the start.
    pub start_mean: f64,
    pub spread: f64,
    pub games_per_second: f64,
    pub seconds: f64,
    pub games: u64,
    /// The champion's games in the final measurement.
    pub evidence_games: u64,
    /// What that measurement would show in four runs of five.
    pub smallest_gain: f64,
}

impl Plan {
    pub fn forecast(&self, arena: &mut dyn Arena, watcher: &mut dyn Watcher) -> Result<Forecast> {
        let experiment = &self.experiment;
        let checkpoint =
            if self.folder.saved_experiment()?.is_some() { self.folder.checkpoint(experiment)?.0 } else { None };
        let weights =
            checkpoint.as_ref().map_or(experiment.start_values(), |saved| saved.published().champion().weights.clone());
        let seeds = experiment.seed.for_purpose(Purpose::Bench);
        let games = (0..SAMPLE_GAMES).map(|game| Fixture::whole(0, seeds.child(game))).collect();
        let batch = Batch {
            sides: vec![crate::arena::Contestant::of(&experiment.subject, &weights, None)],
            games,
            stop_at: experiment.objective.goal(),
            rewind: None,
        };

        let (began, mut sample, mut taken) = (Instant::now(), Summary::default(), 0.0);
        arena.play(&batch, &mut |update| {
            update.notices.iter().for_each(|notice| watcher.warn(notice));
            for (_, outcome) in update.finished {
                sample.add(experiment.objective.of(&outcome));
                taken = began.elapsed().as_secs_f64();
            }
            let done = (began.elapsed().as_secs_f64() / SAMPLE_SECONDS).min(sample.count as f64 / 4.0);
            watcher.progress(done, &|| "timing a few games".to_owned());
            done < 1.0 && !watcher.interrupted()
        })?;
        if watcher.interrupted() {
            return Err(Error::interrupted());
        }

        let rate = sample.count as f64 / taken;
        let (before, generation) =
            checkpoint.as_ref().map_or_else(Default::default, |saved| (saved.counters, saved.progress.generation));
        let work = checkpoint.as_ref().map_or(0, |saved| saved.work);
        let effort = checkpoint
            .map_or(Effort::new(experiment.tuned.len(), experiment.population, experiment.games), |saved| {
                saved.progress.effort
            });
        let stop = self.stop(before.seconds);
        let by_time = stop.after.map(|after| (after.as_secs_f64() - before.seconds).max(0.0) * rate);
        let by_generations =
            stop.generations.map(|last| most_games(effort, last.saturating_sub(generation)) / TUNING_SHARE);
        let games = by_time.into_iter().chain(by_generations).fold(f64::INFINITY, f64::min);
        let evidence_games = confirm::closing_size(work + (games * TUNING_SHARE) as u64);
        // The start gathers about as many games. 2.8 standard errors give a test at 5% a power of 80%.
        let spread = if experiment.objective.is_rate() { 0.5 } else { sample.variance().sqrt() };
        Ok(Forecast {
            sample_games: sample.count,
            start_mean: sample.mean,
            spread,
            games_per_second: rate,
            seconds: games / rate,
            games: games as u64,
            evidence_games,
            smallest_gain: 2.8 * spread * (2.0 / evidence_games as f64).sqrt(),
        })
    }
}

/// What the checks of the champion leave.
const TUNING_SHARE: f64 = 0.86;

/// The games of this many generations, if the effort grows whenever it may.
fn most_games(mut effort: Effort, generations: u64) -> f64 {
    let simulated = generations.min(1000);
    let mut games = 0.0;
    for _ in 0..simulated {
        games += (effort.population * effort.games) as f64;
        effort.adapt(0.0);
    }
    games + (generations - simulated) as f64 * (effort.population * effort.games) as f64
}
