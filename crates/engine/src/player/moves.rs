//! The four slides of a board, with their evaluations.

use crate::game::{Direction, Spawn};
use crate::heuristic::{Kernel, Position, Successors, Value};

pub struct Moves<K: Kernel> {
    before: K::Position,
    after: [K::Position; 4],
    evaluations: [K::Value; 4],
}

#[derive(Clone, Copy)]
pub struct Move<K: Kernel> {
    pub direction: Direction,
    pub before: K::Position,
    pub after: K::Position,
    pub evaluation: K::Value,
}

impl<K: Kernel> Moves<K> {
    #[inline(always)]
    pub fn new(kernel: K, before: K::Position) -> Self {
        let (after, evaluations) = kernel.slides(before);
        Self { before, after, evaluations }
    }

    /// Those after one spawn on the board that `successors` follow from.
    #[inline(always)]
    pub fn among(successors: &Successors<K>, board: K::Position, spawn: Spawn) -> Self {
        let slides = successors.after(spawn);
        let after = slides.map(|successor| successors.boards.get(successor).copied().unwrap_or_default());
        Self { before: board.with(spawn), after, evaluations: successors.evaluations.of(slides) }
    }

    #[inline(always)]
    pub fn before(&self) -> K::Position {
        self.before
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Move<K> {
        let direction = Direction::ALL[index];
        Move { direction, before: self.before, after: self.after[index], evaluation: self.evaluations[index] }
    }

    #[inline(always)]
    pub fn legal(&self) -> impl Iterator<Item = Move<K>> {
        (0..4).map(|index| self.get(index)).filter(|slide| slide.evaluation != K::Value::ILLEGAL)
    }

    /// The legal moves, the one that looks best first.
    #[inline(always)]
    pub fn best_first(&self) -> impl Iterator<Item = Move<K>> {
        let slides = Value::descending(self.evaluations).into_iter().map(|index| self.get(index));
        slides.take_while(|slide| slide.evaluation != K::Value::ILLEGAL)
    }

    /// The highest evaluation, and the first direction that has it.
    #[inline(always)]
    pub fn best(&self) -> (K::Value, Direction) {
        let (evaluation, index) = Value::best(self.evaluations);
        (evaluation, Direction::ALL[index])
    }

    #[inline(always)]
    pub fn best_evaluation(&self) -> K::Value {
        let [up, down, left, right] = self.evaluations;
        up.max(down).max(left.max(right))
    }
}
