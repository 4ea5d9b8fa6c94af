//! Every format on disk, with its version.

pub mod atomic;
pub mod board_text;
mod checkpoint;
pub mod document;
pub mod event;
mod experiment_file;
mod experiment_text;
mod folder;
mod history;
mod journal;
mod ladder;
pub mod log;
pub mod python_export;
pub mod recording;
pub mod shipped_experiments;
pub mod shipped_weights;
mod standing;
pub mod text_file;
pub mod weights_file;

pub use checkpoint::{Checkpoint, Counters};
pub use folder::Folder;
pub use history::History;
pub use journal::Journal;
pub use standing::{Record, Standing};
