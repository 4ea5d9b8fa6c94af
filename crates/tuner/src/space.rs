//! Between the optimiser's coordinates and the user's units.

use base::parameter::{Scale, Values};
use base::units::significant;
use indexmap::IndexMap;

use crate::optimizer::Point;

/// Every parameter of a run.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Space {
    pub fixed: Values,
    /// In the order of a point's coordinates.
    pub tuned: IndexMap<String, Dimension>,
}

/// One tuned parameter. `min < max`, and on a log scale both have one sign.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dimension {
    pub start: f64,
    pub min: f64,
    pub max: f64,
    pub scale: Scale,
    /// Whether only whole numbers are played.
    pub integer: bool,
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

    /// The value as it is played: rounded, so that the log holds exactly what was.
    pub fn rounded_value(&self, coordinate: f64) -> f64 {
        let value = self.value(coordinate);
        // Digits enough to tell a hundred thousand places in the range apart, however narrow it is.
        let narrowness = (self.max.abs().max(self.min.abs()) / (self.max - self.min)) as u64;
        let digits = (6 + narrowness.max(1).ilog10() as usize).min(17);
        let rounded = if self.integer { value.round() } else { significant(value, digits) };
        rounded.clamp(self.min, self.max)
    }
}

impl Space {
    pub fn has(&self, name: &str) -> bool {
        self.tuned.contains_key(name) || self.fixed.get(name).is_some()
    }

    pub fn start_point(&self) -> Point {
        self.tuned.values().map(|dimension| dimension.coordinate(dimension.start)).collect()
    }

    pub fn start_values(&self) -> Values {
        let tuned = self.tuned.iter().map(|(name, dimension)| (name.as_str(), dimension.start));
        self.fixed.iter().chain(tuned).collect()
    }

    pub fn values_at(&self, point: &Point) -> Values {
        let coordinates = self.tuned.iter().zip(point);
        let tuned = coordinates.map(|((name, dimension), &at)| (name.as_str(), dimension.rounded_value(at)));
        self.fixed.iter().chain(tuned).collect()
    }
}
