//! The greedy move, in two steps: ask for the entries of every afterstate, and later pick the best.
//!
//! Between the two, other games take their turns, and memory has time to answer.

use std::hint::select_unpredictable as select;

use super::Network;
use super::locator::Slots;
use crate::game::{Direction, nibbles};

#[derive(Clone, Copy, Default)]
pub struct Slide {
    pub after: u64,
    pub points: u32,
    direction: u8,
}

impl Slide {
    pub fn direction(self) -> Direction {
        Direction::ALL[usize::from(self.direction)]
    }
}

/// The legal slides of one board. It serves one network for all its life.
#[derive(Default)]
pub struct Choices {
    slots: [Slots; 4],
    slides: [Slide; 4],
    count: usize,
}

impl Choices {
    #[inline(always)]
    pub fn prepare(&mut self, network: &Network, board: u64) {
        let mut count = 0;
        for (direction, (after, points)) in (0..).zip(nibbles::slide_all(nibbles::tables(), board)) {
            self.slides[count % 4] = Slide { after, points, direction };
            count += usize::from(after != board);
        }
        self.count = count;
        for (slide, slots) in self.slides.iter().zip(&mut self.slots).take(count) {
            network.look_up(slide.after, slots);
        }
    }

    /// The first slide with the most points, its own and those to come.
    #[inline(always)]
    pub fn best(&self, network: &Network) -> Option<Slide> {
        self.best_with(network, |_| 0)
    }

    /// The same, with a bonus for each afterstate.
    #[inline(always)]
    pub fn best_with(&self, network: &Network, bonus: impl Fn(u64) -> i32) -> Option<Slide> {
        let mut best = 0;
        let mut most = i32::MIN;
        for place in 0..self.count.min(4) {
            let Slide { after, points, .. } = self.slides[place];
            let points = network.sum(&self.slots[place]).wrapping_add_unsigned(points).wrapping_add(bonus(after));
            best = select(points > most, place, best);
            most = most.max(points);
        }
        (self.count > 0).then_some(self.slides[best % 4])
    }
}
