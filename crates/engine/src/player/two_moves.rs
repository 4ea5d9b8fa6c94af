//! The last two moves of alpha-beta, for a kernel that is fastest on many boards at once.
//!
//! Nearly always either the first spawn refutes a move, or none does. So after the first, every spawn is answered by
//! the move that looks best, all at once. Only where that answer is not good enough are the other moves tried.

use super::last_layer;
use super::moves::Moves;
use super::search::{Search, Worst};
use super::transpositions::Entry;
use crate::game::Spawn;
use crate::heuristic::{BySuccessor, Kernel, NewTile, Position, SuccessorSet, Successors, Value};

/// The adversary's turn. `first` is the spawn that is most likely to be the worst.
#[inline(always)]
pub fn worst_spawn<K: Kernel>(
    search: &mut Search<K>,
    after: K::Position,
    first: Spawn,
    alpha: K::Value,
    beta: K::Value,
) -> Worst<K::Value> {
    if search.meter.must_stop() {
        return Worst { spawn: first, value: Value::ZERO };
    }
    let moves = search.moves(after.with(first));
    let worst = Worst { spawn: first, value: player(search, &moves, alpha, beta) };
    if worst.value <= alpha {
        return worst;
    }
    search.kernel.enter(
        #[inline(always)]
        || worst_of_the_rest(search, after, worst, alpha, beta),
    )
}

#[inline(always)]
fn worst_of_the_rest<K: Kernel>(
    search: &mut Search<K>,
    after: K::Position,
    mut worst: Worst<K::Value>,
    alpha: K::Value,
    beta: K::Value,
) -> Worst<K::Value> {
    let successors = &mut Successors::new();
    last_layer::list_successors(search, after, successors);
    let mut open = after.spawns();
    open.remove(worst.spawn);

    let mut answers = [0; 64];
    let mut wanted = SuccessorSet::default();
    for spawn in open {
        let slides = successors.after(spawn);
        let answer = slides[Value::best(successors.evaluations.of(slides)).1];
        answers[spawn.code() as usize] = answer as u8;
        wanted.insert(answer);
    }
    let lines = &mut BySuccessor::new();
    last_layer::lines(search, successors, wanted, NewTile::Worst, lines);

    loop {
        // A spawn's value is at least that of its first answer.
        let mut weakest = Worst { spawn: worst.spawn, value: worst.value };
        for spawn in open {
            weakest.take_if_lower(spawn, lines[answers[spawn.code() as usize].into()]);
        }
        if weakest.value >= beta || weakest.spawn == worst.spawn || search.meter.must_stop() {
            return weakest;
        }
        open.remove(weakest.spawn);
        let moves = Moves::among(successors, after, weakest.spawn);
        worst.take_if_lower(weakest.spawn, player(search, &moves, alpha, beta.min(worst.value)));
        if worst.value <= alpha {
            return worst;
        }
    }
}

/// The player's turn.
fn player<K: Kernel>(search: &mut Search<K>, moves: &Moves<K>, alpha: K::Value, beta: K::Value) -> K::Value {
    search.kernel.enter(
        #[inline(always)]
        || {
            let mut best = K::Value::ILLEGAL;
            for slide in moves.best_first() {
                let path = search.descend(slide, 1);
                let floor = alpha.max(best).minus_rounded_down(path);
                best = best.max(path + last_spawn(search, slide.after, floor));
                if best >= beta {
                    break;
                }
            }
            search.or_dead(best, moves.before(), 2)
        },
    )
}

/// Exact, unless the killer shows at once that it is at most `floor`.
#[inline(always)]
fn last_spawn<K: Kernel>(search: &mut Search<K>, after: K::Position, floor: K::Value) -> K::Value {
    if let Some(known) = search.recall(after)
        && known.left == 1
    {
        return known.high;
    }
    let place = search.killer_place(1);
    let spawn = after.spawns().nearest(search.killers[place]);
    let mut worst = Worst { spawn, value: search.last_move(after.with(spawn)).0 };
    if worst.value <= floor {
        return worst.value;
    }
    search.last_layer(
        after,
        #[inline(always)]
        |two, values| worst.lower(two, values),
    );
    search.killers[place] = worst.spawn;
    search.remember(after, Entry::exact(1, worst.value));
    worst.value
}
