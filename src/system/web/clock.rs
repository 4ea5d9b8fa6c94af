//! The browser's clocks. It tells no CPU time, so the time on the wall stands in for that.

use std::ops::{Add, Sub};
use std::time::{Duration, SystemTime};

use super::host;

pub fn now() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs_f64(host::milliseconds_since_1970() / 1e3)
}

/// As in `std`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instant(Duration);

impl Instant {
    pub fn now() -> Self {
        Self(Duration::from_nanos((host::milliseconds_since_start() * 1e6) as u64))
    }

    pub fn elapsed(&self) -> Duration {
        Self::now() - *self
    }
}

impl Add<Duration> for Instant {
    type Output = Self;

    fn add(self, time: Duration) -> Self {
        Self(self.0 + time)
    }
}

impl Sub for Instant {
    type Output = Duration;

    fn sub(self, earlier: Self) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}
