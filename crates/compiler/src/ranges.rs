//! Gives each constant a range to be tuned in, by its use.

use std::ops::Range;

use crate::{Constant, Guess, Origin};

/// A constant that can be tuned. `min <= start <= max`, and `min < max`.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    /// The neighbour that it stands in. `None` for the user's file itself.
    pub file: Option<String>,
    pub line: u32,
    /// Its value in the file.
    pub start: f64,
    pub min: f64,
    pub max: f64,
    pub scale: Scale,
    /// Any value that is not a whole number would be a fault.
    pub whole: bool,
    /// Why tuning it by itself is of no use: "scales the whole value, and so changes no move".
    pub idle: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Linear,
    /// Both bounds have the sign of the start, which may be negative.
    Log,
}

/// A constant that is not tuned.
#[derive(Clone, Debug, PartialEq)]
pub struct Held {
    pub name: String,
    pub line: u32,
    pub value: f64,
    /// It follows the name: "steers a loop on line 12".
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Usage {
    Unused,
    Held(String),
    Weight,
    /// A weight that something is divided by, or that is under a root or a logarithm.
    Divisor,
    /// It is only compared with something.
    Threshold,
    Exponent {
        whole: bool,
    },
    /// It is raised to powers up to `degree`.
    Base {
        degree: f64,
    },
}

impl Usage {
    /// Unless the user has named it at the top, a power of two is taken for a tile.
    pub fn of_a_threshold(constant: &Constant) -> Self {
        let is_tile = constant.is_int && (constant.value as u64).is_power_of_two();
        if is_tile && constant.origin != Origin::Top { Self::Held("is a tile".to_owned()) } else { Self::Threshold }
    }

    pub fn is_tuned(&self) -> bool {
        !matches!(self, Self::Unused | Self::Held(_))
    }
}

/// A list with fewer numbers is taken for weights of different things, which share no scale.
pub(crate) const SMALLEST_MATRIX: usize = 8;
const WEIGHT_FACTOR: f64 = 30.0;
const MATRIX_FACTOR: f64 = 10.0;
const THRESHOLD_FACTOR: f64 = 4.0;
const MODEST_FACTOR: f64 = 3.0;
/// Beyond this degree, the exponent is a tile and not a step along a path.
const STEEP_DEGREE: f64 = 64.0;

/// The constants of each variable: a whole list, or a lone number.
pub(crate) fn tables(constants: &[Constant]) -> impl Iterator<Item = Range<usize>> {
    constants.chunk_by(|a, b| a.variable() == b.variable()).scan(0, |next, table| {
        *next += table.len();
        Some(*next - table.len()..*next)
    })
}

pub(crate) fn is_table_of_ints(table: &[Constant]) -> bool {
    table.len() >= 4 && table.iter().all(|constant| constant.is_int && !constant.name.ends_with("']"))
}

pub(crate) fn sort_out(constants: &[Constant], usages: &[Usage]) -> Guess {
    let mut sorted = Guess::default();
    let sizes = |among: Range<usize>| {
        let weights = among.filter(|&other| usages[other] == Usage::Weight && constants[other].value != 0.0);
        let mut sizes: Vec<f64> = weights.map(|other| constants[other].value.abs()).collect();
        sizes.sort_by(f64::total_cmp);
        sizes
    };
    let all_weights = sizes(0..constants.len());
    let typical_weight = all_weights.get(all_weights.len() / 2).copied().unwrap_or(1.0);
    for table in tables(constants) {
        let neighbours = if table.len() >= SMALLEST_MATRIX { sizes(table.clone()) } else { Vec::new() };
        for index in table {
            let Constant { name, file, line, value, origin, stays_whole, .. } = constants[index].clone();
            match &usages[index] {
                usage if !usage.is_tuned() && origin != Origin::Top => {}
                Usage::Unused => sorted.unused.push(name),
                Usage::Held(reason) => sorted.held.push(Held { name, line, value, reason: reason.clone() }),
                usage => {
                    let (scale, [a, b]) = bounds(value, usage, &neighbours, typical_weight);
                    let whole = stays_whole || *usage == Usage::Exponent { whole: true };
                    let (scale, [a, b]) = if stays_whole { in_whole_numbers(scale, [a, b]) } else { (scale, [a, b]) };
                    let min = a.min(b).min(value);
                    let max = a.max(b).max(value);
                    let start = value;
                    let parameter = Parameter { name, file, line, start, min, max, scale, whole, idle: None };
                    sorted.parameters.push(parameter);
                }
            }
        }
    }
    sorted
}

/// Widens a range to whole numbers. One that then reaches 0 has no logarithm.
fn in_whole_numbers(scale: Scale, [a, b]: [f64; 2]) -> (Scale, [f64; 2]) {
    let [min, max] = [a.min(b).floor(), a.max(b).ceil()];
    (if min * max > 0.0 { scale } else { Scale::Linear }, [min, max])
}

/// `neighbours` are the sizes of the other cells of its matrix that are not 0, from the smallest up.
fn bounds(value: f64, usage: &Usage, neighbours: &[f64], typical_weight: f64) -> (Scale, [f64; 2]) {
    let size = value.abs();
    let sign = if value < 0.0 { -1.0 } else { 1.0 };
    let signed = |low: f64, high: f64| [sign * readable(low), sign * readable(high)];
    let within = |factor: f64| (Scale::Log, signed(size / factor, size * factor));
    let around = |reach: f64| (Scale::Linear, [readable(value - reach), readable(value + reach)]);
    let smallest = neighbours.first().copied();
    let largest = neighbours.last().copied();
    match (usage, smallest.zip(largest)) {
        (Usage::Exponent { whole: true }, _) => (Scale::Linear, [sign * size.min(1.0), sign * (size + 2.0)]),
        (Usage::Exponent { .. } | Usage::Base { .. }, _) if value == 0.0 => (Scale::Linear, [0.0, 1.0]),
        (Usage::Exponent { .. }, _) => {
            (Scale::Linear, signed(size / MODEST_FACTOR, (size * MODEST_FACTOR).min(size + 2.0)))
        }
        (&Usage::Base { degree }, _) if degree <= STEEP_DEGREE => {
            within(libm::pow(1e6, 1.0 / degree).min(MODEST_FACTOR))
        }
        (&Usage::Base { degree }, _) => (Scale::Linear, steep_base(size, degree).map(|bound| sign * bound)),
        (Usage::Threshold, _) if value == 0.0 => around(THRESHOLD_FACTOR),
        (Usage::Threshold, _) => within(THRESHOLD_FACTOR),
        (Usage::Divisor, _) if value != 0.0 => within(WEIGHT_FACTOR),
        // A gentle gradient moves by steps that all its cells share, and a snake by factors.
        (_, Some((smallest, largest))) if largest < smallest * WEIGHT_FACTOR => around(largest),
        (_, Some((smallest, _))) if value == 0.0 => around(smallest * MODEST_FACTOR),
        (_, Some(_)) => within(MATRIX_FACTOR),
        (_, None) if value == 0.0 => around(typical_weight * MODEST_FACTOR),
        (_, None) => within(WEIGHT_FACTOR),
    }
}

/// For `1.01 ** tile`: the growth varies by a modest factor, but comes no nearer to overflow than it is.
fn steep_base(base: f64, degree: f64) -> [f64; 2] {
    let safe = libm::pow(1e200, 1.0 / degree).max(1.000_001);
    if base == 1.0 {
        return [1.0 / safe.min(2.0), safe.min(2.0)];
    }
    [libm::pow(base, 1.0 / MODEST_FACTOR), libm::pow(base, MODEST_FACTOR).min(safe.max(base))]
}

/// Three significant digits, as a range is printed and edited.
fn readable(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}
