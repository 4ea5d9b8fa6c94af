//! The one way to name a player, and building it for this machine.

mod choice;

pub use choice::{Choice, Chosen};
use engine::player::{PlayerSpec, Strategy};

/// `threads` share each move under a time budget.
pub fn build(spec: &PlayerSpec, threads: usize) -> Box<dyn Strategy> {
    spec.build(threads)
}
