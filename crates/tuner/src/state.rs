//! All that a run has learned. Its size does not grow with the run.

use base::parameter::Values;

use crate::optimizer::{AnyOptimizer, CmaEs, Effort, Optimizer, RandomSearch};
use crate::stats::Summary;
use crate::{Champions, Discovery, GameSource, Halt, Method, Outcome, Positions, Schedule, Setup, Space, opening};

#[derive(Debug, Clone)]
pub struct State {
    /// The generations that are finished.
    pub generation: u64,
    pub optimizer: AnyOptimizer,
    pub effort: Effort,
    pub counts: Counts,
    /// The rungs of the ladder that are finished.
    pub climbed: usize,
    /// The tuning since then, in whole games: drills count by their moves.
    pub work: u64,
    /// The work at the last check of the champion.
    pub checked_at: u64,
    pub positions: Positions,
    pub discovery: Discovery,
    /// The results of the estimate's source games since the last check.
    pub source_results: Summary,
    pub champions: Champions,
    /// The champions after a final measurement. They are kept apart, so that a run that is given more time goes on
    /// exactly as one that never stopped.
    pub final_champions: Option<Champions>,
    /// The generation after which the last final measurement was made; 0 if none was.
    pub measured_after: u64,
    /// The games of all final measurements.
    pub final_games: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Counts {
    /// All games; those of them that were for tuning; and those of these that were drills.
    pub games: u64,
    pub tuning_games: u64,
    pub drills: u64,
}

impl State {
    pub fn new(setup: &Setup) -> Self {
        let start = setup.space.start_point();
        Self {
            generation: 0,
            optimizer: match setup.method {
                Method::CmaEs => AnyOptimizer::CmaEs(CmaEs::new(start, setup.step)),
                Method::Random => AnyOptimizer::Random(RandomSearch::new(start)),
            },
            effort: if setup.opening() > 0 { opening::effort(setup) } else { setup.first_effort() },
            counts: Counts::default(),
            climbed: 0,
            work: 0,
            checked_at: 0,
            positions: Positions::default(),
            discovery: Discovery::default(),
            source_results: Summary::default(),
            champions: Champions::new(setup.space.start_values()),
            final_champions: None,
            measured_after: 0,
            final_games: 0,
        }
    }

    /// The champions that users are shown.
    pub fn published(&self) -> &Champions {
        self.final_champions.as_ref().unwrap_or(&self.champions)
    }

    /// Whether the optimiser has learned anything since the last final measurement.
    pub fn needs_final_measurement(&self) -> bool {
        self.generation > self.measured_after
    }

    /// For when play has changed: the weights stay, and their results go.
    pub fn forget_games(&mut self) {
        if let Some(champions) = self.final_champions.take() {
            self.champions = champions;
        }
        self.champions.forget_games();
        self.measured_after = 0;
        self.source_results = Summary::default();
    }

    /// `None` at the top, where the player's own budget is played.
    pub fn rung(&self, setup: &Setup) -> Option<usize> {
        (self.climbed < setup.ladder.len()).then_some(self.climbed)
    }

    /// Checks play the player's own budget, so only work that was as dear pays for them.
    pub fn work_at_the_top(&self, setup: &Setup) -> u64 {
        if self.rung(setup).is_some() { 0 } else { self.work }
    }

    /// The experiment's parameters, and then the weights of the terms that the run has found.
    pub(crate) fn space(&self, setup: &Setup) -> Space {
        self.discovery.widened(&setup.space)
    }

    pub(crate) fn estimate(&self, setup: &Setup) -> Values {
        self.space(setup).values_at(&self.optimizer.estimate())
    }

    /// They are the same however often the run was finished before.
    pub(crate) fn counts_of_a_generation(&self) -> Counts {
        Counts { games: self.counts.games - self.final_games, ..self.counts }
    }

    /// Has the games played, and counts them.
    pub(crate) fn play(&mut self, source: &mut dyn GameSource, schedule: &Schedule) -> Result<Vec<Outcome>, Halt> {
        let outcomes = source.play(schedule)?;
        self.counts.games += outcomes.len() as u64;
        Ok(outcomes)
    }
}
