//! Between the optimiser's coordinates and the user's units.

use base::parameter::Scale;

/// One tuned parameter. `min < max`, and on a log scale both have one sign.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dimension {
    pub start: f64,
    pub min: f64,
    pub max: f64,
    pub scale: Scale,
}

impl Dimension {
    /// From 0 at `min` to 1 at `max`.
    pub fn coordinate(&self, value: f64) -> f64 {
        match self.scale {
            Scale::Linear => (value - self.min) / (self.max - self.min),
            Scale::Log => libm::log(value / self.min) / libm::log(self.max / self.min),
        }
    }

    /// Any coordinate has a value within the bounds, which act as mirrors. Unlike clipping, that leaves no flat land
    /// outside for the search to get lost in.
    pub fn value(&self, coordinate: f64) -> f64 {
        let share = 1.0 - (1.0 - coordinate.rem_euclid(2.0)).abs();
        let value = match self.scale {
            Scale::Linear => self.min + share * (self.max - self.min),
            Scale::Log => self.min * libm::pow(self.max / self.min, share),
        };
        value.clamp(self.min, self.max)
    }
}
