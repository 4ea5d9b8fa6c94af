//! One thread's part of a batch.

use std::ops::Range;

use base::error::{Error, Result};
use engine::cancel::Cancel;
use tuner::Outcome;

use super::referee::Referee;
use super::{Batch, Progress, guests};
use crate::player;

/// With up to this many sides their games may alternate, and a thread keeps all of their players.
const KEPT_PLAYERS: usize = 12;

/// Where a thread gets its games, and hands them in.
pub trait Desk {
    /// The next games, all of one side and at most `most`.
    fn claim(&self, most: usize) -> Option<Range<usize>>;
    fn finish(&self, game: usize, outcome: Outcome);
    fn tell(&self, game: usize, progress: Progress);
}

/// Plays as one of so many threads, until no game is left.
pub fn play(batch: &Batch, threads: usize, cancel: &Cancel, desk: &dyn Desk) -> Result<()> {
    Seat { batch, cancel, desk, fair_share: (batch.games.len() / threads).max(1), referees: Vec::new() }.play()
}

struct Seat<'a> {
    batch: &'a Batch,
    cancel: &'a Cancel,
    desk: &'a dyn Desk,
    /// It begins no more games at once than this, so that other threads get some.
    fair_share: usize,
    /// Each with its side.
    referees: Vec<(usize, Referee)>,
}

impl Seat<'_> {
    fn play(mut self) -> Result<()> {
        let Self { batch, desk, .. } = self;
        // Where a side's games follow each other, a thread takes many at a time, so that few threads build that player.
        let claim = if batch.sides.len() > 1 { usize::MAX } else { 1 };
        for game in std::iter::from_fn(|| desk.claim(claim)).flatten() {
            let side = batch.games[game].side;
            if batch.sides.get(side).is_some_and(|side| side.built_in().is_none()) {
                self.play_guest(game)?;
            } else {
                self.referee_for(side)?.begin(batch, game);
            }
            while self.is_full() && self.play_oldest() {}
            if self.cancel.requested() {
                break;
            }
        }
        while self.play_oldest() {}
        // Any game that is still under way was cancelled.
        self.referees.iter().for_each(|(_, referee)| referee.tell_progress(&|game, at| desk.tell(game, at)));
        Ok(())
    }

    /// Such a game may take minutes, so those under way end first.
    fn play_guest(&mut self, game: usize) -> Result<()> {
        while self.play_oldest() {}
        let outcome = guests::play_game(self.batch, game, self.cancel, &|at| self.desk.tell(game, at))?;
        outcome.into_iter().for_each(|outcome| self.desk.finish(game, outcome));
        Ok(())
    }

    fn referee_for(&mut self, side: usize) -> Result<&mut Referee> {
        if let Some(place) = self.referees.iter().position(|(own, _)| *own == side) {
            return Ok(&mut self.referees[place].1);
        }
        let player = self.batch.sides.get(side).ok_or_else(|| Error::failure("a game names no side of its batch"))?;
        if self.batch.sides.len() > KEPT_PLAYERS {
            while self.play_oldest() {}
            self.referees.clear();
        }
        self.referees.push((side, Referee::new(player::build(player, 1)?)));
        Ok(&mut self.referees.last_mut().expect("one was just added").1)
    }

    /// Whether it has as many games under way as any of their players takes.
    fn is_full(&self) -> bool {
        let busy = self.referees.iter().map(|(_, referee)| referee).filter(|referee| referee.under_way() > 0);
        let most = busy.clone().map(Referee::games_at_once).fold(self.fair_share, usize::min);
        busy.map(Referee::under_way).sum::<usize>() >= most
    }

    /// Lets the player with the oldest game play until one of its games ends. `false` if there is nothing more to do.
    fn play_oldest(&mut self) -> bool {
        let busy = self.referees.iter_mut().filter_map(|(_, referee)| Some((referee.oldest()?, referee)));
        let Some((_, referee)) = busy.min_by_key(|(oldest, _)| *oldest) else { return false };
        let desk = self.desk;
        referee.play(self.cancel, &|game, at| desk.tell(game, at), &mut |game, outcome| desk.finish(game, outcome));
        !self.cancel.requested()
    }
}
