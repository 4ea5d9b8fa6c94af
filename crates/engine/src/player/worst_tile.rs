//! Keeps only the worst spawn after each move: the one whose best reply evaluates lowest. So the tree has four
//! children a level, and goes very deep.

use super::search::Search;
use super::transpositions::Entry;
use crate::game::Spawn;
use crate::heuristic::{Kernel, Position, Value, Worst};

pub fn value<K: Kernel>(search: &mut Search<K>, after: K::Position, left: u8) -> K::Value {
    match search.recall(after) {
        Some(known) if known.left == left => known.low,
        _ if search.meter.must_stop() => Value::ZERO,
        _ => search.kernel.enter(
            #[inline(always)]
            || follow_worst(search, after, left),
        ),
    }
}

#[inline(always)]
fn follow_worst<K: Kernel>(search: &mut Search<K>, after: K::Position, left: u8) -> K::Value {
    let mut worst = Worst { spawn: Spawn::default(), value: K::Value::INFINITE };
    search.last_layer(after, |two, replies| worst.lower(two, replies));
    if left > 1 {
        let spawn = search.spawns(after).nearest(worst.spawn);
        let deeper = |search: &mut Search<K>, next, _| value(search, next, left - 1);
        worst.value = search.best_move(after.with(spawn), left, -K::Value::INFINITE, deeper);
    }
    search.remember(after, Entry::exact(left, worst.value));
    worst.value
}
