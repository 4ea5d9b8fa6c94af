//! The run folder: experiment, log, checkpoint, lock.

pub mod atomic;
mod checkpoint;
pub mod event;
mod experiment;
mod experiment_file;
mod experiment_text;
mod folder;
mod history;
mod journal;
mod ladder;
pub mod log;
mod parent;
mod positions;
pub mod shipped;
mod standing;

pub use checkpoint::{Checkpoint, Counters};
pub use experiment::{Experiment, Method, Stop, Subject};
pub use folder::Folder;
pub use history::History;
pub use journal::Journal;
pub use ladder::Rung;
pub use positions::Positions;
pub use standing::{Record, Standing};
