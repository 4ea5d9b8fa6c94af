//! Every format on disk, with its version.

pub mod atomic;
pub mod board_text;
mod checkpoint;
pub mod document;
#[cfg(test)]
mod document_tests;
pub mod event;
mod experiment_file;
mod experiment_text;
mod folder;
mod history;
mod journal;
mod ladder;
pub mod log;
mod node;
pub mod python_export;
pub mod recording;
pub mod shipped_experiments;
pub mod shipped_weights;
mod standing;
pub mod text_file;
mod toml_repair;
pub mod weights_file;

pub use checkpoint::{Checkpoint, Counters};
pub use folder::Folder;
pub use history::History;
pub use journal::Journal;
pub use standing::{Record, Standing};
