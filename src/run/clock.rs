//! How long a run has worked, and how long it has left.

use std::time::{Duration, Instant, SystemTime};

use base::error::{Error, Result};
use jiff::{ZonedDateTime, civil};

/// The run looks at the clock many times a second, so a gap this long means that the machine slept.
const SLEEP: Duration = Duration::from_secs(10);

/// A stop flag, which replaces the experiment's `[stop]`.
#[derive(Debug, Clone, Copy)]
pub enum Limit {
    Generations(u64),
    /// By the clock on the wall, which runs on while a laptop sleeps.
    Deadline(SystemTime),
}

impl Limit {
    pub fn lasting(time: Duration) -> Self {
        Self::Deadline(SystemTime::now() + time)
    }

    /// The next time that the local clock shows `07:00`, `7:00` or `7am`.
    pub fn until(text: &str) -> Result<Self> {
        next_time(text, &ZonedDateTime::now()).and_then(|time| time.try_into().ok()).map(Self::Deadline).ok_or_else(
            || Error::input(format!("`{text}` is not a time of day")).help("write it as in 07:00, 23:30 or 7am"),
        )
    }
}

fn next_time(text: &str, now: &ZonedDateTime) -> Option<ZonedDateTime> {
    let text = text.to_uppercase().replace(' ', "").replace('.', ":");
    let time =
        ["%H:%M", "%H:%M:%S", "%I%p", "%I:%M%p"].iter().find_map(|format| civil::Time::strptime(format, &text).ok())?;
    let on = |date: civil::Date| date.to_datetime(time).to_zoned_datetime(now.time_zone().clone()).ok();
    on(now.date()).filter(|today| today > now).or_else(|| on(now.date().tomorrow().ok()?))
}

pub struct Clock {
    worked: f64,
    last_look: Instant,
    deadline: Option<SystemTime>,
    /// A limit on `worked`.
    allowance: Option<f64>,
}

impl Clock {
    pub fn new(worked: f64, deadline: Option<SystemTime>, allowance: Option<Duration>) -> Self {
        let allowance = allowance.filter(|_| deadline.is_none()).map(|time| time.as_secs_f64());
        Self { worked, last_look: Instant::now(), deadline, allowance }
    }

    /// Seconds at work over the whole run.
    pub fn worked(&mut self) -> f64 {
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.last_look, now);
        self.worked += if gap < SLEEP { gap.as_secs_f64() } else { 0.0 };
        self.worked
    }

    /// Infinite if no time is set, and 0 once it has passed.
    pub fn seconds_left(&mut self) -> f64 {
        match (self.deadline, self.allowance) {
            (Some(deadline), _) => deadline.duration_since(SystemTime::now()).map_or(0.0, |left| left.as_secs_f64()),
            (None, Some(allowance)) => (allowance - self.worked()).max(0.0),
            (None, None) => f64::INFINITY,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn until_means_the_next_such_time_even_when_the_clocks_change() {
        let zone = jiff::tz::TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        let evening = civil::date(2026, 3, 28).at(23, 0, 0, 0).to_zoned_datetime(zone).unwrap();
        let hours = |text| next_time(text, &evening).map(|time| time.duration_since(&evening).as_secs_f64() / 3600.0);
        assert_eq!(
            ["07:00", "7:00", "7 am", "23:30", "25:00"].map(hours),
            [Some(7.0), Some(7.0), Some(7.0), Some(0.5), None]
        );
    }

    #[test]
    fn sleep_is_not_work_but_the_deadline_passes_in_it() {
        let mut clock = Clock::new(5.0, Some(SystemTime::now() - SLEEP), None);
        clock.last_look -= 2 * SLEEP;
        assert_eq!((clock.worked(), clock.seconds_left()), (5.0, 0.0));
    }
}
