//! What can be found out about players and games, short of tuning. Nothing here prints.

pub mod advice;
mod class;
pub mod exact;
pub mod inspection;
mod lineup;
pub mod matching;
mod pattern;
pub mod program_run;
pub mod review;
mod roster;
pub mod sweep;

pub use lineup::lineup;
