//! What a player is: its type, its name as text, its weights file as text, and building it.
//!
//! Start reading at `player.rs`. Nothing here touches a disk, a process or a clock: a [`Loader`] is handed in for that.
#![forbid(unsafe_code)]

mod agent;
mod built_in;
mod choice;
mod command;
mod compiled;
pub mod discovered;
pub mod document;
mod encoding;
mod endgames;
mod evaluation;
mod grid;
mod heuristic;
pub mod heuristic_table;
mod in_python;
mod key;
mod loader;
mod player;
pub mod player_table;
mod policy;
mod python;
pub mod rules;
pub mod shipped;
mod summands;
mod tuned;
pub mod weights_file;
mod whole_file;

pub use agent::{Agent, Home, NamedCourse};
pub use built_in::{BuiltIn, Evaluator, NetworkFile};
pub use choice::{Choice, Chosen, PlayerKind};
pub use command::{Command, CommandLine};
pub use compiled::{Compiled, Route};
pub use encoding::{Encoding, STRAY};
pub use endgames::Endgames;
pub use grid::GridClues;
pub use heuristic::{EVALUATE, Heuristic};
pub use in_python::{Failure, Interpreter, Job};
pub use key::Key;
pub use loader::Loader;
pub use player::Player;
pub use policy::Policy;
pub use python::{Constants, HAND_IN_BEGINS, HOW_TO_ALLOW, PythonFile, is_python, unknown_name};
pub use summands::{Shares, Summand};
