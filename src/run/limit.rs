//! The flags that say when a run stops.

use std::str::FromStr;
use std::time::{Duration, SystemTime};

use base::error::{Error, Result};
use base::units::{exact_duration, rough_duration};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime, civil};

use crate::system::clock;

/// A stop flag, which replaces the experiment's `[stop]`.
#[derive(Debug, Clone, Copy)]
pub enum Limit {
    Generations(u64),
    /// By the clock on the wall, which runs on while a laptop sleeps.
    Deadline(SystemTime),
}

impl Limit {
    pub fn lasting(time: Duration) -> Self {
        Self::Deadline(clock::now() + time)
    }

    /// For a command that a message gives: ` --for 90s`, with the time that is left.
    pub fn flag(self) -> String {
        match self {
            Self::Generations(generations) => format!(" --generations {generations}"),
            Self::Deadline(end) => {
                let seconds = clock::until(end).as_secs_f64().max(1.0);
                let step = if seconds < 600.0 { 1.0 } else { 60.0 };
                format!(" --for {}", exact_duration(Duration::from_secs_f64((seconds / step).round() * step)))
            }
        }
    }
}

/// `07:00`, `7:00` or `7am`.
#[derive(Debug, Clone, Copy)]
pub struct TimeOfDay(civil::Time);

impl FromStr for TimeOfDay {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain = text.to_uppercase().replace(' ', "").replace('.', ":");
        let formats = ["%H:%M", "%H:%M:%S", "%I%p", "%I:%M%p"];
        let time = formats.iter().find_map(|format| civil::Time::strptime(format, &plain).ok());
        let error =
            || Error::input(format!("`{text}` is not a time of day")).help("write it as in 07:00, 23:30 or 7am");
        time.map(Self).ok_or_else(error)
    }
}

/// The next time that the clock shows a time of day.
pub struct Until {
    pub limit: Limit,
    /// Which day that is, and how far off.
    pub sentence: String,
    pub warning: Option<String>,
}

impl TimeOfDay {
    pub fn next(self) -> Result<Until> {
        let zone = TimeZone::try_system();
        let unknown_zone = zone.is_err().then_some(
            "this machine's time zone cannot be read, so --until goes by UTC; set TZ, as in TZ=Europe/Zurich, or use --for"
        );
        let now = Timestamp::now().to_zoned_datetime(zone.unwrap_or(TimeZone::UTC));
        let until = self.next_after(&now).ok_or_else(|| Error::failure("this machine's clock is out of range"))?;
        Ok(Until { warning: unknown_zone.map(str::to_owned).or(until.warning), ..until })
    }

    fn next_after(self, now: &ZonedDateTime) -> Option<Until> {
        let on = |date: civil::Date| now.time_zone().to_ambiguous_zoned_datetime(date.to_datetime(self.0));
        // When the clocks go back an hour comes twice, and the second time may still lie ahead.
        let times = [on(now.date()).compatible(), on(now.date()).later(), on(now.date().tomorrow().ok()?).compatible()];
        let end = times.into_iter().flatten().find(|time| time > now)?;

        let clock = end.strftime("%H:%M");
        let day = if end.date() == now.date() { "today" } else { "tomorrow" };
        let seconds = end.duration_since(now).as_secs_f64();
        let span = rough_duration(seconds);
        let has_just_passed = day == "tomorrow" && seconds > 20.0 * 3600.0;
        Some(Until {
            sentence: format!("The run stops by {clock} {day}, {}, which is {span} from now.", end.strftime("%A")),
            warning: has_just_passed.then(|| {
                format!("{clock} has passed today, so this means tomorrow. To see the results now, press Ctrl-C, or use --for")
            }),
            limit: Limit::Deadline(end.try_into().ok()?),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `now` is in UTC, and the clocks are those of central Europe.
    fn until(text: &str, now: &str) -> Until {
        let zone = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        let now = now.parse::<Timestamp>().unwrap().to_zoned_datetime(zone);
        text.parse::<TimeOfDay>().unwrap().next_after(&now).unwrap()
    }

    #[test]
    fn until_means_the_next_such_time_even_when_the_clocks_change() {
        for text in ["07:00", "7:00", "7 am"] {
            let spring = until(text, "2026-03-28T22:00Z");
            assert_eq!(spring.sentence, "The run stops by 07:00 tomorrow, Sunday, which is 7 h 0 min from now.");
            assert_eq!(spring.warning, None);
        }
        // It is 02:45 for the first time, so 02:30 comes again.
        assert!(until("02:30", "2026-10-25T00:45Z").sentence.contains("today, Sunday, which is 45 min"));
        assert!(until("02:30", "2026-10-25T00:15Z").sentence.contains("15 min"));
        assert!("25:00".parse::<TimeOfDay>().is_err());
    }

    #[test]
    fn a_time_that_has_just_passed_gets_a_warning() {
        let late = until("07:00", "2026-01-10T06:05Z");
        assert!(late.sentence.contains("tomorrow") && late.sentence.contains("23 h 55 min"));
        assert!(late.warning.unwrap().contains("07:00 has passed today"));
    }
}
