//! Keeps only the worst spawn after each move: the one whose best reply evaluates lowest. So the tree has four
//! children a level, and goes very deep.

use super::search::{INFINITE, Method, Search, keep_worst};
use super::table::Entry;
use crate::game::Spawn;
use crate::heuristic::{Kernel, Position, Value};

#[derive(Clone, Copy)]
pub struct WorstTile;

impl Method for WorstTile {
    const ADVERSARIAL: bool = false;

    fn value<K: Kernel>(self, search: &mut Search<K>, after: K::Position, left: u8, _: Value) -> Value {
        match search.table.find(after.board(), search.stamp) {
            Some(known) if known.left == left => known.low,
            _ if search.meter.must_stop() => 0,
            _ => search.kernel.enter(
                #[inline(always)]
                || self.follow_worst(search, after, left),
            ),
        }
    }
}

impl WorstTile {
    #[inline(always)]
    fn follow_worst<K: Kernel>(self, search: &mut Search<K>, after: K::Position, left: u8) -> Value {
        let (mut value, mut worst) = (INFINITE, Spawn::default());
        search.last_layer(after, |two, replies| keep_worst(&mut value, &mut worst, two, replies));
        if left > 1 {
            let deeper = |search: &mut Search<K>, next, _| self.value(search, next, left - 1, -INFINITE);
            value = search.best_move(after.with(worst), left, -INFINITE, deeper);
        }
        if !search.meter.stopped {
            search.table.store(after.board(), search.stamp, Entry::exact(left, value));
        }
        value
    }
}
