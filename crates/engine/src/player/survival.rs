//! Whether the player lives through the next moves, whatever the boards are worth.

use super::search::Search;
use super::transpositions::Entry;
use crate::heuristic::{Kernel, Position};

/// A chance of 1.
pub const CERTAIN: i64 = 1 << 40;

/// A turn fills at most one cell, and only a full board is dead.
#[inline(always)]
pub fn has_room(after: impl Position, left: u8) -> bool {
    after.spawns().cells() > u32::from(left)
}

/// Whether `left` more moves can be made, wherever an adversary puts the tiles.
pub fn is_sure<K: Kernel>(search: &mut Search<K>, after: K::Position, left: u8) -> bool {
    if left == 0 || has_room(after, left) || search.meter.must_stop() {
        return true;
    }
    if let Some(known) = search.table.find::<i64>(after.board(), search.stamp)
        && known.left == left
    {
        return known.low == CERTAIN;
    }
    let sure = search.spawns(after).all(|spawn| {
        let moves = search.moves_outlined(after.with(spawn));
        moves.legal().any(|slide| has_room(slide.after, left - 1))
            || moves.best_first().any(|slide| is_sure(search, slide.after, left - 1))
    });
    if !search.meter.stopped {
        search.table.store(after.board(), search.stamp, Entry::exact(left, i64::from(sure) * CERTAIN));
    }
    sure
}

/// The chance that the best play makes `left` more moves against real spawns.
pub fn chance<K: Kernel>(search: &mut Search<K>, after: K::Position, left: u8) -> i64 {
    if left == 0 || has_room(after, left) || search.meter.must_stop() {
        return CERTAIN;
    }
    if let Some(known) = search.table.find::<i64>(after.board(), search.stamp)
        && known.left == left
    {
        return known.low;
    }
    let mut sum = 0;
    for spawn in search.spawns(after) {
        let mut best = 0;
        for slide in search.moves_outlined(after.with(spawn)).best_first() {
            best = best.max(chance(search, slide.after, left - 1));
            if best == CERTAIN {
                break;
            }
        }
        sum += spawn.weight(search.odds()) * best;
    }
    let average = sum / after.spawns().weight(search.odds());
    if !search.meter.stopped {
        search.table.store(after.board(), search.stamp, Entry::exact(left, average));
    }
    average
}
