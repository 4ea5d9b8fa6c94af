//! The Rust library. Its items are released, so they wrap the inner crates' types, which are free to change.

mod board;
mod direction;
mod error;
mod game;
mod player;

pub use board::Board;
pub use direction::Direction;
pub use error::Error;
pub use game::Game;
pub use player::Player;
