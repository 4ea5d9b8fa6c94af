//! CMA-ES with full covariance and negative weights. Equation numbers are those of Hansen, "The CMA Evolution
//! Strategy: A Tutorial" (arXiv:1604.00772).
//!
//! It departs from the tutorial only in a generation whose results are noisy: see [`CmaEs::update`].
//!
//! No matrix is multiplied by a matrix: nalgebra does that with whatever instructions the CPU has, and the last bits
//! would differ between machines.

use base::seed::Random;
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::{Optimizer, Point, Recovery};
use crate::stats::Summary;

/// Below this the longest axis has converged. Above the other, samples cover a coordinate's whole range already.
const MIN_SPREAD: f64 = 1e-6;
const MAX_SPREAD: f64 = 0.35;
const MAX_CONDITION: f64 = 1e13;

/// Results are noisy if chance makes more than this share of their variance.
const NOISY: f64 = 0.05;
/// Under noise: the factor on the covariance's learning rates, and the step beyond which the path cannot widen it.
const CAUTION: f64 = 0.4;
const WIDE_STEP: f64 = 0.12;
/// The estimate weighs each mean by the games before it to this power, less one: mostly the last quarter of the run.
const RECENCY: f64 = 6.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CmaEs {
    mean: Vec<f64>,
    step: f64,
    first_step: f64,
    /// By columns.
    covariance: Vec<f64>,
    step_path: Vec<f64>,
    covariance_path: Vec<f64>,
    updates: u64,
    was_flat: bool,
    /// The average of the mean's recent path, and the games along that path.
    #[serde(default)]
    average: Option<Point>,
    #[serde(default)]
    games: u64,
}

/// The strategy's constants for one population size: (49) to (58).
struct Rates {
    weights: Vec<f64>,
    mu_eff: f64,
    c_sigma: f64,
    d_sigma: f64,
    c_c: f64,
    c_1: f64,
    c_mu: f64,
}

impl Rates {
    fn new(population: usize, n: f64) -> Self {
        let raw: Vec<f64> =
            (1..=population).map(|rank| libm::log((population as f64 + 1.0) / 2.0 / rank as f64)).collect();
        let (better, worse) = raw.split_at(population / 2);
        let total = |weights: &[f64]| weights.iter().sum::<f64>().abs();
        let effective = |weights: &[f64]| total(weights) * total(weights) / weights.iter().map(|w| w * w).sum::<f64>();
        let mu_eff = effective(better);
        let c_sigma = (mu_eff + 2.0) / (n + mu_eff + 5.0);
        let c_1 = 2.0 / ((n + 1.3) * (n + 1.3) + mu_eff);
        let c_mu = (2.0 * (0.25 + mu_eff + 1.0 / mu_eff - 2.0) / ((n + 2.0) * (n + 2.0) + mu_eff)).min(1.0 - c_1);
        let negative =
            (1.0 + c_1 / c_mu).min(1.0 + 2.0 * effective(worse) / (mu_eff + 2.0)).min((1.0 - c_1 - c_mu) / (n * c_mu));
        Self {
            weights: better
                .iter()
                .map(|w| w / total(better))
                .chain(worse.iter().map(|w| negative * w / total(worse)))
                .collect(),
            mu_eff,
            c_sigma,
            d_sigma: 1.0 + 2.0 * (((mu_eff - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0) + c_sigma,
            c_c: (4.0 + mu_eff / n) / (n + 4.0 + 2.0 * mu_eff / n),
            c_1,
            c_mu,
        }
    }
}

/// By rank, falling evenly from positive to negative. With √π, they move the mean as far up a slope as the usual ones.
fn signed_weights(population: usize) -> Vec<f64> {
    let (count, last) = (population as f64, (population - 1) as f64);
    (0..population).map(|rank| std::f64::consts::PI.sqrt() / count * (1.0 - 2.0 * rank as f64 / last)).collect()
}

/// Equal results get equal weights, not those of their chance order.
fn shared_by_ties(weights: Vec<f64>, sorted_results: &[f64]) -> Vec<f64> {
    let mut weights = weights.into_iter();
    let share = |tie: &[f64]| vec![weights.by_ref().take(tie.len()).sum::<f64>() / tie.len() as f64; tie.len()];
    sorted_results.chunk_by(|a, b| a == b).flat_map(share).collect()
}

/// A single game tells nothing of its noise, and then the worst is assumed.
fn is_noisy(results: &[Summary]) -> bool {
    let chance = results.iter().map(Summary::variance_of_mean).collect::<Summary>().mean;
    results[0].count < 2 || chance > NOISY * results.iter().map(|result| result.mean).collect::<Summary>().variance()
}

impl CmaEs {
    pub fn new(start: Point, step: f64) -> Self {
        let n = start.len();
        Self {
            mean: start,
            step,
            first_step: step,
            covariance: DMatrix::<f64>::identity(n, n).as_slice().to_vec(),
            step_path: vec![0.0; n],
            covariance_path: vec![0.0; n],
            updates: 0,
            was_flat: false,
            average: None,
            games: 0,
        }
    }

    /// For a new function that is like the last: keeps the estimate, the step and the covariance. Each coordinate that
    /// the last one could teach nothing about goes back to the place given for it.
    pub fn carry_over(&mut self, unlearned: &[(usize, f64)]) {
        let mut mean = self.estimate();
        let mut covariance = self.covariance();
        for &(index, start) in unlearned {
            mean[index] = start;
            covariance.fill_row(index, 0.0);
            covariance.fill_column(index, 0.0);
            covariance[(index, index)] = (self.first_step / self.step) * (self.first_step / self.step);
        }
        *self =
            Self { step: self.step, covariance: covariance.as_slice().to_vec(), ..Self::new(mean, self.first_step) };
    }

    /// Goes on from the estimate, with this share of the step.
    pub fn narrow(&mut self, share: f64) {
        self.carry_over(&[]);
        self.step *= share;
    }

    /// Goes on from `mean` with this cloud, which may have other coordinates. The estimate goes on moving slowly, as if
    /// it were the average of so many games.
    pub fn reshape(&mut self, mean: Point, covariance: &DMatrix<f64>, games: u64) {
        let size = covariance.trace() / mean.len() as f64;
        let covariance = (covariance / size).as_slice().to_vec();
        *self = Self {
            step: size.sqrt(),
            covariance,
            average: Some(mean.clone()),
            games,
            ..Self::new(mean, self.first_step)
        };
    }

    pub(super) fn fits(&self, n: usize) -> bool {
        [self.mean.len(), self.estimate().len(), self.step_path.len(), self.covariance_path.len()] == [n; 4]
            && self.covariance.len() == n * n
    }

    fn covariance(&self) -> DMatrix<f64> {
        DMatrix::from_column_slice(self.mean.len(), self.mean.len(), &self.covariance)
    }

    /// B and D of C = B D² Bᵀ.
    fn axes(&self) -> (DMatrix<f64>, DVector<f64>) {
        let eigen = self.covariance().symmetric_eigen();
        (eigen.eigenvectors, eigen.eigenvalues.map(|value| value.max(0.0).sqrt()))
    }

    /// `steps` are the samples' (x − m) / σ, and `results` theirs, the best first.
    ///
    /// Under noise the worst samples say as much as the best, so the mean also moves away from them. And the search is
    /// kept from narrowing, since samples that are close together differ by less than the noise.
    fn update(&mut self, steps: &[DVector<f64>], results: &[f64], noisy: bool) {
        let n = self.mean.len() as f64;
        let Rates { weights, mut mu_eff, c_sigma, d_sigma, c_c, c_1, c_mu } = Rates::new(steps.len(), n);
        let (axes, lengths) = self.axes();
        let whiten = |step: &DVector<f64>| &axes * axes.tr_mul(step).component_div(&lengths);
        self.updates += 1;

        // (41), (42): the mean moves to the weighted mean of the better half.
        let mut pulls: Vec<f64> = weights.iter().map(|weight| weight.max(0.0)).collect();
        if noisy {
            pulls = shared_by_ties(signed_weights(steps.len()), results);
            mu_eff = 1.0 / pulls.iter().map(|pull| pull * pull).sum::<f64>();
        }
        let shift =
            steps.iter().zip(&pulls).fold(DVector::zeros(self.mean.len()), |sum, (step, &pull)| sum + step * pull);
        self.mean.iter_mut().zip(&shift).for_each(|(mean, shift)| *mean += self.step * shift);

        // (43), (44): the step grows if recent shifts point one way, and shrinks if they cancel.
        let fade = |path: &[f64], rate: f64, news: DVector<f64>| {
            DVector::from_column_slice(path) * (1.0 - rate) + news * (rate * (2.0 - rate) * mu_eff).sqrt()
        };
        let step_path = fade(&self.step_path, c_sigma, whiten(&shift));
        let random_length = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let step = self.step * libm::exp((c_sigma / d_sigma * (step_path.norm() / random_length - 1.0)).min(1.0));
        if !noisy {
            self.step = step;
        } else if step_path.norm() > 1.4 * random_length {
            self.step = step.min(WIDE_STEP).max(self.step);
        }

        // (45): the covariance's path pauses while the step is far too small.
        let warmed_up = (1.0 - libm::pow(1.0 - c_sigma, 2.0 * self.updates as f64)).sqrt();
        let steady = f64::from(step_path.norm() / warmed_up < (1.4 + 2.0 / (n + 1.0)) * random_length);
        let covariance_path = fade(&self.covariance_path, c_c, shift * steady);

        // (46), (47): stretch along the path and the good steps, and shrink along the bad ones.
        let (c_1, c_mu) = if noisy { (CAUTION * c_1, CAUTION * c_mu) } else { (c_1, c_mu) };
        let weights = shared_by_ties(weights, results);
        let kept = 1.0 + c_1 * (1.0 - steady) * c_c * (2.0 - c_c) - c_1 - c_mu * weights.iter().sum::<f64>();
        let mut covariance = self.covariance();
        covariance.ger(c_1, &covariance_path, &covariance_path, kept);
        for (step, &weight) in steps.iter().zip(&weights) {
            let weight = if weight < 0.0 { weight * n / whiten(step).norm_squared().max(1e-30) } else { weight };
            covariance.ger(c_mu * weight, step, step, 1.0);
        }
        covariance.fill_upper_triangle_with_lower_triangle();

        // σ takes over C's size, so that neither can drift out of range in a long run.
        let size = covariance.trace() / n;
        self.step *= size.sqrt();
        self.covariance = (covariance / size).as_slice().to_vec();
        self.covariance_path = (covariance_path / size.sqrt()).as_slice().to_vec();
        self.step_path = step_path.as_slice().to_vec();
    }

    /// Under noise the mean wanders around the optimum, and the average of its path is closer.
    fn average_path(&mut self, games: u64, noisy: bool) {
        self.games += games;
        let rate = if noisy { (RECENCY * games as f64 / self.games as f64).min(1.0) } else { 1.0 };
        let moved = |(average, mean): (f64, &f64)| average + rate * (mean - average);
        self.average = Some(self.estimate().into_iter().zip(&self.mean).map(moved).collect());
    }

    /// A parameter that does not matter would spread without end. This narrows it alone.
    fn limit_spread(&mut self) {
        let factors: Vec<f64> = self.spread().iter().map(|spread| (MAX_SPREAD / spread).min(1.0)).collect();
        for (index, entry) in self.covariance.iter_mut().enumerate() {
            *entry *= factors[index / factors.len()] * factors[index % factors.len()];
        }
    }

    fn has_collapsed(&self) -> bool {
        if !self.step.is_finite() || self.covariance.iter().any(|entry| !entry.is_finite()) {
            return true;
        }
        let lengths = self.axes().1;
        self.step * lengths.max() < MIN_SPREAD || lengths.max() > lengths.min() * MAX_CONDITION.sqrt()
    }
}

impl Optimizer for CmaEs {
    /// (38) to (40).
    fn ask(&self, population: usize, random: &mut Random) -> Vec<Point> {
        let (axes, lengths) = self.axes();
        let mut sample = || {
            let step = &axes * lengths.map(|length| length * random.normal());
            self.mean.iter().zip(&step).map(|(mean, step)| mean + self.step * step).collect()
        };
        (0..population).map(|_| sample()).collect()
    }

    fn tell(&mut self, points: &[Point], results: &[Summary]) -> Option<Recovery> {
        let is_flat = results.iter().all(|result| result.mean == results[0].mean);
        let was_flat = std::mem::replace(&mut self.was_flat, is_flat);
        if is_flat {
            self.step = (self.step * 1.5).min(MAX_SPREAD / self.spread().into_iter().fold(0.0, f64::max) * self.step);
            return (!was_flat).then_some(Recovery::Widened);
        }
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by(|&a, &b| results[b].mean.total_cmp(&results[a].mean));
        let step_to = |point: &Point| {
            DVector::from_iterator(point.len(), point.iter().zip(&self.mean).map(|(x, m)| (x - m) / self.step))
        };
        let steps: Vec<_> = order.iter().map(|&index| step_to(&points[index])).collect();
        let noisy = is_noisy(results);
        self.update(&steps, &order.iter().map(|&index| results[index].mean).collect::<Vec<_>>(), noisy);
        self.average_path(results.iter().map(|result| result.count).sum(), noisy);
        self.limit_spread();
        self.has_collapsed().then(|| {
            *self = Self::new(self.mean.clone(), self.first_step);
            Recovery::Restarted
        })
    }

    fn estimate(&self) -> Point {
        self.average.as_ref().unwrap_or(&self.mean).clone()
    }

    fn spread(&self) -> Vec<f64> {
        self.covariance.iter().step_by(self.mean.len() + 1).map(|variance| self.step * variance.sqrt()).collect()
    }
}
