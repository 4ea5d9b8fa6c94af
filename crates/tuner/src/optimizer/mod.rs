//! CMA-ES and random search. Vectors only: nothing here knows of 2048.

mod cma_es;
mod effort;
mod random_search;

use base::seed::Random;
pub use cma_es::CmaEs;
pub use effort::Effort;
pub use random_search::RandomSearch;
use serde::{Deserialize, Serialize};

use crate::stats::Summary;

/// Each coordinate runs from 0 at its lower bound to 1 at its upper. See [`crate::Dimension`] for what lies beyond.
pub type Point = Vec<f64>;

/// Ask and tell. Higher results are better.
pub trait Optimizer {
    fn ask(&self, population: usize, random: &mut Random) -> Vec<Point>;

    /// Takes the results of what was just asked. May say what unusual thing it did about them.
    fn tell(&mut self, points: &[Point], results: &[Summary]) -> Option<Recovery>;

    /// Its best guess at the optimum: never just the luckiest sample.
    fn estimate(&self) -> Point;

    /// The standard deviation of the next samples along each coordinate.
    fn spread(&self) -> Vec<f64>;
}

/// What an optimiser does when it cannot go on as usual.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recovery {
    /// Every candidate had the same result, so it samples more widely.
    Widened,
    /// It has converged, so it starts again from its estimate.
    Restarted,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AnyOptimizer {
    CmaEs(CmaEs),
    Random(RandomSearch),
}

impl AnyOptimizer {
    /// Whether a state that was read from a file can go on in a space of this size.
    pub fn fits(&self, dimensions: usize) -> bool {
        match self {
            Self::CmaEs(optimizer) => optimizer.fits(dimensions),
            Self::Random(optimizer) => optimizer.fits(dimensions),
        }
    }
}

impl Optimizer for AnyOptimizer {
    fn ask(&self, population: usize, random: &mut Random) -> Vec<Point> {
        match self {
            Self::CmaEs(optimizer) => optimizer.ask(population, random),
            Self::Random(optimizer) => optimizer.ask(population, random),
        }
    }

    fn tell(&mut self, points: &[Point], results: &[Summary]) -> Option<Recovery> {
        match self {
            Self::CmaEs(optimizer) => optimizer.tell(points, results),
            Self::Random(optimizer) => optimizer.tell(points, results),
        }
    }

    fn estimate(&self) -> Point {
        match self {
            Self::CmaEs(optimizer) => optimizer.estimate(),
            Self::Random(optimizer) => optimizer.estimate(),
        }
    }

    fn spread(&self) -> Vec<f64> {
        match self {
            Self::CmaEs(optimizer) => optimizer.spread(),
            Self::Random(optimizer) => optimizer.spread(),
        }
    }
}

#[cfg(test)]
mod tests;
