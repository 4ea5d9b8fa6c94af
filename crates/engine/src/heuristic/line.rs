//! All terms of one row or column, folded into a few small integer tables.

use std::array::from_fn;

use base::parameter::{Parameter, Values};

use super::formula::size;
use super::parameters::*;
use crate::game::nibbles::{LINES, slots};
use crate::game::{MAX_RANK, Rank, Size, USUAL_MAX_RANK};

const RANKS: usize = MAX_RANK as usize + 1;

/// A line's terms, as real numbers or as the evaluator's integers.
pub struct LineTerms<T = i64> {
    /// What a tile adds by itself, by its place in the line.
    alone: [[T; RANKS]; Size::LONGEST_LINE],
    /// What it adds beside the tile before it, gaps skipped.
    beside: [[T; RANKS]; RANKS],
    /// What a tile adds between two others, by the smaller of them.
    between: [[T; RANKS]; RANKS],
    /// The heights whose rises and falls monotonicity counts, with the size of its weight in them.
    height: [T; RANKS],
    /// The sign of monotonicity's weight.
    favours_order: bool,
    length: usize,
}

impl LineTerms<f64> {
    /// For a line of this `length` on such a board.
    pub fn new(weights: &Values, inner: bool, length: usize, board: Size) -> Self {
        // Equal tiles of a typed board can merge beyond the largest that a game builds.
        let top = if board.is_usual() { board.top_rank() } else { MAX_RANK.min(board.top_rank() + 4) };
        let middle = (length - 1) as f64 / 2.0;
        let factored =
            |weight: &Parameter, factor: &Parameter| weights.of(weight) * if inner { weights.of(factor) } else { 1.0 };
        let curve = |weight: f64, power: &Parameter| -> [f64; RANKS] {
            let power = weights.of(power);
            from_fn(|rank| if weight == 0.0 || rank > top.into() { 0.0 } else { weight * size(rank as Rank, power) })
        };
        let monotonicity = factored(&MONOTONICITY, &INNER_MONOTONICITY);
        let empty = factored(&EMPTY_CELLS, &INNER_EMPTY_CELLS);
        let mass = curve(factored(&TILE_MASS, &INNER_TILE_MASS), &TILE_MASS_POWER);
        let smooth = curve(factored(&SMOOTHNESS, &INNER_SMOOTHNESS), &SMOOTHNESS_POWER);
        let merges = curve(factored(&MERGES, &INNER_MERGES), &MERGES_POWER);
        let near = curve(weights.of(&NEAR_MERGES), &NEAR_MERGES_POWER);
        let trapped = curve(weights.of(&TRAPPED_TILES), &TRAPPED_TILES_POWER);
        let gradient = curve(weights.of(&GRADIENT), &GRADIENT_POWER);
        Self {
            alone: from_fn(|place| {
                from_fn(|rank| match rank {
                    _ if place >= length => 0.0,
                    0 => empty,
                    _ => (middle - place as f64) * gradient[rank] - mass[rank],
                })
            }),
            beside: from_fn(|a| {
                from_fn(|b| match (a.min(b), a.max(b)) {
                    (low, high) if low == 0 || high > top.into() => 0.0,
                    (low, high) if low == high => merges[low],
                    (low, high) => smooth[low] - smooth[high] + f64::from(low + 1 == high) * near[high],
                })
            }),
            between: from_fn(|tile| {
                from_fn(
                    |wall| {
                        if 0 < tile && tile < wall && wall <= top.into() { trapped[tile] - trapped[wall] } else { 0.0 }
                    },
                )
            }),
            height: curve(monotonicity.abs(), &MONOTONICITY_POWER),
            favours_order: monotonicity >= 0.0,
            length,
        }
    }

    /// No line's value is further from 0 than this.
    pub fn bound(&self) -> f64 {
        let most = |values: &[f64]| values.iter().fold(0.0, |most: f64, value| most.max(value.abs()));
        let (cells, dips) = (self.length as f64, ((self.length - 1) / 2) as f64);
        cells * most(self.alone.as_flattened())
            + (cells - 1.0) * most(self.beside.as_flattened())
            + dips * most(self.between.as_flattened())
            + dips * most(&self.height)
    }

    pub fn rounded(&self, round: impl Fn(f64) -> i64) -> LineTerms {
        LineTerms {
            alone: self.alone.map(|row| row.map(&round)),
            beside: self.beside.map(|row| row.map(&round)),
            between: self.between.map(|row| row.map(&round)),
            height: self.height.map(&round),
            favours_order: self.favours_order,
            length: self.length,
        }
    }
}

/// The first cells of a line, summed up.
#[derive(Clone, Copy, Default)]
struct Prefix {
    sum: i64,
    rise: i64,
    fall: i64,
    last_tile: usize,
    /// The ranks of the last cell, and of the one before it.
    last_cells: [usize; 2],
}

impl LineTerms {
    #[inline(always)]
    fn extend(&self, prefix: Prefix, place: usize, rank: usize) -> Prefix {
        let [last, before] = prefix.last_cells;
        let step = if place == 0 { 0 } else { self.height[rank] - self.height[last] };
        Prefix {
            sum: prefix.sum
                + self.alone[place][rank]
                + self.beside[prefix.last_tile][rank]
                + self.between[last][before.min(rank)],
            rise: prefix.rise + step.max(0),
            fall: prefix.fall - step.min(0),
            last_tile: if rank == 0 { prefix.last_tile } else { rank },
            last_cells: [rank, last],
        }
    }

    #[inline(always)]
    fn finish(&self, line: Prefix) -> i64 {
        let disorder = line.rise.min(line.fall);
        if self.favours_order { line.sum - disorder } else { line.sum + disorder }
    }

    pub fn value(&self, line: impl Iterator<Item = Rank>) -> i64 {
        let extend = |prefix, (place, rank)| self.extend(prefix, place, usize::from(rank));
        self.finish(line.enumerate().fold(Prefix::default(), extend))
    }

    /// Fills in the value of every line of nibbles. Lines share their prefixes, so each costs about one step.
    pub fn tabulate(&self, table: &mut [i64; LINES]) {
        // A line's first cell is its lowest nibble, so the table is filled from each line's far end.
        let mut mirrored = Self { ..*self };
        mirrored.alone[..4].reverse();
        crate::cpu::with_best_instructions(
            #[inline(always)]
            || {
                for a in 0..16 {
                    let one = mirrored.extend(Prefix::default(), 0, a);
                    for b in 0..16 {
                        let two = mirrored.extend(one, 1, b);
                        for c in 0..16 {
                            let three = mirrored.extend(two, 2, c);
                            let mut values = [0; 16];
                            for (d, value) in values.iter_mut().enumerate() {
                                *value = mirrored.finish(mirrored.extend(three, 3, d));
                            }
                            // Eight lines that differ only in their lowest three bits keep their order.
                            for half in [0, 8] {
                                let slot = slots((a << 12 | b << 8 | c << 4 | half) as u64) as usize;
                                table[slot..slot + 8].copy_from_slice(&values[half..half + 8]);
                            }
                        }
                    }
                }
            },
        );
    }

    /// No line of four cells is worth more than this.
    pub fn ceiling(&self) -> i64 {
        let most = |values: &[i64]| values.iter().copied().max().unwrap_or(0);
        self.alone[..4].iter().map(|place| most(&place[..=USUAL_MAX_RANK.into()])).sum::<i64>()
            + 3 * most(self.beside.as_flattened())
            + most(self.between.as_flattened())
            + if self.favours_order { 0 } else { most(&self.height) }
    }
}
