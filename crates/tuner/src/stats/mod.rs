//! Intervals and tests.

mod interval;
mod sequential;
mod summary;

pub use interval::{Estimate, Gain, Verdict, rate_interval};
pub use sequential::Looks;
pub use summary::Summary;
