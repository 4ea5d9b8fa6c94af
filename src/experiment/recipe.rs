//! How a network is learned, and which one suits the time and the memory at hand.

use base::error::Result;
use engine::network::{Learner, Rule, Shape, Tuple};

use crate::system::memory;

/// What is `None` is left to [`Recipe::complete`]. A run's own copy has no such gap, unless it is older than `corner`.
#[derive(Debug, Clone, PartialEq)]
pub struct Recipe {
    pub tuples: Option<Vec<Tuple>>,
    pub stages: Option<Vec<u32>>,
    /// What every board is worth before anything is learned. A high value draws play to boards that are still unknown.
    pub optimism: Option<i32>,
    /// See [`Rule::corner`].
    pub corner: Option<u32>,
    pub rate: f64,
    pub lambda: f64,
    pub coherence: bool,
    pub restarts: bool,
    /// In a generation.
    pub moves: u64,
}

struct Size {
    /// A run with fewer moves does better with a smaller one.
    from_moves: f64,
    tuples: &'static str,
    stages: &'static [u32],
    optimism: i32,
}

/// From the largest down.
const SIZES: [Size; 5] = [
    Size { from_moves: 2e11, tuples: "8x6", stages: &[16384, 24576], optimism: 0 },
    Size { from_moves: 1e10, tuples: "6x6", stages: &[16384, 24576], optimism: 0 },
    Size { from_moves: 2e7, tuples: "4x6", stages: &[], optimism: 0 },
    Size { from_moves: 2e6, tuples: "4x5", stages: &[], optimism: 0 },
    Size { from_moves: 0.0, tuples: "5x4", stages: &[], optimism: 0 },
];

/// A network is chosen by this guess, and not by a timing, so that the same command always chooses the same.
pub const USUAL_MOVES_A_CORE_SECOND: f64 = 1.5e6;

impl Default for Recipe {
    fn default() -> Self {
        Self {
            tuples: None,
            stages: None,
            optimism: None,
            corner: None,
            rate: Self::usual_rate(true),
            lambda: 0.5,
            coherence: true,
            restarts: true,
            moves: 2_000_000,
        }
    }
}

impl Recipe {
    /// Coherence lowers the rate by itself.
    pub fn usual_rate(coherence: bool) -> f64 {
        if coherence { 1.0 } else { 0.1 }
    }

    /// A network that goes on from another has its habits already.
    pub fn usual_corner(has_a_start: bool) -> u32 {
        if has_a_start { 0 } else { 4000 }
    }

    pub fn rule(&self) -> Rule {
        let Self { rate, lambda, coherence, restarts, corner, .. } = *self;
        Rule { rate: rate as f32, lambda: lambda as f32, coherence, restarts, corner: corner.unwrap_or(0) }
    }

    /// Of a recipe that is complete.
    pub fn shape(&self) -> Result<Shape> {
        Shape::new(self.tuples.clone().unwrap_or_default(), self.stages.clone().unwrap_or_default())
    }

    /// The learner's tables, and the two saved networks that a check may play.
    pub fn bytes_needed(&self) -> Result<u64> {
        let shape = self.shape()?;
        Ok(Learner::bytes_needed(&shape, self.rule()) + 2 * 2 * shape.entries() as u64)
    }

    /// With its gaps filled from another.
    pub fn or(&self, other: &Self) -> Self {
        Self {
            tuples: self.tuples.clone().or(other.tuples.clone()),
            stages: self.stages.clone().or(other.stages.clone()),
            optimism: self.optimism.or(other.optimism),
            corner: self.corner.or(other.corner),
            ..self.clone()
        }
    }

    /// Fills the gaps for a run of so many moves, with the largest network that they can train and that fits.
    pub fn complete(&self, moves: f64, free_bytes: u64) -> Result<Self> {
        let mut recipe = self.clone();
        for size in SIZES.iter().filter(|size| moves >= size.from_moves) {
            let tuples = Some(Tuple::parse_all(size.tuples)?);
            // Whoever names the tuples gets no more tables than those.
            let stages = Some(if self.tuples.is_some() { Vec::new() } else { size.stages.to_vec() });
            recipe = self.or(&Self { tuples, stages, optimism: Some(size.optimism), ..Self::default() });
            if recipe.bytes_needed()? <= free_bytes / 4 * 3 {
                break;
            }
        }
        memory::check_against(free_bytes, recipe.bytes_needed()?, &format!("learning {}", recipe.shape()?))?;
        Ok(recipe)
    }

    /// The network that a new run of so many moves would get, if this one is a smaller one of the same series.
    pub fn larger(&self, moves: f64, free_bytes: u64) -> Option<Shape> {
        let is_this = |size: &Size| self.tuples == Tuple::parse_all(size.tuples).ok();
        let open = Self { tuples: None, stages: None, ..self.clone() };
        let suited = open.complete(moves, free_bytes).and_then(|recipe| recipe.shape()).ok()?;
        (SIZES.iter().any(is_this) && suited.entries() > self.shape().ok()?.entries()).then_some(suited)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(recipe: &Recipe, core_seconds: f64, gigabytes: f64) -> Result<String> {
        let recipe = recipe.complete(core_seconds * USUAL_MOVES_A_CORE_SECOND, (gigabytes * 1e9) as u64)?;
        Ok(recipe.shape()?.to_string())
    }

    #[test]
    fn more_time_and_more_memory_buy_a_larger_network() {
        let auto = |core_seconds, gigabytes| chosen(&Recipe::default(), core_seconds, gigabytes).unwrap();
        assert_eq!([auto(1.0, 16.0), auto(5.0, 16.0), auto(1200.0, 16.0)], ["5x4", "4x5", "4x6"]);
        assert_eq!([auto(57_600.0, 16.0), auto(57_600.0, 2.0), auto(57_600.0, 0.2)], ["6x6 in 3 stages", "4x6", "4x5"]);
    }

    #[test]
    fn a_named_network_is_refused_rather_than_shrunk() {
        let named = Recipe { tuples: Tuple::parse_all("8x6").ok(), ..Recipe::default() };
        assert_eq!(chosen(&named, 57_600.0, 1.5).unwrap(), "8x6");
        let refusal = chosen(&named, 57_600.0, 1.0).unwrap_err();
        assert_eq!(refusal.message(), "learning 8x6 needs 1.3 GB of memory, and 1.0 GB is free");
    }
}
