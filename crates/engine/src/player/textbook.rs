//! Alpha-beta as the textbook has it, to measure what ordering is worth.

use super::alphabeta;
use super::moves::Move;
use super::search::Search;
use crate::heuristic::{Kernel, Position, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Textbook {
    /// Tries moves and spawns as they come.
    Unordered,
    /// Tries them in the order of their true values, which are found without counting their nodes.
    Oracle,
}

impl Textbook {
    #[inline(never)]
    pub fn adversary<K: Kernel>(
        self,
        search: &mut Search<K>,
        after: K::Position,
        left: u8,
        alpha: K::Value,
        beta: K::Value,
    ) -> K::Value {
        if search.meter.must_stop() {
            return Value::ZERO;
        }
        let mut boards: Vec<_> = search.spawns(after).map(|spawn| after.with(spawn)).collect();
        if self == Self::Oracle {
            boards = sorted(boards, &mut |board| true_value_of_board(search, board, left));
        }
        let mut worst = K::Value::INFINITE;
        for board in boards {
            search.enter_spawn(board, alpha, beta.min(worst));
            let best = self.player(search, board, left, alpha, beta.min(worst));
            worst = worst.min(search.leave(best));
            if worst <= alpha {
                break;
            }
        }
        worst
    }

    fn player<K: Kernel>(
        self,
        search: &mut Search<K>,
        board: K::Position,
        left: u8,
        alpha: K::Value,
        beta: K::Value,
    ) -> K::Value {
        let mut moves = legal_moves(search, board);
        if self == Self::Oracle {
            moves = sorted(moves, &mut |slide| -true_value_of_move(search, slide, left - 1));
        }
        let mut best = K::Value::ILLEGAL;
        // Only an oracle knows which slides are illegal without trying them.
        let mut tried = if self == Self::Oracle { moves.len() } else { 4 };
        for (index, slide) in moves.into_iter().enumerate() {
            let mut value = search.on_path(slide, left - 1);
            if left > 1 {
                let alpha_below = alpha.max(best).minus_rounded_down(value);
                let beta_below = beta.minus_rounded_up(value);
                search.enter_move(slide, value, alpha_below, beta_below);
                let worst = self.adversary(search, slide.after, left - 1, alpha_below, beta_below);
                value = value + search.leave(worst);
            } else {
                search.trace_leaf(slide.direction, value);
            }
            best = best.max(value);
            if best >= beta {
                tried = 1 + if self == Self::Oracle { index } else { slide.direction as usize };
                break;
            }
        }
        search.meter.nodes += tried as u64;
        search.or_dead(best, board, left)
    }
}

fn uncounted<K: Kernel, R>(search: &mut Search<K>, work: impl FnOnce(&mut Search<K>) -> R) -> R {
    let nodes = search.meter.nodes;
    let result = work(search);
    search.meter.nodes = nodes;
    result
}

fn legal_moves<K: Kernel>(search: &mut Search<K>, board: K::Position) -> Vec<Move<K>> {
    uncounted(search, |search| search.moves_outlined(board).legal().collect())
}

fn true_value_of_board<K: Kernel>(search: &mut Search<K>, board: K::Position, left: u8) -> K::Value {
    let moves = legal_moves(search, board);
    let best = moves.into_iter().map(|slide| true_value_of_move(search, slide, left - 1)).max();
    search.or_dead(best.unwrap_or(Value::ILLEGAL), board, left)
}

fn true_value_of_move<K: Kernel>(search: &mut Search<K>, slide: Move<K>, left: u8) -> K::Value {
    let path = search.on_path(slide, left);
    if left == 0 {
        return path;
    }
    path + uncounted(search, |search| {
        alphabeta::adversary_outlined(search, slide.after, left, -K::Value::INFINITE, Value::INFINITE)
    })
}

/// From the lowest key up. Only places are sorted, so that the sort is compiled once for all kernels.
fn sorted<T: Copy, V: Value>(items: Vec<T>, key: &mut dyn FnMut(T) -> V) -> Vec<T> {
    let mut places: Vec<(V, usize)> = items.iter().map(|&item| key(item)).zip(0..).collect();
    places.sort_unstable();
    places.into_iter().map(|(_, place)| items[place]).collect()
}
