//! A course file that chooses its own moves.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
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
    #[serde(default)]
    pub home: Home,
}

/// Which of the files around an agent are its own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Home {
    /// Those beside it that its code names.
    #[default]
    Shared,
    /// The same, but for other students' agents and the teacher's tables.
    AmongOthers,
    /// All in this folder.
    Own(PathBuf),
}

/// What `--course` names.
#[derive(Debug, Clone)]
pub struct NamedCourse {
    /// As a word of a command.
    pub word: String,
    /// The adapter, and the skeleton's files beside it. They go among an agent's helpers.
    pub files: BTreeMap<String, String>,
}

impl Agent {
    pub const NAMING: &str = "name a course's file, as in agent:PlayerAI.py; docs/courses.md lists what each course calls, and --course ADAPTER adds your own";

    /// Only so that an endless loop ends.
    pub const USUAL_TIME: Duration = Duration::from_secs(10);

    /// The Python file that `agent:FILE` names.
    pub fn path_in(name: &str) -> Option<&Path> {
        name.strip_prefix("agent:").map(Path::new).filter(|path| is_python(path))
    }

    pub fn new(python: PythonFile, loader: &dyn Loader) -> Result<Self> {
        let script = python.parse()?;
        if let Some(slip) = script.misnamed_entry() {
            return Err(Error::input(format!("{} is no agent: {slip}", python.name())).help("rename it"));
        }
        if script.mover().is_none() {
            return Err(Error::input(format!("{} is no agent", python.name())).help(Self::NAMING));
        }
        // The course's files go along too, so that it plays on another machine as it does here.
        let python = python.with_imported(|_| true, loader);
        Ok(Self {
            python,
            numbers: Values::default(),
            time: Self::USUAL_TIME,
            rules: Rules::USUAL,
            home: Home::default(),
        })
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
