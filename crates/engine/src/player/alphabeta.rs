//! Minimax with alpha-beta pruning. The player slides; an adversary answers with the worst 2 or 4 on any empty cell.
//!
//! `alpha` is what the player can already get elsewhere, and `beta` what the adversary can already hold it to.
//! A value outside them changes no choice, so there a bound is as good as the truth.

use super::search::{INFINITE, Method, Search, keep_worst};
use super::table::Entry;
use crate::game::Spawns;
use crate::heuristic::{ILLEGAL, Kernel, Position, Value};

#[derive(Clone, Copy)]
pub struct AlphaBeta;

impl Method for AlphaBeta {
    const ADVERSARIAL: bool = true;

    #[inline(always)]
    fn value<K: Kernel>(self, search: &mut Search<K>, after: K::Position, left: u8, floor: Value) -> Value {
        adversary(search, after, left, floor, INFINITE)
    }
}

/// The player's turn: the best of its moves, trying first the one that looks best.
#[inline(always)]
pub fn player<K: Kernel>(search: &mut Search<K>, board: K::Position, left: u8, alpha: Value, beta: Value) -> Value {
    if left == 1 {
        return search.last_move(board).0;
    }
    let mut best = ILLEGAL;
    for slide in search.moves(board).best_first() {
        // This board's share is added to whatever is found below it, so the window below shifts by as much.
        let path = search.evaluator.on_path(slide.evaluation, left - 1);
        best = best.max(path + adversary(search, slide.after, left - 1, alpha.max(best) - path, beta - path));
        if best >= beta {
            break;
        }
    }
    search.or_dead(best, board, left)
}

/// The adversary's turn: the worst of its spawns.
#[inline(always)]
pub fn adversary<K: Kernel>(search: &mut Search<K>, after: K::Position, left: u8, alpha: Value, beta: Value) -> Value {
    if left == 1 {
        return worst_last_spawn(search, after, alpha, beta);
    }
    search.kernel.enter(
        #[inline(always)]
        || worst_spawn(search, after, left, alpha, beta),
    )
}

#[inline(always)]
fn worst_spawn<K: Kernel>(search: &mut Search<K>, after: K::Position, left: u8, alpha: Value, beta: Value) -> Value {
    // The table may settle the matter. If not, it knows which spawn hurt here before, or the killer which hurt nearby.
    let mut culprit = search.killers[usize::from(left) % 64];
    if let Some(known) = search.table.find(after.board(), search.stamp) {
        if known.left == left && (known.low >= beta || known.low == known.high) {
            return known.low;
        }
        if known.left == left && known.high <= alpha {
            return known.high;
        }
        culprit = known.worst;
    }

    let mut others = after.spawns();
    culprit = others.nearest(culprit);
    others.remove(culprit);
    let mut worst = INFINITE;
    for spawn in std::iter::once(culprit).chain(others.starting_at(search.first_spawn)) {
        if search.meter.must_stop() {
            return 0;
        }
        let value = player(search, after.with(spawn), left, alpha, beta.min(worst));
        if value < worst {
            (worst, culprit) = (value, spawn);
            if worst <= alpha {
                break;
            }
        }
    }

    if !search.meter.stopped {
        search.killers[usize::from(left) % 64] = culprit;
        let low = if worst <= alpha { -INFINITE } else { worst };
        let high = if worst >= beta { INFINITE } else { worst };
        search.table.store(after.board(), search.stamp, Entry { left, low, high, worst: culprit });
    }
    worst
}

/// The last spawn, which is nearly all of the work. The killer often ends it at once. If not, the axis that answered
/// the killer answers most other spawns well enough, and only the rest are tried along the second axis.
#[inline(always)]
fn worst_last_spawn<K: Kernel>(search: &mut Search<K>, after: K::Position, alpha: Value, beta: Value) -> Value {
    let (kernel, spawns) = (search.kernel, after.spawns());
    let mut culprit = spawns.nearest(search.killers[1]);
    let (mut worst, answer) = search.last_move(after.with(culprit));
    if worst <= alpha {
        return worst;
    }

    let (enough, mut first_values, mut unanswered) = (worst.min(beta), [[0; 2]; 16], Spawns::default());
    search.meter.nodes += 4 * u64::from(spawns.cells());
    kernel.replies(
        after,
        answer.is_vertical(),
        spawns,
        #[inline(always)]
        |two, values| {
            first_values[two.cell()] = values;
            unanswered.insert_if(values[0].min(values[1]) < enough, two);
        },
    );
    if unanswered.is_empty() {
        return enough;
    }

    search.meter.nodes += 4 * u64::from(unanswered.cells());
    kernel.replies(
        after,
        !answer.is_vertical(),
        unanswered,
        #[inline(always)]
        |two, values| {
            keep_worst(
                &mut worst,
                &mut culprit,
                two,
                search.best_of_axes(after, two, first_values[two.cell()], values),
            );
        },
    );
    search.killers[1] = culprit;
    worst.min(beta)
}
