//! Plays a batch that may be cut short, and keeps the sample fair.

use std::collections::BTreeMap;

use base::error::{Error, Result};
use engine::game::Board;
use tuner::Outcome;

use super::{Arena, Batch, Progress, Watcher};
use crate::player;

/// What is known of a batch's games, by their index.
pub struct Played {
    outcomes: Vec<Option<Outcome>>,
    pub finished: u64,
    pub under_way: BTreeMap<usize, Progress>,
    /// The side whose evaluation has failed, which ends the batch, and why.
    pub fault: Option<(usize, Error)>,
}

impl Played {
    /// The games before the first unfinished one: later ones would be a sample of the quick, and so of the bad.
    pub fn counted(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().map_while(Option::as_ref)
    }

    /// How many games a side has before its first unfinished one, where `sides` take turns.
    pub fn rounds_of(&self, side: usize, sides: usize) -> usize {
        self.outcomes.iter().skip(side).step_by(sides).take_while(|outcome| outcome.is_some()).count()
    }

    pub fn outcome(&self, game: usize) -> Option<&Outcome> {
        self.outcomes[game].as_ref()
    }

    /// The games that ended, but come after an unfinished one.
    pub fn ended_later(&self) -> impl Iterator<Item = (usize, &Outcome)> {
        let later = self.outcomes.iter().enumerate().skip_while(|(_, outcome)| outcome.is_some());
        later.filter_map(|(index, outcome)| Some((index, outcome.as_ref()?)))
    }
}

/// Plays until the batch is done, an evaluation fails, or `go_on` answers `false`.
pub fn play_in_order(
    arena: &mut dyn Arena,
    batch: &Batch,
    watcher: &mut dyn Watcher,
    mut go_on: impl FnMut(&mut dyn Watcher, &Played) -> bool,
) -> Result<Played> {
    let mut played =
        Played { outcomes: vec![None; batch.games.len()], finished: 0, under_way: BTreeMap::new(), fault: None };
    let mut fault = None;
    arena.play(batch, &mut |update| {
        update.notices.iter().for_each(|notice| watcher.warn(notice));
        update.notes.iter().for_each(|note| watcher.say(note));
        played.under_way.extend(update.under_way);
        for (index, outcome) in update.finished {
            fault = fault.or(outcome.fault.map(|position| (batch.games[index].side, position)));
            played.outcomes[index] = Some(outcome);
            played.under_way.remove(&index);
            played.finished += 1;
        }
        fault.is_none() && go_on(watcher, &played) && !watcher.interrupted()
    })?;
    Ok(Played {
        fault: fault.map(|(side, position)| (side, player::fault(&batch.sides[side], Board::from_cells(&position.0)))),
        ..played
    })
}
