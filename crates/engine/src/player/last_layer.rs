//! Many boards with one spawn and one move left, worked out together.

use std::hint::select_unpredictable as select;

use super::root::LAST_AVERAGES;
use super::search::Search;
use super::transpositions::Entry;
use crate::heuristic::{BySuccessor, Kernel, NewTile, Position, SuccessorSet, Successors, Value, Worst};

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
    let stamp = match tile {
        NewTile::Worst => search.lasting,
        NewTile::Average => search.lasting + LAST_AVERAGES,
    };
    let mut unknown = SuccessorSet::default();
    let mut boards = [K::Position::default(); 64];
    let (mut count, mut nodes) = (0, 0);
    for successor in wanted {
        let after = successors.boards[successor];
        let path = search.scoring.on_path(successors.evaluations[successor], 1);
        // About one in three is known, so a branch here would often be guessed wrong.
        let (is_found, known) = search.table.read::<K::Value>(after.board(), stamp);
        let is_new = !is_found | (known.left != 1);
        lines[successor] = path + select(is_new, K::Value::ZERO, known.low);
        unknown.insert_if(is_new, successor);
        boards[count % 64] = after;
        count += usize::from(is_new);
        nodes += select(is_new, 8 * u64::from(after.spawns().cells()), 0);
    }
    if !search.meter.can_spend(nodes) {
        return;
    }

    let boards = &boards[..count];
    let dead = |board| search.or_dead(Value::ILLEGAL, board, 1);
    let mut add_to_line = |successor: usize, after: K::Position, value: K::Value| {
        search.table.store(after.board(), stamp, Entry::exact(1, value));
        lines[successor] = lines[successor] + value;
    };
    match tile {
        NewTile::Worst => {
            let mut worst = [Worst::none_yet(); 64];
            search.kernel.worst_replies(boards, &mut worst, dead);
            for ((successor, &after), worst) in unknown.zip(boards).zip(&worst) {
                add_to_line(successor, after, worst.value);
            }
        }
        NewTile::Average => {
            let mut sums = [K::Value::ZERO; 64];
            search.kernel.sum_replies(boards, &mut sums, search.odds(), dead);
            for ((successor, &after), sum) in unknown.zip(boards).zip(&sums) {
                add_to_line(successor, after, sum.divided_by(after.spawns().weight(search.odds())));
            }
        }
    }
}
