use engine::cancel::Cancel;
use engine::player::{Decision, Strategy};

use super::{Board, Direction, Error};
use crate::player;

/// A player with its weights and budget. It thinks on the calling thread.
pub struct Player {
    player: players::Player,
    strategy: Box<dyn Strategy>,
    never: Cancel,
    nodes: u64,
}

impl Player {
    /// Takes what a side of `tune2048 compare` does: weights (`"runs/quick"`, `"mine.toml"`, a shipped name), or a
    /// player with settings (`"expectimax:depth=3,weights=runs/quick"`).
    ///
    /// # Errors
    /// If the description or the weights file is not valid, or the file cannot be read.
    pub fn new(description: &str) -> Result<Self, Error> {
        let player = player::named(description).map_err(Error)?;
        player
            .rules()
            .size
            .must_be_usual("the Rust library")
            .map_err(|error| Error(error.help("name weights for 4x4")))?;
        Ok(Self { strategy: player::build(&player, 1).map_err(Error)?, player, never: Cancel::default(), nodes: 0 })
    }

    /// `None` only if no move is possible. Where a Python heuristic fails, the move is legal but means nothing.
    pub fn best_move(&mut self, board: Board) -> Option<Direction> {
        self.decide(board).direction.map(Direction::of)
    }

    /// [`Player::best_move`], for a Python heuristic that may fail.
    ///
    /// # Errors
    /// If the heuristic raises on a board of the search. The error has the line and that board.
    pub fn try_best_move(&mut self, board: Board) -> Result<Option<Direction>, Error> {
        let direction = player::checked(self.decide(board), &self.player).map_err(Error)?;
        Ok(direction.map(Direction::of))
    }

    fn decide(&mut self, board: Board) -> Decision {
        let decision = self.strategy.choose(board.0, &self.never);
        self.nodes += decision.nodes;
        decision
    }

    /// The slides tried so far; for `montecarlo` and `uct`, the playouts played.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }
}

impl std::fmt::Debug for Player {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Player").field("nodes", &self.nodes).finish_non_exhaustive()
    }
}
