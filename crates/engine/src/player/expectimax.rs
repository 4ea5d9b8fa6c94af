//! Expectimax: the player takes its best move, and spawns are averaged by their real odds.

use base::parameter::Values;

use super::last_layer;
use super::moves::Move;
use super::search::Search;
use super::settings::{CUTOFF, DEPTH_OFFSET};
use super::transpositions::Entry;
use crate::game::Board;
use crate::heuristic::{BySuccessor, Kernel, MAX_DEPTH, NewTile, Position, Successors, Value, weighted};

#[derive(Clone, Copy)]
pub struct Expectimax {
    cutoff: f64,
    depth_offset: i32,
}

impl Expectimax {
    pub fn new(settings: &Values) -> Self {
        Self { cutoff: settings.of(&CUTOFF), depth_offset: settings.of(&DEPTH_OFFSET) as i32 }
    }

    /// A board with many different tiles has few ways out, and needs a longer look.
    pub fn depth_limit(self, board: Board) -> u8 {
        (board.distinct_tiles() as i32 + self.depth_offset).clamp(3, MAX_DEPTH.into()) as u8
    }

    pub fn value<K: Kernel>(self, search: &mut Search<K>, after: K::Position, left: u8) -> K::Value {
        self.chance(search, after, left, 1.0)
    }

    /// The spawn's turn. `reach` is the chance of the spawns that led here.
    #[inline(always)]
    fn chance<K: Kernel>(self, search: &mut Search<K>, after: K::Position, left: u8, reach: f64) -> K::Value {
        match search.recall(after) {
            Some(known) if known.left == left => known.low,
            _ => search.kernel.enter(
                #[inline(always)]
                || self.average(search, after, left, reach),
            ),
        }
    }

    #[inline(always)]
    fn average<K: Kernel>(self, search: &mut Search<K>, after: K::Position, left: u8, reach: f64) -> K::Value {
        if search.meter.must_stop() {
            return Value::ZERO;
        }
        let odds = search.odds();
        let weights = after.spawns().weight(odds);
        let reach_of_one = reach / weights as f64;
        let [rarer, likelier] = [u32::min, u32::max].map(|pick| f64::from(pick(odds.of(1), odds.of(2))) * reach_of_one);
        let skips_no_line = rarer >= self.cutoff && search.scoring.margin(0).is_none();
        let mut sum = K::Value::ZERO;
        if left == 1 {
            search.last_layer(after, |_, replies| sum = sum + weighted(replies, odds));
        } else if likelier < self.cutoff {
            search.best_replies(
                after,
                #[inline(always)]
                |search, two, best| {
                    let after_two = cut_short(search, after.with(two), best[0], left);
                    let after_four = cut_short(search, after.with(two.as_four()), best[1], left);
                    sum = sum + weighted([after_two, after_four], odds);
                },
            );
        } else if search.lists_successors() && left == 2 && skips_no_line {
            sum = search.kernel.enter(
                #[inline(always)]
                || last_two_moves(search, after),
            );
        } else {
            for spawn in search.spawns(after).starting_at(search.first_spawn) {
                let reach = reach_of_one * spawn.weight(odds) as f64;
                search.enter_spawn(after.with(spawn), -K::Value::INFINITE, Value::INFINITE);
                let best = self.player(search, after.with(spawn), left, reach);
                sum = sum + search.leave(best).times(spawn.weight(odds));
            }
        }
        let average = sum.divided_by(weights);
        search.remember(after, Entry::exact(left, average));
        average
    }

    #[inline(always)]
    fn player<K: Kernel>(self, search: &mut Search<K>, board: K::Position, left: u8, reach: f64) -> K::Value {
        let moves = search.moves(board);
        if reach < self.cutoff {
            return cut_short(search, board, moves.best_evaluation(), left);
        }
        let mut best = K::Value::ILLEGAL;
        if let Some(margin) = search.scoring.margin(left - 1) {
            // Where the best line is in danger its value is low, and so every other move gets its turn.
            for slide in moves.best_first() {
                if search.scoring.held(slide.evaluation, left - 1) + margin < best {
                    break;
                }
                best = best.max(self.line(search, slide, left - 1, reach));
            }
        } else {
            for slide in moves.legal() {
                best = best.max(self.line(search, slide, left - 1, reach));
            }
        }
        search.or_dead(best, board, left)
    }

    #[inline(always)]
    fn line<K: Kernel>(self, search: &mut Search<K>, slide: Move<K>, left: u8, reach: f64) -> K::Value {
        let path = search.on_path(slide, left);
        search.enter_move(slide, path, -K::Value::INFINITE, Value::INFINITE);
        let average = self.chance(search, slide.after, left, reach);
        path + search.leave(average)
    }
}

/// The values after all spawns, each times its weight, with two moves left. The kernel gets all the lines at once.
#[inline(always)]
fn last_two_moves<K: Kernel>(search: &mut Search<K>, after: K::Position) -> K::Value {
    let successors = &mut Successors::new();
    last_layer::list_successors(search, after, successors);
    let lines = &mut BySuccessor::new();
    last_layer::lines(search, successors, successors.reached, NewTile::Average, lines);
    let mut sum = K::Value::ZERO;
    for spawn in after.spawns() {
        let [up, down, left, right] = lines.of(successors.after(spawn));
        let best = up.max(down).max(left.max(right));
        sum = sum + search.or_dead(best, after.with(spawn), 2).times(spawn.weight(search.odds()));
    }
    sum
}

/// The value of a board too unlikely to search, from the best evaluation among its moves.
#[inline(always)]
fn cut_short<K: Kernel>(search: &Search<K>, board: K::Position, best: K::Value, left: u8) -> K::Value {
    if best == Value::ILLEGAL { search.or_dead(best, board, left) } else { search.scoring.held(best, left - 1) }
}
