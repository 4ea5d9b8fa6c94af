//! Many games of one player, summed up in constant space.

use base::tile::{MAX_RANK, Rank, USUAL_MAX_RANK, tile_value};
use serde::{Deserialize, Serialize};

use crate::stats::{Estimate, Summary, rate_interval};
use crate::{Objective, Outcome};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub objective: Summary,
    pub score: Summary,
    pub moves: Summary,
    /// Games by the rank of their top tile.
    tops: Vec<u64>,
    /// Games by their score, cut to six binary digits, in rising order.
    scores: Vec<(f64, u64)>,
}

pub struct TileRate {
    pub tile: u32,
    pub rate: f64,
    pub ci95: Option<[f64; 2]>,
}

impl Tally {
    pub fn add(&mut self, outcome: &Outcome, objective: Objective) {
        self.objective.add(objective.of(outcome));
        self.score.add(outcome.score);
        self.moves.add(outcome.moves.into());
        let top = usize::from(outcome.top.min(MAX_RANK));
        self.tops.resize(self.tops.len().max(top + 1).max(usize::from(USUAL_MAX_RANK) + 1), 0);
        self.tops[top] += 1;
        let bin = f64::from_bits(outcome.score.to_bits() >> 47 << 47);
        match self.scores.binary_search_by(|(score, _)| score.total_cmp(&bin)) {
            Ok(index) => self.scores[index].1 += 1,
            Err(index) => self.scores.insert(index, (bin, 1)),
        }
    }

    pub fn games(&self) -> u64 {
        self.score.count
    }

    pub fn estimate(&self, objective: Objective) -> Estimate {
        Estimate::of(&self.objective, objective).checked(self.floor())
    }

    pub fn mean_score(&self) -> Estimate {
        Estimate::of(&self.score, Objective::MeanScore).checked(self.floor())
    }

    /// The least that a game can give: zero, unless an outside program has shown that its scores go below it.
    pub fn floor(&self) -> f64 {
        if self.scores.first().is_some_and(|&(lowest, _)| lowest < 0.0) { f64::NEG_INFINITY } else { 0.0 }
    }

    /// The share of games that reached the tile.
    pub fn rate(&self, rank: Rank) -> TileRate {
        let rate = self.tops.iter().skip(rank.into()).sum::<u64>() as f64 / self.games().max(1) as f64;
        TileRate { tile: tile_value(rank), rate, ci95: rate_interval(rate, self.games()) }
    }

    /// The ranks that tell these players apart: from the last that all games reached to the highest that any did,
    /// and at most `most` of them. There are none for an outside program, which tells no tiles.
    pub fn telling_ranks<'a>(tallies: impl IntoIterator<Item = &'a Self>, most: u8) -> std::ops::RangeInclusive<Rank> {
        let seen: Vec<Rank> = tallies
            .into_iter()
            .flat_map(|tally| (1..=MAX_RANK).filter(|&rank| tally.tops.get(usize::from(rank)) > Some(&0)))
            .collect();
        let highest = seen.iter().copied().max().unwrap_or(0);
        seen.into_iter().min().unwrap_or(1).max((highest + 1).saturating_sub(most))..=highest
    }

    /// Points of the curve: a score, and the share of games that scored at least that.
    pub fn at_least(&self) -> Vec<(f64, f64)> {
        let mut left = self.games();
        let mut point = |&(score, games): &(f64, u64)| {
            let share = left as f64 / self.games() as f64;
            left = left.saturating_sub(games);
            (score, share)
        };
        self.scores.iter().map(&mut point).collect()
    }
}
