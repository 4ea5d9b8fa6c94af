//! The one way to name a player, and building it for this machine.

pub mod advice;
mod choice;
mod lineup;
mod machine;
mod program_run;
pub mod roster;

use std::sync::Arc;

pub use choice::{Choice, Chosen};
use engine::player::{Decision, PlayerSpec, Strategy};
pub use lineup::lineup;
pub use machine::Machine;

use crate::agent::{Agent, AgentPlayer};

/// `threads` share each move under a time budget.
pub fn build(spec: &PlayerSpec, threads: usize) -> Box<dyn Strategy> {
    if let Some(agent) = Agent::of(spec) {
        return Box::new(AgentPlayer::new(agent));
    }
    spec.build(&crate::heuristic::evaluation(spec), Arc::new(Machine::new(threads)))
}

/// The move, unless the evaluation failed on the way to it.
pub fn checked(decision: Decision, spec: &PlayerSpec) -> base::error::Result<Option<engine::game::Direction>> {
    decision.fault.map_or(Ok(decision.direction), |board| Err(crate::heuristic::fault(spec, board)))
}

/// Whether the player's values are the points that it expects to score.
pub fn counts_points(spec: &PlayerSpec) -> bool {
    spec.kind.uses_weights() && crate::heuristic::evaluation(spec).as_function().adds_points()
}
