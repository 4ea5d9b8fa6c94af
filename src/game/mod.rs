//! The rules: board, slides, seeded spawns, a board as text.

mod board;
mod direction;
mod drawing;
pub mod nibbles;
pub mod plain;
pub mod playout;
mod spawn;
mod state;
pub mod text;

pub use board::{Board, MAX_RANK, Rank, parse_tile, tile_rank, tile_value};
pub use direction::Direction;
pub use drawing::draw;
pub use spawn::{Spawn, Spawns};
pub use state::Game;

#[cfg(test)]
pub mod arbitrary;
#[cfg(test)]
mod tests;
