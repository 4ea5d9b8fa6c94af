//! The root of every tree search: chooses among the four moves at one depth.

use base::parameter::Values;

use super::algorithm::Algorithm;
use super::expectimax::Expectimax;
use super::moves::Moves;
use super::search::Search;
use super::transpositions::Stamp;
use super::{alphabeta, best_direction, survival};
use crate::game::Direction;
use crate::heuristic::{Kernel, Value};

/// A move's stamps: the first for values that hold at every depth, one a depth for those that do not, and these.
pub const LAST_AVERAGES: Stamp = 39;
const SURE_SURVIVAL: Stamp = 40;
const SURVIVAL_CHANCES: Stamp = 41;
pub const STAMPS_A_MOVE: Stamp = 42;

/// Shallower searches are too short for null windows to win back their repeats.
const NULL_WINDOWS_FROM: u8 = 4;

pub struct Root<'a, K: Kernel> {
    pub algorithm: &'a Algorithm,
    pub moves: Moves<K>,
    /// The first of this move's stamps.
    pub stamps: Stamp,
}

/// Which of the moves' values must be exact.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    BestMove,
    AllValues,
}

/// What a search to one depth has found.
#[derive(Clone, Copy, Default)]
pub struct RootResult<V> {
    pub direction: Option<Direction>,
    pub depth: u8,
    /// By direction.
    pub values: [Option<V>; 4],
    pub survival: Option<[i64; 4]>,
    pub averaged: bool,
}

impl<K: Kernel> Root<'_, K> {
    #[inline(always)]
    pub fn search(&self, search: &mut Search<K>, depth: u8, wanted: Wanted) -> RootResult<K::Value> {
        let left = depth - 1;
        let has_null_windows = matches!(self.algorithm, Algorithm::AlphaBeta) && depth >= NULL_WINDOWS_FROM;
        let result = if has_null_windows && wanted == Wanted::BestMove && self.needs_search(left, wanted) {
            self.find_winner(search, left)
        } else {
            self.compare_moves(self.algorithm, search, left, wanted)
        };
        if !self.algorithm.is_adversarial() || !self.needs_search(left, wanted) {
            return result;
        }
        if !self.moves.legal().any(|slide| survival::has_room(slide.after, left))
            && let Some(chances) = self.chances_if_doomed(search, left)
        {
            // The adversary's values now only rank deaths. Real spawns are kinder: take the best chance to live, and
            // among equal chances the best average. Chances are compared to a thousandth.
            let averages = self.averaged(search, left).values;
            let direction = best_direction([0, 1, 2, 3].map(|index| Some((chances[index] >> 30, averages[index]?))));
            return RootResult { direction, survival: Some(chances), ..result };
        }
        // Where every move loses much against the worst spawns, those say little about which one is best.
        // Only `hybrid` has a limit to what it believes.
        let believable = search.scoring.believable(self.moves.best_evaluation(), left);
        if believable.is_some() && result.values.into_iter().max().flatten() < believable {
            return self.averaged(search, left);
        }
        result
    }

    /// A forced move is searched only to be explained.
    #[inline(always)]
    fn needs_search(&self, left: u8, wanted: Wanted) -> bool {
        left > 0 && (wanted == Wanted::AllValues || self.moves.legal().count() > 1)
    }

    #[inline(always)]
    fn compare_moves(
        &self,
        algorithm: &Algorithm,
        search: &mut Search<K>,
        left: u8,
        wanted: Wanted,
    ) -> RootResult<K::Value> {
        search.stamp = if algorithm.is_path_dependent() { self.stamps + Stamp::from(left) + 1 } else { search.lasting };
        let needs_search = self.needs_search(left, wanted);
        let mut result = RootResult { depth: left + 1, ..RootResult::default() };
        let mut best = K::Value::ILLEGAL;
        for slide in self.moves.best_first() {
            // A tie goes to the first direction, in whatever order they are searched.
            let to_beat = best.just_below_if(Some(slide.direction) < result.direction);
            let mut value = search.descend(slide, left);
            if needs_search {
                let floor = match wanted {
                    Wanted::BestMove => to_beat.minus_rounded_down(value),
                    Wanted::AllValues => -K::Value::INFINITE,
                };
                search.enter_move(slide, value, floor, Value::INFINITE);
                let below = algorithm.value(search, slide.after, left, floor);
                value = value + search.leave(below);
            } else {
                search.trace_leaf(slide.direction, value);
            }
            result.values[slide.direction as usize] = Some(value);
            if value > to_beat {
                best = value;
                result.direction = Some(slide.direction);
            }
        }
        result
    }

    /// The move of alpha-beta, found by null windows: a search that only asks whether a value is above a given one.
    ///
    /// One spawn is enough to show that a move is worth at most so much, but it takes all of them to show the opposite.
    /// So each move keeps an upper bound, and only the leader is tested against the runner-up. If it fails, its bound
    /// falls. The values that come back are those bounds, and for the winner one that is on the same side of `trust`.
    #[inline(never)]
    fn find_winner(&self, search: &mut Search<K>, left: u8) -> RootResult<K::Value> {
        search.stamp = search.lasting;
        let mut bounds = [K::Value::ILLEGAL; 4];
        for slide in self.moves.legal() {
            let path = search.descend(slide, left);
            let first_line = alphabeta::adversary_outlined(search, slide.after, left, Value::INFINITE, Value::INFINITE);
            bounds[slide.direction as usize] = path + first_line;
        }
        let believable = search.scoring.believable(self.moves.best_evaluation(), left).unwrap_or(Value::ILLEGAL);
        let winner = loop {
            let [leader, runner_up, ..] = Value::descending(bounds);
            if bounds[leader] < believable || search.meter.stopped {
                break leader;
            }
            // A tie goes to the first direction, and it is enough to equal the least believable value.
            let to_beat = bounds[runner_up].just_below_if(leader < runner_up).max(believable.just_below_if(true));
            let slide = self.moves.get(leader);
            let path = search.descend(slide, left);
            let alpha = to_beat.minus_rounded_down(path);
            let beta = to_beat.just_above().minus_rounded_up(path);
            bounds[leader] = path + alphabeta::adversary_outlined(search, slide.after, left, alpha, beta);
            if bounds[leader] > to_beat {
                break leader;
            }
        };
        let values = bounds.map(|bound| (bound != Value::ILLEGAL).then_some(bound));
        RootResult { direction: Some(Direction::ALL[winner]), depth: left + 1, values, ..RootResult::default() }
    }

    #[inline(never)]
    fn averaged(&self, search: &mut Search<K>, left: u8) -> RootResult<K::Value> {
        let expectimax = Algorithm::Expectimax(Expectimax::new(&Values::default()));
        RootResult { averaged: true, ..self.compare_moves(&expectimax, search, left, Wanted::AllValues) }
    }

    /// If the adversary can force death after every move: each one's chance against real spawns.
    #[inline(never)]
    fn chances_if_doomed(&self, search: &mut Search<K>, left: u8) -> Option<[i64; 4]> {
        search.stamp = self.stamps + SURE_SURVIVAL;
        if self.moves.legal().next().is_none()
            || self.moves.best_first().any(|slide| survival::is_sure(search, slide.after, left))
        {
            return None;
        }
        search.stamp = self.stamps + SURVIVAL_CHANCES;
        let mut chances = [0; 4];
        for slide in self.moves.legal() {
            chances[slide.direction as usize] = survival::chance(search, slide.after, left);
        }
        Some(chances)
    }
}
