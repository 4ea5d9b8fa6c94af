//! Has a course file choose moves, in a Python process of its own.

mod player;
mod process;
pub mod watch;

use base::error::{Error, Result};
use base::seed::Seed;
use engine::cancel::Cancel;
use engine::game::Board;
pub use player::{AgentPlayer, Stop};
use players::Agent;

pub const NO_SANDBOX: &str = "an agent's code runs with all your rights, and this is no sandbox: use a container or a spare account for others' files";

/// Asks again, to say why there was no move on this board.
pub fn fault(agent: &Agent, board: Board) -> Error {
    let name = agent.python.name();
    match AgentPlayer::new(agent.clone()).ask(board, &Cancel::default()) {
        Err(Stop::Failed(error)) => error,
        Err(Stop::Forfeit(forfeit)) => Error::input(format!("{name} forfeits ({}): {forfeit}", forfeit.cause.name())),
        Ok(_) | Err(Stop::Cancelled) => Error::input(format!("{name} gave no legal move in time")),
    }
}

/// Refuses an agent that does not load. Gives a warning for the one that does.
pub fn check(agent: &Agent) -> Result<String> {
    process::Process::start(agent, Seed(0), &Cancel::default()).map_err(|stop| not_loaded(agent, stop))?;
    Ok(NO_SANDBOX.to_owned())
}

fn not_loaded(agent: &Agent, stop: Stop) -> Error {
    const HELP: &str = "importing the file, and making its agent with no arguments, must work; a module that it imports \
        must stand beside the file, or be installed (TUNE2048_PYTHON names another Python)";
    match stop {
        Stop::Failed(error) => error,
        Stop::Cancelled => Error::interrupted(),
        Stop::Forfeit(forfeit) => Error::input(format!("{} does not load: {forfeit}", agent.python.name())).help(HELP),
    }
}
