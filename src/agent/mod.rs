//! Has a course file choose moves, in a Python process of its own.

pub mod belongings;
mod player;
mod process;
mod room;
pub mod watch;

use base::error::{Error, Result};
use base::seed::Seed;
use engine::cancel::Cancel;
use engine::game::Board;
#[cfg(feature = "python")]
pub use player::MOST_IDLE_MOVES;
pub use player::{AgentPlayer, Stop, Turn};
use players::Agent;
pub use room::{start_beside, warning as what_is_not_confined};

/// Asks again, to say why there was no move on this board.
pub fn fault(agent: &Agent, board: Board) -> Error {
    let name = agent.python.name();
    match AgentPlayer::new(agent.clone()).ask(board, None, &Cancel::default()) {
        Err(Stop::Failed(error)) => error,
        Err(Stop::Forfeit(forfeit)) => Error::input(format!("{name} forfeits ({}): {forfeit}", forfeit.cause.name())),
        Ok(Turn::Pass) => Error::input(format!("{name} chose a move that moves no tile")),
        Ok(_) | Err(Stop::Cancelled) => Error::input(format!("{name} gave no legal move in time")),
    }
}

/// Refuses an agent that does not load. Gives a warning if it cannot be confined.
pub fn check(agent: &Agent) -> Result<Option<String>> {
    process::Process::start(agent, Seed(0), &Cancel::default()).map_err(|stop| not_loaded(agent, stop))?;
    Ok(what_is_not_confined())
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
