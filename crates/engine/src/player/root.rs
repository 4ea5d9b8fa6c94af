//! The root of every tree search: chooses among the four moves at one depth.

use base::parameter::Values;

use super::algorithm::Algorithm;
use super::expectimax::Expectimax;
use super::moves::Moves;
use super::search::Search;
use super::transpositions::Stamp;
use super::{best_direction, survival};
use crate::game::Direction;
use crate::heuristic::{Kernel, Value};

/// A move's stamps: one for values that hold at every depth, and one a depth for those that do not.
const SHARED_VALUES: Stamp = 0;
const SURE_SURVIVAL: Stamp = 40;
const SURVIVAL_CHANCES: Stamp = 41;
pub const STAMPS_A_MOVE: Stamp = 42;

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
        let result = self.compare_moves(self.algorithm, search, left, wanted);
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
        search.stamp = self.stamps + if algorithm.is_path_dependent() { Stamp::from(left) + 1 } else { SHARED_VALUES };
        let needs_search = self.needs_search(left, wanted);
        let mut result = RootResult { depth: left + 1, ..RootResult::default() };
        let mut best = K::Value::ILLEGAL;
        for slide in self.moves.best_first() {
            // A tie goes to the first direction, in whatever order they are searched.
            let to_beat = best.just_below_if(Some(slide.direction) < result.direction);
            let mut value = search.on_path(slide, left);
            if needs_search {
                let floor = match wanted {
                    Wanted::BestMove => to_beat.minus_rounded_down(value),
                    Wanted::AllValues => -K::Value::INFINITE,
                };
                value = value + algorithm.value(search, slide.after, left, floor);
            }
            result.values[slide.direction as usize] = Some(value);
            if value > to_beat {
                best = value;
                result.direction = Some(slide.direction);
            }
        }
        result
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
