//! TD(λ) on one finished episode, from its last move back to its first.

use std::hint::select_unpredictable as select;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI16, AtomicU32};

use base::seed::Random;
use serde::{Deserialize, Serialize};

use super::coherence::{Coherence, PARTS};
use super::locator::{SYMMETRIES, Slots};
use super::{AHEAD, Network, Rule, UNIT};
use crate::cpu::with_best_instructions;

/// An afterstate, and the points of the slide that led to it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Step(pub u64, pub u32);

#[derive(Clone, Copy)]
pub struct Teacher<'a> {
    pub network: &'a Network,
    /// As long as the network's weights.
    pub coherence: Option<&'a [AtomicU32]>,
    pub rule: Rule,
}

/// 2³² over the golden ratio. Its multiples lie evenly, so the roundings of one update nearly cancel.
const GOLDEN: u32 = 0x9E37_79B9;

/// Adding this rounds an `f32` to a whole number, which then stands in its low bits.
const ROUNDER: f32 = 12_582_912.0;

impl Teacher<'_> {
    #[inline(never)]
    pub fn teach(self, episode: &[Step], random: &mut Random) {
        with_best_instructions(
            #[inline(always)]
            || {
                let mut slots: [Slots; AHEAD] = Default::default();
                for place in (0..episode.len()).rev().take(AHEAD) {
                    self.look_up(episode[place], &mut slots[place % AHEAD]);
                }
                // What the afterstate should have been worth. After the last, nothing more was scored.
                let mut target = 0.0;
                for (place, &Step(_, points)) in episode.iter().enumerate().rev() {
                    let slots = &mut slots[place % AHEAD];
                    let value = self.network.sum(slots) as f32;
                    let new_value = value + self.update(slots, target - value, random.bits() as u32);
                    target = points as f32 + self.rule.lambda * target + (1.0 - self.rule.lambda) * new_value;
                    if let Some(earlier) = place.checked_sub(AHEAD) {
                        self.look_up(episode[earlier], slots);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn look_up(self, Step(after, _): Step, slots: &mut Slots) {
        self.network.look_up(after, slots);
        if let Some(coherence) = self.coherence {
            self.network.prefetch(coherence, slots);
        }
    }

    /// Shares the error out among the entries. Gives the points by which their sum has moved.
    ///
    /// Another thread may write an entry between its load and its store here. One of the two updates is then lost,
    /// which is rare and does no harm.
    #[inline(always)]
    fn update(self, slots: &Slots, error: f32, mut noise: u32) -> f32 {
        let tuples = self.network.locator.filled(slots);
        let weights = self.network.weights.cells();
        let share = self.rule.rate * error / (tuples.len() * SYMMETRIES * UNIT as usize) as f32;
        let mut moved = 0;
        let unused = AtomicI16::new(0);
        for tuple in tuples {
            let dithers = each_symmetry(|symmetry| noise.wrapping_add(GOLDEN.wrapping_mul(symmetry as u32)));
            noise = noise.wrapping_add(GOLDEN.wrapping_mul(SYMMETRIES as u32));
            let steps = match self.coherence {
                Some(coherence) => Self::coherent_steps(coherence, tuple, error, share, dithers),
                None => each_symmetry(|symmetry| rounded(share, dithers[symmetry])),
            };
            let steps = each_symmetry(|symmetry| steps[symmetry].clamp(i16::MIN.into(), i16::MAX.into()));
            for (&slot, &step) in tuple.iter().zip(std::hint::black_box(&steps)) {
                let weight = Network::entry(weights, slot);
                // Most steps are 0. Storing those too would take the weight out of the other cores' caches.
                select(step == 0, &unused, weight).store(weight.load(Relaxed).saturating_add(step as i16), Relaxed);
                moved += step;
            }
        }
        (UNIT * moved) as f32
    }

    /// The steps of one tuple's weights, each at its own rate. Their coherence takes in the error.
    #[inline(always)]
    fn coherent_steps(
        coherence: &[AtomicU32],
        tuple: &[u32; SYMMETRIES],
        error: f32,
        share: f32,
        dithers: [u32; SYMMETRIES],
    ) -> [i32; SYMMETRIES] {
        let old = each_symmetry(|symmetry| Coherence(Network::entry(coherence, tuple[symmetry]).load(Relaxed)));
        let parts = each_symmetry(|symmetry| rounded(PARTS * share * old[symmetry].rate(), dithers[symmetry]));
        let new = each_symmetry(|symmetry| old[symmetry].after(error, parts[symmetry], dithers[symmetry]));
        for (&slot, new) in tuple.iter().zip(std::hint::black_box(&new)) {
            Network::entry(coherence, slot).store(new.0, Relaxed);
        }
        each_symmetry(|symmetry| old[symmetry].carry(parts[symmetry]))
    }
}

/// The compiler makes one vector of these.
#[inline(always)]
fn each_symmetry<T>(lane: impl Fn(usize) -> T) -> [T; SYMMETRIES] {
    [lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)]
}

/// Up or down by a random `dither`, so that even a step far below 1 is right on average.
#[inline(always)]
pub(super) fn rounded(step: f32, dither: u32) -> i32 {
    let shifted = step + ((dither >> 16) as f32 / 65536.0 - 0.5);
    (shifted + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32
}
