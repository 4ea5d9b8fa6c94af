//! Whether results go with a parameter: a rank test inside each generation, pooled over generations.
//!
//! Candidates are compared only with those of their own generation, which played the same sort of games. Ranks make the
//! parameter's scale, and a failed candidate's result, of no account.

/// In standard errors. Chance alone passes one of the two tests about once in 200 runs.
const CLEARLY: f64 = 3.0;

#[derive(Debug, Clone, Copy, Default)]
pub struct Association {
    /// Results rise or fall with the value.
    slope: Score,
    /// Results rise or fall with the distance from the middle, as they do around an optimum.
    curve: Score,
}

/// A sum that is 0 on average if the results were dealt out at random, with the variance that it would then have.
#[derive(Debug, Clone, Copy, Default)]
struct Score {
    sum: f64,
    variance: f64,
}

/// The ranks of some numbers, from about −½ to ½. Equal numbers share theirs, so the mean is 0.
pub struct Ranks(Vec<f64>);

impl Ranks {
    pub fn of(numbers: &[f64]) -> Self {
        let mut order: Vec<usize> = (0..numbers.len()).collect();
        order.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
        let mut ranks = vec![0.0; numbers.len()];
        let mut below = 0;
        for tie in order.chunk_by(|&a, &b| numbers[a] == numbers[b]) {
            let rank = (below as f64 + tie.len() as f64 / 2.0) / numbers.len() as f64 - 0.5;
            tie.iter().for_each(|&index| ranks[index] = rank);
            below += tie.len();
        }
        Self(ranks)
    }
}

impl Association {
    /// One generation, in which each candidate has a value and a result.
    pub fn add(&mut self, Ranks(values): &Ranks, Ranks(results): &Ranks) {
        let mean_square = dot(values, values) / values.len() as f64;
        let distances: Vec<f64> = values.iter().map(|value| value * value - mean_square).collect();
        self.slope.add(values, results);
        self.curve.add(&distances, results);
    }

    pub fn is_clear(&self) -> bool {
        [self.slope, self.curve].iter().any(|score| score.sum.abs() > CLEARLY * score.variance.sqrt())
    }
}

impl Score {
    /// Both have the mean 0. The variance is the exact one, over all orders of the results.
    fn add(&mut self, values: &[f64], results: &[f64]) {
        if values.len() > 1 {
            self.sum += dot(values, results);
            self.variance += dot(values, values) * dot(results, results) / (values.len() - 1) as f64;
        }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use base::seed::Seed;

    use super::*;

    /// Of so many runs of 20 generations. The noise has the size 1, and the results drift as a player's do.
    fn runs_that_show(runs: u64, population: usize, result: impl Fn(f64, f64) -> f64) -> usize {
        let shows = |&run: &u64| {
            let mut random = Seed(run).random();
            let mut association = Association::default();
            for generation in 0..20 {
                let values: Vec<f64> = (0..population).map(|_| random.normal()).collect();
                let results: Vec<f64> =
                    values.iter().map(|&value| result(value, random.normal()) + f64::from(generation)).collect();
                let values: Vec<f64> = values.iter().map(|value| value + f64::from(generation)).collect();
                association.add(&Ranks::of(&values), &Ranks::of(&results));
            }
            association.is_clear()
        };
        (0..runs).filter(shows).count()
    }

    #[test]
    fn chance_seldom_looks_like_an_effect_even_with_ties_and_few_candidates() {
        for population in [2, 4, 32] {
            assert!(runs_that_show(1000, population, |_, noise| noise) <= 12, "{population}");
            assert!(runs_that_show(1000, population, |_, noise| f64::from(noise > 1.0)) <= 12, "{population}");
        }
        assert_eq!(runs_that_show(1, 16, |_, _| 7.0), 0);
    }

    #[test]
    fn a_slope_or_a_peak_far_below_the_noise_is_found() {
        assert_eq!(runs_that_show(20, 128, |value, noise| 0.15 * value + noise), 20);
        assert_eq!(runs_that_show(20, 128, |value, noise| noise - 0.12 * value * value), 20);
    }
}
