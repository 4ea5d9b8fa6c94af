//! The last two moves of alpha-beta, for a kernel that is fastest on many boards at once.
//!
//! Nearly always either the spawn that looks worst refutes a move, or none does. So after that one, every spawn is
//! answered by the move that looks best, all at once. Only where that answer is not good enough are the others tried.

use super::last_layer;
use super::moves::Moves;
use super::search::{Search, killer_place};
use super::transpositions::Entry;
use crate::game::Spawn;
use crate::heuristic::{BySuccessor, Kernel, NewTile, Position, SuccessorSet, Successors, Value, Worst};

/// The adversary's turn. `known` is the spawn that was worst here before, if there is one.
#[inline(always)]
pub fn worst_spawn<K: Kernel>(
    search: &mut Search<K>,
    after: K::Position,
    known: Option<Spawn>,
    alpha: K::Value,
    beta: K::Value,
) -> Worst<K::Value> {
    if search.meter.must_stop() {
        return Worst { spawn: after.spawns().nearest(Spawn::default()), value: Value::ZERO };
    }
    let successors = &mut Successors::new();
    last_layer::list_successors(search, after, successors);

    let mut answers = [0; 64];
    let mut looks_worst = Worst::none_yet();
    for spawn in after.spawns() {
        let slides = successors.after(spawn);
        let (evaluation, direction) = Value::best(successors.evaluations.of(slides));
        answers[spawn.code() as usize] = slides[direction] as u8;
        looks_worst.take_if_lower(spawn, evaluation);
    }
    let first = known.unwrap_or(looks_worst.spawn);
    let mut worst = Worst { spawn: first, value: player(search, &Moves::among(successors, after, first), alpha, beta) };
    if worst.value <= alpha {
        return worst;
    }

    let mut open = after.spawns();
    open.remove(first);
    let mut wanted = SuccessorSet::default();
    open.for_each(|spawn| wanted.insert(answers[spawn.code() as usize].into()));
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

/// The player's turn. One spawn after each move, its killer, gives a value that the move cannot exceed. Only a move
/// whose bound is the highest has all its spawns tried.
fn player<K: Kernel>(search: &mut Search<K>, moves: &Moves<K>, alpha: K::Value, beta: K::Value) -> K::Value {
    search.kernel.enter(
        #[inline(always)]
        || {
            let mut bounds = after_killers(search, moves);
            let mut is_exact = [false; 4];
            loop {
                let (bound, leader) = Value::best(bounds);
                if bound <= alpha || is_exact[leader] || bound == Value::ILLEGAL {
                    return search.or_dead(bound, moves.before(), 2);
                }
                let slide = moves.get(leader);
                bounds[leader] = search.descend(slide, 1) + last_spawn(search, slide.after);
                is_exact[leader] = true;
                if bounds[leader] >= beta {
                    return bounds[leader];
                }
            }
        },
    )
}

/// By direction, the value of the line in which the killer follows the move.
#[inline(always)]
fn after_killers<K: Kernel>(search: &mut Search<K>, moves: &Moves<K>) -> [K::Value; 4] {
    let mut boards = [K::Position::default(); 4];
    let mut directions = [0; 4];
    let mut count = 0;
    for direction in 0..4 {
        let slide = moves.get(direction);
        let killer = search.killers[killer_place(1, slide.direction)];
        boards[count % 4] = slide.after.with(slide.after.spawns().nearest(killer));
        directions[count % 4] = direction;
        count += usize::from(slide.evaluation != Value::ILLEGAL);
    }
    search.meter.nodes += 4 * count as u64;
    let mut bounds = [K::Value::ILLEGAL; 4];
    search.kernel.slides_of_all(
        &boards[..count],
        #[inline(always)]
        |index, _, [up, down, left, right]| {
            let direction = directions[index % 4] % 4;
            let reply = search.or_dead(up.max(down).max(left.max(right)), boards[index % 4], 1);
            bounds[direction] = search.on_path(moves.get(direction), 1) + reply;
        },
    );
    bounds
}

/// The worst of the last spawns.
#[inline(always)]
fn last_spawn<K: Kernel>(search: &mut Search<K>, after: K::Position) -> K::Value {
    if let Some(known) = search.recall(after)
        && known.left == 1
    {
        return known.high;
    }
    let worst = search.worst_of_last_layer(after);
    search.killers[killer_place(1, search.last_slide)] = worst.spawn;
    search.remember(after, Entry::exact(1, worst.value));
    worst.value
}
