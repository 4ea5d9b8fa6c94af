//! The start and the weights that have beaten it, what is known of each, and the rules for changing the champion.

use base::parameter::Values;
use serde::{Deserialize, Serialize};

use crate::Tally;
use crate::stats::{MIN_GAMES, Summary};
use crate::trial::games_to_show;

/// In standard errors. Checks are repeated, so this proves nothing: only a trial does.
const CLEARLY: f64 = 1.645;

/// The estimate moves slowly, so the choosing games of this many checks speak for it together.
const RECENT_CHECKS: usize = 8;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    pub weights: Values,
    /// The generation whose estimate these weights were; 0 for the start.
    pub generation: u64,
    /// The games that decide who is champion.
    pub choosing: Summary,
    /// Other games, which decide nothing. Only these are ever quoted.
    pub evidence: Tally,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Champions {
    pub start: Record,
    /// `None` while nothing has beaten the start.
    pub winner: Option<Record>,
    /// The choosing games of the optimiser's estimates at the last few checks, the oldest first.
    #[serde(default, rename = "trail")]
    recent: Vec<Summary>,
    /// The trials against the start so far.
    #[serde(default)]
    pub(crate) trials: u64,
}

impl Record {
    pub fn new(weights: Values, generation: u64) -> Self {
        Self { weights, generation, choosing: Summary::default(), evidence: Tally::default() }
    }
}

impl Champions {
    pub fn new(start: Values) -> Self {
        Self { start: Record::new(start, 0), winner: None, recent: Vec::new(), trials: 0 }
    }

    pub fn champion(&self) -> &Record {
        self.winner.as_ref().unwrap_or(&self.start)
    }

    pub(crate) fn forget_games(&mut self) {
        self.recent.clear();
        for record in std::iter::once(&mut self.start).chain(&mut self.winner) {
            *record = Record::new(record.weights.clone(), record.generation);
        }
    }

    pub(crate) fn remember(&mut self, games_of_the_estimate: Summary) {
        self.recent.push(games_of_the_estimate);
        self.recent.drain(..self.recent.len().saturating_sub(RECENT_CHECKS));
    }

    fn recent_games(&self) -> Summary {
        let mut pooled = Summary::default();
        self.recent.iter().for_each(|&games| pooled.merge(games));
        pooled
    }

    /// The games by which the challenger looks clearly better than the start, if there are such: the recent
    /// estimates' together, or its own.
    pub(crate) fn promise(&self, challenger: &Record) -> Option<Summary> {
        let start = &self.start.choosing;
        if start.exceeds(&challenger.choosing, CLEARLY) {
            return None;
        }
        [self.recent_games(), challenger.choosing].into_iter().find(|games| games.exceeds(start, CLEARLY))
    }

    /// The games a side in which the recent estimates' lead over the start would be so many standard errors.
    /// That is 0 if they are clearly behind, and has no limit if the lead may be anything down to 0.
    pub(crate) fn games_to_show_the_gain(&self, errors: f64) -> u64 {
        let (seen, start) = (self.recent_games(), &self.start.choosing);
        if start.exceeds(&seen, CLEARLY) {
            return 0;
        }
        games_to_show(&seen, start, errors)
    }

    /// The start comes back once neither the winner nor the recent estimates measure above it.
    pub(crate) fn drop_a_weak_winner(&mut self) {
        let start = self.start.choosing;
        let estimates_lead = self.recent_games().exceeds(&start, 0.0);
        self.winner.take_if(|winner| start.exceeds(&winner.choosing, 0.0) && !estimates_lead);
    }

    /// Once the start is beaten, gains are too small to prove one by one. So the optimiser's newer estimate takes the
    /// winner's place unless it is clearly worse.
    pub(crate) fn should_succeed(&self, challenger: &Record) -> bool {
        let Some(winner) = &self.winner else { return false };
        let start = &self.start.choosing;
        let is_above_start = challenger.choosing.exceeds(start, 0.0) || self.recent_games().exceeds(start, 0.0);
        let is_clearly_worse = winner.choosing.exceeds(&challenger.choosing, CLEARLY);
        challenger.choosing.count >= MIN_GAMES && is_above_start && !is_clearly_worse
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A record of 18 games, whose mean has a standard error of 1.
    fn record(mean: f64) -> Record {
        let spread = 17f64.sqrt();
        Record {
            choosing: [mean - spread, mean + spread].repeat(9).into_iter().collect(),
            ..Record::new(Values::default(), 1)
        }
    }

    fn champions(winner: Option<f64>) -> Champions {
        Champions { start: record(100.0), winner: winner.map(record), ..Champions::new(Values::default()) }
    }

    #[test]
    fn only_a_clear_lead_earns_a_trial() {
        assert_eq!([101.0, 104.0].map(|mean| champions(None).promise(&record(mean)).is_some()), [false, true]);
    }

    #[test]
    fn checks_that_show_nothing_alone_count_together() {
        let mut champions = champions(None);
        assert!(champions.promise(&record(102.0)).is_none());
        (0..RECENT_CHECKS).for_each(|_| champions.remember(record(102.0).choosing));
        assert!(champions.promise(&record(102.0)).is_some());
        champions.winner = Some(record(99.0));
        champions.drop_a_weak_winner();
        assert!(champions.winner.is_some(), "one unlucky check brings the start back");
    }

    #[test]
    fn a_newer_estimate_takes_over_unless_it_measures_worse() {
        let succeeds = |winner, challenger| champions(Some(winner)).should_succeed(&record(challenger));
        assert_eq!([succeeds(110.0, 109.0), succeeds(110.0, 106.0), succeeds(101.0, 99.5)], [true, false, false]);
        let mut weak = champions(Some(99.0));
        weak.drop_a_weak_winner();
        assert!(weak.winner.is_none());
    }

    #[test]
    fn a_challenger_that_has_not_played_takes_nothing() {
        let mut champions = champions(Some(110.0));
        champions.remember(record(110.0).choosing);
        assert!(!champions.should_succeed(&Record::new(Values::default(), 2)));
    }
}
