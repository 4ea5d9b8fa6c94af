//! An agent: a course file that chooses its own moves, in a Python process of its own.

mod file;
mod player;
mod process;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use base::error::{Error, Result};
use base::seed::Seed;
use engine::cancel::Cancel;
use engine::game::Board;
use engine::player::{Budget, Heuristic, PlayerSpec};
pub use file::{constants, is_agent, read_file};
pub use player::{AgentPlayer, Stop};
use serde::{Deserialize, Serialize};

use crate::files::heuristic_table;

pub const PREFIX: &str = "agent:";

pub const NAMING: &str =
    "name a Python file with `getMove(grid)` on a class, or `find_best_move(board)`, as in agent:PlayerAI.py";

pub const NO_SANDBOX: &str = "an agent's code runs with all your rights, and this is no sandbox: use a container or a spare account for others' files";

/// The Python file that `agent:FILE` names.
pub fn path_in(name: &str) -> Option<&Path> {
    name.strip_prefix(PREFIX).map(Path::new).filter(|path| heuristic_table::is_python(path))
}

/// All that it takes to play an agent, on this machine or another.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Agent {
    file: Heuristic,
    /// Of CPU, for a move.
    time: Duration,
    /// The sources of the modules beside it that it imports, by their file names.
    helpers: BTreeMap<String, String>,
}

impl Agent {
    /// `None` for any other player.
    pub fn of(spec: &PlayerSpec) -> Option<Self> {
        let file = spec.heuristic.clone().filter(Heuristic::is_agent)?;
        let Some(Budget::Time(time)) = spec.budget else { return None };
        Some(Self { helpers: file::helpers(&file), file, time })
    }

    /// A run keeps the agent's own source, but not those of its helpers.
    pub fn hash_of_helpers(&self) -> u64 {
        self.helpers.values().flat_map(|source| source.bytes()).map(u64::from).fold(0, base::seed::mix)
    }

    /// Asks again, to say why there was no move on this board.
    pub fn fault(self, board: Board) -> Error {
        let name = self.file.name().to_owned();
        match AgentPlayer::new(self).ask(board, &Cancel::default()) {
            Err(Stop::Failed(error)) => error,
            Err(Stop::Forfeit(forfeit)) => {
                Error::input(format!("{name} forfeits ({}): {forfeit}", forfeit.cause.name()))
            }
            Ok(_) | Err(Stop::Cancelled) => Error::input(format!("{name} gave no legal move in time")),
        }
    }
}

/// Refuses an agent that does not load. Gives a warning for the one that does.
pub fn check(spec: &PlayerSpec) -> Result<String> {
    let agent = Agent::of(spec).ok_or_else(|| Error::input("an agent needs its file").help(NAMING))?;
    match process::Process::start(&agent, Seed(0), &Cancel::default()) {
        Ok(_) => Ok(NO_SANDBOX.to_owned()),
        Err(Stop::Failed(error)) => Err(error),
        Err(Stop::Cancelled) => Err(Error::interrupted()),
        Err(Stop::Forfeit(forfeit)) => {
            let help = match forfeit.message.starts_with("ModuleNotFoundError") {
                true => "put that module beside the file, or install it (TUNE2048_PYTHON names another Python)",
                false => "importing the file, and making its agent with no arguments, must work",
            };
            Err(Error::input(format!("{} does not load: {forfeit}", agent.file.name())).help(help))
        }
    }
}
