//! Expectimax: the player takes its best move, and spawns are averaged by their real odds.

use base::parameter::Values;

use super::search::{Method, Move, Search};
use super::settings::{CUTOFF, DEPTH_OFFSET};
use super::table::Entry;
use crate::game::Board;
use crate::heuristic::{Evaluator, ILLEGAL, Kernel, MAX_DEPTH, Position, Value};

#[derive(Clone, Copy)]
pub struct Expectimax {
    cutoff: f64,
    depth_offset: i32,
}

impl Method for Expectimax {
    const ADVERSARIAL: bool = false;
    const PATH_DEPENDENT: bool = true;

    fn value<K: Kernel>(self, search: &mut Search<K>, after: K::Position, left: u8, _: Value) -> Value {
        self.chance(search, after, left, 1.0)
    }

    /// A board with many different tiles has few ways out, and needs a longer look.
    fn depth_limit(self, board: Board) -> u8 {
        (board.distinct_tiles() as i32 + self.depth_offset).clamp(3, MAX_DEPTH.into()) as u8
    }

    fn is_narrow(self, evaluator: &Evaluator) -> bool {
        evaluator.margin(0).is_some()
    }
}

impl Expectimax {
    pub fn new(settings: &Values) -> Self {
        Self { cutoff: settings.of(&CUTOFF), depth_offset: settings.of(&DEPTH_OFFSET) as i32 }
    }

    /// The spawn's turn. `odds` is the chance of the spawns that led here.
    #[inline(always)]
    fn chance<K: Kernel>(self, search: &mut Search<K>, after: K::Position, left: u8, odds: f64) -> Value {
        match search.table.find(after.board(), search.stamp) {
            Some(known) if known.left == left => known.low,
            _ => search.kernel.enter(
                #[inline(always)]
                || self.average(search, after, left, odds),
            ),
        }
    }

    #[inline(always)]
    fn average<K: Kernel>(self, search: &mut Search<K>, after: K::Position, left: u8, odds: f64) -> Value {
        let spawns = after.spawns();
        let tenths = 10 * Value::from(spawns.cells());
        let odds_of_a_tenth = odds / tenths as f64;
        let mut sum = 0;
        if search.meter.must_stop() {
            return 0;
        } else if left == 1 {
            search.last_layer(after, |_, [two, four]| sum += 9 * two + four);
        } else if 9.0 * odds_of_a_tenth < self.cutoff {
            search.replies(
                after,
                #[inline(always)]
                |search, two, one, other| {
                    sum += 9 * cut_short(search, after.with(two), one[0].max(other[0]), left)
                        + cut_short(search, after.with(two.as_four()), one[1].max(other[1]), left);
                },
            );
        } else {
            for spawn in spawns.starting_at(search.first_spawn) {
                let odds = odds_of_a_tenth * spawn.tenths() as f64;
                sum += spawn.tenths() * self.player(search, after.with(spawn), left, odds);
            }
        }
        if !search.meter.stopped {
            search.table.store(after.board(), search.stamp, Entry::exact(left, sum.div_euclid(tenths)));
        }
        sum.div_euclid(tenths)
    }

    #[inline(always)]
    fn player<K: Kernel>(self, search: &mut Search<K>, board: K::Position, left: u8, odds: f64) -> Value {
        let moves = search.moves(board);
        if odds < self.cutoff {
            return cut_short(search, board, moves.best_evaluation(), left);
        }
        let (evaluator, mut best) = (search.evaluator, ILLEGAL);
        if let Some(margin) = evaluator.margin(left - 1) {
            // Where the best line is in danger its value is low, and so every other move gets its turn.
            for slide in moves.best_first() {
                if evaluator.held(slide.evaluation, left - 1) + margin < best {
                    break;
                }
                best = best.max(self.line(search, slide, left - 1, odds));
            }
        } else {
            for slide in moves.legal() {
                best = best.max(self.line(search, slide, left - 1, odds));
            }
        }
        search.or_dead(best, board, left)
    }

    #[inline(always)]
    fn line<K: Kernel>(self, search: &mut Search<K>, slide: Move<K::Position>, left: u8, odds: f64) -> Value {
        search.evaluator.on_path(slide.evaluation, left) + self.chance(search, slide.after, left, odds)
    }
}

/// The value of a board too unlikely to search, from the best evaluation among its moves.
#[inline(always)]
fn cut_short<K: Kernel>(search: &Search<K>, board: K::Position, best: Value, left: u8) -> Value {
    if best == ILLEGAL { search.or_dead(best, board, left) } else { search.evaluator.held(best, left - 1) }
}
