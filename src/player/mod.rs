//! The one way to name a player, and building it for this machine.

mod choice;
mod machine;

use std::sync::Arc;

pub use choice::{Choice, Chosen};
use engine::heuristic::Evaluation;
use engine::player::{PlayerSpec, Strategy};

/// `threads` share each move under a time budget.
pub fn build(spec: &PlayerSpec, threads: usize) -> Box<dyn Strategy> {
    spec.build(&Evaluation::terms(&spec.weights), Arc::new(machine::Machine::new(threads)))
}
