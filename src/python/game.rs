//! What `tune2048.Game` is made of.

use base::units;
use engine::game::Direction;
use pyo3::prelude::*;

use super::errors::Raised;

#[pyclass]
pub struct Game(engine::game::Game);

#[pymethods]
impl Game {
    #[new]
    fn new(seed: &str) -> Result<Self, Raised> {
        Ok(Self(engine::game::Game::new(units::seed(seed)?.0)))
    }

    fn board(&self) -> [[u32; 4]; 4] {
        self.0.board().tiles()
    }

    fn score(&self) -> u32 {
        self.0.score()
    }

    fn legal_moves(&self) -> Vec<u32> {
        self.0.board().moves().map(|(direction, _)| direction as u32).collect()
    }

    fn play(&mut self, direction: usize) -> bool {
        Direction::ALL.get(direction).is_some_and(|&direction| self.0.play(direction))
    }

    fn copy(&self) -> Self {
        Self(self.0.clone())
    }
}
