//! Many boards with one spawn and one move left, worked out together.

use super::search::Search;
use super::transpositions::Entry;
use crate::heuristic::{BySuccessor, Kernel, NewTile, Position, SuccessorSet, Successors, Value};

/// The boards that follow from `after`, all counted as nodes.
#[inline(always)]
pub fn list_successors<K: Kernel>(search: &mut Search<K>, after: K::Position, successors: &mut Successors<K>) {
    search.meter.nodes += 8 * u64::from(after.spawns().cells());
    search.kernel.successors(after, successors);
}

/// For each of the `wanted` successors, the value of the line through it.
#[inline(always)]
pub fn lines<K: Kernel>(
    search: &mut Search<K>,
    successors: &Successors<K>,
    wanted: SuccessorSet,
    tile: NewTile,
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

    // Each result is the lowest value, or the sum of the values by their odds in tenths.
    let is_average = matches!(tile, NewTile::Average);
    let mut results = [if is_average { K::Value::ZERO } else { K::Value::INFINITE }; 64];
    search.kernel.fold_best_replies(
        &boards[..count],
        &mut results,
        |board| search.or_dead(Value::ILLEGAL, board, 1),
        #[inline(always)]
        move |result, _, [two, four]| {
            if is_average { result + (two.times(9) + four) } else { result.min(two.min(four)) }
        },
    );

    for ((successor, after), &result) in unknown.zip(boards).zip(&results) {
        let value = if is_average { result.divided_by(10 * i64::from(after.spawns().cells())) } else { result };
        search.remember(after, Entry::exact(1, value));
        lines[successor] = lines[successor] + value;
    }
}
