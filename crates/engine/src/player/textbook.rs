//! Alpha-beta as the textbook has it, to measure what ordering is worth: in no order, or in the perfect one.

use super::alphabeta;
use super::search::{INFINITE, Method, Move, Search};
use crate::heuristic::{ILLEGAL, Kernel, Position, Value};

#[derive(Clone, Copy)]
pub struct Textbook {
    /// Try moves and spawns in the order of their true values, which are found without counting their nodes.
    pub oracle: bool,
}

impl Method for Textbook {
    const ADVERSARIAL: bool = true;

    fn value<K: Kernel>(self, search: &mut Search<K>, after: K::Position, left: u8, floor: Value) -> Value {
        self.adversary(search, after, left, floor, INFINITE)
    }
}

impl Textbook {
    fn adversary<K: Kernel>(
        self,
        search: &mut Search<K>,
        after: K::Position,
        left: u8,
        alpha: Value,
        beta: Value,
    ) -> Value {
        if search.meter.must_stop() {
            return 0;
        }
        let mut boards: Vec<_> = after.spawns().map(|spawn| after.with(spawn)).collect();
        self.sort(search, &mut boards, |search, board| alphabeta::player(search, board, left, -INFINITE, INFINITE));
        let mut worst = INFINITE;
        for board in boards {
            worst = worst.min(self.player(search, board, left, alpha, beta.min(worst)));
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
        alpha: Value,
        beta: Value,
    ) -> Value {
        let counted = search.meter.nodes;
        let mut moves: Vec<_> = search.moves_outlined(board).legal().collect();
        search.meter.nodes = counted;
        let line =
            |search: &mut Search<K>, slide: Move<K::Position>, below: &dyn Fn(&mut Search<K>, Value) -> Value| {
                let path = search.evaluator.on_path(slide.evaluation, left - 1);
                if left == 1 { path } else { path + below(search, path) }
            };
        self.sort(search, &mut moves, |search, slide| {
            -line(search, slide, &|search, _| alphabeta::adversary(search, slide.after, left - 1, -INFINITE, INFINITE))
        });
        let (mut best, mut tried) = (ILLEGAL, if self.oracle { moves.len() } else { 4 });
        for (index, slide) in moves.into_iter().enumerate() {
            let alpha = alpha.max(best);
            let below =
                |search: &mut Search<K>, path| self.adversary(search, slide.after, left - 1, alpha - path, beta - path);
            best = best.max(line(search, slide, &below));
            if best >= beta {
                // Without an oracle the illegal slides before this one were tried too.
                tried = 1 + if self.oracle { index } else { slide.direction as usize };
                break;
            }
        }
        search.meter.nodes += tried as u64;
        search.or_dead(best, board, left)
    }

    fn sort<K, T: Copy>(self, search: &mut Search<K>, items: &mut [T], key: impl Fn(&mut Search<K>, T) -> Value) {
        if self.oracle {
            let counted = search.meter.nodes;
            items.sort_by_cached_key(|&item| key(search, item));
            search.meter.nodes = counted;
        }
    }
}
