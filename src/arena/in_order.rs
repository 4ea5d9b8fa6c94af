//! Plays a batch that may be cut short, and keeps the sample fair.

use std::collections::BTreeMap;

use base::error::Result;
use tuner::Outcome;

use super::{Arena, Batch, Progress, Watcher};

/// What is known of a batch's games, by their index.
pub struct Played {
    outcomes: Vec<Option<Outcome>>,
    pub finished: u64,
    pub under_way: BTreeMap<usize, Progress>,
}

impl Played {
    /// The games before the first unfinished one: later ones would be a sample of the quick, and so of the bad.
    pub fn counted(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().map_while(Option::as_ref)
    }

    /// The games that ended, but come after an unfinished one.
    pub fn ended_later(&self) -> impl Iterator<Item = (usize, &Outcome)> {
        let later = self.outcomes.iter().enumerate().skip_while(|(_, outcome)| outcome.is_some());
        later.filter_map(|(index, outcome)| Some((index, outcome.as_ref()?)))
    }
}

/// Plays until the batch is done or `go_on` answers `false`.
pub fn play_in_order(
    arena: &mut dyn Arena,
    batch: &Batch,
    watcher: &mut dyn Watcher,
    mut go_on: impl FnMut(&mut dyn Watcher, &Played) -> bool,
) -> Result<Played> {
    let mut played = Played { outcomes: vec![None; batch.games.len()], finished: 0, under_way: BTreeMap::new() };
    let mut fault = None;
    arena.play(batch, &mut |update| {
        update.notices.iter().for_each(|notice| watcher.warn(notice));
        played.under_way.extend(update.under_way);
        for (index, outcome) in update.finished {
            fault = fault.or(outcome.fault.map(|position| (batch.games[index].side, position)));
            played.outcomes[index] = Some(outcome);
            played.under_way.remove(&index);
            played.finished += 1;
        }
        fault.is_none() && go_on(watcher, &played) && !watcher.interrupted()
    })?;
    fault.map_or(Ok(played), |(side, position)| Err(batch.sides[side].fault(position)))
}
