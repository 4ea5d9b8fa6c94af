//! How many games the final measurement gets: enough to show the gain that the run expects.
//!
//! The size rests only on games that chose the champion. So the evidence has no say in its own number, and its
//! interval keeps its meaning.

use crate::stats::MIN_GAMES;
use crate::{Setup, State};

/// In standard errors: a gain of this size has a 95% interval above 0 nine times in ten.
const ERRORS: f64 = 1.96 + 1.28;

/// A measurement plays at most one game for so many of tuning, which is a fifth of the run.
const WORK_A_GAME: u64 = 4;

/// Keeps a batch's list of games within some megabytes.
const MOST_A_SIDE: u64 = 200_000;

#[derive(Debug, Clone, Copy)]
pub struct FinalSize {
    /// The size of a check that has no small gain to show.
    pub usual: u64,
    /// The champion's games of evidence. The start is brought up to as many.
    pub evidence: u64,
    /// A side's games in the last trial, or 0 if the start is beaten already.
    pub trial: u64,
    /// The champion's games without one of its terms, over all of them. Only a discovering run has any.
    pub ablation: u64,
}

impl FinalSize {
    pub(crate) fn of(setup: &Setup, state: &State) -> Self {
        let wanted = state.champions.games_to_show_the_gain(ERRORS);
        Self::new(state.work_at_the_top(setup), wanted, state.champions.winner.is_some(), setup.discover)
    }

    /// After so much work, in whole games, for a gain that takes `wanted` games a side to show.
    pub fn new(work: u64, wanted: u64, has_winner: bool, discovers: bool) -> Self {
        let usual = (work / 50).clamp(MIN_GAMES, 40_000);
        let ablation = if discovers { (usual * 5 / 2).max(20 * MIN_GAMES) } else { 0 };
        let others = Self { usual, evidence: 0, trial: 0, ablation }.other_games(has_winner);
        let sides = if has_winner { 2 } else { 4 };
        let affordable = (work / WORK_A_GAME).saturating_sub(others) / sides;
        let evidence = wanted.min(affordable).min(MOST_A_SIDE).max(usual);
        Self { usual, evidence, trial: if has_winner { 0 } else { evidence.max(usual * 3 / 2) }, ablation }
    }

    /// The most that it plays, if the start has so many games of evidence already.
    pub fn games(&self, of_the_start: u64) -> u64 {
        self.other_games(self.trial == 0) + 2 * self.trial + self.evidence + self.start_games(of_the_start)
    }

    pub(crate) fn start_games(&self, already: u64) -> u64 {
        self.evidence.saturating_sub(already).max(self.usual / 2)
    }

    /// Those that weigh the last estimate against a winner, those of the shipped weights, and the ablation.
    fn other_games(&self, has_winner: bool) -> u64 {
        u64::from(has_winner) * self.usual * 3 / 2 + self.usual / 2 + self.ablation
    }
}
