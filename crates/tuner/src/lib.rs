//! Statistics, optimisers, and what a run decides. It asks a trait for games, and knows no boards, files or clock.
#![forbid(unsafe_code)]

mod drill;
mod game;
mod objective;
pub mod optimizer;
mod positions;
pub mod stats;
mod tally;

pub use drill::{Drill, Position};
pub use game::{Fixture, Outcome};
pub use objective::Objective;
pub use positions::Positions;
pub use tally::Tally;
