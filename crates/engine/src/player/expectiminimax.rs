//! Alpha-beta that knows spawns are random: the first layers of them are averaged, and the adversary plays the rest.

use super::alphabeta;
use super::search::{INFINITE, Method, Search};
use super::table::Entry;
use crate::heuristic::{Kernel, Position, Value};

#[derive(Clone, Copy)]
pub struct Expectiminimax {
    pub layers: u8,
}

impl Method for Expectiminimax {
    const ADVERSARIAL: bool = false;
    const PATH_DEPENDENT: bool = true;

    fn value<K: Kernel>(self, search: &mut Search<K>, after: K::Position, left: u8, floor: Value) -> Value {
        search.kernel.enter(
            #[inline(always)]
            || match self.layers {
                0 => alphabeta::adversary(search, after, left, floor, INFINITE),
                _ => self.chance(search, after, left, floor),
            },
        )
    }
}

impl Expectiminimax {
    /// Ballard's Star1. Each spawn not yet searched is taken at the most that any board can be worth; once even that
    /// leaves the average at or below `floor`, the rest need no search. Only the player stands above, so there is no beta.
    #[inline(always)]
    fn chance<K: Kernel>(self, search: &mut Search<K>, after: K::Position, left: u8, floor: Value) -> Value {
        if search.meter.must_stop() {
            return 0;
        }
        // Within one search `left` tells an averaged layer from the adversary's, so they can share the table.
        if let Some(known) = search.table.find(after.board(), search.stamp)
            && known.left == left
            && (known.low == known.high || known.high <= floor)
        {
            return known.high;
        }
        let spawns = after.spawns();
        let tenths = 10 * Value::from(spawns.cells());
        let ceiling = search.evaluator.ceiling(left);
        let mut most = tenths * ceiling;
        let mut exact = true;
        if left == 1 {
            search.last_layer(after, |_, [two, four]| most += 9 * two + four - 10 * ceiling);
        } else {
            let below = Self { layers: self.layers - 1 };
            for spawn in spawns.starting_at(search.first_spawn) {
                most -= spawn.tenths() * ceiling;
                let needed =
                    floor.saturating_mul(tenths).saturating_sub(most).div_euclid(spawn.tenths()).max(-INFINITE);
                let deeper = |search: &mut Search<K>, next, floor| below.value(search, next, left - 1, floor);
                let value = search.best_move(after.with(spawn), left, needed, deeper);
                most += spawn.tenths() * value;
                if value <= needed {
                    exact = false;
                    break;
                }
            }
        }
        let value = most.div_euclid(tenths);
        if !search.meter.stopped {
            let low = if exact { value } else { -INFINITE };
            search.table.store(after.board(), search.stamp, Entry { low, ..Entry::exact(left, value) });
        }
        value
    }
}
