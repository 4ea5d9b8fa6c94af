//! TD(λ) on one finished episode, from its last move back to its first.

use std::hint::{black_box, select_unpredictable as select};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI16, AtomicU32};

use base::seed::Random;
use serde::{Deserialize, Serialize};

use super::coherence::{Coherence, PARTS};
use super::locator::{SYMMETRIES, Slots};
use super::shape::MAX_TUPLES;
use super::table::prefetch;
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

/// One afterstate's update, by tuple and symmetry.
///
/// All its entries are read, then worked out, then written. A read that follows a write would have to wait for it, as
/// the CPU cannot tell in time that the two entries differ.
#[derive(Default)]
struct Update {
    coherence: [[u32; SYMMETRIES]; MAX_TUPLES],
    steps: [[i32; SYMMETRIES]; MAX_TUPLES],
}

impl Teacher<'_> {
    #[inline(never)]
    pub fn teach(self, episode: &[Step], random: &mut Random) {
        with_best_instructions(
            #[inline(always)]
            || {
                let mut slots: [Slots; AHEAD] = Default::default();
                for place in (0..episode.len()).rev().take(AHEAD - 1) {
                    self.network.look_up(episode[place].0, &mut slots[place % AHEAD]);
                }
                let mut update = Update::default();
                // What the afterstate should have been worth. After the last, nothing more was scored.
                let mut target = 0.0;
                for (place, &Step(_, points)) in episode.iter().enumerate().rev() {
                    let Step(earlier, _) = episode[place.saturating_sub(AHEAD - 1)];
                    self.network.locate(earlier, &mut slots[(place + 1) % AHEAD]);
                    // Its entries are asked for a few at a time, so that memory is at work while the CPU is.
                    let coming = black_box(&slots[(place + 1) % AHEAD]);
                    let slots = &slots[place % AHEAD];

                    let value = self.network.sum(slots) as f32;
                    self.read(slots, &mut update);
                    let moved = self.share_out(target - value, random.bits() as u32, &mut update, coming);
                    self.write(slots, black_box(&update), coming);
                    target = points as f32 + self.rule.lambda * target + (1.0 - self.rule.lambda) * (value + moved);
                }
            },
        );
    }

    #[inline(always)]
    fn read(self, slots: &Slots, update: &mut Update) {
        let Some(coherence) = self.coherence else { return };
        for (tuple, read) in self.network.locator.filled(slots).iter().zip(&mut update.coherence) {
            *read = each_symmetry(|symmetry| Network::entry(coherence, tuple[symmetry]).load(Relaxed));
        }
    }

    /// Shares the error out among the entries. Gives the points by which their sum will move.
    #[inline(always)]
    fn share_out(self, error: f32, noise: u32, update: &mut Update, coming: &Slots) -> f32 {
        let coming = self.network.locator.filled(coming);
        let share = self.rule.rate * error / (coming.len() * SYMMETRIES * UNIT as usize) as f32;
        let mut dithers = each_symmetry(|symmetry| noise.wrapping_add(GOLDEN.wrapping_mul(symmetry as u32)));
        let mut moved = [0; SYMMETRIES];
        for (tuple, coming) in coming.iter().enumerate() {
            let steps = match self.coherence {
                Some(coherence) => {
                    coming.iter().for_each(|&slot| prefetch(coherence, slot));
                    coherent_steps(&mut update.coherence[tuple], error, share, dithers)
                }
                None => each_symmetry(|symmetry| rounded(share, dithers[symmetry])),
            };
            update.steps[tuple] = each_symmetry(|symmetry| steps[symmetry].clamp(i16::MIN.into(), i16::MAX.into()));
            moved = each_symmetry(|symmetry| moved[symmetry] + update.steps[tuple][symmetry]);
            dithers = each_symmetry(|symmetry| dithers[symmetry].wrapping_add(GOLDEN.wrapping_mul(SYMMETRIES as u32)));
        }
        (UNIT * moved.iter().sum::<i32>()) as f32
    }

    /// Another thread may have written an entry since it was read. One of the two updates is then lost, which is rare
    /// and does no harm.
    #[inline(always)]
    fn write(self, slots: &Slots, update: &Update, coming: &Slots) {
        let weights = self.network.weights.cells();
        let coming = self.network.locator.filled(coming);
        let unused = AtomicI16::new(0);
        for (tuple, (slots, coming)) in self.network.locator.filled(slots).iter().zip(coming).enumerate() {
            for symmetry in 0..SYMMETRIES {
                let slot = slots[symmetry];
                prefetch(weights, coming[symmetry]);
                if let Some(coherence) = self.coherence {
                    Network::entry(coherence, slot).store(update.coherence[tuple][symmetry], Relaxed);
                }
                let weight = Network::entry(weights, slot);
                let step = update.steps[tuple][symmetry] as i16;
                // Most steps are 0. Storing those too would take the weight out of the other cores' caches.
                select(step == 0, &unused, weight).store(weight.load(Relaxed).saturating_add(step), Relaxed);
            }
        }
    }
}

/// The steps of one tuple's weights, each at its own rate. Their coherence takes in the error.
#[inline(always)]
fn coherent_steps(
    coherence: &mut [u32; SYMMETRIES],
    error: f32,
    share: f32,
    dithers: [u32; SYMMETRIES],
) -> [i32; SYMMETRIES] {
    let mut steps = [0; SYMMETRIES];
    for symmetry in 0..SYMMETRIES {
        let old = Coherence(coherence[symmetry]);
        let parts = rounded(PARTS * share * old.rate(), dithers[symmetry]);
        coherence[symmetry] = old.after(error, parts, dithers[symmetry]).0;
        steps[symmetry] = old.carry(parts);
    }
    steps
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
