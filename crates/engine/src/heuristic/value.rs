//! The numbers that a search adds up and compares: integers for the built-in terms, and reals for functions.

use std::cmp::Ordering;
use std::fmt::Debug;
use std::hint::select_unpredictable as select;
use std::ops::{Add, Neg, Sub};

pub trait Value:
    Copy + Ord + Debug + Default + Send + Sync + 'static + Add<Output = Self> + Sub<Output = Self> + Neg<Output = Self>
{
    const ZERO: Self;
    /// Above every value.
    const INFINITE: Self;
    /// Below every value: what a move that changes nothing is worth.
    const ILLEGAL: Self;

    fn from_f64(number: f64) -> Self;
    fn to_f64(self) -> f64;
    fn from_bits(bits: u64) -> Self;
    fn to_bits(self) -> u64;

    /// A factor, in the form that [`Value::part`] takes. Such factors can be added up.
    fn share(factor: f64) -> Self;
    fn part(self, share: Self) -> Self;

    fn times(self, count: i64) -> Self;
    fn divided_by(self, count: i64) -> Self;

    /// The next lower value if `lower`, and else this one.
    fn just_below_if(self, lower: bool) -> Self;

    /// The next higher value. No value lies between the two, so they make a null window.
    #[inline(always)]
    fn just_above(self) -> Self {
        -(-self).just_below_if(true)
    }

    /// `self - path`, rounded so that `path` plus the answer is at most `self`.
    fn minus_rounded_down(self, path: Self) -> Self;

    /// `self - path`, rounded so that `path` plus the answer is at least `self`.
    #[inline(always)]
    fn minus_rounded_up(self, path: Self) -> Self {
        -(-self).minus_rounded_down(-path)
    }

    /// `self * count - rest`, which stays in order where it would overflow.
    fn times_minus(self, count: i64, rest: Self) -> Self;

    /// The highest of four, and the first place that has it.
    fn best(values: [Self; 4]) -> (Self, usize);

    /// The places of four values, from the highest down. Equal ones keep their order.
    fn descending(values: [Self; 4]) -> [usize; 4];
}

/// Shares of integers are fixed-point numbers with this many bits behind the point.
const SHARE_BITS: u32 = 32;

impl Value for i64 {
    const ZERO: Self = 0;
    const INFINITE: Self = 1 << 60;
    const ILLEGAL: Self = -(1 << 60);

    fn from_f64(number: f64) -> Self {
        number as i64
    }

    fn to_f64(self) -> f64 {
        self as f64
    }

    #[inline(always)]
    fn from_bits(bits: u64) -> Self {
        bits as i64
    }

    #[inline(always)]
    fn to_bits(self) -> u64 {
        self as u64
    }

    fn share(factor: f64) -> Self {
        (factor * (1u64 << SHARE_BITS) as f64) as i64
    }

    #[inline(always)]
    fn part(self, share: Self) -> Self {
        ((i128::from(self) * i128::from(share)) >> SHARE_BITS) as i64
    }

    #[inline(always)]
    fn times(self, count: i64) -> Self {
        self * count
    }

    #[inline(always)]
    fn divided_by(self, count: i64) -> Self {
        self.div_euclid(count)
    }

    #[inline(always)]
    fn just_below_if(self, lower: bool) -> Self {
        self - i64::from(lower)
    }

    #[inline(always)]
    fn minus_rounded_down(self, path: Self) -> Self {
        self - path
    }

    #[inline(always)]
    fn times_minus(self, count: i64, rest: Self) -> Self {
        self.saturating_mul(count).saturating_sub(rest)
    }

    #[inline(always)]
    fn best(values: [Self; 4]) -> (Self, usize) {
        let [a, b, c, d] = keys(values);
        let best = a.max(b).max(c.max(d));
        (best >> 2, !best as usize & 3)
    }

    #[inline(always)]
    fn descending(values: [Self; 4]) -> [usize; 4] {
        let [a, b, c, d] = keys(values);
        let sorted = |x: i64, y: i64| (x.max(y), x.min(y));
        let ((a, b), (c, d)) = (sorted(a, b), sorted(c, d));
        let ((a, c), (b, d)) = (sorted(a, c), sorted(b, d));
        let (b, c) = sorted(b, c);
        [!a as usize & 3, !b as usize & 3, !c as usize & 3, !d as usize & 3]
    }
}

/// Values with their place in the low bits: they sort without branches, and ties go to the first.
#[inline(always)]
fn keys([a, b, c, d]: [i64; 4]) -> [i64; 4] {
    [a << 2 | 3, b << 2 | 2, c << 2 | 1, d << 2]
}

/// An `f64` that is never NaN.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(transparent)]
pub struct Real(pub(super) f64);

impl Real {
    /// Evaluations are held within this, infinite ones too, so that no sum of a search overflows.
    pub const LIMIT: f64 = 1e290;
}

impl Eq for Real {}

impl PartialOrd for Real {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    #[inline(always)]
    fn lt(&self, other: &Self) -> bool {
        self.0 < other.0
    }

    #[inline(always)]
    fn le(&self, other: &Self) -> bool {
        self.0 <= other.0
    }

    #[inline(always)]
    fn gt(&self, other: &Self) -> bool {
        self.0 > other.0
    }

    #[inline(always)]
    fn ge(&self, other: &Self) -> bool {
        self.0 >= other.0
    }
}

impl Ord for Real {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.partial_cmp(&other.0).unwrap_or(Ordering::Equal)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(if self.0 > other.0 { self.0 } else { other.0 })
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(if self.0 < other.0 { self.0 } else { other.0 })
    }
}

impl Add for Real {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Real {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Real {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Value for Real {
    const ZERO: Self = Self(0.0);
    const INFINITE: Self = Self(f64::INFINITY);
    const ILLEGAL: Self = Self(f64::NEG_INFINITY);

    fn from_f64(number: f64) -> Self {
        debug_assert!(!number.is_nan());
        Self(number)
    }

    fn to_f64(self) -> f64 {
        self.0
    }

    #[inline(always)]
    fn from_bits(bits: u64) -> Self {
        Self(f64::from_bits(bits))
    }

    #[inline(always)]
    fn to_bits(self) -> u64 {
        self.0.to_bits()
    }

    fn share(factor: f64) -> Self {
        Self(factor)
    }

    #[inline(always)]
    fn part(self, share: Self) -> Self {
        Self(self.0 * share.0)
    }

    #[inline(always)]
    fn times(self, count: i64) -> Self {
        Self(self.0 * count as f64)
    }

    #[inline(always)]
    fn divided_by(self, count: i64) -> Self {
        Self(self.0 / count as f64)
    }

    #[inline(always)]
    fn just_below_if(self, lower: bool) -> Self {
        select(lower, Self(self.0.next_down()), self)
    }

    #[inline(always)]
    fn minus_rounded_down(self, path: Self) -> Self {
        let difference = self - path;
        if path + difference > self { Self(difference.0.next_down()) } else { difference }
    }

    #[inline(always)]
    fn times_minus(self, count: i64, rest: Self) -> Self {
        self.times(count) - rest
    }

    #[inline(always)]
    fn best([a, b, c, d]: [Self; 4]) -> (Self, usize) {
        let (vertical, horizontal) = (a.max(b), c.max(d));
        (vertical.max(horizontal), select(horizontal > vertical, 2 + usize::from(d > c), usize::from(b > a)))
    }

    #[inline(always)]
    fn descending(values: [Self; 4]) -> [usize; 4] {
        let mut places = [0; 4];
        for place in 0..4 {
            let is_ahead = |other: usize| {
                if other < place { values[other] >= values[place] } else { values[other] > values[place] }
            };
            let ahead: usize = (0..4).map(|other| usize::from(is_ahead(other))).sum();
            places[ahead % 4] = place;
        }
        places
    }
}
