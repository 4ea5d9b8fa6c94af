//! The AVX2 kernel. A register holds four slid boards, as the sixteen lines that cross the slide: it assembles them,
//! tests them for legality and for the corner bonus, and finds their slots, all at once. The values are then fetched
//! by plain loads.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::hint::select_unpredictable as select;
use std::mem::{MaybeUninit, transmute};
use std::sync::LazyLock;

use super::{Kernel, Packed, Value};
use crate::cpu::Avx2;
use crate::game::nibbles::{self, LINES, SLOT_MASK, SLOT_SHIFT, line, slots, transpose};
use crate::game::{Spawn, Spawns};

#[derive(Clone, Copy)]
pub struct Vector<'a> {
    packed: Packed<'a>,
    slides: &'static [Slid; LINES],
    proof: Avx2,
}

/// A line slid to its start and to its end.
#[derive(Debug)]
#[repr(C, align(32))]
struct Slid {
    /// Standing upright as the first column of a board, which saves transposing.
    across: [u64; 2],
    slots: [u16; 2],
}

static SLIDES: LazyLock<Box<[Slid; LINES]>> = LazyLock::new(|| {
    nibbles::table(|slot| {
        let slid = nibbles::tables().slides[slot];
        Slid { across: slid.map(|slot| transpose(slots(slot.into()))), slots: slid }
    })
});

pub(super) fn build_table() {
    LazyLock::force(&SLIDES);
}

/// A spawn changes one of the four sliding lines. What the other three become is worked out once.
/// Lanes are: a 2 slid to the start, and to the end; a 4 slid to the start, and to the end.
struct Replies<'a> {
    cells: &'static [Cell; 16],
    /// The crossing lines before the slide.
    before: __m256i,
    lines: [Others<'a>; 4],
}

#[repr(C, align(128))]
struct Others<'a> {
    across: __m256i,
    value: __m256i,
    /// The slot and the table of the line that is left out.
    slot: u16,
    table: &'a [i64; LINES],
}

/// Four boards' slots and what is known of their values, in memory.
#[repr(C)]
struct Pending {
    known: [i64; 4],
    slots: [u16; 16],
}

impl<'a> Vector<'a> {
    #[inline]
    pub fn new(packed: Packed<'a>, proof: Avx2) -> Self {
        Self { packed, slides: &SLIDES, proof }
    }

    #[inline(always)]
    fn look_up(self, lines: u64) -> [&'static Slid; 4] {
        let slid = |index: usize| &self.slides[line(slots(lines), index)];
        [slid(0), slid(1), slid(2), slid(3)]
    }

    /// The two slides of one line, then those of another.
    #[inline(always)]
    fn upright(self, one: &Slid, other: &Slid) -> __m256i {
        // SAFETY: `self.proof` shows that the CPU has AVX2, and any 16 bytes are valid as integers.
        unsafe {
            _mm256_setr_m128i(transmute::<[u64; 2], __m128i>(one.across), transmute::<[u64; 2], __m128i>(other.across))
        }
    }

    /// Adds the corner bonus to `known`, or, where nothing moved, enough to stay below `ILLEGAL`.
    #[inline(always)]
    fn pending(self, across: __m256i, before: __m256i, known: __m256i) -> Pending {
        // SAFETY: `self.proof` shows that the CPU has AVX2, and any 32 bytes are valid as integers.
        unsafe {
            let mut known = _mm256_add_epi64(known, _mm256_slli_epi64::<61>(_mm256_cmpeq_epi64(across, before)));
            if self.packed.corner != 0 {
                known = _mm256_add_epi64(
                    known,
                    _mm256_and_si256(has_top_in_corner(across), _mm256_set1_epi64x(self.packed.corner)),
                );
            }
            Pending {
                known: transmute::<__m256i, [i64; 4]>(known),
                slots: transmute::<__m256i, [u16; 16]>(to_slots(across)),
            }
        }
    }

    #[inline(always)]
    fn finish(self, pending: &Pending, lane: usize) -> i64 {
        let value = |index: usize| self.packed.table(index)[usize::from(load(&pending.slots[4 * lane + index]))];
        load(&pending.known[lane]) + value(0) + value(1) + value(2) + value(3)
    }
}

/// A load that stays one. Reading a lane back from memory is cheaper than the extraction that the compiler prefers.
#[inline(always)]
fn load<T: Copy>(lane: &T) -> T {
    // SAFETY: a reference is aligned and valid to read.
    unsafe { std::ptr::read_volatile(lane) }
}

impl Kernel for Vector<'_> {
    type Position = u64;
    type Value = i64;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        self.proof.run(work)
    }

    #[inline(always)]
    fn evaluate(self, board: u64) -> i64 {
        self.packed.evaluate(board)
    }

    #[inline(always)]
    fn slides(self, board: u64) -> ([u64; 4], [i64; 4]) {
        let transposed_board = transpose(board);
        let (columns, rows) = (self.look_up(transposed_board), self.look_up(board));
        let part = |index: usize| self.upright(columns[index], rows[index]);
        // SAFETY: `self.proof` shows that the CPU has AVX2, and any 32 bytes are valid as integers.
        let (after, pending) = unsafe {
            let across = _mm256_or_si256(
                _mm256_or_si256(part(0), _mm256_slli_epi64::<4>(part(1))),
                _mm256_or_si256(_mm256_slli_epi64::<8>(part(2)), _mm256_slli_epi64::<12>(part(3))),
            );
            let before = _mm256_setr_m128i(_mm_set1_epi64x(board as i64), _mm_set1_epi64x(transposed_board as i64));
            let after = _mm256_blend_epi32::<0xF0>(across, transposed(across));
            (transmute::<__m256i, [u64; 4]>(after), self.pending(across, before, _mm256_setzero_si256()))
        };
        let along = |lines: [&Slid; 4], side: usize| {
            let value = |index: usize| self.packed.table(index)[usize::from(lines[index].slots[side])];
            value(0) + value(1) + value(2) + value(3)
        };
        let (up, down) = (self.finish(&pending, 0) + along(columns, 0), self.finish(&pending, 1) + along(columns, 1));
        let (left, right) = (self.finish(&pending, 2) + along(rows, 0), self.finish(&pending, 3) + along(rows, 1));
        (after, [up.max(i64::ILLEGAL), down.max(i64::ILLEGAL), left.max(i64::ILLEGAL), right.max(i64::ILLEGAL)])
    }

    #[inline(always)]
    fn replies(self, board: u64, vertical: bool, cells: Spawns, mut each: impl FnMut(Spawn, [i64; 2])) {
        // All vector work comes first. Its results have reached memory by the time that the loads want them.
        let replies = self.prepare(board, vertical);
        let mut begun = [const { MaybeUninit::<Reply>::uninit() }; 16];
        for two in cells.twos() {
            begun[two.cell()].write(self.begin(&replies, two));
        }
        for two in cells.twos() {
            // SAFETY: the loop above has written this entry.
            let Reply { pending, table, slots } = unsafe { begun[two.cell()].assume_init_ref() };
            let value = |lane: usize| self.finish(pending, lane) + table[usize::from(load(&slots[lane / 2][lane % 2]))];
            let better = |one: i64, other: i64| select(one > other, one, other).max(i64::ILLEGAL);
            each(two, [better(value(0), value(1)), better(value(2), value(3))]);
        }
    }
}

/// The four slides after a spawn on one cell, but for their loads.
#[repr(C, align(128))]
struct Reply<'a> {
    pending: Pending,
    /// The table of the spawn's line, and its slots by tile and side.
    table: &'a [i64; LINES],
    slots: [[u16; 2]; 2],
}

impl<'a> Vector<'a> {
    #[inline(always)]
    fn prepare(self, board: u64, vertical: bool) -> Replies<'a> {
        let (lines, crossing) = select(vertical, (transpose(board), board), (board, transpose(board)));
        let slid = self.look_up(lines);
        // SAFETY: `self.proof` shows that the CPU has AVX2.
        unsafe {
            let (mut parts, mut values) = ([_mm256_setzero_si256(); 4], [_mm256_setzero_si256(); 4]);
            for index in 0..4 {
                let value = |side: usize| self.packed.table(index)[usize::from(slid[index].slots[side])];
                values[index] = _mm256_broadcastsi128_si256(_mm_set_epi64x(value(1), value(0)));
                parts[index] =
                    _mm256_sll_epi64(self.upright(slid[index], slid[index]), _mm_cvtsi32_si128(4 * index as i32));
            }
            let value =
                _mm256_add_epi64(_mm256_add_epi64(values[0], values[1]), _mm256_add_epi64(values[2], values[3]));
            let across = _mm256_or_si256(_mm256_or_si256(parts[0], parts[1]), _mm256_or_si256(parts[2], parts[3]));
            macro_rules! without {
                ($index:literal) => {
                    Others {
                        across: _mm256_xor_si256(across, parts[$index]),
                        value: _mm256_sub_epi64(value, values[$index]),
                        slot: line(slots(lines), $index) as u16,
                        table: self.packed.table($index),
                    }
                };
            }
            let lines = [without!(0), without!(1), without!(2), without!(3)];
            Replies { cells: &CELLS[usize::from(vertical)], before: _mm256_set1_epi64x(crossing as i64), lines }
        }
    }

    #[inline(always)]
    fn begin(self, replies: &Replies<'a>, two: Spawn) -> Reply<'a> {
        let cell = &replies.cells[two.cell()];
        let others = &replies.lines[cell.index % 4];
        let with_two = &self.slides[usize::from(others.slot ^ cell.slots[0])];
        let with_four = &self.slides[usize::from(others.slot ^ cell.slots[1])];
        // SAFETY: `self.proof` shows that the CPU has AVX2, and any 32 bytes are valid as integers.
        let pending = unsafe {
            let own = _mm256_sllv_epi64(self.upright(with_two, with_four), transmute::<[u64; 4], __m256i>(cell.shift));
            let before = _mm256_or_si256(replies.before, transmute::<[u64; 4], __m256i>(cell.across));
            self.pending(_mm256_or_si256(others.across, own), before, others.value)
        };
        Reply { pending, table: others.table, slots: [with_two.slots, with_four.slots] }
    }
}

/// What a spawn on one cell does to the lines of one axis.
#[derive(Clone, Copy)]
#[repr(C, align(128))]
struct Cell {
    /// Its bit among the crossing lines, by lane.
    across: [u64; 4],
    /// How far its line lies from the first, in a crossing line.
    shift: [u64; 4],
    /// The number of its line.
    index: usize,
    /// What a 2 and a 4 change in that line's slot.
    slots: [u16; 2],
}

/// By whether the axis is vertical, then by cell.
static CELLS: [[Cell; 16]; 2] = {
    let mut cells = [[Cell { across: [0; 4], shift: [0; 4], index: 0, slots: [0; 2] }; 16]; 2];
    let mut number = 0;
    while number < 32 {
        let (vertical, row, column) = (number / 16, number / 4 % 4, number % 4);
        let (index, place) = if vertical == 1 { (column, row) } else { (row, column) };
        let (bit, across) = (1 << (4 * place), 1 << (16 * place + 4 * index));
        cells[vertical][number % 16] = Cell {
            across: [across, across, 2 * across, 2 * across],
            shift: [4 * index as u64; 4],
            index,
            slots: [slots(bit) as u16, slots(2 * bit) as u16],
        };
        number += 1;
    }
    cells
};

/// [`slots`] of sixteen lines.
#[inline]
#[target_feature(enable = "avx2")]
fn to_slots(lines: __m256i) -> __m256i {
    _mm256_xor_si256(
        lines,
        _mm256_and_si256(_mm256_srli_epi16::<SLOT_SHIFT>(lines), _mm256_set1_epi16(SLOT_MASK as i16)),
    )
}

/// [`transpose`] of four boards: nibbles swap within 2×2 blocks, and then the blocks, which are whole bytes.
#[inline]
#[target_feature(enable = "avx2")]
fn transposed(boards: __m256i) -> __m256i {
    let differ = _mm256_xor_si256(boards, _mm256_srli_epi64::<12>(boards));
    let swap = _mm256_and_si256(differ, _mm256_set1_epi32(0xF0F0));
    let boards = _mm256_xor_si256(_mm256_xor_si256(boards, swap), _mm256_slli_epi64::<12>(swap));
    let order = _mm_setr_epi8(0, 4, 2, 6, 1, 5, 3, 7, 8, 12, 10, 14, 9, 13, 11, 15);
    _mm256_shuffle_epi8(boards, _mm256_broadcastsi128_si256(order))
}

/// A mask of the boards on which no tile is larger than the largest in a corner. None of them may be empty.
#[inline]
#[target_feature(enable = "avx2")]
fn has_top_in_corner(boards: __m256i) -> __m256i {
    let nibble = _mm256_set1_epi8(15);
    let (even, odd) = (_mm256_and_si256(boards, nibble), _mm256_and_si256(_mm256_srli_epi16::<4>(boards), nibble));
    let spread = |cells, byte: i64| {
        const BYTES: i64 = 0x0101_0101_0101_0101;
        let (first, second) = (byte * BYTES, (byte + 8) * BYTES);
        _mm256_shuffle_epi8(cells, _mm256_setr_epi64x(first, second, first, second))
    };
    let corner = _mm256_max_epu8(
        _mm256_max_epu8(spread(even, 0), spread(odd, 1)),
        _mm256_max_epu8(spread(even, 6), spread(odd, 7)),
    );
    _mm256_cmpeq_epi64(_mm256_max_epu8(_mm256_max_epu8(even, odd), corner), corner)
}
