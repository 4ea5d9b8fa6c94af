//! Minimax with no pruning: the reference that the other searches are checked against.

use super::search::Search;
use crate::heuristic::{Kernel, Position, Value};

pub fn value<K: Kernel>(search: &mut Search<K>, after: K::Position, left: u8) -> K::Value {
    if search.meter.must_stop() {
        return Value::ZERO;
    }
    search.kernel.enter(
        #[inline(always)]
        || {
            let mut worst = K::Value::INFINITE;
            for spawn in search.spawns(after) {
                let below = |search: &mut Search<K>, next, _| value(search, next, left - 1);
                search.enter_spawn(after.with(spawn), -K::Value::INFINITE, Value::INFINITE);
                let best = search.best_move(after.with(spawn), left, -K::Value::INFINITE, below);
                worst = worst.min(search.leave(best));
            }
            worst
        },
    )
}
