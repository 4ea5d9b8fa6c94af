//! What `tune2048.Game` is made of.

use base::rules::{NamedRules, Rules};
use base::units;
use engine::game::{Board, Direction};
use pyo3::prelude::*;

use super::errors::Raised;

#[pyclass]
pub struct Game(engine::game::Game);

#[pymethods]
impl Game {
    #[new]
    fn new(seed: &str, size: Option<&str>, fours: Option<&str>, rows: Option<Vec<Vec<f64>>>) -> Result<Self, Raised> {
        let named = NamedRules::parse(size, fours)?;
        let start = rows.map(|rows| super::boards::of_rows(&rows, named.size)).transpose()?;
        let rules = named.over(Rules { size: start.map(Board::size).unwrap_or_default(), ..Rules::USUAL });
        Ok(Self(engine::game::Game::begin(rules, start, units::seed(seed)?)))
    }

    fn board(&self) -> Vec<Vec<u32>> {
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

/// The same board and no points, if no tile would move.
#[pyfunction]
pub fn slide(rows: Vec<Vec<f64>>, direction: usize) -> Result<(Vec<Vec<u32>>, u32), Raised> {
    let board = super::boards::of_rows(&rows, None)?;
    let (after, points) = Direction::ALL.get(direction).and_then(|&it| board.slide(it)).unwrap_or((board, 0));
    Ok((after.tiles(), points))
}
