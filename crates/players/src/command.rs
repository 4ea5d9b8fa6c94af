//! An outside program, as an experiment names it.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use base::error::Error;
use base::parameter::Values;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Command {
    pub line: CommandLine,
    pub parameters: Values,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CommandLine {
    /// The program and its arguments; never empty.
    pub words: Vec<String>,
    pub directory: PathBuf,
    /// For each game of a call.
    pub timeout: Duration,
}

impl Command {
    pub fn has_its_own_search() -> Error {
        Error::input("an outside program has its own search").help("leave out --player and the budget")
    }
}

impl CommandLine {
    /// The refusal of a `run` that holds this command.
    pub fn never_named(&self, run: &str) -> Error {
        let place = self.directory.display();
        Error::input(format!("{run} would run {self} in {place}, and you have never named its experiment"))
            .help(crate::HOW_TO_ALLOW)
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.words.join(" "))
    }
}
