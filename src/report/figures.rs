//! Means and rates of games that the user asked for, however few.

use base::units::{counted, readable};
use engine::game::Rank;
use tuner::Tally;
use tuner::stats::{Estimate, MIN_GAMES, range_text};

/// A mean with its interval. That of too few games is marked as no evidence.
pub fn mean(estimate: Estimate) -> String {
    if !(1..MIN_GAMES).contains(&estimate.games) {
        return estimate.to_string();
    }
    let games = counted(estimate.games, "game");
    format!("{} (of only {games}, which is no evidence: an interval takes {MIN_GAMES})", readable(estimate.mean))
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// How often a tile was reached: a percentage, or the bare count if there are too few games for one.
pub fn rate(tally: &Tally, rank: Rank) -> String {
    let rate = tally.rate(rank);
    match rate.ci95 {
        Some(_) => percent(rate.rate),
        None => format!("{:.0} of {}", rate.rate * tally.games() as f64, tally.games()),
    }
}

/// The interval of [`rate`], in percent.
pub fn rate_range(tally: &Tally, rank: Rank) -> Option<String> {
    tally.rate(rank).ci95.map(percent_range)
}

pub fn percent_range(shares: [f64; 2]) -> String {
    range_text(shares.map(|end| 100.0 * end), |end| format!("{end:.1}"), "%")
}
