//! The AVX2 kernel for a quick function. It slides four boards in one register, and has them all evaluated, as sorting
//! out those that did not move would cost more.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::hint::select_unpredictable as select;
use std::mem::transmute;

use super::{Fault, Function};
use crate::cpu::Avx2;
use crate::game::nibbles::{self, SLOT_MASK, SLOT_SHIFT, Slides, facing, line, slots, transpose};
use crate::game::{Board, Spawn, Spawns};
use crate::heuristic::{Kernel, Real};

#[derive(Clone, Copy)]
pub struct Quick<'a> {
    function: &'a dyn Function,
    slides: &'static Slides,
    fault: &'a Fault,
    proof: Avx2,
}

/// `N` times four boards, and their values.
#[repr(C, align(32))]
struct Batch<const N: usize> {
    boards: [[u64; 4]; N],
    values: [[f64; 4]; N],
}

impl<const N: usize> Batch<N> {
    #[inline(always)]
    fn new() -> Self {
        Self { boards: [[0; 4]; N], values: [[0.0; 4]; N] }
    }

    #[inline(always)]
    fn evaluate(&mut self, function: &dyn Function, count: usize) {
        function.values(self.boards[..count].as_flattened(), self.values[..count].as_flattened_mut());
    }
}

impl<'a> Quick<'a> {
    /// `None` unless both the function and the CPU suit this kernel.
    #[inline(always)]
    pub(super) fn new(function: &'a dyn Function, fault: &'a Fault) -> Option<Self> {
        let proof = Avx2::detect().filter(|_| function.is_quick() && !function.adds_points())?;
        Some(Self { function, slides: &nibbles::tables().slides, fault, proof })
    }

    /// The slots of a line slid to its start and to its end, in one word.
    #[inline(always)]
    fn slid(self, slots: u64, index: usize) -> i32 {
        let [to_start, to_end] = self.slides[line(slots, index)];
        (u32::from(to_start) | u32::from(to_end) << 16) as i32
    }

    /// The slots of four lines slid to their start, and of the same slid to their end.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn both_sides(self, slots: u64) -> __m128i {
        let by_line =
            _mm_setr_epi32(self.slid(slots, 0), self.slid(slots, 1), self.slid(slots, 2), self.slid(slots, 3));
        _mm_shuffle_epi8(by_line, _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15))
    }

    /// The values as a search takes them, with `ILLEGAL` where a board is still what it was `before`.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn judged(self, boards: &[u64; 4], values: &[f64; 4], before: __m256i) -> __m256d {
        let unmoved = _mm256_castsi256_pd(_mm256_cmpeq_epi64(register(*boards), before));
        let mut judged = _mm256_castsi256_pd(register(values.map(f64::to_bits)));
        let sizes = _mm256_andnot_pd(_mm256_set1_pd(-0.0), judged);
        let unusual = _mm256_andnot_pd(unmoved, _mm256_cmp_pd::<_CMP_NLE_UQ>(sizes, _mm256_set1_pd(Real::LIMIT)));
        if _mm256_movemask_pd(unusual) != 0 {
            judged = _mm256_castsi256_pd(register(self.checked(boards, values, _mm256_movemask_pd(unusual))));
        }
        _mm256_blendv_pd(judged, _mm256_set1_pd(f64::NEG_INFINITY), unmoved)
    }

    /// The bits of the values, of which those in the set `lanes` have gone through [`Fault::check`].
    #[cold]
    fn checked(self, boards: &[u64; 4], values: &[f64; 4], lanes: i32) -> [u64; 4] {
        let checked = |lane: usize| self.fault.check(values[lane], Board::from_nibbles(boards[lane])).0;
        std::array::from_fn(|lane| if lanes >> lane & 1 == 1 { checked(lane) } else { values[lane] }.to_bits())
    }

    #[inline]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn four_slides(self, board: u64) -> ([u64; 4], [Real; 4]) {
        let vertical = self.both_sides(slots(transpose(board)));
        let slid = from_slots(_mm256_setr_m128i(vertical, self.both_sides(slots(board))));
        let mut batch = Batch::<1>::new();
        batch.boards[0] = lanes(_mm256_blend_epi32::<0x0F>(slid, transposed(slid)));
        batch.evaluate(self.function, 1);
        let values = self.judged(&batch.boards[0], &batch.values[0], _mm256_set1_epi64x(board as i64));
        (batch.boards[0], reals(values))
    }

    /// Neighbours in a sliding line make a *gap*. Wherever in it a tile appears, the line slides alike, so each gap is
    /// evaluated once. Its lanes are: a 2 slid to the start, and to the end; a 4 slid to the start, and to the end.
    #[inline]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn replies_by_gap(self, board: u64, vertical: bool, cells: Spawns, mut each: impl FnMut(Spawn, [Real; 2])) {
        let lines = slots(facing(board, vertical));
        let twos = facing(cells.twos().bits(), vertical);
        let gaps = twos & !(twos << 4 & 0xFFF0_FFF0_FFF0_FFF0);
        let without_spawn = _mm256_broadcastsi128_si256(self.both_sides(lines));
        let is_vertical = _mm256_set1_epi64x(-i64::from(vertical));

        // A line has two gaps at most.
        let mut batch = Batch::<8>::new();
        let mut count = 0;
        let mut rest = gaps;
        while rest != 0 {
            let two = rest & rest.wrapping_neg();
            let index = rest.trailing_zeros() as usize / 16;
            let own =
                _mm_setr_epi32(self.slid(lines ^ slots(two), index), self.slid(lines ^ slots(two << 1), index), 0, 0);
            let shift = _mm_cvtsi32_si128(16 * index as i32);
            let others = _mm256_andnot_si256(_mm256_sll_epi64(_mm256_set1_epi64x(0xFFFF), shift), without_spawn);
            let slid = from_slots(_mm256_or_si256(others, _mm256_sll_epi64(_mm256_cvtepu16_epi64(own), shift)));
            batch.boards[count % 8] = lanes(_mm256_blendv_epi8(slid, transposed(slid), is_vertical));
            count += 1;
            rest ^= two;
        }
        batch.evaluate(self.function, count);

        for two in cells.twos() {
            let code = select(vertical, two.transposed(), two).code();
            let gap = ((gaps << (63 - code)).count_ones() as usize).wrapping_sub(1) % 8;
            let spawned = _mm256_sllv_epi64(_mm256_set1_epi64x(two.bit() as i64), _mm256_setr_epi64x(0, 0, 1, 1));
            let before = _mm256_or_si256(_mm256_set1_epi64x(board as i64), spawned);
            let values = self.judged(&batch.boards[gap], &batch.values[gap], before);
            let [after_two, _, after_four, _] = reals(_mm256_max_pd(values, _mm256_permute_pd::<0b0101>(values)));
            each(two, [after_two, after_four]);
        }
    }
}

impl Kernel for Quick<'_> {
    type Position = u64;
    type Value = Real;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        self.proof.run(work)
    }

    fn evaluate(self, board: u64) -> Real {
        let board = Board::from_nibbles(board);
        self.fault.check(self.function.value(board), board)
    }

    #[inline(always)]
    fn slides(self, board: u64) -> ([u64; 4], [Real; 4]) {
        // SAFETY: `self.proof` shows that the CPU has these instructions.
        unsafe { self.four_slides(board) }
    }

    #[inline(always)]
    fn replies(self, board: u64, vertical: bool, cells: Spawns, each: impl FnMut(Spawn, [Real; 2])) {
        // SAFETY: `self.proof` shows that the CPU has these instructions.
        unsafe { self.replies_by_gap(board, vertical, cells, each) }
    }
}

#[inline(always)]
fn register(lanes: [u64; 4]) -> __m256i {
    // SAFETY: any 32 bytes are valid as integers.
    unsafe { transmute::<[u64; 4], __m256i>(lanes) }
}

#[inline(always)]
fn lanes(register: __m256i) -> [u64; 4] {
    // SAFETY: any 32 bytes are valid as integers.
    unsafe { transmute::<__m256i, [u64; 4]>(register) }
}

#[inline(always)]
fn reals(register: __m256d) -> [Real; 4] {
    // SAFETY: a `Real` is an `f64`, for which any bits are valid.
    unsafe { transmute::<__m256d, [Real; 4]>(register) }
}

/// [`slots`] of sixteen lines, which undoes itself.
#[inline]
#[target_feature(enable = "avx2")]
fn from_slots(lines: __m256i) -> __m256i {
    let mixed = _mm256_and_si256(_mm256_srli_epi16::<SLOT_SHIFT>(lines), _mm256_set1_epi16(SLOT_MASK as i16));
    _mm256_xor_si256(lines, mixed)
}

/// Four boards transposed: nibbles swap within 2×2 blocks, and then the blocks, which are whole bytes.
#[inline]
#[target_feature(enable = "avx2")]
fn transposed(boards: __m256i) -> __m256i {
    let differ = _mm256_xor_si256(boards, _mm256_srli_epi64::<12>(boards));
    let swap = _mm256_and_si256(differ, _mm256_set1_epi32(0xF0F0));
    let boards = _mm256_xor_si256(_mm256_xor_si256(boards, swap), _mm256_slli_epi64::<12>(swap));
    let order = _mm_setr_epi8(0, 4, 2, 6, 1, 5, 3, 7, 8, 12, 10, 14, 9, 13, 11, 15);
    _mm256_shuffle_epi8(boards, _mm256_broadcastsi128_si256(order))
}
