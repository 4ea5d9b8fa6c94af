//! The opening of a run with many parameters and a rough start: small generations of whole games, in a wide cloud.
//!
//! Far from the best weights the slopes are steep, so many cheap steps beat a few sure ones. And a drill starts on
//! the estimate's board, so it would punish a candidate for arranging its tiles in a better way.

use crate::optimizer::{AnyOptimizer, Effort};
use crate::{Setup, State};

const GENERATIONS: u64 = 40;
const POPULATION: u64 = 16;
const GAMES: u64 = 4;

/// A wide cloud suits this many parameters all the way. With more, its candidates lie too far from its centre.
const FEW_PARAMETERS: usize = 9;
/// The cloud keeps at least this share of its width.
const LEAST_WIDTH: f64 = 1.0 / 3.0;

impl Setup {
    /// The opening's generations, which end with the first rung at the latest. 0 if the run has none.
    pub fn opening(&self) -> u64 {
        let plans_its_effort = self.may_drill && self.population.is_none() && !self.discover;
        if !(self.is_rough && plans_its_effort && self.space.tuned.len() > FEW_PARAMETERS) {
            return 0;
        }
        self.ladder.first().map_or(GENERATIONS, |phase| phase.last_generation.min(GENERATIONS))
    }
}

pub(crate) fn effort(setup: &Setup) -> Effort {
    let mut effort = setup.first_effort();
    effort.population = POPULATION;
    effort.games = GAMES;
    effort
}

/// The run goes on from the estimate, with its usual effort and a narrower cloud.
pub(crate) fn end(setup: &Setup, state: &mut State) {
    if let AnyOptimizer::CmaEs(optimizer) = &mut state.optimizer {
        optimizer.narrow((FEW_PARAMETERS as f64 / setup.space.tuned.len() as f64).max(LEAST_WIDTH));
    }
    state.effort = setup.first_effort();
}
