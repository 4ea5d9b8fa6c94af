//! Seeds, and the one random generator. Its stream is fixed by its published algorithm.

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};
use serde::{Deserialize, Serialize};

/// What a seed is for. Seeds of two purposes never meet, so evidence never replays a game that chose something.
#[derive(Debug, Clone, Copy)]
pub enum Purpose {
    Tuning = 1,
    Choosing = 2,
    Evidence = 3,
    Eval = 4,
    Compare = 5,
    Sampling = 6,
    Player = 7,
    Bench = 8,
    SourceGames = 9,
    Trial = 10,
    Discovery = 11,
    Ablation = 12,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seed(pub u64);

impl Seed {
    /// The largest seed that every JSON reader holds exactly.
    pub const MAX: u64 = (1 << 53) - 1;

    pub fn for_purpose(self, purpose: Purpose) -> Self {
        self.child(purpose as u64)
    }

    pub fn child(self, index: u64) -> Self {
        Self(mix(self.0, index) & Self::MAX)
    }

    pub fn random(self) -> Random {
        Random(Xoshiro256PlusPlus::seed_from_u64(self.0))
    }
}

/// A hash of two numbers that is the same on every machine.
pub fn mix(state: u64, value: u64) -> u64 {
    let scramble = |x: u64| SplitMix64::seed_from_u64(x).next_u64();
    scramble(scramble(state) ^ value)
}

#[derive(Debug, Clone)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0..count`, to within `count` parts in 2³².
    #[inline]
    pub fn below(&mut self, count: u32) -> u32 {
        (((self.bits() >> 32) * u64::from(count)) >> 32) as u32
    }

    /// Uniform in (0, 1).
    pub fn unit(&mut self) -> f64 {
        ((self.bits() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    /// Standard normal, by Box and Muller. `libm` gives the same bits on every system; `std` does not.
    pub fn normal(&mut self) -> f64 {
        (-2.0 * libm::log(self.unit())).sqrt() * libm::cos(std::f64::consts::TAU * self.unit())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn seeds_of_different_users_purposes_and_indices_differ() {
        let mut seen = HashSet::new();
        for user in 0..20 {
            for purpose in [Purpose::Tuning, Purpose::Choosing, Purpose::Evidence, Purpose::Eval] {
                for index in 0..500 {
                    let seed = Seed(user).for_purpose(purpose).child(index);
                    assert!(seed.0 <= Seed::MAX && seen.insert(seed));
                }
            }
        }
    }
}
