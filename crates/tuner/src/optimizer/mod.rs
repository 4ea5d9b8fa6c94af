//! Search space, CMA-ES and random search. Vectors only: nothing here knows of 2048 or of files.

mod cma_es;
mod effort;
mod random_search;
mod solver;
mod space;

use base::seed::Random;
pub use cma_es::CmaEs;
pub use effort::Effort;
pub use random_search::RandomSearch;
use serde::{Deserialize, Serialize};
pub use solver::{Generation, Judge, Progress, SearchState};
pub use space::Dimension;

use crate::stats::Summary;

/// Each coordinate runs from 0 at its lower bound to 1 at its upper. Beyond them it is mirrored back.
pub type Point = Vec<f64>;

/// Ask and tell. Higher results are better.
pub trait Optimizer: Clone + Into<AnyOptimizer> {
    fn ask(&self, population: usize, random: &mut Random) -> Vec<Point>;

    /// Takes the results of what was just asked. May say what unusual thing it did about them.
    fn tell(&mut self, points: &[Point], results: &[Summary]) -> Option<&'static str>;

    /// Its best guess at the optimum: never just the luckiest sample.
    fn estimate(&self) -> Point;

    /// The standard deviation of the next samples along each coordinate.
    fn spread(&self) -> Vec<f64>;
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AnyOptimizer {
    CmaEs(CmaEs),
    Random(RandomSearch),
}

impl AnyOptimizer {
    pub fn estimate(&self) -> Point {
        match self {
            Self::CmaEs(optimizer) => optimizer.estimate(),
            Self::Random(optimizer) => optimizer.estimate(),
        }
    }

    /// Whether a state that was read from a file can go on in a space of this size.
    pub fn fits(&self, dimensions: usize) -> bool {
        match self {
            Self::CmaEs(optimizer) => optimizer.fits(dimensions),
            Self::Random(optimizer) => optimizer.fits(dimensions),
        }
    }
}

impl From<CmaEs> for AnyOptimizer {
    fn from(optimizer: CmaEs) -> Self {
        Self::CmaEs(optimizer)
    }
}

impl From<RandomSearch> for AnyOptimizer {
    fn from(optimizer: RandomSearch) -> Self {
        Self::Random(optimizer)
    }
}

#[cfg(test)]
mod tests;
