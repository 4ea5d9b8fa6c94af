//! What the searches tell a tracer. With a kernel that has none, these are no code at all.

use crate::game::{Direction, Spawn};
use crate::heuristic::{Kernel, Position, Value};
use crate::player::moves::{Move, Moves};
use crate::player::search::Search;

impl<K: Kernel> Search<'_, K> {
    #[inline(always)]
    pub fn enter_move(&self, slide: Move<K>, path: K::Value, alpha: K::Value, beta: K::Value) {
        if let Some(tracer) = self.kernel.tracer() {
            tracer.enter_move(slide.direction, path, [alpha, beta], self.meter.nodes);
        }
    }

    #[inline(always)]
    pub fn enter_spawn(&self, board: K::Position, alpha: K::Value, beta: K::Value) {
        if let Some(tracer) = self.kernel.tracer() {
            tracer.enter_spawn(board.board(), [alpha, beta], self.meter.nodes);
        }
    }

    /// Leaves the node that was entered last, and passes its value on.
    #[inline(always)]
    pub fn leave(&self, value: K::Value) -> K::Value {
        if let Some(tracer) = self.kernel.tracer() {
            tracer.leave(value, self.meter.nodes);
        }
        value
    }

    #[inline(always)]
    pub fn trace_leaf(&self, direction: Direction, value: K::Value) {
        if let Some(tracer) = self.kernel.tracer() {
            tracer.leaf(direction, value, self.meter.nodes);
        }
    }

    /// Last moves of which the kernel has given only the best.
    #[inline(always)]
    pub fn trace_leaves(&self, board: K::Position) {
        if self.kernel.tracer().is_some() {
            self.list_leaves(board);
        }
    }

    /// The 2 and the 4 on one cell, each with the `values` of its best last move.
    #[inline(always)]
    pub fn trace_replies(&self, after: K::Position, two: Spawn, values: [K::Value; 2]) {
        if self.kernel.tracer().is_some() {
            for (spawn, value) in
                [two, two.as_four()].into_iter().zip(values).filter(|(spawn, _)| spawn.weight(self.odds()) > 0)
            {
                self.enter_spawn(after.with(spawn), -K::Value::INFINITE, K::Value::INFINITE);
                self.list_leaves(after.with(spawn));
                self.leave(value);
            }
        }
    }

    #[cold]
    fn list_leaves(&self, board: K::Position) {
        for slide in Moves::new(self.kernel, board).legal() {
            self.trace_leaf(slide.direction, slide.evaluation);
        }
    }
}
