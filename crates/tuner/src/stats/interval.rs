//! Confidence intervals for a mean, a rate and a difference.

use std::fmt;

use base::units::{counted, readable, signed};
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::Summary;

/// The two-sided critical value of Student's t.
fn critical(alpha: f64, freedom: f64) -> f64 {
    match StudentsT::new(0.0, 1.0, freedom) {
        Ok(student) if freedom < 2000.0 => student.inverse_cdf(1.0 - alpha / 2.0),
        _ => Normal::standard().inverse_cdf(1.0 - alpha / 2.0),
    }
}

/// Wilson's 95% interval, which stays true near 0 and 1.
pub fn rate_interval(rate: f64, games: u64) -> [f64; 2] {
    let (games, z2) = (games as f64, critical(0.05, f64::INFINITY).powi(2));
    let centre = (rate * games + z2 / 2.0) / (games + z2);
    let half = (z2 * (rate * (1.0 - rate) * games + z2 / 4.0)).sqrt() / (games + z2);
    [(centre - half).clamp(0.0, rate), (centre + half).clamp(rate, 1.0)]
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub games: u64,
    pub mean: f64,
    /// `None` for fewer than two games.
    pub ci95: Option<[f64; 2]>,
}

impl Estimate {
    /// `is_rate` says that every number was 0 or 1.
    pub fn of(summary: &Summary, is_rate: bool) -> Self {
        let ci95 = (summary.count > 1).then(|| {
            if is_rate {
                return rate_interval(summary.mean.clamp(0.0, 1.0), summary.count);
            }
            let half = critical(0.05, (summary.count - 1) as f64) * summary.variance_of_mean().sqrt();
            [summary.mean - half, summary.mean + half]
        });
        Self { games: summary.count, mean: summary.mean, ci95 }
    }

    /// `low to high`.
    pub fn range(&self) -> String {
        self.ci95.map_or("unknown".to_owned(), |[low, high]| format!("{} to {}", readable(low), readable(high)))
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.games {
            0 => f.write_str("not measured yet"),
            games => write!(f, "{} (95%: {}; {})", readable(self.mean), self.range(), counted(games, "game")),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Stronger,
    Weaker,
    Undecided,
}

/// How much higher one mean is than another.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Gain {
    pub gain: f64,
    /// `None` if a side has fewer than two games.
    pub gain_ci95: Option<[f64; 2]>,
    /// The mean that the gain is over.
    pub base: f64,
}

impl Gain {
    /// Welch's interval, which misses with chance `alpha`. Rates get Agresti and Caffo's extra win and loss a side.
    pub fn of(new: &Summary, over: &Summary, is_rate: bool, alpha: f64) -> Self {
        let gain_ci95 = (new.count > 1 && over.count > 1).then(|| {
            let [a, b] = [*new, *over].map(|mut side| {
                if is_rate {
                    side.merge([0.0, 1.0].into_iter().collect());
                }
                side
            });
            let (va, vb) = (a.variance_of_mean(), b.variance_of_mean());
            let freedom = (va + vb).powi(2) / (va * va / (a.count - 1) as f64 + vb * vb / (b.count - 1) as f64);
            let half = critical(alpha, freedom) * (va + vb).sqrt();
            [a.mean - b.mean - half, a.mean - b.mean + half]
        });
        Self { gain: new.mean - over.mean, gain_ci95, base: over.mean }
    }

    pub fn verdict(&self) -> Verdict {
        match self.gain_ci95 {
            Some([low, _]) if low > 0.0 => Verdict::Stronger,
            Some([_, high]) if high < 0.0 => Verdict::Weaker,
            _ => Verdict::Undecided,
        }
    }
}

impl fmt::Display for Gain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", signed(self.gain))?;
        if self.base > 0.0 {
            write!(f, " or {:+.1}%", 100.0 * self.gain / self.base)?;
        }
        match self.gain_ci95 {
            Some([low, high]) => write!(f, " (95%: {} to {})", signed(low), signed(high)),
            None => f.write_str(" (too few games for an interval)"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_printed_tables() {
        let [low, high] = Estimate::of(&[1.0, 2.0, 3.0, 4.0, 5.0].into_iter().collect(), false).ci95.unwrap();
        assert!((low - 1.0368).abs() < 1e-3 && (high - 4.9632).abs() < 1e-3);
        let [low, high] = rate_interval(1.0, 20);
        assert!((low - 0.8389).abs() < 1e-3 && high == 1.0);
    }

    #[test]
    fn two_sides_that_never_win_are_not_known_to_be_equal() {
        let never: Summary = [0.0; 50].into_iter().collect();
        let [low, high] = Gain::of(&never, &never, true, 0.05).gain_ci95.unwrap();
        assert!(low < -0.04 && high > 0.04);
    }
}
