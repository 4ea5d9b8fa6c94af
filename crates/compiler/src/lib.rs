//! Compiles a 2048 heuristic, written in Python, into an expression graph. No Python need be installed.
//!
//! ```
//! use tune2048_compiler::Script;
//!
//! let script = Script::parse(
//!     "EMPTY_WEIGHT = 40.0
//! def evaluate(grid):
//!     return EMPTY_WEIGHT * sum(row.count(0) for row in grid) + grid[0][0]",
//! )?;
//! let program = script.compile(&["evaluate"])?;
//! assert_eq!(program.parameters[0].name, "EMPTY_WEIGHT");
//!
//! #[rustfmt::skip]
//! let tiles = [
//!     8, 2, 0, 0,
//!     2, 0, 0, 0,
//!     0, 0, 0, 0,
//!     0, 0, 0, 0,
//! ];
//! assert_eq!(program.evaluate(0, &tiles, &[10.0])?.value, 138.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Script`] parses the file and finds its constants. `machine` runs a function on a board of unknown tiles, which
//! leaves a [`graph::Graph`]. `usage` then reads from the graph what each constant does, and `ranges` gives it a range
//! to be tuned in. [`Backend`] makes the graph fast enough to search with.
//! docs/heuristic-language.md describes the language.
#![deny(unsafe_code)]
#![warn(clippy::undocumented_unsafe_blocks)]

mod agent;
mod agent_numbers;
mod backend;
mod compile;
mod constants;
mod course;
mod diagnostic;
mod finding;
mod flow;
pub mod graph;
mod grid_form;
mod guess;
mod idle;
mod limits;
mod machine;
mod modules;
mod names;
mod outline;
mod parts;
mod program;
mod ranges;
mod rewrite;
mod script;
mod sizes;
mod usage;

pub use agent::Mover;
pub use backend::Backend;
pub use constants::{Constant, Origin};
pub use course::{ADAPTER, Course, Entry, IdleMove};
pub use diagnostic::{Diagnostic, DiagnosticKind};
pub use grid_form::{GridForm, Misfits, Observation, Observer};
pub use guess::{ForgottenTerm, Guess};
pub use limits::MOST_SOURCE_BYTES;
pub use modules::{SourceModule, is_course_module};
pub use program::{Check, Evaluation, Fault, Function, Part, Program};
pub use ranges::{Held, Parameter, Scale};
pub use script::Script;
pub use sizes::{Tiles, tiles_of, trial_boards};
