//! Random search: uniform samples within the bounds. The few best so far play again in every generation, so that luck
//! alone keeps none of them on top.

use base::seed::Random;
use serde::{Deserialize, Serialize};

use super::{Optimizer, Point, Recovery};
use crate::stats::Summary;

const LEADERS: usize = 4;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RandomSearch {
    /// With all their results, the best first. Never empty.
    leaders: Vec<(Point, Summary)>,
}

impl RandomSearch {
    pub fn new(start: Point) -> Self {
        Self { leaders: vec![(start, Summary::default())] }
    }

    pub(super) fn fits(&self, n: usize) -> bool {
        !self.leaders.is_empty() && self.leaders.iter().all(|(point, _)| point.len() == n)
    }

    fn replayed(&self, population: usize) -> usize {
        self.leaders.len().min(population.div_ceil(4))
    }
}

impl Optimizer for RandomSearch {
    fn ask(&self, population: usize, random: &mut Random) -> Vec<Point> {
        let leaders = self.leaders.iter().take(self.replayed(population)).map(|(point, _)| point.clone());
        let fresh = std::iter::repeat_with(|| self.leaders[0].0.iter().map(|_| random.unit()).collect());
        leaders.chain(fresh).take(population).collect()
    }

    fn tell(&mut self, points: &[Point], results: &[Summary]) -> Option<Recovery> {
        let replayed = self.replayed(points.len());
        self.leaders.truncate(replayed);
        self.leaders.iter_mut().zip(results).for_each(|((_, summary), &result)| summary.merge(result));
        // A few games say little about their own spread, so all are judged by that of the longest-tried leader.
        let variance = self
            .leaders
            .iter()
            .map(|leader| leader.1)
            .max_by_key(|summary| summary.count)
            .unwrap_or_default()
            .variance();
        let surely = |summary: &Summary| summary.mean - (variance / summary.count as f64).sqrt();
        self.leaders.extend(points.iter().cloned().zip(results.iter().copied()).skip(replayed));
        self.leaders.sort_by(|a, b| surely(&b.1).total_cmp(&surely(&a.1)));
        self.leaders.truncate(LEADERS);
        None
    }

    /// The best leader that has had at least a quarter of the games of any other.
    fn estimate(&self) -> Point {
        let proven = self
            .leaders
            .iter()
            .find(|(_, summary)| self.leaders.iter().all(|other| 4 * summary.count >= other.1.count));
        proven.unwrap_or(&self.leaders[0]).0.clone()
    }

    fn spread(&self) -> Vec<f64> {
        vec![(1.0f64 / 12.0).sqrt(); self.leaders[0].0.len()]
    }
}
