//! The opening of a run with many parameters and a rough start: small generations of whole games, in a wide cloud.
//!
//! Far from the best weights the slopes are steep, so many cheap steps beat a few sure ones. And a drill starts on
//! the estimate's board, so it would punish a candidate for arranging its tiles in a better way.

use crate::optimizer::{AnyOptimizer, Effort};
use crate::{Setup, State};

const GENERATIONS: u64 = 80;
const POPULATION: u64 = 16;
const GAMES: u64 = 2;

/// A wide cloud suits this many parameters all the way. With more, its candidates lie too far from its centre.
const FEW_PARAMETERS: usize = 9;
/// The cloud keeps at least this share of its width.
const LEAST_WIDTH: f64 = 1.0 / 3.0;

impl Setup {
    /// The opening's generations, or 0. A run with a ladder does its rough work on the first rung.
    pub fn opening(&self) -> u64 {
        let starts_small = self.population.is_none() && self.first_effort.is_none();
        let plans_its_effort = self.may_drill && starts_small && !self.discover && self.ladder.is_empty();
        let has_one = self.is_rough && plans_its_effort && self.space.tuned.len() > FEW_PARAMETERS;
        if has_one { GENERATIONS } else { 0 }
    }
}

pub(crate) fn effort(setup: &Setup) -> Effort {
    let mut effort = setup.first_effort();
    effort.population = POPULATION;
    effort.games = GAMES;
    effort
}

/// The run goes on from the estimate, with its usual games and a narrower cloud.
pub(crate) fn end(setup: &Setup, state: &mut State) {
    if let AnyOptimizer::CmaEs(optimizer) = &mut state.optimizer {
        optimizer.narrow((FEW_PARAMETERS as f64 / setup.space.tuned.len() as f64).max(LEAST_WIDTH));
    }
    state.effort.games = setup.first_effort().games;
}
