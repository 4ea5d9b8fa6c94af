use base::parameter::Scale;
use base::seed::{Purpose, Seed};

use super::*;
use crate::Dimension;

const RANGE: Dimension = Dimension::bounded(3.0, -15.0, 15.0, Scale::Linear);

fn values(point: &Point) -> Vec<f64> {
    point.iter().map(|&coordinate| RANGE.value(coordinate)).collect()
}

fn sphere(x: &[f64]) -> f64 {
    x.iter().map(|x| x * x).sum()
}

fn ellipsoid(x: &[f64]) -> f64 {
    x.iter().enumerate().map(|(i, value)| 1e6f64.powf(i as f64 / (x.len() - 1) as f64) * value * value).sum()
}

fn rosenbrock(x: &[f64]) -> f64 {
    x.windows(2).map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2)).sum()
}

/// From 3 in ten dimensions, with a step of 1 and ten candidates, until one is below 10⁻⁸.
fn evaluations(cost: fn(&[f64]) -> f64, seed: u64) -> u64 {
    let (mut optimizer, mut random) = (CmaEs::new(vec![RANGE.coordinate(3.0); 10], 1.0 / 30.0), Seed(seed).random());
    let solved = (1..2000).find(|_| {
        let points = optimizer.ask(10, &mut random);
        let results: Vec<Summary> =
            points.iter().map(|point| [-cost(&values(point)); 2].into_iter().collect()).collect();
        optimizer.tell(&points, &results);
        results.iter().any(|result| result.mean > -1e-8)
    });
    10 * solved.unwrap_or(2000)
}

#[test]
fn cma_es_solves_the_classic_functions_in_the_usual_number_of_evaluations() {
    for (name, cost, most) in [
        ("sphere", sphere as fn(&[f64]) -> f64, 1700),
        ("ellipsoid", ellipsoid, 4800),
        ("Rosenbrock", rosenbrock, 6200),
    ] {
        let mut counts: Vec<u64> = (0..21).map(|seed| evaluations(cost, seed)).collect();
        counts.sort_unstable();
        println!("{name}: median {}", counts[10]);
        assert!(counts[10] < most);
    }
}

struct Noisy {
    cost: fn(&[f64]) -> f64,
    noise: f64,
}

impl Noisy {
    fn judge(&mut self, generation: u64, points: &[Point], games: u64) -> Vec<Summary> {
        let mut random = Seed(generation).random();
        let mut result =
            |point| (0..games).map(|_| self.noise * random.normal() - (self.cost)(&values(point))).collect();
        points.iter().map(&mut result).collect()
    }
}

fn advance(optimizer: &mut impl Optimizer, mut judge: Noisy, effort: &mut Effort, generations: u64) {
    for generation in 1..=generations {
        let mut random = Seed(1).for_purpose(Purpose::Sampling).child(generation).random();
        let points = optimizer.ask(effort.population as usize, &mut random);
        let results = judge.judge(generation, &points, effort.games);
        optimizer.tell(&points, &results);
        effort.adapt(results.iter().map(|result| result.mean).collect::<Summary>().mean);
    }
}

fn run(mut optimizer: impl Optimizer, judge: Noisy, mut effort: Effort, generations: u64) -> (Vec<f64>, Effort) {
    advance(&mut optimizer, judge, &mut effort, generations);
    (values(&optimizer.estimate()), effort)
}

#[test]
fn under_noise_the_effort_grows_and_a_longer_run_ends_closer() {
    let run = |generations| {
        run(
            CmaEs::new(vec![0.7; 6], 0.15),
            Noisy { cost: sphere, noise: 30.0 },
            Effort::new(6, None, None),
            generations,
        )
    };
    let ((short, _), (long, effort)) = (run(40), run(200));
    assert!(sphere(&long) < sphere(&short) / 5.0, "{short:?} {long:?}");
    assert!(effort.population == 128 && effort.games > 6);
}

#[test]
fn an_optimum_on_a_bound_is_found_and_held_far_past_convergence() {
    for dimensions in [1, 3] {
        let judge = Noisy { cost: |x| x[0], noise: 0.0 };
        let (found, _) =
            run(CmaEs::new(vec![0.5; dimensions], 0.15), judge, Effort::new(dimensions, Some(12), Some(2)), 3000);
        assert!(found[0] < -13.0 && found.iter().all(|value| value.abs() <= 15.0), "{found:?}");
    }
}

#[test]
fn under_noise_the_estimate_is_closer_than_the_wandering_mean() {
    let (mut optimizer, mut random) = (CmaEs::new(vec![0.6; 6], 0.15), Seed(3).random());
    let (mut judge, mut costs) = (Noisy { cost: sphere, noise: 100.0 }, [0.0; 2]);
    for generation in 0..300 {
        let points = optimizer.ask(16, &mut random);
        optimizer.tell(&points, &judge.judge(generation, &points, 4));
        let mean: Point = serde_json::from_value(serde_json::json!(optimizer)["mean"].take()).unwrap();
        if generation >= 100 {
            costs[0] += sphere(&values(&optimizer.estimate()));
            costs[1] += sphere(&values(&mean));
        }
    }
    assert!(costs[0] < 0.8 * costs[1], "{costs:?}");
}

#[test]
fn under_noise_a_step_that_is_far_too_small_grows() {
    let judge = Noisy { cost: sphere, noise: 30.0 };
    let (found, _) = run(CmaEs::new(vec![0.9; 4], 0.005), judge, Effort::new(4, None, None), 60);
    assert!(sphere(&found) < 10.0, "{found:?}");
}

#[test]
fn a_new_rung_keeps_the_covariance_of_all_but_what_was_not_learned() {
    let judge = Noisy { cost: |x| 100.0 * x[0] * x[0] + x[1] * x[1], noise: 0.0 };
    let mut optimizer = CmaEs::new(vec![0.7; 3], 0.1);
    advance(&mut optimizer, judge, &mut Effort::new(3, None, None), 15);
    let (estimate, spread) = (optimizer.estimate(), optimizer.spread());
    optimizer.carry_over(&[(2, 0.7)]);
    assert!(spread[0] < spread[1] / 2.0 && optimizer.spread()[..2] == spread[..2]);
    assert_eq!(optimizer.estimate(), [estimate[0], estimate[1], 0.7]);
    assert!((optimizer.spread()[2] - 0.1).abs() < 1e-12);
}

#[test]
fn flat_results_widen_the_search_and_leave_the_estimate() {
    let (mut optimizer, mut notes) = (CmaEs::new(vec![0.3; 2], 0.01), 0);
    for seed in 0..500 {
        let points = optimizer.ask(4, &mut Seed(seed).random());
        notes += optimizer.tell(&points, &[[7.0].into_iter().collect(); 4]).iter().count();
    }
    assert_eq!((optimizer.estimate(), notes), (vec![0.3; 2], 1));
    assert!(optimizer.spread().iter().all(|spread| (0.3..0.4).contains(spread)));
}

#[test]
fn random_search_is_not_fooled_by_luck() {
    let (found, _) =
        run(RandomSearch::new(vec![0.9; 2]), Noisy { cost: sphere, noise: 60.0 }, Effort::new(2, None, None), 120);
    // The start costs 288, and one candidate's result has a standard error of 25.
    assert!(sphere(&found) < 10.0, "{found:?}");
}

#[test]
fn log_scales_are_even_in_ratios_and_bounds_are_mirrors() {
    let negative = Dimension::bounded(-1.0, -100.0, -0.01, Scale::Log);
    assert!((negative.value(0.5) + 1.0).abs() < 1e-12 && (negative.coordinate(-10.0) - 0.25).abs() < 1e-12);
    assert_eq!([-0.25, 1.25, 2.25].map(|coordinate| RANGE.value(coordinate)), [-7.5, 7.5, -7.5]);
}
