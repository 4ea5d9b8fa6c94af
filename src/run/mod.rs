//! Conducts a run through argmin: proposes, plays, confirms, records.

mod awake;
mod batches;
mod clock;
mod confirm;
mod driver;
mod forecast;
mod judging;
mod ladder;
mod request;
mod session;

pub use clock::Limit;
pub use request::{Plan, Request};
pub use session::Conclusion;
