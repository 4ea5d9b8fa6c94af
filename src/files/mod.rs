//! Boards, games and outputs as files.

pub mod board_text;
mod journal;
pub mod output;
pub mod recording;

pub use journal::Journal;
