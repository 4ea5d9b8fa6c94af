//! An outside program, as an experiment names it.

use std::path::PathBuf;
use std::time::Duration;

#[derive(Debug, Clone, PartialEq)]
pub struct Program {
    /// The program and its arguments; never empty.
    pub command: Vec<String>,
    pub directory: PathBuf,
    /// For each game of a call.
    pub timeout: Duration,
}
