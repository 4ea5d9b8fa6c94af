//! Minimax with no pruning: the reference that the other searches are checked against.

use super::search::{INFINITE, Method, Search};
use crate::heuristic::{Kernel, Position, Value};

#[derive(Clone, Copy)]
pub struct Minimax;

impl Method for Minimax {
    const ADVERSARIAL: bool = true;

    fn value<K: Kernel>(self, search: &mut Search<K>, after: K::Position, left: u8, _: Value) -> Value {
        if search.meter.must_stop() {
            return 0;
        }
        search.kernel.enter(
            #[inline(always)]
            || {
                let mut worst = INFINITE;
                for spawn in after.spawns() {
                    let below = |search: &mut Search<K>, next, _| self.value(search, next, left - 1, -INFINITE);
                    worst = worst.min(search.best_move(after.with(spawn), left, -INFINITE, below));
                }
                worst
            },
        )
    }
}
