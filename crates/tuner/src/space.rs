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
    pub widen: Widen,
}

/// Whether a parameter may leave its range. The range still sets the size of the first steps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Widen {
    Never,
    /// Only on a log scale, which then goes on for as many factors again at both ends.
    SameSign,
    /// A log scale also runs straight through zero, into its mirror image. A linear one goes on by factors.
    AnySign,
}

/// Beyond its bounds, a linear scale grows by a factor of e this many times in one unit of the coordinate.
const GROWTH: f64 = 7.0;

/// The length of a log scale's straight part. It is short, as a weight near zero does too little to show the way on.
const CROSSING: f64 = 0.1;

impl Dimension {
    pub const fn bounded(start: f64, min: f64, max: f64, scale: Scale) -> Self {
        Self { start, min, max, scale, integer: false, widen: Widen::Never }
    }

    /// The lowest and the highest value that may be played.
    pub fn limits(&self) -> [f64; 2] {
        match self.widen {
            Widen::Never => [self.min, self.max],
            Widen::SameSign | Widen::AnySign => self.ends().map(|end| self.along_the_scale(end)),
        }
    }

    /// The coordinates of the limits.
    pub fn ends(&self) -> [f64; 2] {
        match (self.widen, self.scale) {
            (Widen::Never, _) => [0.0, 1.0],
            (Widen::AnySign, Scale::Log) if self.min > 0.0 => [-2.0 - CROSSING, 2.0],
            (Widen::AnySign, Scale::Log) => [-1.0, 3.0 + CROSSING],
            (Widen::SameSign | Widen::AnySign, _) => [-1.0, 2.0],
        }
    }

    /// From 0 at `min` to 1 at `max`, and on from there if it widens.
    pub fn coordinate(&self, value: f64) -> f64 {
        let by_factors = |value: f64| libm::log(value / self.min) / libm::log(self.max / self.min);
        match (self.scale, self.widen) {
            (Scale::Linear, Widen::Never) => (value - self.min) / (self.max - self.min),
            (Scale::Linear, _) => {
                let share = (value - self.min) / (self.max - self.min);
                let beyond = share - share.clamp(0.0, 1.0);
                share - beyond + (libm::log1p(GROWTH * beyond.abs()) / GROWTH).copysign(beyond)
            }
            (Scale::Log, Widen::AnySign) => {
                let (nearest, zero) = self.way_through_zero();
                match value / nearest {
                    1.0.. => by_factors(value),
                    ..-1.0 => 2.0 * zero - by_factors(-value),
                    _ => zero + value / nearest.abs() * CROSSING / 2.0,
                }
            }
            (Scale::Log, _) => by_factors(value),
        }
    }

    /// Any coordinate has a value within the limits, which act as mirrors. Unlike clipping, that leaves no flat land
    /// outside for the search to get lost in.
    pub fn value(&self, coordinate: f64) -> f64 {
        let [first, last] = self.ends();
        let share = 1.0 - (1.0 - ((coordinate - first) / (last - first)).rem_euclid(2.0)).abs();
        let [lowest, highest] = self.limits();
        self.along_the_scale(first + share * (last - first)).clamp(lowest, highest)
    }

    /// The inverse of [`Self::coordinate`].
    fn along_the_scale(&self, coordinate: f64) -> f64 {
        let by_factors = |coordinate: f64| self.min * libm::pow(self.max / self.min, coordinate);
        match (self.scale, self.widen) {
            (Scale::Linear, _) => {
                let within = coordinate.clamp(0.0, 1.0);
                let beyond = coordinate - within;
                let share = within + (libm::expm1(GROWTH * beyond.abs()) / GROWTH).copysign(beyond);
                self.min + share * (self.max - self.min)
            }
            (Scale::Log, Widen::AnySign) => {
                let (nearest, zero) = self.way_through_zero();
                let straight = nearest.abs() * (coordinate - zero) / (CROSSING / 2.0);
                match straight / nearest {
                    1.0.. => by_factors(coordinate),
                    ..-1.0 => -by_factors(2.0 * zero - coordinate),
                    _ => straight,
                }
            }
            (Scale::Log, _) => by_factors(coordinate),
        }
    }

    /// Of a log scale: the bound that is nearest to zero, and the coordinate of zero.
    fn way_through_zero(&self) -> (f64, f64) {
        let half = CROSSING / 2.0;
        if self.min > 0.0 { (self.min, -half) } else { (self.max, 1.0 + half) }
    }

    /// The value as it is played: rounded, so that the log holds exactly what was.
    pub fn rounded_value(&self, coordinate: f64) -> f64 {
        let value = self.value(coordinate);
        // Digits enough to tell a hundred thousand places in the range apart, however narrow it is.
        let narrowness = (self.max.abs().max(self.min.abs()) / (self.max - self.min)) as u64;
        let digits = (6 + narrowness.max(1).ilog10() as usize).min(17);
        let rounded = if self.integer { value.round() } else { significant(value, digits) };
        let [lowest, highest] = self.limits();
        rounded.clamp(lowest, highest)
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
