//! Four `f64`s in one AVX2 register.
#![allow(unsafe_code)]

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute;
use std::sync::atomic::AtomicU64;

use engine::cpu::Avx2;
use engine::game::nibbles::LINES;

use super::{Instructions, Quad};

/// Only an [`Avx2`] makes one, so having one is proof that the CPU has these instructions.
#[derive(Clone, Copy)]
pub struct Vector(__m256d);

impl Instructions for Avx2 {
    type Quad = Vector;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        self.run(work)
    }

    #[inline(always)]
    fn quad(self, lanes: [f64; 4]) -> Vector {
        // SAFETY: both types are four `f64`s.
        Vector(unsafe { transmute::<[f64; 4], __m256d>(lanes) })
    }

    #[inline(always)]
    fn gather(self, entries: &[AtomicU64; LINES], slots: [u16; 4]) -> Vector {
        // SAFETY: `self` shows that the CPU has AVX2.
        Vector(unsafe {
            _mm256_setr_m128d(load_two(entries, slots[0], slots[1]), load_two(entries, slots[2], slots[3]))
        })
    }
}

/// The compiler would take an atomic load through an integer register, which is slower.
#[inline]
#[target_feature(enable = "avx2")]
fn load_two(entries: &[AtomicU64; LINES], first: u16, second: u16) -> __m128d {
    let both;
    // SAFETY: any `u16` is an index of `entries`, and an aligned load of 8 bytes is a relaxed atomic load on x86-64.
    unsafe {
        asm!(
            "vmovsd {both}, [{entries} + 8 * {first}]",
            "vmovhpd {both}, {both}, [{entries} + 8 * {second}]",
            both = out(xmm_reg) both,
            entries = in(reg) entries,
            first = in(reg) usize::from(first),
            second = in(reg) usize::from(second),
            options(readonly, nostack, preserves_flags),
        );
    }
    both
}

macro_rules! of_two {
    ($($method:ident: |$a:ident, $b:ident| $value:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            let ($a, $b) = (self.0, other.0);
            // SAFETY: `self` shows that the CPU has AVX2.
            Self(unsafe { $value })
        }
    )*};
}

impl Quad for Vector {
    #[inline(always)]
    fn lanes(self) -> [f64; 4] {
        // SAFETY: both types are four `f64`s.
        unsafe { transmute::<__m256d, [f64; 4]>(self.0) }
    }

    #[inline(always)]
    fn sixteenths(self) -> [u16; 16] {
        // SAFETY: any 32 bytes are valid as integers.
        unsafe { transmute::<__m256d, [u16; 16]>(self.0) }
    }

    of_two! {
        add: |a, b| _mm256_add_pd(a, b);
        sub: |a, b| _mm256_sub_pd(a, b);
        mul: |a, b| _mm256_mul_pd(a, b);
        div: |a, b| _mm256_div_pd(a, b);
        min: |a, b| _mm256_min_pd(b, a);
        max: |a, b| _mm256_max_pd(b, a);
        is_less: |a, b| _mm256_cmp_pd::<_CMP_LT_OQ>(a, b);
        is_at_most: |a, b| _mm256_cmp_pd::<_CMP_LE_OQ>(a, b);
        is_equal: |a, b| _mm256_cmp_pd::<_CMP_EQ_OQ>(a, b);
        and: |a, b| _mm256_and_pd(a, b);
        or: |a, b| _mm256_or_pd(a, b);
        xor: |a, b| _mm256_xor_pd(a, b);
        max_of_bytes: |a, b| _mm256_castsi256_pd(_mm256_max_epu8(_mm256_castpd_si256(a), _mm256_castpd_si256(b)));
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        // SAFETY: `self` shows that the CPU has AVX2.
        Self(unsafe { _mm256_blendv_pd(clear.0, set.0, self.0) })
    }

    #[inline(always)]
    fn all(self) -> bool {
        // SAFETY: `self` shows that the CPU has AVX2.
        unsafe { _mm256_movemask_pd(self.0) == 15 }
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        // SAFETY: `self` shows that the CPU has AVX2.
        Self(unsafe {
            _mm256_castsi256_pd(_mm256_sll_epi64(_mm256_castpd_si256(self.0), _mm_cvtsi32_si128(bits as i32)))
        })
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        // SAFETY: `self` shows that the CPU has AVX2.
        Self(unsafe {
            _mm256_castsi256_pd(_mm256_srl_epi64(_mm256_castpd_si256(self.0), _mm_cvtsi32_si128(bits as i32)))
        })
    }

    #[inline(always)]
    fn transposed([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        // SAFETY: `a` shows that the CPU has AVX2.
        unsafe {
            let even = [_mm256_unpacklo_pd(a.0, b.0), _mm256_unpacklo_pd(c.0, d.0)];
            let odd = [_mm256_unpackhi_pd(a.0, b.0), _mm256_unpackhi_pd(c.0, d.0)];
            [
                Self(_mm256_permute2f128_pd::<0x20>(even[0], even[1])),
                Self(_mm256_permute2f128_pd::<0x20>(odd[0], odd[1])),
                Self(_mm256_permute2f128_pd::<0x31>(even[0], even[1])),
                Self(_mm256_permute2f128_pd::<0x31>(odd[0], odd[1])),
            ]
        }
    }
}
