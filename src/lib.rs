//! Tunes the heuristic weights of a 2048 player, and plays with them.
//!
//! Tuning is done by the `tune2048` command. This library is for loading its weights into a program of your own:
//!
//! ```
//! use tune2048::{Game, Player};
//!
//! let mut player = Player::new("alphabeta:depth=2,weights=untuned")?;
//! let mut game = Game::new(1);
//! while let Some(direction) = player.best_move(game.board()) {
//!     game.play(direction);
//! }
//! assert!(game.score() > 1000);
//! # Ok::<(), tune2048::Error>(())
//! ```
#![deny(unsafe_code)]
#![warn(missing_docs)]

// From the bottom up: each module uses only those before it, as tests/layers.rs checks.
mod system;

mod agent;

mod player;

mod files;

mod hand_in;

mod arena;

mod experiment;

mod folder;

mod analysis;

mod report;

mod run;

#[cfg(feature = "browser")]
mod browser;
mod library;
mod server;

mod cli;

#[cfg(feature = "python")]
mod python;

#[doc(hidden)]
pub use cli::run as run_command_line;
pub use library::{Board, Direction, Error, Game, Player};

/// Has `cargo test` run the manual's example.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
