//! An agent as a player. Each game has a new process, so that no game leaves anything to the next.

use base::error::Error;
use base::seed::Seed;
use compiler::IdleMove;
use engine::cancel::Cancel;
use engine::game::{Board, Direction};
use engine::player::{Decision, Explanation, Strategy};
use players::Agent;
use tuner::{Forfeit, Foul};

use super::process::Process;

pub struct AgentPlayer {
    agent: Agent,
    seed: Seed,
    process: Option<Process>,
    /// Of the agent's moves in this game.
    pub cpu_seconds: f64,
    pub slowest_move_seconds: f64,
}

/// Where a player is asked again after a move that shifts nothing, so many of them in a row forfeit the game.
pub const MOST_IDLE_MOVES: u32 = 100;

#[derive(Clone, Copy)]
pub enum Turn {
    /// A legal one.
    Move(Direction),
    /// It has shifted nothing, and its course adds a new tile all the same.
    Pass,
    GameOver,
}

/// Why an agent gave no move.
pub enum Stop {
    Forfeit(Forfeit),
    Cancelled,
    /// Through no fault of the agent's.
    Failed(Error),
}

impl Stop {
    pub(super) fn by(cause: Foul, message: String) -> Self {
        Self::Forfeit(Forfeit::new(cause, message))
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl AgentPlayer {
    pub fn new(agent: Agent) -> Self {
        Self { agent, seed: Seed(0), process: None, cpu_seconds: 0.0, slowest_move_seconds: 0.0 }
    }

    /// Without a `score`, the agent is told the likeliest for this board.
    pub fn ask(&mut self, board: Board, score: Option<u32>, cancel: &Cancel) -> Result<Turn, Stop> {
        if cancel.requested() {
            return Err(Stop::Cancelled);
        }
        if board.moves().next().is_none() {
            return Ok(Turn::GameOver);
        }
        let mut idle_moves = 0;
        loop {
            let mut process = self.process.take().map_or_else(|| Process::start(&self.agent, self.seed, cancel), Ok)?;
            let (direction, seconds) = process.ask(board, score, cancel)?;
            let rule = self.process.insert(process).idle_move;
            self.cpu_seconds += seconds;
            self.slowest_move_seconds = self.slowest_move_seconds.max(seconds);
            idle_moves += 1;
            let how_often = match rule {
                _ if board.slide(direction).is_some() => return Ok(Turn::Move(direction)),
                IdleMove::Pass if !board.spawns().is_empty() => return Ok(Turn::Pass),
                IdleMove::AskAgain if idle_moves < MOST_IDLE_MOVES => continue,
                IdleMove::AskAgain => format!(", {MOST_IDLE_MOVES} times in a row"),
                IdleMove::Pass | IdleMove::Forfeit => String::new(),
            };
            return Err(Stop::by(Foul::IllegalMove, format!("chose {direction}, which moves no tile{how_often}")));
        }
    }

    /// An agent tells nothing but its move.
    pub fn explanation(board: Board, direction: Option<Direction>) -> Explanation {
        let values = Direction::ALL.map(|other| board.slide(other).map(|_| f64::from(Some(other) == direction)));
        Explanation { decision: Decision { direction, ..Decision::default() }, values, ..Explanation::default() }
    }
}

/// For callers with no game to forfeit: to them a forfeit is a fault.
impl Strategy for AgentPlayer {
    fn begin_game(&mut self, seed: Seed) {
        *self = Self { seed, ..Self::new(self.agent.clone()) };
    }

    fn choose(&mut self, board: Board, cancel: &Cancel) -> Decision {
        let any_move =
            Decision { direction: board.moves().next().map(|(direction, _)| direction), ..Decision::default() };
        match self.ask(board, None, cancel) {
            Ok(Turn::Move(direction)) => Decision { direction: Some(direction), ..any_move },
            Ok(Turn::GameOver) | Err(Stop::Cancelled) => any_move,
            Ok(Turn::Pass) | Err(Stop::Forfeit(_) | Stop::Failed(_)) => Decision { fault: Some(board), ..any_move },
        }
    }

    fn explain(&mut self, board: Board, cancel: &Cancel) -> Explanation {
        let decision = self.choose(board, cancel);
        Explanation { decision, ..Self::explanation(board, decision.direction) }
    }
}
