//! Alpha-beta that knows spawns are random: the first layers of them are averaged, and the adversary plays the rest.

use super::alphabeta;
use super::search::Search;
use super::transpositions::Entry;
use crate::heuristic::{Kernel, Position, Value, weighted};

#[derive(Clone, Copy)]
pub struct Expectiminimax {
    pub layers: u8,
}

impl Expectiminimax {
    pub fn value<K: Kernel>(self, search: &mut Search<K>, after: K::Position, left: u8, floor: K::Value) -> K::Value {
        if self.layers == 0 {
            return alphabeta::adversary_outlined(search, after, left, floor, Value::INFINITE);
        }
        search.kernel.enter(
            #[inline(always)]
            || self.chance(search, after, left, floor),
        )
    }

    /// Ballard's Star1. Each spawn not yet searched is taken at the most that any board can be worth; once even that
    /// leaves the average at or below `floor`, the rest need no search. Only the player stands above, so there is no beta.
    /// Where no ceiling is known, every spawn is searched.
    #[inline(always)]
    fn chance<K: Kernel>(self, search: &mut Search<K>, after: K::Position, left: u8, floor: K::Value) -> K::Value {
        if search.meter.must_stop() {
            return Value::ZERO;
        }
        // Within one search `left` tells an averaged layer from the adversary's, so they can share the table.
        if let Some(known) = search.recall(after)
            && known.left == left
            && (known.low == known.high || known.high <= floor)
        {
            return known.high;
        }
        let odds = search.odds();
        let weights = after.spawns().weight(odds);
        let lowest = -K::Value::INFINITE;
        let mut sum = K::Value::ZERO;
        if left == 1 {
            search.last_layer(after, |_, replies| sum = sum + weighted(replies, odds));
        } else {
            let ceiling = search.scoring.ceiling(left);
            let below = Self { layers: self.layers - 1 };
            let mut weights_left = weights;
            for spawn in search.spawns(after).starting_at(search.first_spawn) {
                weights_left -= spawn.weight(odds);
                let others = ceiling.map(|ceiling| sum + ceiling.times(weights_left));
                let needed = others.map_or(lowest, |others| {
                    floor.times_minus(weights, others).divided_by(spawn.weight(odds)).max(lowest)
                });
                let deeper = |search: &mut Search<K>, next, floor| below.value(search, next, left - 1, floor);
                let value = search.best_move(after.with(spawn), left, needed, deeper);
                if let Some(others) = others
                    && value <= needed
                {
                    let at_most = (others + value.times(spawn.weight(odds))).divided_by(weights);
                    search.remember(after, Entry { low: lowest, ..Entry::exact(left, at_most) });
                    return at_most;
                }
                sum = sum + value.times(spawn.weight(odds));
            }
        }
        let average = sum.divided_by(weights);
        search.remember(after, Entry::exact(left, average));
        average
    }
}
