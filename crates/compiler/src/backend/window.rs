//! A *window* is four cells that index a table: a row, a column or a 2×2 square.

use std::array::from_fn;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use engine::game::nibbles::{LINES, SLOT_MASK, SLOT_SHIFT, slots};
use engine::game::tile_value;

use super::analysis::RANKS;
use super::formula::Formulas;
use super::quad::{Instructions, Quad, by_lane};

/// The board is rearranged in six ways, each of which has up to four windows side by side. The first are the rows,
/// then come the columns, and then the squares that begin in an even or odd row and column.
#[rustfmt::skip]
const CELLS: [u16; 24] = [
    0x000F, 0x00F0, 0x0F00, 0xF000,
    0x1111, 0x2222, 0x4444, 0x8888,
    0x0033, 0x00CC, 0x3300, 0xCC00,
    0x0066,      0, 0x6600,      0,
    0x0330, 0x0CC0,      0,      0,
    0x0660,      0,      0,      0,
];

/// Its place among the [`Slots`] of the first board: 16 times its arrangement, plus its place in that.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Window(u8);

impl Window {
    pub const TOP_ROW: Self = Self(0);

    /// The first that holds these cells, of which there is at least one.
    pub fn around(cells: u16) -> Option<Self> {
        let number = CELLS.iter().position(|window| cells & !window == 0 && cells != 0)? as u8;
        Some(Self(16 * (number / 4) + number % 4))
    }

    pub fn is_line(self) -> bool {
        self.0 / 16 < 2
    }

    /// Where one of its cells is among the four.
    pub fn place_of(self, cell: u8) -> u8 {
        (CELLS[usize::from(self.0 / 16 * 4 + self.0 % 16)] & ((1 << cell) - 1)).count_ones() as u8
    }
}

/// Where each window of four boards is in a table: by arrangement, by board, and by window.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Slots([[u16; 16]; 8]);

impl Slots {
    #[inline(always)]
    pub fn find<I: Instructions>(&mut self, cpu: I, boards: I::Quad, with_squares: bool) {
        let transposed = swap(cpu, swap(cpu, boards, 12, 0x0000_F0F0_0000_F0F0), 24, 0x0000_0000_FF00_FF00);
        self.0[0] = slots_of(cpu, boards);
        self.0[1] = slots_of(cpu, transposed);
        if with_squares {
            for (arrangement, corner) in self.0[2..].iter_mut().zip([0, 1, 4, 5]) {
                *arrangement = slots_of(cpu, swap(cpu, boards.shr(4 * corner), 8, 0x0000_FF00_0000_FF00));
            }
        }
    }

    #[inline(always)]
    pub fn of(&self, Window(window): Window) -> [u16; 4] {
        // The mask spares a check of the bounds.
        let first = usize::from(window & 0x73);
        by_lane(|board| self.0.as_flattened()[first + 4 * board])
    }
}

/// Exchanges the bits of `mask` with those that lie `distance` above them.
#[inline(always)]
fn swap<I: Instructions>(cpu: I, bits: I::Quad, distance: u32, mask: u64) -> I::Quad {
    let differ = bits.xor(bits.shr(distance)).and(cpu.splat_bits(mask));
    bits.xor(differ).xor(differ.shl(distance))
}

/// [`slots`] of four boards.
#[inline(always)]
fn slots_of<I: Instructions>(cpu: I, boards: I::Quad) -> [u16; 16] {
    let mask = cpu.splat_bits(u64::from(SLOT_MASK) * 0x0001_0001_0001_0001);
    boards.xor(boards.shr(SLOT_SHIFT as u32).and(mask)).sixteenths()
}

/// A NaN, so that one test of a sum finds any entry that is still missing.
const MISSING: u64 = u64::MAX;

/// A function of a window, which is worked out for each four tiles when a game first reaches them.
///
/// A clone shares the entries. Threads may fill them at the same time, as they all write the same values.
#[derive(Clone)]
pub struct WindowTable {
    /// The bits of the values, by slot.
    pub entries: Arc<[AtomicU64; LINES]>,
    recipe: Arc<Recipe>,
}

struct Recipe {
    /// One formula of the cells 0 to 3.
    formula: Arc<Formulas>,
    /// By node: its value where all cells have one rank. That settles those of one cell, where most calls are.
    by_rank: Vec<[f64; RANKS]>,
}

impl WindowTable {
    pub fn new(formula: Arc<Formulas>, constants: &[f64]) -> Self {
        let entries: Arc<[AtomicU64]> = (0..LINES).map(|_| AtomicU64::new(MISSING)).collect();
        let values: [Vec<f64>; RANKS] =
            from_fn(|rank| formula.graph.evaluate(&[tile_value(rank as u8); 16], constants));
        let by_rank = formula.graph.ids().map(|id| from_fn(|rank| values[rank][id.index()])).collect();
        let recipe = Arc::new(Recipe { formula, by_rank });
        Self { entries: entries.try_into().expect("there is an entry for every slot"), recipe }
    }

    /// With a missing entry come those for all other tiles in its first cell, which share most of the work.
    pub fn fill(&self, slot: u16) {
        if self.entries[usize::from(slot)].load(Relaxed) != MISSING {
            return;
        }
        let others = slots(slot.into()) & !15;
        for (rank, value) in (0..).zip(self.recipe.by_first_rank(others)) {
            self.entries[slots(others | rank) as usize].store(value.to_bits(), Relaxed);
        }
    }
}

impl Recipe {
    /// `others` has the nibbles of the cells 1 to 3.
    fn by_first_rank(&self, others: u64) -> [f64; RANKS] {
        let graph = &self.formula.graph;
        let mut values: Vec<[f64; RANKS]> = Vec::with_capacity(self.by_rank.len());
        for (id, known) in graph.ids().zip(&self.by_rank) {
            let cells = graph.facts(id).cells;
            let at = |rank: usize| graph.node(id).apply(|operand| values[operand.index()][rank]);
            values.push(match cells {
                0 | 1 => *known,
                2 | 4 | 8 => [known[(others >> (4 * cells.trailing_zeros())) as usize % RANKS]; RANKS],
                _ if cells & 1 == 0 => [at(0); RANKS],
                _ => from_fn(at),
            });
        }
        values[self.formula.roots[0].index()]
    }
}
