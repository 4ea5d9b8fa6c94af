//! The rules: board, slides, seeded spawns, playouts.

mod board;
mod direction;
mod drawing;
pub(crate) mod line_cache;
pub mod nibbles;
pub mod plain;
pub mod playout;
mod spawn;
mod state;
pub(crate) mod walled;

pub use base::rules::{Odds, Rules, Size};
pub use base::tile::{Cells, MAX_RANK, Rank, USUAL_MAX_RANK, parse_tile, tile_rank, tile_value};
pub use board::Board;
pub use direction::Direction;
pub use drawing::draw;
pub use spawn::{Spawn, Spawns};
pub use state::Game;

#[cfg(test)]
pub mod arbitrary;
#[cfg(test)]
mod tests;
