//! Four words in one AVX2 register.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, BitAnd, BitOr, BitXor, Sub};

use super::quad::{Instructions, Quad};
use crate::cpu::Avx2;
use crate::game::nibbles::{SLOT_MASK, SLOT_SHIFT};

/// Only an [`Avx2`] makes one, so having one is proof that the CPU has these instructions.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Register(__m256i);

impl Instructions for Avx2 {
    type Quad = Register;

    const CHOOSES_IN_QUADS: bool = true;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        self.run(work)
    }

    #[inline(always)]
    fn quad(self, lanes: [u64; 4]) -> Register {
        // SAFETY: any 32 bytes are valid as integers.
        Register(unsafe { transmute::<[u64; 4], __m256i>(lanes) })
    }

    #[inline(always)]
    fn pairs(self, first: [u64; 2], second: [u64; 2]) -> Register {
        // SAFETY: `self` shows that the CPU has AVX2, and any 16 bytes are valid as integers.
        Register(unsafe {
            _mm256_setr_m128i(transmute::<[u64; 2], __m128i>(first), transmute::<[u64; 2], __m128i>(second))
        })
    }

    #[inline(always)]
    fn widen_bytes(self, bytes: &[u8; 16]) -> Register {
        // SAFETY: `self` shows that the CPU has AVX2, and any 16 bytes are valid as integers.
        Register(unsafe { _mm256_cvtepu8_epi16(transmute::<[u8; 16], __m128i>(*bytes)) })
    }

    #[inline(always)]
    fn widen_words(self, words: &[u16; 4]) -> Register {
        // SAFETY: `self` shows that the CPU has AVX2, and any 8 bytes are valid as an integer.
        Register(unsafe { _mm256_cvtepu16_epi64(_mm_cvtsi64_si128(transmute::<[u16; 4], i64>(*words))) })
    }

    #[inline(always)]
    fn by_side(self, [a, b, c, d]: [&[u16; 2]; 4], [e, f, g, h]: [&[u16; 2]; 4]) -> Register {
        // SAFETY: `self` shows that the CPU has AVX2, and any 4 bytes are valid as an integer.
        Register(unsafe {
            let both = |line: &[u16; 2]| transmute::<[u16; 2], i32>(*line);
            let lines = _mm256_setr_epi32(both(a), both(b), both(c), both(d), both(e), both(f), both(g), both(h));
            let order = _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15);
            _mm256_shuffle_epi8(lines, _mm256_broadcastsi128_si256(order))
        })
    }
}

macro_rules! by_lane {
    ($($operator:ident, $method:ident, $instruction:ident;)*) => {$(
        impl $operator for Register {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: `self` shows that the CPU has AVX2.
                Self(unsafe { $instruction(self.0, other.0) })
            }
        }
    )*};
}

by_lane! {
    Add, add, _mm256_add_epi64;
    Sub, sub, _mm256_sub_epi64;
    BitAnd, bitand, _mm256_and_si256;
    BitOr, bitor, _mm256_or_si256;
    BitXor, bitxor, _mm256_xor_si256;
}

// SAFETY: a register is four words.
unsafe impl Quad for Register {
    #[inline(always)]
    fn lanes(self) -> [u64; 4] {
        // SAFETY: any 32 bytes are valid as integers.
        unsafe { transmute::<__m256i, [u64; 4]>(self.0) }
    }

    #[inline(always)]
    fn pair_twice(self, last: bool) -> Self {
        // SAFETY: `self` shows that the CPU has AVX2.
        Self(unsafe {
            if last { _mm256_permute4x64_epi64::<0xEE>(self.0) } else { _mm256_permute4x64_epi64::<0x44>(self.0) }
        })
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        // SAFETY: `self` shows that the CPU has AVX2.
        Self(unsafe { _mm256_cmpeq_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn shifted(self, bits: Self) -> Self {
        // SAFETY: `self` shows that the CPU has AVX2.
        Self(unsafe { _mm256_sllv_epi64(self.0, bits.0) })
    }

    #[inline(always)]
    fn without(self, mask: Self) -> Self {
        // SAFETY: `self` shows that the CPU has AVX2.
        Self(unsafe { _mm256_andnot_si256(mask.0, self.0) })
    }

    #[inline(always)]
    fn signs(self) -> u32 {
        // SAFETY: `self` shows that the CPU has AVX2.
        unsafe { _mm256_movemask_pd(_mm256_castsi256_pd(self.0)) as u32 }
    }

    #[inline(always)]
    fn transposed(self) -> Self {
        // SAFETY: `self` shows that the CPU has AVX2.
        Self(unsafe { transposed(self.0) })
    }

    #[inline(always)]
    fn if_top_in_corner(self, boards: Self) -> Self {
        // SAFETY: `self` shows that the CPU has AVX2.
        self & Self(unsafe { has_top_in_corner(boards.0) })
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        // SAFETY: `self` shows that the CPU has AVX2.
        Self(unsafe { _mm256_castpd_si256(_mm256_max_pd(_mm256_castsi256_pd(self.0), _mm256_castsi256_pd(other.0))) })
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        // SAFETY: `self` shows that the CPU has AVX2.
        Self(unsafe { _mm256_castpd_si256(_mm256_min_pd(_mm256_castsi256_pd(self.0), _mm256_castsi256_pd(other.0))) })
    }

    #[inline(always)]
    fn is_below(self, other: Self) -> Self {
        // SAFETY: `self` shows that the CPU has AVX2.
        Self(unsafe {
            _mm256_castpd_si256(_mm256_cmp_pd::<_CMP_LT_OQ>(_mm256_castsi256_pd(self.0), _mm256_castsi256_pd(other.0)))
        })
    }

    #[inline(always)]
    fn max_of_pairs(self) -> Self {
        // SAFETY: `self` shows that the CPU has AVX2.
        self.max(Self(unsafe { _mm256_shuffle_epi32::<0b01_00_11_10>(self.0) }))
    }

    #[inline(always)]
    fn slots(self) -> Self {
        // SAFETY: `self` shows that the CPU has AVX2.
        self ^ Self(unsafe {
            _mm256_and_si256(_mm256_srli_epi16::<SLOT_SHIFT>(self.0), _mm256_set1_epi16(SLOT_MASK as i16))
        })
    }

    #[inline(always)]
    fn first_pair_then(self, other: Self) -> Self {
        // SAFETY: `self` shows that the CPU has AVX2.
        Self(unsafe { _mm256_blend_epi32::<0xF0>(self.0, other.0) })
    }
}

/// Four boards transposed: nibbles swap within 2×2 blocks, and then the blocks, which are whole bytes.
#[inline]
#[target_feature(enable = "avx2")]
pub fn transposed(boards: __m256i) -> __m256i {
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
