//! Built-in players on this machine's cores.

use base::error::{Error, Result};
use engine::cancel::Cancel;
use engine::player::Strategy;
use tuner::Outcome;

use super::referee::play_game;
use super::workers::Workers;
use super::{Arena, Batch, Contestant, Progress, Update};

/// With up to this many sides their games may alternate, and a thread keeps all of their players.
const KEPT_PLAYERS: usize = 12;

pub struct Threads(Workers);

impl Threads {
    pub fn new(threads: usize) -> Result<Self> {
        Workers::new(threads).map(Self)
    }

    pub fn all_cores() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    /// Plays the batch on the calling thread. Gives only the first games if it is cancelled.
    #[cfg(feature = "python")]
    pub fn play_here(batch: &Batch, cancel: &Cancel) -> Result<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        play_games(batch, 0..batch.games.len(), cancel, |_, _| {}, |_, outcome| outcomes.push(outcome))?;
        Ok(outcomes)
    }
}

impl Arena for Threads {
    fn play(&mut self, batch: &Batch, report: &mut dyn FnMut(Update) -> bool) -> Result<()> {
        // With more sides a thread takes many games of one at a time, so that it builds that player once.
        let claim = if batch.sides.len() <= KEPT_PLAYERS { 1 } else { usize::MAX };
        self.0.run(batch, report, |job| {
            let games = std::iter::from_fn(|| job.claim(claim)).flatten();
            let tell = |game, progress| job.tell(game, progress);
            play_games(batch, games, &job.cancel, tell, |game, outcome| job.finish(game, outcome))
        })
    }
}

fn play_games(
    batch: &Batch,
    games: impl Iterator<Item = usize>,
    cancel: &Cancel,
    tell: impl Fn(usize, Progress),
    mut finish: impl FnMut(usize, Outcome),
) -> Result<()> {
    let kept = if batch.sides.len() <= KEPT_PLAYERS { KEPT_PLAYERS } else { 1 };
    let mut players: Vec<(usize, Box<dyn Strategy>)> = Vec::new();
    for game in games {
        let side = batch.games[game].side;
        let Some(Contestant::BuiltIn(spec)) = batch.sides.get(side) else {
            return Err(Error::failure("an outside program cannot be played as a built-in player"));
        };
        let index = players.iter().position(|(built, _)| *built == side).unwrap_or_else(|| {
            players.truncate(kept - 1);
            players.push((side, crate::player::build(spec, 1)));
            players.len() - 1
        });
        let player = players[index].1.as_mut();
        let Some(outcome) = play_game(player, batch, game, cancel, &|progress| tell(game, progress)) else { break };
        finish(game, outcome);
    }
    Ok(())
}
