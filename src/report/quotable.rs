//! What may be quoted of a check of the champion. Logs of earlier versions hold intervals that may not.

use serde::Serialize;
use tuner::MoveTimes;
use tuner::stats::{Estimate, Gain};

use crate::folder::event::{Champion, Evidence, Shipped};

pub struct Quotable {
    /// Whether the champion is other than the start.
    pub is_tuned: bool,
    pub champion: Estimate,
    pub start: Estimate,
    pub over_start: Option<Gain>,
    /// Only if it has an interval.
    pub shipped: Option<Shipped>,
    pub mean_move_ms: MoveTimes,
}

impl Quotable {
    pub fn of(check: &Champion) -> Self {
        let checked = |evidence: &Evidence| evidence.estimate.checked(evidence.tally.floor());
        let champion = checked(&check.evidence);
        let start = checked(&check.start);
        let shipped = check.shipped.clone().map(|shipped| Shipped {
            // Shipped weights are a built-in player's, which cannot score below zero.
            estimate: shipped.estimate.checked(0.0),
            over_shipped: shipped.over_shipped.checked(champion.games.min(shipped.estimate.games)),
            ..shipped
        });
        Self {
            is_tuned: check.from_generation > 0 || check.over_start.is_some(),
            champion,
            start,
            over_start: check.over_start.map(|gain| gain.checked(champion.games.min(start.games))),
            shipped: shipped.filter(|shipped| shipped.estimate.ci95.is_some()),
            mean_move_ms: check.mean_move_ms,
        }
    }
}

/// An [`Estimate`] for a program to read: without an interval its mean is null too.
#[derive(Serialize)]
pub struct QuotedEstimate {
    pub games: u64,
    pub mean: Option<f64>,
    pub ci95: Option<[f64; 2]>,
}

impl From<Estimate> for QuotedEstimate {
    fn from(Estimate { games, mean, ci95 }: Estimate) -> Self {
        Self { games, mean: ci95.and(Some(mean)), ci95 }
    }
}

/// A [`Gain`] for a program to read: without an interval its figures are null too.
#[derive(Serialize)]
pub struct QuotedGain {
    gain: Option<f64>,
    gain_ci95: Option<[f64; 2]>,
    base: Option<f64>,
}

impl From<Gain> for QuotedGain {
    fn from(Gain { gain, gain_ci95, base }: Gain) -> Self {
        Self { gain: gain_ci95.and(Some(gain)), gain_ci95, base: gain_ci95.and(Some(base)) }
    }
}
