//! Solves a formation backwards, one layer at a time.
//!
//! A slide keeps the sum of the tiles, and a new tile raises it by 2 or 4. So a board after a slide needs only the two
//! layers above it, and a board before a slide only its own layer.

use std::hint::select_unpredictable;
use std::sync::Mutex;

use engine::game::nibbles::{self, LINES, line, table, transpose};
use engine::game::{Direction, Odds, Spawns};
use engine::host::Host;

use crate::index::{Index, OUTSIDE};
use crate::{Formation, Risk};

/// A risk for each slot of a layer, and after the last one [`Risk::LOST`], for all boards outside the formation.
#[derive(Clone)]
pub struct Layer(Vec<Risk>);

impl Layer {
    pub fn lost(size: usize) -> Self {
        Self(vec![Risk::LOST; size + 1])
    }

    pub fn risks(&self) -> &[Risk] {
        &self.0[..self.0.len() - 1]
    }

    pub fn risks_mut(&mut self) -> &mut [Risk] {
        self.0.split_last_mut().map_or(&mut [], |(_, risks)| risks)
    }

    /// Keeps the memory, and whatever stands in it.
    fn resize(&mut self, size: usize) {
        self.0.resize(size + 1, Risk::LOST);
        self.0[size] = Risk::LOST;
    }

    #[inline(always)]
    fn at(&self, slot: usize) -> Risk {
        self.0[slot.min(self.0.len() - 1)]
    }
}

pub struct Solver<'a> {
    formation: &'a Formation,
    index: &'a Index,
    host: &'a dyn Host,
    /// With the player to move: the layers that a new 2 and a new 4 lead to.
    above: [Layer; 2],
    /// For left and right, by line: the place in its run of that bottom row once it has slid.
    slid_places: [Box<[u32; LINES]>; 2],
    /// For up and down, by a column's bottom cell and then its upper ones: the board that has only that column, slid, at its left.
    slid_columns: [Box<[u64; LINES]>; 2],
}

impl<'a> Solver<'a> {
    /// For the formation's highest layer, above which all is lost.
    pub fn new(formation: &'a Formation, index: &'a Index, host: &'a dyn Host) -> Self {
        let slid = |board: u64, direction| nibbles::slide(board, direction).0;
        let slid_places = SIDEWAYS.map(|side| table(|line| index.place_in_run(slid(line as u64, side) as u16) as u32));
        let slid_columns = [Direction::Up, Direction::Down]
            .map(|direction| table(|cells| slid(transpose((cells as u16).rotate_right(4).into()), direction)));
        Self { formation, index, host, above: [Layer::lost(0), Layer::lost(0)], slid_places, slid_columns }
    }

    /// The risks of the boards after a slide. A board that no slide can give is lost.
    pub fn average_spawns(&self, layer: usize, after: &mut Layer) {
        after.resize(self.index.size(layer));
        self.for_each_run(layer, after, |upper, bottoms, _, risks| self.average_run(layer, upper, bottoms, risks));
    }

    /// Takes the best slide on every board of this layer, which makes the solver ready for the layer below.
    pub fn choose_slides(&mut self, layer: usize, after: &Layer) {
        let mut before = std::mem::replace(&mut self.above[1], Layer::lost(0));
        before.resize(self.index.size(layer));
        self.for_each_run(layer, &mut before, |upper, bottoms, start, risks| {
            self.choose_in_run(layer, after, upper, bottoms, start, risks);
        });
        self.above.swap(0, 1);
        self.above[0] = before;
    }

    /// On all threads. `work` gets a run's upper rows, its bottom rows, its first slot, and its part of `risks`.
    fn for_each_run(&self, layer: usize, risks: &mut Layer, work: impl Fn(u64, &[u16], usize, &mut [Risk]) + Sync) {
        let queue = Mutex::new((self.index.blocks(layer), 0, risks.risks_mut()));
        let next = || {
            let (blocks, start, rest) = &mut *queue.lock().ok()?;
            let block = blocks.next()?;
            *start += block.size;
            Some((block, *start - block.size, rest.split_off_mut(..block.size)?))
        };
        self.host.on_threads(&|_| {
            while let Some((block, first, risks)) = next() {
                let mut done = 0;
                for (upper, bottoms) in self.index.runs(block) {
                    work(upper, bottoms, first + done, &mut risks[done..done + bottoms.len()]);
                    done += bottoms.len();
                }
            }
        });
    }

    fn average_run(&self, layer: usize, upper: u64, bottoms: &[u16], risks: &mut [Risk]) {
        let Self { formation, index, above, .. } = self;
        let upper_gaps = gaps(upper) & UPPER_ROWS;
        risks.fill(Risk::LOST);
        if !is_slid(upper_gaps, UPPER_ROWS) {
            return;
        }
        // A new tile in the upper rows leads all boards of this run to one other run, each to its own place.
        let mut sums = [0.0; LONGEST_RUN];
        let sums = &mut sums[..bottoms.len()];
        for two in Spawns::on_empty(upper | !UPPER_ROWS).twos() {
            for (rise, spawn) in [(1, two), (2, two.as_four())] {
                let start = index.start_of_run(upper | spawn.bit(), layer + rise);
                let tenths = spawn.weight(Odds::USUAL) as f32;
                match above[rise - 1].risks().get(start..start + bottoms.len()) {
                    Some(next) => sums.iter_mut().zip(next).for_each(|(sum, risk)| *sum += tenths * risk.squared()),
                    None => sums.iter_mut().for_each(|sum| *sum += tenths * Risk::LOST.squared()),
                }
            }
        }
        let starts = [1, 2].map(|rise| index.start_of_run(upper, layer + rise));
        let may_be_reached = 2 * layer >= formation.goal as usize;
        for ((risk, &bottom), &(mut sum)) in risks.iter_mut().zip(bottoms).zip(&*sums) {
            let board = upper | u64::from(bottom) << 48;
            let gaps = gaps(board);
            if gaps == 0 || !is_slid(gaps, u64::MAX) {
                continue;
            }
            for two in Spawns::on_empty(board | UPPER_ROWS).twos() {
                for (rise, spawn) in [(1, two), (2, two.as_four())] {
                    let slot = starts[rise - 1] + index.place_in_run(((board | spawn.bit()) >> 48) as u16);
                    sum += spawn.weight(Odds::USUAL) as f32 * above[rise - 1].at(slot).squared();
                }
            }
            let is_reached = may_be_reached && formation.is_reached(board);
            *risk = if is_reached { Risk::NONE } else { Risk::from_squared(sum / (10 * count(gaps)) as f32) };
        }
    }

    fn choose_in_run(
        &self,
        layer: usize,
        after: &Layer,
        upper: u64,
        bottoms: &[u16],
        start: usize,
        risks: &mut [Risk],
    ) {
        let index = self.index;
        // A slide that changes nothing is no move.
        let offer = |risks: &mut [Risk], slots: &[usize]| {
            for ((risk, &slot), own) in risks.iter_mut().zip(slots).zip(start..) {
                *risk = after.at(select_unpredictable(slot == own, OUTSIDE, slot)).min(*risk);
            }
        };
        let slots = &mut [0; LONGEST_RUN][..bottoms.len()];
        risks.fill(Risk::LOST);

        // Left and right, each row slides by itself. So the whole run goes to one other run.
        for (side, places) in SIDEWAYS.into_iter().zip(&self.slid_places) {
            let other = index.start_of_run(nibbles::slide(upper, side).0, layer);
            if other < OUTSIDE {
                slots
                    .iter_mut()
                    .zip(bottoms)
                    .for_each(|(slot, &bottom)| *slot = other + places[usize::from(bottom)] as usize);
                offer(risks, slots);
            }
        }

        let columns = [0, 1, 2, 3].map(|column| line(transpose(upper), column) << 4 & (LINES - 16));
        let locked = index.locked & UPPER_ROWS;
        for slid_columns in &self.slid_columns {
            let slid = |bottom: u16| {
                let column = |at: usize| slid_columns[columns[at] | usize::from(bottom >> (4 * at) & 15)] << (4 * at);
                column(0) | column(1) | column(2) | column(3)
            };
            // If a locked tile shifts even above a wall, it does so above any bottom row.
            if slid(WALL) & locked == upper & locked {
                slots.iter_mut().zip(bottoms).for_each(|(slot, &bottom)| *slot = index.slot(slid(bottom), layer));
                offer(risks, slots);
            }
        }
    }
}

const SIDEWAYS: [Direction; 2] = [Direction::Left, Direction::Right];

/// No row has more fillings of one sum.
const LONGEST_RUN: usize = 128;

const UPPER_ROWS: u64 = u64::MAX >> 16;

/// A bottom row that merges with nothing.
const WALL: u16 = 0xDDDD;

/// The lowest bit of each empty cell.
#[inline(always)]
fn gaps(board: u64) -> u64 {
    Spawns::on_empty(board).twos().bits()
}

/// The number of gaps, if some cell has a tile.
#[inline(always)]
fn count(gaps: u64) -> u32 {
    (gaps.wrapping_mul(0x1111_1111_1111_1111) >> 60) as u32
}

/// Whether, within these `cells`, all tiles lie against one of the walls.
#[inline(always)]
fn is_slid(gaps: u64, cells: u64) -> bool {
    const HAS_A_RIGHT_NEIGHBOUR: u64 = 0x0111_0111_0111_0111;
    let tiles = !gaps & 0x1111_1111_1111_1111 & cells;
    let left = gaps & tiles >> 4 & HAS_A_RIGHT_NEIGHBOUR;
    let right = tiles & gaps >> 4 & HAS_A_RIGHT_NEIGHBOUR;
    let (up, down) = (gaps & tiles >> 16, tiles & gaps >> 16);
    (left == 0) | (right == 0) | (up == 0) | (down == 0)
}
