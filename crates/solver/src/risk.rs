//! The chance of failing, in two bytes.

/// The square root of the chance of failing, in 65,535ths.
///
/// Most positions are nearly safe, and what tells their moves apart is a risk of one in a million against one of two.
/// The root keeps those apart, and still holds any chance to 0.003%.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Risk(pub u16);

impl Risk {
    pub const NONE: Self = Self(0);
    pub const LOST: Self = Self(u16::MAX);

    /// The chance of failing, in units that can be averaged.
    #[inline(always)]
    pub fn squared(self) -> f32 {
        f32::from(self.0) * f32::from(self.0)
    }

    #[inline(always)]
    pub fn from_squared(squared: f32) -> Self {
        Self((squared.sqrt() + 0.5) as u16)
    }

    /// The chance of success.
    pub fn chance(self) -> f64 {
        let root = f64::from(self.0) / f64::from(u16::MAX);
        1.0 - root * root
    }
}
