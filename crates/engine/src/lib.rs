//! The rules of 2048, evaluations of boards, and the players. Nothing here touches a file, a terminal or a clock.
#![deny(unsafe_code)]
#![warn(clippy::undocumented_unsafe_blocks)]

pub mod cancel;
pub mod cpu;
pub mod game;
pub mod heuristic;
pub mod host;
pub mod network;
pub mod player;
