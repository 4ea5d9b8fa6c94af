//! Temporal coherence (Beal and Smith 1999; Jaśkowski 2016): each weight finds its own learning rate.
//!
//! The rate is |Σ error| / Σ |error| over the weight's updates. It is 1 while the errors agree, and falls as they cancel.

/// The two sums, each as the upper half of an `f32`: that of the sizes above, that of the errors below.
#[derive(Clone, Copy)]
pub struct Sums(pub u32);

const UPPER_HALF: u32 = 0xFFFF_0000;

/// Makes the rate of an entry that has had no update 1.
const TINY: f32 = 1e-20;

impl Sums {
    #[inline(always)]
    fn errors(self) -> f32 {
        f32::from_bits(self.0 << 16)
    }

    #[inline(always)]
    fn sizes(self) -> f32 {
        f32::from_bits(self.0 & UPPER_HALF)
    }

    #[inline(always)]
    pub fn rate(self) -> f32 {
        let rate = (self.errors().abs() + TINY) / (self.sizes() + TINY);
        if rate < 1.0 { rate } else { 1.0 }
    }

    /// `dither` is random and below 2¹⁶. It makes the rounding right on average, so that no small error is lost.
    #[inline(always)]
    pub fn with(self, error: f32, dither: u32) -> Self {
        let errors = (self.errors() + error).to_bits().wrapping_add(dither);
        let sizes = (self.sizes() + error.abs()).to_bits().wrapping_add(dither);
        Self(sizes & UPPER_HALF | errors >> 16)
    }
}
