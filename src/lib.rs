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
// The static site has no command line, and so no use for much.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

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

#[cfg(not(target_family = "wasm"))]
mod cli;

#[cfg(feature = "python")]
mod python;

#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use cli::run as run_command_line;
pub use library::{Board, Direction, Error, Game, Player};
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub use server::worker::main as run_in_a_web_worker;

/// Has `cargo test` run the manual's example.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
