//! Many boards with one spawn and one move left, worked out together.

use super::search::Search;
use super::transpositions::Entry;
use crate::game::Spawn;
use crate::heuristic::{BySuccessor, Kernel, Position, SuccessorSet, Successors, Value};

/// How the values after a board's spawns become one.
pub trait Spawner<V>: Copy {
    fn start() -> Self;
    /// Takes in the values after a 2 and after a 4 on one cell.
    fn with(self, two: Spawn, values: [V; 2]) -> Self;
    fn entry(self, cells: u32) -> Entry<V>;
}

/// The sum of the values, each by its odds in tenths.
#[derive(Clone, Copy)]
pub struct Average<V>(V);

impl<V: Value> Spawner<V> for Average<V> {
    #[inline(always)]
    fn start() -> Self {
        Self(V::ZERO)
    }

    #[inline(always)]
    fn with(self, _: Spawn, [after_two, after_four]: [V; 2]) -> Self {
        Self(self.0 + (after_two.times(9) + after_four))
    }

    #[inline(always)]
    fn entry(self, cells: u32) -> Entry<V> {
        Entry::exact(1, self.0.divided_by(10 * i64::from(cells)))
    }
}

/// The lowest of the values.
#[derive(Clone, Copy)]
pub struct Lowest<V>(V);

impl<V: Value> Spawner<V> for Lowest<V> {
    #[inline(always)]
    fn start() -> Self {
        Self(V::INFINITE)
    }

    #[inline(always)]
    fn with(self, _: Spawn, [after_two, after_four]: [V; 2]) -> Self {
        Self(self.0.min(after_two.min(after_four)))
    }

    #[inline(always)]
    fn entry(self, _: u32) -> Entry<V> {
        Entry::exact(1, self.0)
    }
}

/// The boards that follow from `after`, all counted as nodes.
#[inline(always)]
pub fn list_successors<K: Kernel>(search: &mut Search<K>, after: K::Position, successors: &mut Successors<K>) {
    search.meter.nodes += 8 * u64::from(after.spawns().cells());
    search.kernel.successors(after, successors);
}

/// For each of the `wanted` successors, the value of the line through it.
#[inline(always)]
pub fn lines<K: Kernel, S: Spawner<K::Value>>(
    search: &mut Search<K>,
    successors: &Successors<K>,
    wanted: SuccessorSet,
    lines: &mut BySuccessor<K::Value>,
) {
    let mut unknown = SuccessorSet::default();
    let mut boards = [K::Position::default(); 64];
    let (mut count, mut nodes) = (0, 0);
    for successor in wanted {
        let after = successors.boards[successor];
        let path = search.scoring.on_path(successors.evaluations[successor], 1);
        lines[successor] = match search.recall(after) {
            Some(known) if known.left == 1 => path + known.low,
            _ => {
                unknown.insert(successor);
                boards[count % 64] = after;
                count += 1;
                nodes += 8 * u64::from(after.spawns().cells());
                path
            }
        };
    }
    if !search.meter.can_spend(nodes) {
        return;
    }

    let mut results = [S::start(); 64];
    search.kernel.fold_best_replies(
        &boards[..count],
        &mut results,
        |board| search.or_dead(Value::ILLEGAL, board, 1),
        S::with,
    );

    for ((successor, after), result) in unknown.zip(boards).zip(&results) {
        let entry = result.entry(after.spawns().cells());
        search.remember(after, entry);
        lines[successor] = lines[successor] + entry.low;
    }
}
