//! Notices a program that plays the same games whatever its seeds. Its scores are then one game counted many times,
//! and luck would pass for a certain gain.
//!
//! A program may fix its seed before each game, or once at its start. Either way, two calls with the same weights then
//! print the same first score, the same second score, and so on. No extra games are needed to see that.

use std::collections::HashMap;

use base::seed::Seed;

/// If even half of all games had one score, this many repeats in a row would come once in 65,536 runs.
const ENOUGH_REPEATS: u64 = 16;

#[derive(Default)]
pub struct SeedCheck {
    /// The first game of this batch for each side and each place in a call.
    first_games: HashMap<(usize, usize), (Seed, f64)>,
    /// Games that had another seed than such a first game, and its score.
    repeats: u64,
    first_repeated_score: Option<f64>,
    /// Repeats of a single score prove nothing: a player that never wins scores 0 on every seed.
    has_repeated_two_scores: bool,
    has_differed: bool,
}

impl SeedCheck {
    /// Sides are numbered anew in each batch.
    pub fn begin_batch(&mut self) {
        self.first_games.clear();
    }

    pub fn add_call(&mut self, side: usize, games: impl Iterator<Item = (Seed, f64)>) {
        for (place, (seed, score)) in games.enumerate() {
            let (first_seed, first_score) = *self.first_games.entry((side, place)).or_insert((seed, score));
            if score != first_score {
                self.has_differed = true;
            } else if seed != first_seed {
                self.repeats += 1;
                self.has_repeated_two_scores |= score != *self.first_repeated_score.get_or_insert(score);
            }
        }
    }

    /// One difference clears the program for good.
    pub fn are_ignored(&self) -> bool {
        !self.has_differed && self.repeats >= ENOUGH_REPEATS && self.has_repeated_two_scores
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two sides play `calls` calls of four games. `score` is given the side, the place in the call and the seed.
    fn is_noticed(calls: u64, score: impl Fn(u64, u64, Seed) -> u64) -> bool {
        let mut check = SeedCheck::default();
        for call in 0..calls {
            let side = call % 2;
            let games = (0..4).map(|place| {
                let seed = Seed(call).child(place);
                (seed, score(side, place, seed) as f64)
            });
            check.add_call(side as usize, games);
        }
        check.are_ignored()
    }

    #[test]
    fn a_seed_that_is_fixed_for_each_game_or_for_each_call_is_noticed() {
        assert!(is_noticed(6, |side, _, _| 100 + side));
        assert!(is_noticed(6, |_, place, _| 100 + place));
        assert!(!is_noticed(5, |side, _, _| 100 + side));
    }

    #[test]
    fn coarse_scores_are_not_taken_for_a_fixed_seed() {
        assert!(!is_noticed(100, |_, _, _| 0));
        assert!(!is_noticed(100, |_, _, seed| seed.0 % 2));
        assert!(!is_noticed(100, |side, _, seed| side * u64::from(seed.0 % 20 == 0)));
    }
}
