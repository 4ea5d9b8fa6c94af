//! The count, mean and spread of a stream of numbers.

use serde::{Deserialize, Serialize};

/// Uses nothing but + − × ÷ and √, so the tuner's choices that rest on it are the same on every machine.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub count: u64,
    pub mean: f64,
    /// The sum of squared distances from the mean.
    squares: f64,
}

impl Summary {
    pub fn add(&mut self, value: f64) {
        self.merge(Self { count: 1, mean: value, squares: 0.0 });
    }

    /// Chan's update, of which Welford's is the case of one number.
    pub fn merge(&mut self, other: Self) {
        if other.count > 0 {
            let (step, share) = (other.mean - self.mean, other.count as f64 / (self.count + other.count) as f64);
            self.squares += other.squares + step * step * self.count as f64 * share;
            self.mean += step * share;
            self.count += other.count;
        }
    }

    /// 0 for fewer than two numbers.
    pub fn variance(&self) -> f64 {
        self.squares / (self.count.max(2) - 1) as f64
    }

    pub fn variance_of_mean(&self) -> f64 {
        self.variance() / self.count.max(1) as f64
    }

    /// Whether this mean is above the other by more than this many standard errors.
    pub fn exceeds(&self, other: &Self, errors: f64) -> bool {
        let known = self.count > 1 && other.count > 1;
        known && self.mean - other.mean > errors * (self.variance_of_mean() + other.variance_of_mean()).sqrt()
    }
}

impl FromIterator<f64> for Summary {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut summary = Self::default();
        values.into_iter().for_each(|value| summary.add(value));
        summary
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merged_parts_equal_the_whole() {
        let mut parts: Summary = [2.0, 4.0, 4.0].into_iter().collect();
        parts.merge([4.0, 5.0, 5.0, 7.0, 9.0].into_iter().collect());
        assert_eq!((parts.count, parts.mean), (8, 5.0));
        assert!((parts.variance() - 32.0 / 7.0).abs() < 1e-12);
    }
}
