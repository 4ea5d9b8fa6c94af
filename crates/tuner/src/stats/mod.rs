//! Intervals and tests.

mod association;
mod interval;
mod sequential;
mod summary;

pub use association::{Association, Ranks};
pub use interval::{Estimate, Gain, MIN_GAMES, Verdict, difference_text, range_text, rate_interval};
pub use sequential::Looks;
pub use summary::Summary;
