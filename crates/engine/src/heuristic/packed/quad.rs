//! Four 64-bit words that are worked on at once, and the portable way to do so.
#![allow(unsafe_code)]

use std::ops::{Add, BitAnd, BitOr, BitXor, Sub};

use crate::game::nibbles::{slots, transpose};

/// An instruction set. Having one is proof that the CPU can run it.
pub trait Instructions: Copy {
    type Quad: Quad;

    /// Whether it is quicker to compare and choose in a whole quad than in one word.
    const CHOOSES_IN_QUADS: bool;

    /// Runs `work`, which must be `#[inline(always)]` all the way down to be compiled for these instructions.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    fn quad(self, lanes: [u64; 4]) -> Self::Quad;

    #[inline(always)]
    fn pairs(self, first: [u64; 2], second: [u64; 2]) -> Self::Quad {
        self.quad([first[0], first[1], second[0], second[1]])
    }

    /// From two sets of four lines, each slid to both sides: the first set at the start and at the end, then the second.
    #[inline(always)]
    fn by_side(self, first: [&[u16; 2]; 4], second: [&[u16; 2]; 4]) -> Self::Quad {
        self.quad([board_of(first, 0), board_of(first, 1), board_of(second, 0), board_of(second, 1)])
    }

    /// Each byte as one of the quad's sixteen lines.
    #[inline(always)]
    fn widen_bytes(self, bytes: &[u8; 16]) -> Self::Quad {
        let line = |lane: usize, index: usize| u64::from(bytes[4 * lane + index]) << (16 * index);
        let lane = |lane: usize| line(lane, 0) | line(lane, 1) | line(lane, 2) | line(lane, 3);
        self.quad([lane(0), lane(1), lane(2), lane(3)])
    }

    #[inline(always)]
    fn widen_words(self, &[a, b, c, d]: &[u16; 4]) -> Self::Quad {
        self.quad([a.into(), b.into(), c.into(), d.into()])
    }

    #[inline(always)]
    fn splat(self, lane: u64) -> Self::Quad {
        self.quad([lane; 4])
    }
}

#[inline(always)]
fn board_of(lines: [&[u16; 2]; 4], side: usize) -> u64 {
    let line = |index: usize| u64::from(lines[index][side]) << (16 * index);
    line(0) | line(1) | line(2) | line(3)
}

/// Sums and differences wrap around.
///
/// # Safety
/// It must be laid out as four `u64`.
pub unsafe trait Quad:
    Copy + Add<Output = Self> + Sub<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn lanes(self) -> [u64; 4];

    /// The first two lanes twice over, or the last two.
    fn pair_twice(self, last: bool) -> Self;

    /// The first two lanes, then the last two of `other`.
    fn first_pair_then(self, other: Self) -> Self;

    /// All ones in the lanes that are equal, and 0 in the others.
    fn equals(self, other: Self) -> Self;

    /// Shifted up by `bits`, which holds the same number below 64 in each lane.
    fn shifted(self, bits: Self) -> Self;

    /// The bits that are not in `mask`.
    fn without(self, mask: Self) -> Self;

    /// `other` in the lanes where `mask` is all ones, and else this.
    #[inline(always)]
    fn unless(self, mask: Self, other: Self) -> Self {
        self.without(mask) | other & mask
    }

    /// Bit k is the top bit of lane k.
    fn signs(self) -> u32;

    /// 0 in the lanes where `boards`, which are not empty, have no largest tile in a corner.
    fn if_top_in_corner(self, boards: Self) -> Self;

    /// Lane by lane, of the floats that have these bits. None may be NaN.
    fn max(self, other: Self) -> Self;

    fn min(self, other: Self) -> Self;

    /// All ones in the lanes where this float is the lower, and 0 in the others.
    fn is_below(self, other: Self) -> Self;

    /// The larger of the first two lanes in both of them, and so for the last two.
    fn max_of_pairs(self) -> Self;

    /// The [`slots`] of four boards.
    fn slots(self) -> Self;

    fn transposed(self) -> Self;

    /// A load that stays one. Reading a part back from memory is cheaper than the extraction that the compiler prefers.
    #[inline(always)]
    fn read(&self, lane: usize) -> u64 {
        // SAFETY: a quad is four aligned words.
        unsafe { std::ptr::from_ref(self).cast::<u64>().add(lane % 4).read_volatile() }
    }

    /// As [`Quad::read`], for the four lines of a lane's board. Two lines a load balance loads and arithmetic.
    #[inline(always)]
    fn read_lines(&self, lane: usize) -> [u16; 4] {
        let half = |index: usize| {
            let index = if cfg!(target_endian = "little") { index } else { 1 - index };
            // SAFETY: a quad is four aligned words.
            unsafe { std::ptr::from_ref(self).cast::<u32>().add(2 * (lane % 4) + index).read_volatile() }
        };
        let (low, high) = (half(0), half(1));
        [low as u16, (low >> 16) as u16, high as u16, (high >> 16) as u16]
    }

    #[inline(always)]
    fn write(&mut self, lane: usize, value: u64) {
        // SAFETY: a quad is four aligned words, for which any bits are valid.
        unsafe { std::ptr::from_mut(self).cast::<u64>().add(lane % 4).write_volatile(value) }
    }
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Instructions for Portable {
    type Quad = Words;

    const CHOOSES_IN_QUADS: bool = false;

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn quad(self, lanes: [u64; 4]) -> Words {
        Words(lanes)
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Words([u64; 4]);

impl Words {
    #[inline(always)]
    fn by_lane(lane: impl Fn(usize) -> u64) -> Self {
        Self([lane(0), lane(1), lane(2), lane(3)])
    }
}

macro_rules! by_lane {
    ($($operator:ident, $method:ident, $word:ident;)*) => {$(
        impl $operator for Words {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::by_lane(|lane| self.0[lane].$word(other.0[lane]))
            }
        }
    )*};
}

by_lane! {
    Add, add, wrapping_add;
    Sub, sub, wrapping_sub;
    BitAnd, bitand, bitand;
    BitOr, bitor, bitor;
    BitXor, bitxor, bitxor;
}

// SAFETY: it holds nothing but the four words.
unsafe impl Quad for Words {
    #[inline(always)]
    fn lanes(self) -> [u64; 4] {
        self.0
    }

    #[inline(always)]
    fn pair_twice(self, last: bool) -> Self {
        Self::by_lane(|lane| self.0[2 * usize::from(last) + lane % 2])
    }

    #[inline(always)]
    fn first_pair_then(self, other: Self) -> Self {
        Self([self.0[0], self.0[1], other.0[2], other.0[3]])
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self::by_lane(|lane| u64::from(self.0[lane] == other.0[lane]).wrapping_neg())
    }

    #[inline(always)]
    fn shifted(self, bits: Self) -> Self {
        Self::by_lane(|lane| self.0[lane] << bits.0[0])
    }

    #[inline(always)]
    fn without(self, mask: Self) -> Self {
        Self::by_lane(|lane| self.0[lane] & !mask.0[lane])
    }

    #[inline(always)]
    fn signs(self) -> u32 {
        (0..4).map(|lane| ((self.0[lane] >> 63) as u32) << lane).sum()
    }

    #[inline(always)]
    fn transposed(self) -> Self {
        Self::by_lane(|lane| transpose(self.0[lane]))
    }

    #[inline(always)]
    fn if_top_in_corner(self, boards: Self) -> Self {
        Self::by_lane(|lane| std::hint::select_unpredictable(has_top_in_corner(boards.0[lane]), self.0[lane], 0))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::by_lane(|lane| larger(self.0[lane], other.0[lane]))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::by_lane(|lane| if is_below(self.0[lane], other.0[lane]) { self.0[lane] } else { other.0[lane] })
    }

    #[inline(always)]
    fn is_below(self, other: Self) -> Self {
        Self::by_lane(|lane| u64::from(is_below(self.0[lane], other.0[lane])).wrapping_neg())
    }

    #[inline(always)]
    fn max_of_pairs(self) -> Self {
        Self::by_lane(|lane| larger(self.0[lane & 2], self.0[lane | 1]))
    }

    #[inline(always)]
    fn slots(self) -> Self {
        Self::by_lane(|lane| slots(self.0[lane]))
    }
}

#[inline(always)]
fn is_below(one: u64, other: u64) -> bool {
    f64::from_bits(one) < f64::from_bits(other)
}

#[inline(always)]
fn larger(one: u64, other: u64) -> u64 {
    let (one, other) = (f64::from_bits(one), f64::from_bits(other));
    if one > other { one } else { other }.to_bits()
}

/// Whether no tile of a board of nibbles is larger than the largest in a corner.
#[inline(always)]
pub fn has_top_in_corner(board: u64) -> bool {
    const BYTES: u64 = 0x0101_0101_0101_0101;
    let in_corner = (board & 15).max(board >> 12 & 15).max(board >> 48 & 15).max(board >> 60);
    // A cell above the best corner carries into the fifth bit of its byte.
    let above = |cells: u64| ((cells & (15 * BYTES)) + (15 - in_corner) * BYTES) & (16 * BYTES);
    above(board) | above(board >> 4) == 0
}
