//! A course file that chooses its own moves.

use std::path::Path;
use std::time::Duration;

use base::error::{Error, Result};
use base::parameter::Values;
use base::rules::Rules;
use engine::player::Budget;
use serde::{Deserialize, Serialize};

use crate::{Constants, Loader, PythonFile, is_python};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Agent {
    pub python: PythonFile,
    /// Other values for the file's constants, by the user's names.
    pub numbers: Values,
    /// Of CPU, for a move.
    pub time: Duration,
    #[serde(default, skip_serializing_if = "Rules::is_usual")]
    pub rules: Rules,
}

impl Agent {
    pub const NAMING: &str =
        "name a Python file with `getMove(grid)` on a class, or `find_best_move(board)`, as in agent:PlayerAI.py";

    /// Only so that an endless loop ends.
    pub const USUAL_TIME: Duration = Duration::from_secs(10);

    /// The Python file that `agent:FILE` names.
    pub fn path_in(name: &str) -> Option<&Path> {
        name.strip_prefix("agent:").map(Path::new).filter(|path| is_python(path))
    }

    pub fn new(python: PythonFile, loader: &dyn Loader) -> Result<Self> {
        if python.parse()?.entry_points().is_empty() {
            return Err(Error::input(format!("{} is no agent", python.name())).help(Self::NAMING));
        }
        // The course's files go along too, so that it plays on another machine as it does here.
        let python = python.with_imported(|_| true, loader);
        Ok(Self { python, numbers: Values::default(), time: Self::USUAL_TIME, rules: Rules::USUAL })
    }

    /// An agent takes no other budget.
    pub(crate) fn time_of(budget: Budget) -> Result<Duration> {
        match budget {
            Budget::Time(time) => Ok(time),
            _ => Err(Error::input(format!("the agent player takes no `{}`", budget.key())).help("give it `time`")),
        }
    }

    pub fn constants(&self) -> Result<Constants> {
        self.python.constants_as_an_agent()
    }
}
