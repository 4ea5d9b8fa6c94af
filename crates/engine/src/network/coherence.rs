//! Temporal coherence (Beal and Smith 1999; Jaśkowski 2016): each weight finds its own learning rate.
//!
//! The rate is |Σ error| / Σ |error| over the weight's updates. It is 1 while the errors agree, and falls as they cancel.
//!
//! At a low rate most steps are far below one unit of a weight. Rounding each of them would add more noise than the
//! games do. So they gather in a fraction, and the weight moves when that carries.

/// What a learner keeps beside one weight. From the top: 12 bits of Σ |error|, 4 of the fraction, and 16 of Σ error.
///
/// Each sum is the first bits of an `f32`. That of the sizes is the coarser, as a rate may well be a fifth off.
#[derive(Clone, Copy)]
pub struct Coherence(pub u32);

const SIZES: u32 = 0xFFF0_0000;
const FRACTION: u32 = 0x000F_0000;
const FRACTION_SHIFT: u32 = 16;
const FRACTION_BITS: u32 = FRACTION.count_ones();

/// The parts into which the fraction cuts one unit of a weight.
pub const PARTS: f32 = (1 << FRACTION_BITS) as f32;

/// Makes the rate of an entry that has had no update 1.
const TINY: f32 = 1e-20;

impl Coherence {
    #[inline(always)]
    fn errors(self) -> f32 {
        f32::from_bits(self.0 << 16)
    }

    #[inline(always)]
    fn sizes(self) -> f32 {
        f32::from_bits(self.0 & SIZES)
    }

    #[inline(always)]
    fn fraction(self) -> i32 {
        ((self.0 & FRACTION) >> FRACTION_SHIFT) as i32
    }

    #[inline(always)]
    pub fn rate(self) -> f32 {
        let rate = (self.errors().abs() + TINY) / (self.sizes() + TINY);
        if rate < 1.0 { rate } else { 1.0 }
    }

    /// The whole units by which the weight moves, in a step of so many [`PARTS`].
    #[inline(always)]
    pub fn carry(self, parts: i32) -> i32 {
        (self.fraction() + parts) >> FRACTION_BITS
    }

    /// After that step. `dither` is random, and makes the rounding right on average, so that no small error is lost.
    #[inline(always)]
    pub fn after(self, error: f32, parts: i32, dither: u32) -> Self {
        let sizes = (self.sizes() + error.abs()).to_bits().wrapping_add(dither >> SIZES.count_ones());
        let fraction = ((self.fraction() + parts) as u32) << FRACTION_SHIFT;
        let errors = (self.errors() + error).to_bits().wrapping_add(dither >> 16);
        Self(sizes & SIZES | fraction & FRACTION | errors >> 16)
    }
}
