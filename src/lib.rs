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

mod agent;
mod arena;
#[cfg(feature = "browser")]
mod browser;
mod cli;
mod consent;
mod discovery;
mod experiment;
mod files;
mod hand_in;
mod heuristic;
mod inspection;
mod library;
mod memory;
mod player;
mod process;
#[cfg(feature = "python")]
mod python;
mod report;
mod review;
mod run;
mod server;
mod shell;
mod sleep;
mod sweep;

#[doc(hidden)]
pub use cli::run as run_command_line;
pub use library::{Board, Direction, Error, Game, Player};

/// Has `cargo test` run the manual's example.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
