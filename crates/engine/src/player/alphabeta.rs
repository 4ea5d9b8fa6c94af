//! Minimax with alpha-beta pruning. The player slides; an adversary answers with the worst 2 or 4 on any empty cell.
//!
//! `alpha` is what the player can already get elsewhere, and `beta` what the adversary can already hold it to.
//! A value outside them changes no choice, so there a bound is as good as the truth.

use super::search::{Search, killer_place};
use super::transpositions::Entry;
use super::two_moves;
use crate::game::{Spawn, Spawns};
use crate::heuristic::{Kernel, Position, Value, Worst, better_of};

/// With this many moves left, it pays to look first for the spawn that is worst after only one.
const SHALLOW_LOOK_FROM: u8 = 3;

/// The player's turn: the best of its moves, trying first the one that looks best.
#[inline(always)]
fn player<K: Kernel>(
    search: &mut Search<K>,
    board: K::Position,
    left: u8,
    alpha: K::Value,
    beta: K::Value,
) -> K::Value {
    let mut best = K::Value::ILLEGAL;
    for slide in search.moves(board).best_first() {
        // This board's share is added to whatever is found below it, so the window below shifts by as much.
        let path = search.descend(slide, left - 1);
        let alpha_below = alpha.max(best).minus_rounded_down(path);
        let beta_below = beta.minus_rounded_up(path);
        let worst = adversary(search, slide.after, left - 1, alpha_below, beta_below);
        best = best.max(path + worst);
        if best >= beta {
            break;
        }
    }
    search.or_dead(best, board, left)
}

/// The adversary's turn: the worst of its spawns.
#[inline(always)]
pub fn adversary<K: Kernel>(
    search: &mut Search<K>,
    after: K::Position,
    left: u8,
    alpha: K::Value,
    beta: K::Value,
) -> K::Value {
    if left == 1 {
        return worst_last_spawn(search, after, alpha, beta);
    }
    search.kernel.enter(
        #[inline(always)]
        || worst_spawn(search, after, left, alpha, beta),
    )
}

/// [`adversary`] for code that has not entered the kernel.
pub fn adversary_outlined<K: Kernel>(
    search: &mut Search<K>,
    after: K::Position,
    left: u8,
    alpha: K::Value,
    beta: K::Value,
) -> K::Value {
    search.kernel.enter(
        #[inline(always)]
        || adversary(search, after, left, alpha, beta),
    )
}

#[inline(always)]
fn worst_spawn<K: Kernel>(
    search: &mut Search<K>,
    after: K::Position,
    left: u8,
    alpha: K::Value,
    beta: K::Value,
) -> K::Value {
    // The table may settle the matter. If not, it knows which spawn hurt here before, or the killer which hurt nearby.
    let place = killer_place(left, search.last_slide);
    let mut killer = search.killers[place];
    let known = search.recall(after);
    if let Some(known) = known {
        if known.left == left && (known.low >= beta || known.low == known.high) {
            return known.low;
        }
        if known.left == left && known.high <= alpha {
            return known.high;
        }
        killer = known.worst;
    } else if left >= SHALLOW_LOOK_FROM {
        killer = search.worst_of_last_layer(after).spawn;
    }

    let first = search.spawns(after).nearest(killer);
    let worst = if search.lists_successors() && left == 2 {
        // An entry of the last layer has a value, and no spawn.
        two_moves::worst_spawn(search, after, known.filter(|known| known.left > 1).map(|_| first), alpha, beta)
    } else {
        try_spawns(search, after, first, left, alpha, beta)
    };

    if !search.meter.stopped {
        search.killers[place] = worst.spawn;
    }
    let low = if worst.value <= alpha { -K::Value::INFINITE } else { worst.value };
    let high = if worst.value >= beta { K::Value::INFINITE } else { worst.value };
    search.remember(after, Entry { left, low, high, worst: worst.spawn });
    worst.value
}

#[inline(always)]
fn try_spawns<K: Kernel>(
    search: &mut Search<K>,
    after: K::Position,
    first: Spawn,
    left: u8,
    alpha: K::Value,
    beta: K::Value,
) -> Worst<K::Value> {
    let mut others = search.spawns(after);
    others.remove(first);
    let mut worst = Worst { spawn: first, value: K::Value::INFINITE };
    for spawn in std::iter::once(first).chain(others.starting_at(search.first_spawn)) {
        if search.meter.must_stop() {
            return Worst { spawn, value: Value::ZERO };
        }
        let best = player(search, after.with(spawn), left, alpha, beta.min(worst.value));
        worst.take_if_lower(spawn, best);
        if worst.value <= alpha {
            break;
        }
    }
    worst
}

/// The last spawn, which is nearly all of the work. The killer often ends it at once. If not, the axis that answered
/// the killer answers most other spawns well enough, and only the rest are tried along the second axis.
#[inline(always)]
fn worst_last_spawn<K: Kernel>(
    search: &mut Search<K>,
    after: K::Position,
    alpha: K::Value,
    beta: K::Value,
) -> K::Value {
    let spawns = after.spawns();
    let place = killer_place(1, search.last_slide);
    let killer = search.spawns(after).nearest(search.killers[place]);
    let (value, answer) = search.last_move(after.with(killer));
    if value <= alpha {
        return value;
    }

    let enough = value.min(beta);
    let mut first_axis = [[K::Value::ZERO; 2]; 32];
    let mut unanswered = Spawns::default();
    search.meter.nodes += 4 * u64::from(spawns.cells());
    search.kernel.replies(
        after,
        answer.is_vertical(),
        spawns,
        #[inline(always)]
        |two, values| {
            let values = search.possible(values);
            first_axis[two.place()] = values;
            unanswered.insert_if(values[0].min(values[1]) < enough, two);
        },
    );
    if unanswered.is_empty() {
        return enough;
    }

    let mut worst = Worst { spawn: killer, value };
    search.meter.nodes += 4 * u64::from(unanswered.cells());
    search.kernel.replies(
        after,
        !answer.is_vertical(),
        unanswered,
        #[inline(always)]
        |two, values| {
            let best = search.or_dead_after(after, two, better_of(first_axis[two.place()], values));
            worst.lower(two, best);
        },
    );
    search.killers[place] = worst.spawn;
    worst.value.min(beta)
}
