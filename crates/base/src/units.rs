//! Counts and durations, read as people type them and written as people read them.

use std::ops::RangeInclusive;
use std::time::Duration;

use jiff::{Span, SpanRelativeTo};

use crate::error::{Error, Result};
use crate::seed::Seed;

pub const MAX_GAMES: u64 = 1 << 40;

/// A key as the program knows it: `Empty Cells` and `empty-cells` are `empty_cells`.
pub fn plain_key(key: &str) -> String {
    key.to_lowercase().split(['-', '_', ' ', '\t']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// A finite number.
pub fn number(name: &str, text: &str) -> Result<f64> {
    let error = || Error::input(format!("`{name}` cannot be `{text}`"));
    match text.trim().replace('_', "").replace('−', "-").parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        Ok(_) => Err(error().help("use a finite number")),
        Err(_) if has_comma_in_a_number(text) => Err(error().help(COMMA_HELP)),
        Err(_) => Err(error().help("use a number, such as 12 or 0.5")),
    }
}

pub fn has_comma_in_a_number(text: &str) -> bool {
    text.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']))
}

pub const COMMA_HELP: &str = "write a decimal point, not a comma, and no thousands separator: 1.5 or 1500";

/// A whole number, which may be written as `2e4` or `20_000`.
pub fn count(name: &str, text: &str, range: RangeInclusive<u64>) -> Result<u64> {
    let value = number(name, text)?;
    if value.fract() == 0.0 && value >= 0.0 && range.contains(&(value as u64)) {
        return Ok(value as u64);
    }
    let error = Error::input(format!("`{name}` cannot be {}", text.trim()));
    Err(error.help(format!("use a whole number from {} to {}", range.start(), range.end())))
}

pub fn games(text: &str) -> Result<u64> {
    count("games", text, 1..=MAX_GAMES)
}

pub fn generations(text: &str) -> Result<u64> {
    count("generations", text, 1..=Seed::MAX)
}

pub fn threads(text: &str) -> Result<usize> {
    count("threads", text, 1..=4096).map(|threads| threads as usize)
}

pub fn seed(text: &str) -> Result<Seed> {
    count("seed", text, 0..=Seed::MAX).map(Seed)
}

pub fn switch(name: &str, text: &str) -> Result<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Ok(true),
        "false" | "off" | "no" | "0" => Ok(false),
        _ => Err(Error::input(format!("`{name}` cannot be `{text}`")).help("use true or false")),
    }
}

/// A number that may also be written as a switch.
pub fn number_or_switch(name: &str, text: &str) -> Result<f64> {
    switch(name, text).map(f64::from).or_else(|_| number(name, text))
}

/// An amount of memory, in bytes: `6GB`, `500 MB`, `1.5g`. A GiB counts as a GB.
pub fn bytes(text: &str) -> Result<u64> {
    let lower = text.trim().to_lowercase();
    let bare = lower.trim_end_matches('b').trim_end_matches('i');
    let scaled = |(unit, size): (char, f64)| Some(bare.strip_suffix(unit)?.trim().parse::<f64>().ok()? * size);
    let bytes = [('m', 1e6), ('g', 1e9), ('t', 1e12)].into_iter().find_map(scaled).filter(|&bytes| bytes > 0.0);
    bytes.map(|bytes| bytes as u64).ok_or_else(|| {
        Error::input(format!("`{text}` is not an amount of memory"))
            .help("give a number and a unit, such as 500MB or 16GB")
    })
}

/// A length of time above zero and up to a year: `200ms`, `0.2s`, `1h 30m`, `2 days`.
pub fn duration(text: &str) -> Result<Duration> {
    let span = text.trim().to_lowercase().parse::<Span>().ok().filter(|_| !has_comma_in_a_number(text));
    let signed = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()).ok());
    let duration = signed.and_then(|signed| Duration::try_from(signed).ok());
    duration.filter(|duration| !duration.is_zero() && duration.as_secs() <= 366 * 86_400).ok_or_else(|| {
        Error::input(format!("`{text}` is not a length of time"))
            .help("give a number above zero with a unit and no comma, such as 200ms, 90s, 1.5m or 8h")
    })
}

/// A [`duration`] that may also be nothing.
pub fn pause(text: &str) -> Result<Duration> {
    if text.trim_end_matches(char::is_alphabetic).parse() == Ok(0.0) { Ok(Duration::ZERO) } else { duration(text) }
}

/// What [`duration`] reads back unchanged.
pub fn exact_duration(duration: Duration) -> String {
    let nanos = duration.as_nanos();
    let units =
        [("h", 3_600_000_000_000), ("m", 60_000_000_000), ("s", 1_000_000_000), ("ms", 1_000_000), ("us", 1000)];
    let (unit, size) = units.into_iter().find(|(_, size)| nanos.is_multiple_of(*size)).unwrap_or(("ns", 1));
    format!("{}{unit}", nanos / size)
}

pub fn rough_duration(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match seconds {
        ..1e-3 => format!("{} µs", significant(seconds * 1e6, 3)),
        ..1.0 => format!("{} ms", significant(seconds * 1e3, 3)),
        ..59.5 => format!("{} s", significant(seconds, 2)),
        ..3599.5 => format!("{} min {} s", whole / 60, whole % 60),
        _ => format!("{} h {} min", (whole + 30) / 3600, (whole + 30) / 60 % 60),
    }
}

/// Rounded in decimal, so that it is short in a file.
pub fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// Whole and with thousands separated if large, and to three digits if small.
pub fn readable(value: f64) -> String {
    if value.abs() < 100.0 {
        return (significant(value, 3) + 0.0).to_string();
    }
    let digits = format!("{:.0}", value.abs());
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{}{}", if value < 0.0 { "-" } else { "" }, groups.join(","))
}

pub fn signed(value: f64) -> String {
    format!("{}{}", if value > 0.0 { "+" } else { "" }, readable(value))
}

/// `1 game`, `2,000 games`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", readable(count as f64), if count == 1 { "" } else { "s" })
}

/// The first few of many names.
pub fn some_of(names: &[&str]) -> String {
    const MOST: usize = 8;
    match names.split_at_checked(MOST) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_read_as_typed_and_write_back() {
        for (text, millis) in
            [("200ms", 200), ("0.2s", 200), ("1h 30m", 5_400_000), ("8H", 28_800_000), ("1d", 86_400_000)]
        {
            let read = duration(text).unwrap();
            assert_eq!(read.as_millis(), millis);
            assert_eq!(duration(&exact_duration(read)).unwrap(), read);
        }
        for text in ["200", "0s", "-5m", "soon", "9999y"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn numbers_are_written_for_people() {
        assert_eq!([1_234_567.8, -1000.0, 0.012_345, 12.0].map(readable), ["1,234,568", "-1,000", "0.0123", "12"]);
    }
}
