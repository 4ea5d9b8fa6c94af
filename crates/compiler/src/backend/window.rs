//! A *window* is four cells that index a table: a row, a column or a 2×2 square.

use engine::game::nibbles::{SLOT_MASK, SLOT_SHIFT};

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

    /// The rows, and then the columns.
    pub fn lines() -> impl Iterator<Item = Self> {
        [0, 1, 2, 3, 16, 17, 18, 19].into_iter().map(Self)
    }

    pub fn is_line(self) -> bool {
        self.0 / 16 < 2
    }

    pub fn is_inner_line(self) -> bool {
        self.is_line() && matches!(self.0 % 16, 1 | 2)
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

/// [`engine::game::nibbles::slots`] of four boards.
#[inline(always)]
fn slots_of<I: Instructions>(cpu: I, boards: I::Quad) -> [u16; 16] {
    let mask = cpu.splat_bits(u64::from(SLOT_MASK) * 0x0001_0001_0001_0001);
    boards.xor(boards.shr(SLOT_SHIFT as u32).and(mask)).sixteenths()
}
