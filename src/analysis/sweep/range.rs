//! The values that a parameter takes in a sweep.

use base::error::{Error, Result};
use base::units::{self, significant};

use super::Swept;
use super::knob::{Knob, Span};

/// How a range is filled.
#[derive(Clone, Copy)]
pub struct Spacing {
    /// At least 2.
    pub steps: u64,
    /// Whether the user asked for equal ratios, in place of equal distances.
    pub is_log: bool,
}

/// `text` is `LOW..HIGH` or `A,B,C`. With none, the values lie around the present one, and include it.
pub fn values(knob: &Knob, text: Option<&str>, spacing: Spacing) -> Result<Swept> {
    let name = &knob.name;
    let number = |text: &str| knob.check(units::number_or_switch(name, text.trim())?);
    if let Some(text) = text.filter(|text| text.contains("...") || text.matches("..").count() > 1) {
        let error = Error::input(format!("`{text}` is no range"));
        return Err(
            error.help(format!("write two ends with two dots, as in {name}=0.5..50; --steps sets how many values"))
        );
    }
    let mut is_log = spacing.is_log;
    let mut values = match text.map(|text| (text, text.split_once(".."))) {
        Some((_, Some((first, last)))) => {
            let first = number(first)?;
            let last = number(last)?;
            spaced(knob, Span { low: first.min(last), high: first.max(last), is_log }, spacing.steps)?
        }
        Some((list, None)) => list.split(',').map(number).collect::<Result<_>>()?,
        None => {
            let usual = knob.usual.ok_or_else(|| {
                Error::input(format!("`{name}` is {} now, and has no usual range", knob.present))
                    .help(format!("give its values, as in {name}=1..100 or {name}=1,2,3"))
            })?;
            is_log |= usual.is_log;
            including(knob.present, spaced(knob, Span { is_log, ..usual }, spacing.steps)?)
        }
    };
    values.sort_by(f64::total_cmp);
    values.dedup();
    if values.len() < 2 {
        let error = Error::input(format!("`{name}` has only one value"));
        return Err(error.help(format!("give a range or a list, as in {name}=0..50 or {name}=1,2,5")));
    }
    Ok(Swept { name: name.clone(), values, present: knob.present, is_log, is_an_added_term: knob.is_an_added_term() })
}

/// Both ends exactly, and short numbers between them.
fn spaced(knob: &Knob, Span { low, high, is_log }: Span, steps: u64) -> Result<Vec<f64>> {
    if is_log && low <= 0.0 {
        let error = Error::input(format!("--log needs values above 0, and `{}` begins at {low}", knob.name));
        return Err(error.help(format!("leave out --log, or give a range such as {}=0.1..100", knob.name)));
    }
    let at = |step: u64| {
        let share = step as f64 / (steps - 1) as f64;
        if is_log { low * libm::pow(high / low, share) } else { low * (1.0 - share) + high * share }
    };
    let value = |step: u64| match step {
        _ if knob.is_whole => at(step).round() + 0.0,
        0 => significant(low, 12),
        _ if step == steps - 1 => significant(high, 12),
        _ => shortest(at(step), (at(step) - at(step - 1)) / 100.0),
    };
    Ok((0..steps).map(value).collect())
}

/// The number with the fewest digits within `tolerance` of this one.
fn shortest(value: f64, tolerance: f64) -> f64 {
    let mut roundings = [0.0].into_iter().chain((1..=15).map(|digits| significant(value, digits)));
    roundings.find(|rounded| (rounded - value).abs() <= tolerance).unwrap_or(value)
}

/// `present` takes the place of the value that is nearest to it.
fn including(present: f64, mut values: Vec<f64>) -> Vec<f64> {
    let distance = |value: &f64| (value - present).abs();
    if let Some(nearest) = values.iter_mut().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
        *nearest = present;
    }
    values
}
