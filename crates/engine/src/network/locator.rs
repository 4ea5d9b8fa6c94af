//! Finds the entries of a board: one for each tuple in each of the board's eight symmetries.
#![allow(unsafe_code)]

use super::shape::{MAX_TUPLES, Shape, Tuple};

pub const SYMMETRIES: usize = 8;

/// By tuple and symmetry, a place in the network's table. Only [`Locator::locate`] fills them.
#[derive(Clone)]
#[repr(C, align(32))]
pub struct Slots([[u32; SYMMETRIES]; MAX_TUPLES]);

impl Default for Slots {
    fn default() -> Self {
        Self([[0; SYMMETRIES]; MAX_TUPLES])
    }
}

pub struct Locator {
    tuples: Vec<Reader>,
    #[cfg(target_arch = "x86_64")]
    avx2: Option<crate::cpu::Avx2>,
}

/// What it takes to read one tuple.
struct Reader {
    /// By symmetry, the cells whose ranks are the digits of an index, from the lowest. [`NO_CELL`] fills each up.
    cells: [[u8; 8]; SYMMETRIES],
    /// The same, for AVX2: its packing takes two symmetries from each half of this in turn.
    #[cfg(target_arch = "x86_64")]
    shuffles: [[u8; 8]; SYMMETRIES],
    length: usize,
    /// Where its entries begin in a stage.
    first_entry: u32,
}

/// A byte shuffle reads this as 0.
const NO_CELL: u8 = 0x80;

/// See [`slot`].
const SWAPPED: u32 = 0b1100;
const SWAP_SHIFT: i32 = 6;
const MIXED: u32 = 0x1FE0;
const MIX_SHIFT: i32 = 11;

/// Where an index stands in its tuple's table.
///
/// Learning waits for memory, so entries that are used together should share a cache line. The low two bits of the
/// first and third digits go to the bottom, beside those of the second: boards that differ only in small tiles are
/// then neighbours. And the high digits are mixed into the bits that choose a cache set, which would else crowd a few.
#[inline(always)]
pub fn slot(index: u32) -> u32 {
    let differing = (index ^ index >> SWAP_SHIFT) & SWAPPED;
    let swapped = index ^ differing ^ differing << SWAP_SHIFT;
    swapped ^ (swapped >> MIX_SHIFT & MIXED)
}

fn mirrored(cell: u8, symmetry: usize) -> u8 {
    let row = if symmetry & 1 == 0 { cell / 4 } else { 3 - cell / 4 };
    let column = if symmetry & 2 == 0 { cell % 4 } else { 3 - cell % 4 };
    if symmetry & 4 == 0 { 4 * row + column } else { 4 * column + row }
}

impl Reader {
    fn new(tuple: &Tuple, first_entry: u32) -> Self {
        // The middle of the board has the small tiles, which change with every move. So its cells are the low digits.
        let edges = |cell: &u8| u8::from(matches!(cell / 4, 0 | 3)) + u8::from(matches!(cell % 4, 0 | 3));
        let mut cells = tuple.cells().to_vec();
        cells.sort_by_key(edges);
        let in_symmetry =
            |symmetry| std::array::from_fn(|digit| cells.get(digit).map_or(NO_CELL, |&cell| mirrored(cell, symmetry)));
        Self {
            cells: std::array::from_fn(in_symmetry),
            #[cfg(target_arch = "x86_64")]
            shuffles: [0, 1, 4, 5, 2, 3, 6, 7].map(in_symmetry),
            length: cells.len(),
            first_entry,
        }
    }
}

impl Locator {
    pub fn new(shape: &Shape) -> Self {
        let mut tuples = Vec::new();
        let mut first_entry = 0;
        for tuple in shape.tuples() {
            tuples.push(Reader::new(tuple, first_entry));
            first_entry += tuple.entries() as u32;
        }
        Self {
            tuples,
            #[cfg(target_arch = "x86_64")]
            avx2: crate::cpu::Avx2::detect(),
        }
    }

    /// The slots that are filled.
    #[inline(always)]
    pub fn filled<'a>(&self, slots: &'a Slots) -> &'a [[u32; SYMMETRIES]] {
        &slots.0[..self.tuples.len().min(MAX_TUPLES)]
    }

    /// `stage` is where the entries of the board's stage begin.
    #[inline(always)]
    pub fn locate(&self, board: u64, stage: u32, slots: &mut Slots) {
        #[cfg(target_arch = "x86_64")]
        if self.avx2.is_some() {
            // SAFETY: `self.avx2` shows that the CPU has these instructions.
            return unsafe { self.locate_with_avx2(board, stage, slots) };
        }
        self.locate_plainly(board, stage, slots);
    }

    #[inline(never)]
    pub(super) fn locate_plainly(&self, board: u64, stage: u32, slots: &mut Slots) {
        let ranks: [u32; 16] = std::array::from_fn(|cell| (board >> (4 * cell)) as u32 & 15);
        for (tuple, slots) in self.tuples.iter().zip(&mut slots.0) {
            let mut indices = [0; SYMMETRIES];
            for digit in 0..tuple.length {
                for (index, cells) in indices.iter_mut().zip(&tuple.cells) {
                    *index |= ranks[usize::from(cells[digit] % 16)] << (4 * digit);
                }
            }
            *slots = indices.map(|index| stage + tuple.first_entry + slot(index));
        }
    }

    /// All eight symmetries of a tuple at once.
    #[cfg(target_arch = "x86_64")]
    #[inline]
    #[target_feature(enable = "avx2")]
    fn locate_with_avx2(&self, board: u64, stage: u32, slots: &mut Slots) {
        use std::arch::x86_64::*;
        use std::mem::transmute;

        let board = _mm256_set1_epi64x(board as i64);
        let nibble = _mm256_set1_epi8(15);
        let even_cells = _mm256_and_si256(board, nibble);
        let odd_cells = _mm256_and_si256(_mm256_srli_epi16::<4>(board), nibble);
        let ranks = _mm256_unpacklo_epi8(even_cells, odd_cells);
        let pairs_of_digits =
            |cells| _mm256_maddubs_epi16(_mm256_shuffle_epi8(ranks, cells), _mm256_set1_epi16(0x1001));
        for (tuple, slots) in self.tuples.iter().zip(&mut slots.0) {
            // SAFETY: any 32 bytes are valid as integers.
            let [first, second] = unsafe { transmute::<[[u8; 8]; 8], [__m256i; 2]>(tuple.shuffles) };
            let indices = _mm256_packus_epi16(pairs_of_digits(first), pairs_of_digits(second));

            let differing = _mm256_xor_si256(indices, _mm256_srli_epi32::<SWAP_SHIFT>(indices));
            let differing = _mm256_and_si256(differing, _mm256_set1_epi32(SWAPPED as i32));
            let both_places = _mm256_xor_si256(differing, _mm256_slli_epi32::<SWAP_SHIFT>(differing));
            let swapped = _mm256_xor_si256(indices, both_places);
            let mixed = _mm256_and_si256(_mm256_srli_epi32::<MIX_SHIFT>(swapped), _mm256_set1_epi32(MIXED as i32));
            let first_entry = _mm256_set1_epi32((stage + tuple.first_entry) as i32);
            let found = _mm256_add_epi32(_mm256_xor_si256(swapped, mixed), first_entry);
            // SAFETY: any 32 bytes are valid as integers.
            *slots = unsafe { transmute::<__m256i, [u32; SYMMETRIES]>(found) };
        }
    }
}
