//! One game of a player that has a process of its own: an agent, or an outside program.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use base::error::Result;
use engine::cancel::Cancel;
use engine::game::{Board, Game};
use engine::player::Strategy;
use players::{Agent, Player};
use tuner::{Fixture, Outcome, Position};

use super::stages::second_rank;
use super::{Batch, Progress, program};
use crate::agent::{AgentPlayer, Stop};

const TELL_EVERY: Duration = Duration::from_millis(250);

/// `None` if the game was cancelled, or is not a guest's.
pub fn play_game(batch: &Batch, index: usize, cancel: &Cancel, tell: &dyn Fn(Progress)) -> Result<Option<Outcome>> {
    let fixture = batch.games[index];
    match &batch.sides[fixture.side] {
        Player::Agent(agent) => agents_game(agent, batch, fixture, cancel, tell),
        Player::Command(command) => Ok(program::play_game(&command.line, &command.parameters, fixture.seed, cancel)),
        Player::BuiltIn(_) => Ok(None),
    }
}

fn agents_game(
    agent: &Agent,
    batch: &Batch,
    Fixture { seed, drill, .. }: Fixture,
    cancel: &Cancel,
    tell: &dyn Fn(Progress),
) -> Result<Option<Outcome>> {
    let mut game = drill.map_or_else(|| Game::new(seed.0), |drill| Game::resume(Board::from_ranks(drill.from.0), seed));
    let last_move = drill.map_or(u32::MAX, |drill| drill.moves);
    let rewind = batch.rewind.filter(|_| drill.is_none()).map_or(0, |moves| moves.max(1) as usize);
    let mut player = AgentPlayer::new(agent.clone());
    player.begin_game(seed);
    let mut recent = VecDeque::new();
    let mut outcome = Outcome::default();
    let mut told = Instant::now();
    while game.moves() < last_move && batch.stop_at.is_none_or(|rank| game.board().top_rank() < rank) {
        let direction = match player.ask(game.board(), cancel) {
            Ok(Some(direction)) => direction,
            Ok(None) => {
                outcome.rewound = recent.pop_front();
                break;
            }
            Err(Stop::Forfeit(forfeit)) => {
                outcome.forfeit = Some(forfeit);
                break;
            }
            Err(Stop::Cancelled) => {
                tell(Progress::of(&game));
                return Ok(None);
            }
            Err(Stop::Failed(error)) => return Err(error),
        };
        recent.push_back(Position(game.board().ranks()));
        if recent.len() > rewind {
            recent.pop_front();
        }
        game.play(direction);
        if told.elapsed() >= TELL_EVERY {
            told = Instant::now();
            tell(Progress::of(&game));
        }
    }
    Ok(Some(Outcome {
        score: game.score().into(),
        moves: game.moves(),
        top: game.board().top_rank(),
        second: Some(second_rank(game.board())),
        cpu_seconds: player.cpu_seconds,
        slowest_move_seconds: player.slowest_move_seconds,
        ..outcome
    }))
}
