//! Counts of playouts that died, and what two of them say about a move.

use tuner::Objective;
use tuner::stats::{Gain, Summary, rate_interval};

/// How many playouts from one position have died.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Deaths {
    pub died: u32,
    pub playouts: u32,
}

impl Deaths {
    pub fn chance(self) -> f64 {
        f64::from(self.died) / f64::from(self.playouts.max(1))
    }

    pub fn ci95(self) -> [f64; 2] {
        rate_interval(self.chance(), self.playouts.into()).unwrap_or([0.0, 1.0])
    }

    /// The variance of the chance. One more death and one more survival keep it above 0 (Agresti and Caffo).
    pub fn variance(self) -> f64 {
        let playouts = f64::from(self.playouts + 2);
        let chance = f64::from(self.died + 1) / playouts;
        chance * (1.0 - chance) / playouts
    }

    fn summary(self) -> Summary {
        (0..self.playouts).map(|playout| f64::from(playout < self.died)).collect()
    }
}

/// By how much a chance of dying was raised: 0.2 is 20 percentage points.
#[derive(Debug, Clone, Copy)]
pub struct Risk {
    pub value: f64,
    pub ci95: [f64; 2],
}

impl Risk {
    /// The intervals of so many `comparisons` hold all together, 95 times in 100 (Bonferroni).
    pub fn of(worse: Deaths, better: Deaths, comparisons: usize) -> Self {
        let any_rate = Objective::Reach(1);
        let gain = Gain::of(&worse.summary(), &better.summary(), any_rate, 0.05 / comparisons as f64);
        let [low, high] = gain.gain_ci95.unwrap_or([-1.0, 1.0]);
        let value = worse.chance() - better.chance();
        Self { value, ci95: [low.clamp(-1.0, value), high.clamp(value, 1.0)] }
    }

    /// Of several moves together, each measured with playouts of its own.
    pub fn sum(pairs: impl Iterator<Item = (Deaths, Deaths)> + Clone) -> Self {
        let value = pairs.clone().map(|(worse, better)| worse.chance() - better.chance()).sum::<f64>() + 0.0;
        let variance: f64 = pairs.map(|(worse, better)| worse.variance() + better.variance()).sum();
        let half = 1.96 * variance.sqrt();
        Self { value, ci95: [value - half, value + half] }
    }
}

#[cfg(test)]
mod tests {
    use base::seed::Seed;

    use super::*;

    #[test]
    fn among_many_equal_moves_the_intervals_seldom_single_one_out() {
        const MOVES: usize = 30;
        let mut random = Seed(1).random();
        let mut measure = || Deaths { died: (0..64).filter(|_| random.unit() < 0.3).count() as u32, playouts: 64 };
        let mut games_with_a_miss = |comparisons| {
            let misses = |[low, high]: [f64; 2]| low > 0.0 || high < 0.0;
            (0..100).filter(|_| (0..MOVES).any(|_| misses(Risk::of(measure(), measure(), comparisons).ci95))).count()
        };
        assert!(games_with_a_miss(MOVES) <= 10);
        assert!(games_with_a_miss(1) >= 50, "without the allowance most games would have one");
    }
}
