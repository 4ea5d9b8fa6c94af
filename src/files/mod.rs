//! Every format on disk, with its version.

pub mod atomic;
pub mod best;
pub mod board_text;
mod checkpoint;
pub mod confinement;
pub mod document;
#[cfg(test)]
mod document_tests;
pub mod event;
pub mod evidence;
mod experiment_file;
mod experiment_text;
mod folder;
pub mod heuristic_experiment;
pub mod heuristic_table;
mod history;
mod journal;
mod ladder;
pub mod ledger;
mod lock;
pub mod log;
mod network_experiment;
pub mod network_file;
pub mod network_table;
mod node;
pub mod output;
pub mod python_export;
mod range;
pub mod recording;
pub mod shipped_experiments;
pub mod shipped_weights;
mod table_file;
mod table_list;
mod tables;
pub mod text_file;
mod toml_repair;
pub mod weights_file;

pub use checkpoint::Checkpoint;
pub use event::Counters;
pub use folder::{Folder, set_aside};
pub use history::History;
pub use journal::Journal;
pub use lock::Lock;
pub use table_list::TableList;
