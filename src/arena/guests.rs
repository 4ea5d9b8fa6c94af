//! One game of a player that has a process of its own: an agent, or an outside program.

use base::error::Result;
use engine::cancel::Cancel;
use engine::game::Game;
use engine::player::{Decision, Strategy};
use players::Player;
use tuner::Outcome;

use super::referee::{TELL_EVERY, outcome, playthrough};
use super::{Batch, Progress, program};
use crate::agent::{AgentPlayer, Stop, Turn};
use crate::system::clock::Instant;

/// `None` if the game was cancelled, or is not a guest's.
pub fn play_game(batch: &Batch, index: usize, cancel: &Cancel, tell: &dyn Fn(Progress)) -> Result<Option<Outcome>> {
    let fixture = batch.games[index];
    let mut player = match &batch.sides[fixture.side] {
        Player::Agent(agent) => AgentPlayer::new(agent.clone()),
        Player::Command(command) => return Ok(program::play_game(command, fixture.seed, cancel)),
        Player::BuiltIn(_) | Player::Policy(_) => return Ok(None),
    };
    player.begin_game(fixture.seed);
    let outcome = play_by_asking(batch, index, tell, &mut |game| player.ask(game.board(), Some(game.score()), cancel))?;
    Ok(outcome.map(|outcome| Outcome {
        cpu_seconds: player.cpu_seconds,
        slowest_move_seconds: player.slowest_move_seconds,
        ..outcome
    }))
}

/// The outcome has no times. `None` if the game was cancelled.
pub fn play_by_asking(
    batch: &Batch,
    index: usize,
    tell: &dyn Fn(Progress),
    ask: &mut dyn FnMut(&Game) -> Result<Turn, Stop>,
) -> Result<Option<Outcome>> {
    let mut played = playthrough(batch, index);
    let mut forfeit = None;
    let mut told = Instant::now();
    while played.ending().is_none() && forfeit.is_none() {
        if told.elapsed() >= TELL_EVERY {
            told = Instant::now();
            tell(Progress::of(played.game()));
        }
        match ask(played.game()) {
            Ok(Turn::Move(direction)) => played.follow(Decision { direction: Some(direction), ..Decision::default() }),
            Ok(Turn::Pass) => played.pass(),
            Ok(Turn::GameOver) => played.follow(Decision::default()),
            Err(Stop::Forfeit(reason)) => forfeit = Some(reason),
            Err(Stop::Cancelled) => {
                tell(Progress::of(played.game()));
                return Ok(None);
            }
            Err(Stop::Failed(error)) => return Err(error),
        }
    }
    Ok(Some(Outcome { forfeit, ..outcome(&played, 0.0, 0.0) }))
}
