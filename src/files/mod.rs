//! Boards, games and outputs as files.

pub mod board_text;
mod journal;
#[cfg(not(target_family = "wasm"))]
pub mod output;
pub mod recording;

pub use journal::Journal;
