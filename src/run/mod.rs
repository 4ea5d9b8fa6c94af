//! Joins the tuner, an arena, the store and the time budget into a run.

mod cluster_effort;
mod fingerprint;
mod forecast;
mod laboratory;
mod learning;
mod limit;
mod log_lines;
mod plan;
mod proof;
mod request;
mod runner;
mod start;
mod stoppable;
mod store;
mod time_budget;

pub use forecast::{Forecast, LearningForecast};
pub use limit::{Limit, TimeOfDay};
pub use plan::Plan;
pub use request::Request;
pub use start::Conclusion;

#[cfg(test)]
mod tests;
