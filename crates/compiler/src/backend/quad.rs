//! Four `f64`s that are worked on at once, and the portable way to do so. Every way gives the same bits.

#[cfg(target_arch = "x86_64")]
mod avx2;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use engine::game::nibbles::LINES;

/// Four lanes in memory.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub struct Four(pub [f64; 4]);

/// An instruction set. Having one is proof that the CPU can run it.
pub trait Instructions: Copy {
    type Quad: Quad;

    /// Runs `work`, which must be `#[inline(always)]` all the way down to be compiled for these instructions.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    fn quad(self, lanes: [f64; 4]) -> Self::Quad;

    /// The entries' bits.
    fn gather(self, entries: &[AtomicU64; LINES], slots: [u16; 4]) -> Self::Quad;

    #[inline(always)]
    fn splat(self, lane: f64) -> Self::Quad {
        self.quad([lane; 4])
    }

    #[inline(always)]
    fn splat_bits(self, bits: u64) -> Self::Quad {
        self.splat(f64::from_bits(bits))
    }
}

/// Each method works lane by lane. A *mask* has all of a lane's bits set, or none.
pub trait Quad: Copy {
    fn lanes(self) -> [f64; 4];
    /// The bits of the lanes, from the lowest up.
    fn sixteenths(self) -> [u16; 16];

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;
    /// As in Python: `self`, unless `other` is less.
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;

    fn is_less(self, other: Self) -> Self;
    fn is_at_most(self, other: Self) -> Self;
    fn is_equal(self, other: Self) -> Self;
    /// Of a mask.
    fn select(self, set: Self, clear: Self) -> Self;
    /// Of a mask.
    fn all(self) -> bool;

    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn shl(self, bits: u32) -> Self;
    fn shr(self, bits: u32) -> Self;
    /// The larger of each two bytes, none of which exceeds 127.
    fn max_of_bytes(self, other: Self) -> Self;

    fn transposed(rows: [Self; 4]) -> [Self; 4];
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Instructions for Portable {
    type Quad = Four;

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn quad(self, lanes: [f64; 4]) -> Four {
        Four(lanes)
    }

    #[inline(always)]
    fn gather(self, entries: &[AtomicU64; LINES], slots: [u16; 4]) -> Four {
        Four(by_lane(|lane| f64::from_bits(entries[usize::from(slots[lane])].load(Relaxed))))
    }
}

#[inline(always)]
pub fn by_lane<T>(lane: impl Fn(usize) -> T) -> [T; 4] {
    [lane(0), lane(1), lane(2), lane(3)]
}

fn mask(holds: bool) -> f64 {
    f64::from_bits(u64::from(holds).wrapping_neg())
}

macro_rules! of_numbers {
    ($($method:ident: |$a:ident, $b:ident| $value:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            Self(by_lane(|lane| {
                let ($a, $b) = (self.0[lane], other.0[lane]);
                $value
            }))
        }
    )*};
}

impl Quad for Four {
    #[inline(always)]
    fn lanes(self) -> [f64; 4] {
        self.0
    }

    #[inline(always)]
    fn sixteenths(self) -> [u16; 16] {
        std::array::from_fn(|part| (self.0[part / 4].to_bits() >> (16 * (part % 4))) as u16)
    }

    of_numbers! {
        add: |a, b| a + b;
        sub: |a, b| a - b;
        mul: |a, b| a * b;
        div: |a, b| a / b;
        min: |a, b| if b < a { b } else { a };
        max: |a, b| if a < b { b } else { a };
        is_less: |a, b| mask(a < b);
        is_at_most: |a, b| mask(a <= b);
        is_equal: |a, b| mask(a == b);
        and: |a, b| f64::from_bits(a.to_bits() & b.to_bits());
        or: |a, b| f64::from_bits(a.to_bits() | b.to_bits());
        xor: |a, b| f64::from_bits(a.to_bits() ^ b.to_bits());
        max_of_bytes: |a, b| f64::from_bits(max_of_bytes(a.to_bits(), b.to_bits()));
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        set.xor(clear).and(self).xor(clear)
    }

    #[inline(always)]
    fn all(self) -> bool {
        self.0.iter().fold(u64::MAX, |all, lane| all & lane.to_bits()) != 0
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(by_lane(|lane| f64::from_bits(self.0[lane].to_bits() << bits)))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(by_lane(|lane| f64::from_bits(self.0[lane].to_bits() >> bits)))
    }

    #[inline(always)]
    fn transposed(rows: [Self; 4]) -> [Self; 4] {
        by_lane(|column| Self(by_lane(|row| rows[row].0[column])))
    }
}

#[inline(always)]
fn max_of_bytes(a: u64, b: u64) -> u64 {
    const TOP_BITS: u64 = 0x8080_8080_8080_8080;
    // A byte of `a` that is at least `b`'s keeps the top bit that it is lent.
    let differences = (a | TOP_BITS) - b;
    let kept = differences & TOP_BITS;
    b + (differences & (kept - (kept >> 7)))
}
