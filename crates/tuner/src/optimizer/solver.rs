//! Both optimisers as argmin `Solver`s: one iteration is one generation.

use argmin::core::{Error, IterState, KV, Problem, Solver, State};
use base::seed::{Purpose, Seed};
use serde::{Deserialize, Serialize};

use super::{CmaEs, Effort, Optimizer, Point, RandomSearch};
use crate::stats::Summary;

/// The problem: a noisy function, measured a whole generation at a time.
pub trait Judge {
    /// Each point's results from `games` fresh samples.
    fn judge(&mut self, generation: u64, points: &[Point], games: u64) -> Result<Vec<Summary>, Error>;
}

/// argmin's costs stay unset: under noise, the lowest ever seen is only the luckiest.
pub type SearchState = IterState<Progress, (), (), (), (), f64>;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Progress {
    pub seed: Seed,
    /// The generations that are finished.
    pub generation: u64,
    pub effort: Effort,
    /// For observers.
    #[serde(skip)]
    pub last: Option<Generation>,
}

#[derive(Debug, Clone)]
pub struct Generation {
    pub points: Vec<Point>,
    pub results: Vec<Summary>,
    pub estimate: Point,
    pub spread: Vec<f64>,
    pub note: Option<&'static str>,
    pub effort_grew: bool,
}

impl Progress {
    pub fn new(seed: Seed, effort: Effort) -> Self {
        Self { seed, generation: 0, effort, last: None }
    }

    pub fn into_state(self, generations: u64) -> SearchState {
        let mut state = SearchState::new().max_iters(generations);
        state.iter = self.generation;
        state.param(self)
    }
}

fn advance<J: Judge>(
    optimizer: &mut impl Optimizer,
    problem: &mut Problem<J>,
    mut state: SearchState,
) -> Result<SearchState, Error> {
    let (Some(mut progress), Some(judge)) = (state.take_param(), problem.problem.as_mut()) else {
        return Err(Error::msg("a search needs its progress and its judge"));
    };
    progress.generation += 1;
    // Each generation has a stream of its own, so a checkpoint need hold no generator.
    let mut random = progress.seed.for_purpose(Purpose::Sampling).child(progress.generation).random();
    let points = optimizer.ask(progress.effort.population as usize, &mut random);
    let results = judge.judge(progress.generation, &points, progress.effort.games)?;
    let note = optimizer.tell(&points, &results);
    let effort_grew = progress.effort.adapt(results.iter().map(|result| result.mean).collect::<Summary>().mean);
    progress.last = Some(Generation {
        points,
        results,
        estimate: optimizer.estimate(),
        spread: optimizer.spread(),
        note,
        effort_grew,
    });
    Ok(state.param(progress))
}

impl<J: Judge> Solver<J, SearchState> for CmaEs {
    fn name(&self) -> &str {
        "CMA-ES"
    }

    fn next_iter(&mut self, problem: &mut Problem<J>, state: SearchState) -> Result<(SearchState, Option<KV>), Error> {
        Ok((advance(self, problem, state)?, None))
    }
}

impl<J: Judge> Solver<J, SearchState> for RandomSearch {
    fn name(&self) -> &str {
        "random search"
    }

    fn next_iter(&mut self, problem: &mut Problem<J>, state: SearchState) -> Result<(SearchState, Option<KV>), Error> {
        Ok((advance(self, problem, state)?, None))
    }
}
