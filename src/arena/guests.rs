//! One game of a player that has a process of its own: an agent, or an outside program.

use std::time::Instant;

use base::error::Result;
use engine::cancel::Cancel;
use engine::player::{Decision, Strategy};
use players::Player;
use tuner::Outcome;

use super::referee::{TELL_EVERY, outcome, playthrough};
use super::{Batch, Progress, program};
use crate::agent::{AgentPlayer, Stop};

/// `None` if the game was cancelled, or is not a guest's.
pub fn play_game(batch: &Batch, index: usize, cancel: &Cancel, tell: &dyn Fn(Progress)) -> Result<Option<Outcome>> {
    let fixture = batch.games[index];
    let mut player = match &batch.sides[fixture.side] {
        Player::Agent(agent) => AgentPlayer::new(agent.clone()),
        Player::Command(command) => return Ok(program::play_game(command, fixture.seed, cancel)),
        Player::BuiltIn(_) => return Ok(None),
    };
    player.begin_game(fixture.seed);
    let mut played = playthrough(batch, index);
    let mut forfeit = None;
    let mut told = Instant::now();
    while played.ending().is_none() && forfeit.is_none() {
        if told.elapsed() >= TELL_EVERY {
            told = Instant::now();
            tell(Progress::of(played.game()));
        }
        match player.ask(played.game().board(), cancel) {
            Ok(direction) => played.follow(Decision { direction, ..Decision::default() }),
            Err(Stop::Forfeit(reason)) => forfeit = Some(reason),
            Err(Stop::Cancelled) => {
                tell(Progress::of(played.game()));
                return Ok(None);
            }
            Err(Stop::Failed(error)) => return Err(error),
        }
    }
    Ok(Some(Outcome { forfeit, ..outcome(&played, player.cpu_seconds, player.slowest_move_seconds) }))
}
