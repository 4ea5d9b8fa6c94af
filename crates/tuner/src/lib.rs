//! Statistics, optimisers, and what a run decides. It asks a trait for games, and knows no boards, files or clock.
//!
//! Start reading at `generation.rs`, which shows a whole generation.
#![forbid(unsafe_code)]

mod champion;
mod check;
mod discovery;
mod drill;
mod event;
mod final_size;
mod forfeit;
mod game;
mod generation;
mod judging;
mod learning;
mod objective;
mod opening;
pub mod optimizer;
mod positions;
mod scouting;
mod search;
mod setup;
mod source;
mod space;
mod state;
pub mod stats;
mod tally;
mod trial;

pub use champion::{Champions, Record};
pub use discovery::{Discovery, Laboratory, Round};
pub use drill::{Drill, Position};
pub use event::{Drills, Event, GenerationSummary, MoveTimes};
pub use final_size::FinalSize;
pub use forfeit::{Forfeit, Foul, Incident};
pub use game::{Fixture, Outcome};
pub use judging::drilled_work;
pub use learning::{Lesson, SelfPlay, work_of};
pub use objective::Objective;
pub use positions::Positions;
pub use search::{Observer, Tuner};
pub use setup::{FirstEffort, Method, Phase, RunKind, Setup};
pub use source::{Contender, Fault, GameSource, Halt, Schedule, Stage};
pub use space::{Dimension, Space, Widen};
pub use state::{Counts, State};
pub use tally::Tally;

#[cfg(test)]
mod tests;
