//! The AVX2 kernel for a quick function. It slides four boards in one register, and has them all evaluated, as sorting
//! out those that did not move would cost more.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::hint::select_unpredictable as select;
use std::mem::{MaybeUninit, transmute};

use super::{Fault, Function};
use crate::cpu::Avx2;
use crate::game::nibbles::{self, SLOT_MASK, SLOT_SHIFT, Slides, facing, line, slots, transpose};
use crate::game::{Board, Spawn, Spawns};
use crate::heuristic::packed::avx2::transposed;
use crate::heuristic::{Kernel, Position, Real, Value};

#[derive(Clone, Copy)]
pub struct Quick<'a> {
    function: &'a dyn Function,
    slides: &'static Slides,
    fault: &'a Fault,
    proof: Avx2,
}

/// The boards whose slides are evaluated in one call, and those whose spawns are.
const SLID_TOGETHER: usize = 8;
const SPAWNED_TOGETHER: usize = 4;
/// Along one axis: a line has two at most.
const MOST_GAPS: usize = 8;

/// Up to `N` quads, which are four boards each, that wait for their values.
#[repr(C, align(32))]
struct Batch<const N: usize> {
    boards: [MaybeUninit<[u64; 4]>; N],
    values: [MaybeUninit<[f64; 4]>; N],
    count: usize,
}

struct Evaluated<'a> {
    boards: &'a [[u64; 4]],
    values: &'a [[f64; 4]],
}

impl<const N: usize> Batch<N> {
    #[inline(always)]
    fn new() -> Self {
        Self { boards: [const { MaybeUninit::uninit() }; N], values: [const { MaybeUninit::uninit() }; N], count: 0 }
    }

    #[inline(always)]
    fn push(&mut self, boards: __m256i) {
        self.boards[self.count].write(lanes(boards));
        self.values[self.count].write([0.0; 4]);
        self.count += 1;
    }

    #[inline(always)]
    fn evaluate(&mut self, function: &dyn Function) -> Evaluated<'_> {
        // SAFETY: `push` writes both entries before it counts them.
        let (boards, values) =
            unsafe { (self.boards[..self.count].assume_init_ref(), self.values[..self.count].assume_init_mut()) };
        function.values(boards.as_flattened(), values.as_flattened_mut());
        Evaluated { boards, values }
    }
}

/// Where in a batch the slides along one axis are. Neighbours in a sliding line make a *gap*. Wherever in it a tile
/// appears, the line slides alike, so each gap is one quad: a 2 slid to the start and to the end, and then a 4.
#[derive(Clone, Copy, Default)]
struct Axis {
    vertical: bool,
    /// The 2 on each gap's first cell, on a board whose rows are the sliding lines.
    gaps: u64,
    first_quad: usize,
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
    fn judged(self, evaluated: &Evaluated, quad: usize, before: __m256i) -> __m256d {
        let boards = &evaluated.boards[quad];
        let values = &evaluated.values[quad];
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

    /// By direction.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn slid_boards(self, board: u64) -> __m256i {
        let vertical = self.both_sides(slots(transpose(board)));
        let slid = from_slots(_mm256_setr_m128i(vertical, self.both_sides(slots(board))));
        _mm256_blend_epi32::<0x0F>(slid, transposed(slid))
    }

    /// The slides of at most `N` boards.
    #[inline]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn slide_together<const N: usize>(self, boards: &[u64], mut each: impl FnMut(usize, [u64; 4], [Real; 4])) {
        let mut batch = Batch::<N>::new();
        for &board in boards {
            batch.push(self.slid_boards(board));
        }
        let evaluated = batch.evaluate(self.function);
        for (quad, &board) in boards.iter().enumerate() {
            let values = self.judged(&evaluated, quad, _mm256_set1_epi64x(board as i64));
            each(quad, evaluated.boards[quad], reals(values));
        }
    }

    #[inline]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn push_gaps<const N: usize>(self, batch: &mut Batch<N>, board: u64, vertical: bool, cells: Spawns) -> Axis {
        let lines = slots(facing(board, vertical));
        let twos = facing(cells.twos().bits(), vertical);
        let axis = Axis { vertical, gaps: twos & !(twos << 4 & 0xFFF0_FFF0_FFF0_FFF0), first_quad: batch.count };
        let without_spawn = _mm256_broadcastsi128_si256(self.both_sides(lines));
        let is_vertical = _mm256_set1_epi64x(-i64::from(vertical));
        let mut rest = axis.gaps;
        while rest != 0 {
            let two = rest & rest.wrapping_neg();
            let index = rest.trailing_zeros() as usize / 16;
            let own =
                _mm_setr_epi32(self.slid(lines ^ slots(two), index), self.slid(lines ^ slots(two << 1), index), 0, 0);
            let shift = _mm_cvtsi32_si128(16 * index as i32);
            let others = _mm256_andnot_si256(_mm256_sll_epi64(_mm256_set1_epi64x(0xFFFF), shift), without_spawn);
            let slid = from_slots(_mm256_or_si256(others, _mm256_sll_epi64(_mm256_cvtepu16_epi64(own), shift)));
            batch.push(_mm256_blendv_epi8(slid, transposed(slid), is_vertical));
            rest ^= two;
        }
        axis
    }

    /// The values of the slides along one axis after a spawn on one cell, in the order of a gap's quad.
    #[inline]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn after_spawn(self, evaluated: &Evaluated, board: u64, axis: Axis, two: Spawn) -> __m256d {
        let code = select(axis.vertical, two.transposed(), two).code();
        let gaps_so_far = (axis.gaps << (63 - code)).count_ones() as usize;
        let spawned = _mm256_sllv_epi64(_mm256_set1_epi64x(two.bit() as i64), _mm256_setr_epi64x(0, 0, 1, 1));
        let before = _mm256_or_si256(_mm256_set1_epi64x(board as i64), spawned);
        self.judged(evaluated, axis.first_quad + gaps_so_far - 1, before)
    }

    #[inline]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn reply_along(self, board: u64, vertical: bool, cells: Spawns, mut each: impl FnMut(Spawn, [Real; 2])) {
        let mut batch = Batch::<MOST_GAPS>::new();
        let axis = self.push_gaps(&mut batch, board, vertical, cells);
        let evaluated = batch.evaluate(self.function);
        for two in cells.twos() {
            each(two, better_sides(self.after_spawn(&evaluated, board, axis, two)));
        }
    }

    /// The best replies on at most [`SPAWNED_TOGETHER`] boards, each given with its board's place in the list.
    #[inline]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn reply_together(self, boards: &[u64], mut each: impl FnMut(usize, Spawn, [Real; 2])) {
        let mut batch = Batch::<{ 2 * MOST_GAPS * SPAWNED_TOGETHER }>::new();
        let mut axes = [[Axis::default(); 2]; SPAWNED_TOGETHER];
        for (&board, [rows, columns]) in boards.iter().zip(&mut axes) {
            *rows = self.push_gaps(&mut batch, board, false, board.spawns());
            *columns = self.push_gaps(&mut batch, board, true, board.spawns());
        }
        let evaluated = batch.evaluate(self.function);
        for (index, (&board, &[rows, columns])) in boards.iter().zip(&axes).enumerate() {
            for two in board.spawns().twos() {
                let along_rows = self.after_spawn(&evaluated, board, Axis { vertical: false, ..rows }, two);
                let along_columns = self.after_spawn(&evaluated, board, Axis { vertical: true, ..columns }, two);
                each(index, two, better_sides(_mm256_max_pd(along_rows, along_columns)));
            }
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
        let mut slides = Default::default();
        // SAFETY: `self.proof` shows that the CPU has these instructions.
        unsafe { self.slide_together::<1>(&[board], |_, after, values| slides = (after, values)) };
        slides
    }

    #[inline(always)]
    fn slides_of_all(self, boards: &[u64], mut each: impl FnMut(usize, [u64; 4], [Real; 4])) {
        for (chunk, boards) in boards.chunks(SLID_TOGETHER).enumerate() {
            let each = |index, after, values| each(SLID_TOGETHER * chunk + index, after, values);
            // SAFETY: `self.proof` shows that the CPU has these instructions.
            unsafe { self.slide_together::<SLID_TOGETHER>(boards, each) }
        }
    }

    #[inline(always)]
    fn replies(self, board: u64, vertical: bool, cells: Spawns, each: impl FnMut(Spawn, [Real; 2])) {
        // SAFETY: `self.proof` shows that the CPU has these instructions.
        unsafe { self.reply_along(board, vertical, cells, each) }
    }

    #[inline(always)]
    fn best_replies(self, board: u64, mut each: impl FnMut(Spawn, [Real; 2])) {
        // SAFETY: `self.proof` shows that the CPU has these instructions.
        unsafe { self.reply_together(&[board], |_, two, best| each(two, best)) }
    }

    #[inline(always)]
    fn fold_best_replies<A: Copy>(
        self,
        boards: &[u64],
        results: &mut [A],
        dead: impl Fn(u64) -> Real + Copy,
        step: impl Fn(A, Spawn, [Real; 2]) -> A + Copy,
    ) {
        for (boards, results) in boards.chunks(SPAWNED_TOGETHER).zip(results.chunks_mut(SPAWNED_TOGETHER)) {
            let fold = |index: usize, two: Spawn, [after_two, after_four]: [Real; 2]| {
                let or_dead = |best, spawn| if best == Real::ILLEGAL { dead(boards[index].with(spawn)) } else { best };
                results[index] =
                    step(results[index], two, [or_dead(after_two, two), or_dead(after_four, two.as_four())]);
            };
            // SAFETY: `self.proof` shows that the CPU has these instructions.
            unsafe { self.reply_together(boards, fold) }
        }
    }
}

/// For a 2 and for a 4, from the values of a gap's quad.
#[inline]
#[target_feature(enable = "avx2")]
fn better_sides(values: __m256d) -> [Real; 2] {
    let [after_two, _, after_four, _] = reals(_mm256_max_pd(values, _mm256_permute_pd::<0b0101>(values)));
    [after_two, after_four]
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
